"""Who does better: at the game's mixed tables, and by what a seat is or was dealt."""

from gameworks.analysis.shared.rotation import Performance
from gameworks.output.charts import report as charts
from gameworks.output.display import Grid
from gameworks.reports.content import (
    FACT,
    Finding,
    Section,
    gets,
    in_words,
    mean_axis,
    mean_cell,
    mean_text,
    mean_title,
    measure_name,
    number,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.topics.seats import UNEVEN, is_contest
from gameworks.stats.fairness import Standing
from gameworks.stats.yardstick import Yardstick


def section(evidence: Evidence) -> Section:
    found = Section("players", "Who scores best" if evidence.yardstick.scoring else "Who wins")
    for title, showings in evidence.lineups.items():
        _mixed_table(found, evidence.yardstick, title, showings)
    if evidence.provenance.alike and is_contest(evidence.tally):
        for trait, standings in evidence.traits.items():
            _by_trait(found, evidence, trait, standings)
    return found


def _mixed_table(
    found: Section, yardstick: Yardstick, title: str, showings: dict[str, Performance]
) -> None:
    edge = Performance.lead if yardstick.scoring else Performance.edge
    means = {name: showing.mean() for name, showing in showings.items()}
    verdicts = {
        name: yardstick.verdict(edge(each, len(showings)), each.games, (*UNEVEN, "fair")).word
        for name, each in showings.items()
    }
    best, worst = (
        pick(means, key=lambda name: yardstick.sign * means[name].value) for pick in (max, min)
    )
    players, even = showings[best].players, means[best].value - edge(showings[best]).value
    for name, mean in means.items():
        found.record(players, f"{title}: {name}", {measure_name(yardstick): mean})
    uneven = set(verdicts.values()) & {*UNEVEN}
    ends = sorted([means[worst].value, means[best].value])
    span = " to ".join(number(end, yardstick.form(".0%")) for end in ends)
    if not uneven:
        headline = f"{title}: nobody is surely far from even."
    elif yardstick.scoring:
        headline = f"{title}: mean scores run from {span} {yardstick.unit}."
    else:
        headline = f"{title}: chances run from {span}."
    detail = (
        f"At one table, {best} {gets(yardstick, means[best])} "
        f"and {worst} {mean_text(yardstick, means[worst], whole=False)}."
    )
    found.find(Finding(FACT, 65 if uneven else 20, headline, detail))
    chart = charts.dots(
        {name: yardstick.scaled(mean) for name, mean in means.items()},
        mean_axis(yardstick),
        yardstick.scale * even,
    )
    rows = [[name, mean_cell(yardstick, mean), verdicts[name]] for name, mean in means.items()]
    line = "table's mean" if yardstick.scoring else "even share"
    note = f"{players} players, moved round all the seats. The line is the {line}."
    found.show(headline, chart, Grid(["Player", mean_title(yardstick), "Verdict"], rows), note)


def _by_trait(
    found: Section, evidence: Evidence, trait: str, standings: dict[int, Standing]
) -> None:
    labels, subject = evidence.tally.columns.traits[trait], in_words(trait)
    yardstick = evidence.yardstick
    varies = "score varies" if yardstick.scoring else "chances vary"
    named = {str(labels[value] if labels else value): each for value, each in standings.items()}
    for label, each in named.items():
        found.record(
            evidence.game.players, f"{trait} {label}", {measure_name(yardstick): each.mean}
        )
    uneven = [label for label, each in named.items() if each.verdict in UNEVEN]
    if uneven:
        title = f"A seat's {varies} with its {subject}."
        ends = (pick(uneven, key=lambda label: named[label].mean.value) for pick in (max, min))
        told = [f"with {n} it {gets(yardstick, named[n].mean)}" for n in dict.fromkeys(ends)]
        found.find(Finding(FACT, 25, title, f"W{'; '.join(told)[1:]}."))
    elif yardstick.scoring:
        title = f"Mean score by a seat's {subject}"
    elif all(each.verdict == "fair" for each in named.values()):
        title = f"A seat's {subject} hardly changes its chances"
    else:
        title = f"A seat's {subject} was not shown to change its chances"
    common = min(named.values(), key=lambda each: each.mean.high - each.mean.low)
    chart = charts.dots(
        {f"{subject} {label}": yardstick.scaled(each.mean) for label, each in named.items()},
        mean_axis(yardstick),
        None if yardstick.scoring else 100 * (common.mean.value - common.edge.value),
        yardstick.scale * yardstick.bar,
    )
    rows = [[label, mean_cell(yardstick, each.mean), each.verdict] for label, each in named.items()]
    grid = Grid([subject.capitalize(), mean_title(yardstick), "Verdict"], rows)
    note = "A verdict sets a seat against the mean of its own table." * bool(yardstick.scoring)
    found.show(title, chart, grid, note)
