"""How strong is the strongest player that the report has?"""

from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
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
    found, retrainer, metric = (
        Section("strength", "The strongest player"),
        evidence.cast.retrainer,
        evidence.metric,
    )
    if not retrainer or not evidence.strength:
        return found
    found.intro = "A finding is only as good as the players behind it. A stronger one may exist."
    rows, means = [], {}
    for name in evidence.strength:
        own, theirs = _shares(evidence, name)
        found.record(evidence.game.players, f"against {name}", {measure_name(metric): own})
        rows.append([bot_name(name), mean_cell(metric, own), number(theirs, metric.form(".1%"))])
        means[f"among {bot_name(name)}"] = metric.scaled(own)
    header = ["At a table of", mean_title(metric), "Theirs in its place"]
    title = f"{bot_name(retrainer.bot.name)}, alone among each other bot"
    found.show(title, charts.dots(means, mean_axis(metric), None), TextTable(header, rows))
    return found


def in_a_sentence(evidence: Evidence) -> str:
    return f"{_on_the_strongest(evidence)} {evidence.cast.warning}".strip()


def _on_the_strongest(evidence: Evidence) -> str:
    retrainer, strongest, metric = evidence.cast.retrainer, evidence.strongest, evidence.metric
    if evidence.cast.untrained:
        return (
            "No stronger player checked the findings, since none could be trained. "
            f"{evidence.cast.untrained}"
        )
    if not (retrainer and strongest):
        return "Nobody has a choice, so no player is stronger than another."
    learner = bot_name(retrainer.bot.name)
    if isinstance(retrainer.bot, NetworkPolicy):
        learner += f", a bot that taught itself over {retrainer.bot._decisions:,} decisions"
    if not evidence.strength:
        return f"The strongest player here is {learner}."
    hardest = min(
        evidence.strength, key=lambda name: metric.better(evidence.strength[name].gain()).value
    )
    if strongest is not retrainer.bot:
        hardest = strongest.name
    own, theirs = _shares(evidence, hardest)
    rival = bot_name(hardest)
    result = (
        f"{gets(metric, own)}{' of games' * (not metric.scoring)}, where {rival} in its "
        f"place gets {number(theirs, metric.form('.1%'))}."
    )
    if strongest is retrainer.bot:
        best = ", the best of the others," * (len(evidence.strength) > 1)
        return f"The strongest player here is {learner}. Among {rival}{best} it {result}"
    return f"The strongest player here is {rival}. At a table of that, {learner}, {result}"


def _shares(evidence: Evidence, rival: str) -> tuple[Estimate, float]:
    """Where all win together, these are the table's."""
    showing = evidence.strength[rival]
    own = showing.whole(showing.mean())
    return own, own.value - showing.whole(showing.gain()).value
