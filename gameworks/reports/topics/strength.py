"""How strong is the strongest player that the report has?"""

from gameworks.output.charts import report as charts
from gameworks.output.display import Grid
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.reports.content import (
    Section,
    gets,
    mean_axis,
    mean_cell,
    mean_title,
    measure_name,
    number,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.language import bot_name
from gameworks.stats.intervals import Estimate


def section(evidence: Evidence) -> Section:
    found, coach, yardstick = (
        Section("strength", "The strongest player"),
        evidence.cast.coach,
        evidence.yardstick,
    )
    if not coach or not evidence.strength:
        return found
    found.intro = "A finding is only as good as the players behind it. A stronger one may exist."
    rows, means = [], {}
    for name in evidence.strength:
        own, theirs = _shares(evidence, name)
        found.record(evidence.game.players, f"against {name}", {measure_name(yardstick): own})
        rows.append(
            [bot_name(name), mean_cell(yardstick, own), number(theirs, yardstick.form(".1%"))]
        )
        means[f"among {bot_name(name)}"] = yardstick.scaled(own)
    header = ["At a table of", mean_title(yardstick), "Theirs in its place"]
    title = f"{bot_name(coach.bot.name)}, alone among each other bot"
    found.show(title, charts.dots(means, mean_axis(yardstick), None), Grid(header, rows))
    return found


def in_a_sentence(evidence: Evidence) -> str:
    coach, strongest, yardstick = evidence.cast.coach, evidence.strongest, evidence.yardstick
    if evidence.cast.untrained:
        return (
            "No stronger player checked the findings, since none could be trained. "
            f"{evidence.cast.untrained}"
        )
    if not (coach and strongest):
        return "Nobody has a choice, so no player is stronger than another."
    learner = bot_name(coach.bot.name)
    if isinstance(coach.bot, NetworkPolicy):
        learner += f", a bot that taught itself over {coach.bot._decisions:,} decisions"
    if not evidence.strength:
        return f"The strongest player here is {learner}."
    hardest = min(
        evidence.strength, key=lambda name: yardstick.better(evidence.strength[name].gain()).value
    )
    own, theirs = _shares(evidence, hardest)
    rival = bot_name(hardest)
    result = (
        f"{gets(yardstick, own)}{' of games' * (not yardstick.scoring)}, where {rival} in its "
        f"place gets {number(theirs, yardstick.form('.1%'))}."
    )
    if strongest is coach.bot:
        best = ", the best of the others," * (len(evidence.strength) > 1)
        return f"The strongest player here is {learner}. Among {rival}{best} it {result}"
    return f"The strongest player here is {rival}. At a table of that, {learner}, {result}"


def _shares(evidence: Evidence, rival: str) -> tuple[Estimate, float]:
    """Where all win together, these are the table's."""
    showing = evidence.strength[rival]
    own = showing.whole(showing.mean())
    return own, own.value - showing.whole(showing.gain()).value
