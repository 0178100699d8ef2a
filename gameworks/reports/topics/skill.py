"""Does skill count, which decisions matter, does a simple tactic win, and how good is the bot?"""

import math
from functools import partial

from gameworks.analysis.findings.figures import Gain
from gameworks.analysis.findings.finding import finding
from gameworks.analysis.findings.names import decision_meaning, in_words, plain_bot_name
from gameworks.analysis.shared.plans import playouts
from gameworks.analysis.skill.result import (
    DECISION,
    LADDER,
    TACTIC,
    Key,
    Skill,
    _lost,
    leading_duel,
    on_decisions,
    on_duels,
)
from gameworks.analysis.tournaments import has_decisions
from gameworks.engine.narration import capitalise
from gameworks.reports.content import Row, Scale, Section, measure_name, number
from gameworks.reports.evidence import Evidence
from gameworks.reports.robustness import BOTS, ChangedGame, Claim
from gameworks.stats.intervals import NO_DATA, Estimate


def section(evidence: Evidence) -> Section:
    found, skill, game = Section("skill", "Skill and tactics"), evidence.skill, evidence.game
    if not has_decisions(game):
        found.add(finding("no_decisions"))
    if not skill or not any(
        each.mean().value or each.edge().value for each in skill._showings.values()
    ):
        return found
    found.intro = "One player sits at a table of another, in each seat in turn, with the same luck."
    for (part, name, against), each in skill._showings.items():
        figures = {skill._cost_name: _lost(each)} if part == DECISION else {"edge": each.edge()}
        figures[measure_name(evidence.metric)] = each.mean()
        found.record(game.players, f"{part}: {name} against {against}", figures)
    for part in filter(skill._part, (LADDER, DECISION, TACTIC)):
        if part == DECISION:
            told = on_decisions(skill, partial(decision_meaning, game))
            if len(game.decisions) > 1 and skill._sure(DECISION):
                found.add(told)
        else:
            told, key = (
                on_duels(skill, part, partial(plain_bot_name, game)),
                leading_duel(skill, part),
            )
            entry, wins = found.add(told), bool(skill._sure(part))
            if wins or told.kind == "no_tactic_wins":
                entry.claims = (
                    [] if playouts(evidence.policy(key[1])) else [_claim(evidence, key, wins)]
                )
        _show(found, evidence, skill, part, told.headline)
    return found


def _show(found: Section, evidence: Evidence, skill: Skill, part: str, title: str) -> None:
    metric, family_size, rows = evidence.metric, len(skill._showings), []
    for key, each in skill._part(part).items():
        own, gain = each.whole(each.mean()).value, each.whole(each.gain(family_size))
        name, against = (plain_bot_name(evidence.game, bot) for bot in key[1:])
        label = in_words(key[1]) if part == DECISION else f"{name} against {against}"
        shown = gain if part == DECISION else each.whole(each.edge(family_size))
        cells = [number(mean, metric.form(".1%")) for mean in (own, own - gain.value)]
        rows.append(Row(capitalise(label), shown, skill._verdict(key).word, cells))
    header = [
        "Taken at random" if part == DECISION else "Pairing",
        "Result",
        "The other in its place",
    ]
    times = each.players if each.together else 1
    found.compare(title, header, rows, Scale.of_gains(metric), 0, times * metric.absolute_margin)


def strength(evidence: Evidence) -> Section:
    found, metric = Section("strength", "How good the bot is"), evidence.metric
    found.intro = "A finding is only as good as the players behind it. A stronger one may exist."
    rows = []
    for name, each in evidence.players.results.items():
        found.record(evidence.game.players, f"against {name}", {measure_name(metric): each.own})
        label = capitalise(plain_bot_name(evidence.game, name))
        rows.append(Row(label, each.own, cells=[number(each.theirs, metric.form(".1%"))]))
    if rows:
        title, scale = (
            "The bot that learnt your game, against each other one",
            Scale.of_payoffs(metric),
        )
        found.compare(title, ["Against", "That one in its place"], rows, scale, None)
    return found


def _claim(evidence: Evidence, key: Key, wins: bool) -> Claim:
    one, others, metric = evidence.policy(key[1]), evidence.policy(key[2]), evidence.metric
    name, against = (plain_bot_name(evidence.game, bot) for bot in key[1:])

    def edge(trial: ChangedGame) -> Estimate:
        """A pairing names its own bots. Only a tactic is also tried against others."""
        if trial.change.kind != BOTS:
            return trial.edge(one, others)
        return (
            trial.edge(one, trial.match.policies[0])
            if key[0] == TACTIC and trial.change.is_strongest
            else NO_DATA
        )

    assert evidence.skill
    low, high = metric.beyond(True)
    short_of_it = (-math.inf, low) if metric.sign > 0 else (high, math.inf)
    return Claim(
        capitalise(f"{name} {'beats' if wins else 'does not beat'} {against}"),
        f"the gain of {name}",
        edge,
        lambda value: Gain(value, metric, is_signed=True),
        (low, high) if wins else short_of_it,
        evidence.skill._showings[key].edge().value if wins else 0,
    )
