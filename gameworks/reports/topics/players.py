"""Who wins: at the game's mixed tables, and by what a seat is or was dealt."""

from gameworks.analysis.shared.result import points, verdict_on
from gameworks.analysis.shared.rotation import Performance
from gameworks.output.charts import report as charts
from gameworks.output.display import Grid
from gameworks.reports.content import FACT, Finding, Section, cell, estimate_text, in_words
from gameworks.reports.evidence import Evidence
from gameworks.reports.topics.seats import UNEVEN, is_contest
from gameworks.stats.fairness import MARGIN, Standing


def section(evidence: Evidence) -> Section:
    found = Section("players", "Who wins")
    for title, showings in evidence.lineups.items():
        _mixed_table(found, title, showings)
    if evidence.provenance.alike and is_contest(evidence.tally):
        for trait, standings in evidence.traits.items():
            _by_trait(found, evidence, trait, standings)
    return found


def _mixed_table(found: Section, title: str, showings: dict[str, Performance]) -> None:
    shares = {name: showing.win_share() for name, showing in showings.items()}
    verdicts = {
        name: verdict_on(each.edge(len(showings)), each.games, MARGIN, (*UNEVEN, "fair")).word
        for name, each in showings.items()
    }
    best, worst = (pick(shares, key=lambda name: shares[name].value) for pick in (max, min))
    players, even = showings[best].players, shares[best].value - showings[best].edge().value
    for name, share in shares.items():
        found.record(players, f"{title}: {name}", {"win_share": share})
    uneven = set(verdicts.values()) & {*UNEVEN}
    headline = f"{title}: nobody is surely far from even."
    if uneven:
        headline = (
            f"{title}: chances run from {shares[worst].value:.0%} to {shares[best].value:.0%}."
        )
    detail = (
        f"At one table, {best} wins {estimate_text(shares[best])} "
        f"and {worst} {estimate_text(shares[worst])}."
    )
    found.find(Finding(FACT, 65 if uneven else 20, headline, detail))
    chart = charts.dots(
        {name: points(share) for name, share in shares.items()}, "Share of the wins (%)", 100 * even
    )
    rows = [[name, cell(share), verdicts[name]] for name, share in shares.items()]
    note = f"{players} players, moved round all the seats. The line is the even share."
    found.show(headline, chart, Grid(["Player", "Wins", "Verdict"], rows), note)


def _by_trait(
    found: Section, evidence: Evidence, trait: str, standings: dict[int, Standing]
) -> None:
    labels, subject = evidence.tally.columns.traits[trait], in_words(trait)
    named = {str(labels[value] if labels else value): each for value, each in standings.items()}
    for label, each in named.items():
        found.record(evidence.game.players, f"{trait} {label}", {"win_share": each.share})
    uneven = [label for label, each in named.items() if each.verdict in UNEVEN]
    if uneven:
        title = f"A seat's chances vary with its {subject}."
        ends = (pick(uneven, key=lambda label: named[label].share.value) for pick in (max, min))
        told = [
            f"with {label} it wins {estimate_text(named[label].share)}"
            for label in dict.fromkeys(ends)
        ]
        found.find(Finding(FACT, 25, title, f"W{'; '.join(told)[1:]}."))
    elif all(each.verdict == "fair" for each in named.values()):
        title = f"A seat's {subject} hardly changes its chances"
    else:
        title = f"A seat's {subject} was not shown to change its chances"
    common = min(named.values(), key=lambda each: each.share.high - each.share.low)
    even = common.share.value - common.edge.value
    chart = charts.dots(
        {f"{subject} {label}": points(each.share) for label, each in named.items()},
        "Share of the wins (%)",
        100 * even,
        100 * MARGIN,
    )
    rows = [[label, cell(each.share), each.verdict] for label, each in named.items()]
    found.show(title, chart, Grid([subject.capitalize(), "Wins", "Verdict"], rows))
