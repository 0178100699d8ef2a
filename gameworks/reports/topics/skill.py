"""Does skill count, which decisions matter, and does a cheap tactic win?"""

import math

from gameworks.analysis.shared.plans import playouts
from gameworks.analysis.shared.result import listed
from gameworks.analysis.shared.rotation import Performance
from gameworks.analysis.skill.result import DECISION, LADDER, TACTIC, Key, _lost
from gameworks.analysis.tournaments import has_decisions, pairing
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
from gameworks.reports.content import (
    FACT,
    OPEN,
    PROBLEM,
    SOUND,
    Finding,
    Section,
    estimate_text,
    even_share,
    gap_cell,
    gap_text,
    mean_cell,
    mean_title,
    measure_name,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.language import bot_name, decision_meaning, in_words
from gameworks.reports.robustness import BOTS, ChangedGame, Claim
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.payoff_metric import PayoffMetric

MOST_CLAIMS = 3


def section(evidence: Evidence) -> Section:
    found, skill = Section("skill", "Skill and tactics"), evidence.skill
    if not has_decisions(evidence.game):
        detail = "Nobody ever has a choice, so there is no tactic to find either."
        found.find(Finding(FACT, 45, "Skill does not count: the game has no decisions.", detail))
    if not any(
        showing.mean().value or showing.edge().value for showing in skill._showings.values()
    ):
        return found
    found.intro = "One bot sits at a table of another, in each seat in turn, with the same luck."
    if evidence.metric.scoring:
        found.intro = (
            "One bot takes the place of another, in each seat in turn, with the same luck. "
            "The change is its score minus what the other scores there."
        )
    for (part, name, against), showing in skill._showings.items():
        figures = (
            {skill._cost_name: _lost(showing)} if part == DECISION else {"edge": showing.edge()}
        )
        figures[measure_name(evidence.metric)] = showing.mean()
        found.record(evidence.game.players, f"{part}: {name} against {against}", figures)
    for part, tell in ((LADDER, _ladder), (DECISION, _decisions), (TACTIC, _tactics)):
        if duels := skill._part(part):
            tell(found, evidence, duels, {key: skill._verdict(key).word for key in duels})
    return found


def _ladder(
    found: Section, evidence: Evidence, duels: dict[Key, Performance], words: dict[Key, str]
) -> None:
    if steps := evidence.skill._sure(LADDER):
        told = steps if len(steps) < 3 else [steps[0], steps[-1]]
        detail = f"{_results(evidence.metric, duels, told)}."
        quick = [key for key in steps if not playouts(evidence.policy(key[1]))]
        claims = [_claim(evidence, key, wins=True) for key in quick[:1]]
        finding = Finding(SOUND, 45, "Skill counts.", detail, claims)
    else:
        best = max(duels, key=lambda key: evidence.metric.sign * duels[key].edge().value)
        detail = f"{_results(evidence.metric, duels, [best])}.{evidence.skill._nearest(LADDER)}"
        if "undecided" in words.values():
            enough = evidence.skill._by_the_margin
            finding = Finding(OPEN, 45, f"It is undecided whether skill counts{enough}.", detail)
        else:
            better = "score better" if evidence.metric.scoring else "win more"
            finding = Finding(
                PROBLEM,
                0.01,
                f"Better bots do not {better}{evidence.skill._by_the_margin}.",
                detail,
            )
    found.find(finding)
    _show_duels(found, evidence.metric, finding.headline, duels, words)


def _decisions(
    found: Section, evidence: Evidence, duels: dict[Key, Performance], words: dict[Key, str]
) -> None:
    metric, lost = (
        evidence.metric,
        {key: each.whole(_lost(each)) for key, each in duels.items()},
    )
    title = f"No kind of decision is surely worth over {metric.margin_text}"
    if matter := evidence.skill._sure(DECISION):
        _, kind, policy = matter[0]
        title = f"The decision that matters most is “{in_words(kind)}”."
        meaning = decision_meaning(evidence.game, kind)
        detail = f"{meaning} " * bool(meaning)
        detail += (
            f"Taken at random, it costs {bot_name(policy)} {gap_text(metric, lost[matter[0]])}."
        )
        if idle := [f"“{in_words(key[1])}”" for key in duels if words[key] == "negligible"]:
            detail += f" Under {metric.margin_text} hangs on {listed(idle)}."
        if len(evidence.game.decisions) > 1:
            found.find(Finding(FACT, 40, title, detail))
    axis, cost = "Win share lost by deciding at random", "Points lost"
    if metric.scoring:
        axis, cost = "Cost of deciding at random", f"Cost in {metric.unit}"
    chart = charts.dots(
        {in_words(key[1]): metric.scaled(each) for key, each in lost.items()},
        f"{axis} ({metric.unit})",
        0,
        metric.scale * metric.absolute_margin,
        [words[key] for key in lost],
    )
    rows = [[in_words(key[1]), gap_cell(metric, each), words[key]] for key, each in lost.items()]
    note = (
        f"Played by {bot_name(next(iter(duels))[2])}, with one kind of decision taken at random "
        "for it. The last section says what each kind is."
    )
    found.show(title, chart, TextTable(["Decision", cost, "Verdict"], rows), note)


def _tactics(
    found: Section, evidence: Evidence, duels: dict[Key, Performance], words: dict[Key, str]
) -> None:
    metric = evidence.metric
    wins = "pays" if metric.scoring else "wins"
    ranked = sorted(duels, key=lambda key: -metric.sign * duels[key].edge().value)
    if flaws := [key for key in ranked if key in evidence.skill._sure(TACTIC)]:
        finding = Finding(
            PROBLEM,
            abs(duels[flaws[0]].edge().value) / even_share(metric, evidence.tally),
            f"A cheap tactic {wins}: {listed([bot_name(key[1]) for key in flaws])}.",
            f"{_results(evidence.metric, duels, flaws[:MOST_CLAIMS])}.",
            [_claim(evidence, key, wins=True) for key in flaws[:MOST_CLAIMS]],
        )
    elif "undecided" in words.values():
        unsure = [key for key in ranked if words[key] == "undecided"]
        detail = f"{_results(evidence.metric, duels, unsure[:MOST_CLAIMS])}."
        detail += evidence.skill._nearest(TACTIC)
        finding = Finding(OPEN, 35, f"It is undecided whether a cheap tactic {wins}.", detail)
    else:
        detail = f"{_results(evidence.metric, duels, ranked[:MOST_CLAIMS])}."
        claims = [_claim(evidence, ranked[0], wins=False)]
        finding = Finding(
            SOUND,
            35,
            f"No cheap tactic that was tried {wins}{evidence.skill._by_the_margin}.",
            detail,
            claims,
        )
    found.find(finding)
    _show_duels(found, evidence.metric, finding.headline, duels, words)


def _results(metric: PayoffMetric, duels: dict[Key, Performance], keys: list[Key]) -> str:
    def result(key: Key) -> str:
        showing, name, against = duels[key], *map(bot_name, key[1:])
        if showing.scoring:
            change = gap_text(metric, showing.gain(), "+.1f")
            return f"with {name} in the place of {against}, a seat's score changes by {change}"
        if showing.together:
            change = gap_text(metric, showing.whole(showing.gain()), "+.1f")
            return f"with {name} in the place of one {against}, wins change by {change}"
        return f"among {against}, {name} wins {estimate_text(showing.win_share())}"

    first = duels[keys[0]]
    even = first.win_share().value - first.edge().value
    told = "; ".join(map(result, keys)) + (
        "" if first.together or first.scoring else f"; even is {even:.0%}"
    )
    return told[0].upper() + told[1:]


def _show_duels(
    found: Section,
    metric: PayoffMetric,
    title: str,
    duels: dict[Key, Performance],
    words: dict[Key, str],
) -> None:
    together = all(showing.together for showing in duels.values())
    axis = "Win share gained (points)" if together else "Win share over even (points)"
    header = [
        "Bot",
        mean_title(metric),
        "Change" if together or metric.scoring else "Over even",
        "Verdict",
    ]
    edges, rows = {}, []
    for key, each in duels.items():
        label = pairing(bot_name(key[1]), bot_name(key[2]), each)
        edges[label] = metric.scaled(each.whole(each.edge()))
        change = gap_cell(metric, each.whole(each.edge()), "+.1f")
        rows.append([label, mean_cell(metric, each.whole(each.mean())), change, words[key]])
    if metric.scoring:
        axis = f"Change in the seat's score ({metric.unit})"
    chart = charts.dots(
        edges, axis, 0, metric.scale * metric.absolute_margin, [words[key] for key in duels]
    )
    found.show(title, chart, TextTable(header, rows))


def _claim(evidence: Evidence, key: Key, wins: bool) -> Claim:
    one, others, metric = evidence.policy(key[1]), evidence.policy(key[2]), evidence.metric
    name, against = map(bot_name, key[1:])

    def edge(trial: ChangedGame, family_size: int) -> Estimate:
        """A duel names its own bots. Only a tactic is also tried against the strongest."""
        if trial.change.kind != BOTS:
            return trial.edge(one, others, family_size)
        retrainer = trial.change.retrainer
        return (
            trial.edge(one, retrainer.bot, family_size)
            if retrainer and key[0] == TACTIC
            else NO_DATA
        )

    text = f"{name} {'beats' if wins else 'does not beat'} a table of {against}"
    if metric.scoring:
        text = f"{name} {'scores' if wins else 'does not score'} better than {against} in its place"
    low, high = metric.beyond(True)
    short_of_it = (-math.inf, low) if metric.sign > 0 else (high, math.inf)
    return Claim.by(
        metric,
        text,
        "the change in the seat's score" if metric.scoring else "its share over even",
        edge,
        (low, high) if wins else short_of_it,
        wins * evidence.skill._showings[key].edge().value,
    )
