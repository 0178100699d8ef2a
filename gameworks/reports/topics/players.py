"""Who does better at the game's mixed tables?"""

from gameworks.analysis.shared.result import listed
from gameworks.analysis.shared.rotation import Performance, Rotation, rotated
from gameworks.engine.game import rules_of
from gameworks.engine.match import Match
from gameworks.engine.narration import capitalise
from gameworks.files.errors import InputError
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.reports.content import (
    FACT,
    PROBLEM,
    UNEVEN,
    Finding,
    Section,
    gets,
    mean_axis,
    mean_cell,
    mean_text,
    mean_title,
    measure_name,
    number,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.language import member_names
from gameworks.reports.remedies.flaws import LINEUP, Flaw
from gameworks.reports.robustness import BOTS, ChangedGame, Claim
from gameworks.runs.provenance import assumed_among
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.verdicts import SEAT_WORDS

NO_CHANCE = 0.25
"""A player with less than this part of an even share has little reason to sit down."""


def section(evidence: Evidence) -> Section:
    found = Section("players", "Mixed tables")
    for title, (match, showings) in evidence.lineups.items():
        _mixed_table(found, evidence, title, match, showings)
    return found


def _edge(showing: Performance, family_size: int = 1) -> Estimate:
    return showing.lead(family_size) if showing.scoring else showing.edge(family_size)


def _mixed_table(
    found: Section, evidence: Evidence, title: str, match: Match, showings: dict[str, Performance]
) -> None:
    metric, family_size, names = evidence.metric, len(showings), member_names(list(showings))
    means = {name: showing.mean() for name, showing in showings.items()}
    verdicts = {
        name: metric.verdict(_edge(each, family_size), family_size, each.games, SEAT_WORDS).word
        for name, each in showings.items()
    }
    best, *_, worst = sorted([*means] * 2, key=lambda name: -metric.sign * means[name].value)
    players, even = showings[best].players, means[best].value - _edge(showings[best]).value
    for name, mean in means.items():
        found.record(players, f"{title}: {name}", {measure_name(metric): mean})
    detail = (
        f"At one table, {names[best]} "
        f"{gets(metric, means[best])}{' of games' * (not metric.scoring)} "
        f"and {names[worst]} {mean_text(metric, means[worst], whole=False)}."
    )
    span = " to ".join(
        number(end, metric.form(".1%")) for end in sorted([means[worst].value, means[best].value])
    )
    if not set(verdicts.values()) & {*UNEVEN}:
        finding = Finding(
            FACT, 20, f"{title}: nobody is surely over {metric.margin_text} from even.", detail
        )
    elif metric.scoring:
        finding = Finding(FACT, 65, f"{title}: mean scores run from {span} {metric.unit}.", detail)
    elif means[worst].high < NO_CHANCE * even:
        size, member = (
            _edge(showings[worst]).value,
            list(rules_of(match.game).lineups[title]).index(worst),
        )
        claim = Claim.by(
            metric,
            f"{capitalise(names[worst])} is handicapped at the mixed table",
            "its share over even",
            lambda trial, family_size: _edge_in(trial, match, member, family_size),
            metric.beyond(False),
            size,
        )
        headline = f"{title}: {names[worst]} has hardly a chance."
        finding = Finding(
            PROBLEM, -size / even, headline, detail, [claim], [Flaw(LINEUP, players, title)]
        )
    else:
        finding = Finding(FACT, 65, f"{title}: chances run from {span}.", detail)
    if assumed := assumed_among(match.policies):
        finding.detail += (
            f" This is true by assumption: it rests on the error rates and other numbers that are "
            f"assumed for {listed(assumed)}, and not on people who were observed."
        )
    found.find(finding)
    chart = charts.dots(
        {names[name]: metric.scaled(mean) for name, mean in means.items()},
        mean_axis(metric),
        metric.scale * even,
        verdicts=list(verdicts.values()),
    )
    rows = [[names[name], mean_cell(metric, mean), verdicts[name]] for name, mean in means.items()]
    line = "table's mean" if metric.scoring else "even share"
    note = f"{players} players, moved round all the seats. The line is the {line}."
    found.show(
        finding.headline, chart, TextTable(["Player", mean_title(metric), "Verdict"], rows), note
    )


def _edge_in(trial: ChangedGame, table: Match, member: int, family_size: int) -> Estimate:
    """The table names its own bots. The strongest player can only take their free choices."""
    lineup, bot = list(table.policies), trial.match.policies[0]
    if trial.change.kind == BOTS:
        if not (isinstance(bot, NetworkPolicy) and rules_of(table.game).free_choices):
            return NO_DATA
        lineup = [NetworkPolicy(bot.name, bot._weights, each) for each in lineup]  # type: ignore[arg-type]
    try:
        game = trial.match.game.with_settings({"players": len(lineup)})
    except InputError:
        return NO_DATA
    rotation = Rotation(game, {0: rotated(lineup, member)}, table.seed, trial.options)  # type: ignore[arg-type]
    games = trial.forked_games
    trial.pool.progress.total += games * rotation.effort
    return _edge(rotation.run(trial.pool, games)[0], family_size)
