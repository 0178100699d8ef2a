"""`gw.strategies`: the good plans, who beats whom, and whether one dominates."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from gameworks.analysis.bots.retrainer import Reply, Retrainer
from gameworks.analysis.shared.bot_table import BotTable
from gameworks.analysis.shared.card_lists import cards_to_judge, games_for_each
from gameworks.analysis.strategies.climbing import Climber, tidied
from gameworks.analysis.strategies.distilling import PriorityList, choices_of, distilled
from gameworks.analysis.strategies.result import Contest, Strategies, Strategy
from gameworks.checks.first import checks_rules_first
from gameworks.engine.game import as_game
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.constraints.plan import as_policy, rules_in_words
from gameworks.policies.constraints.policy import CardConstraints, ConstraintCompiler, PriorityRule
from gameworks.runs.arguments import interval_options, seed_or_random
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Floats
from gameworks.stats.nash import nash_mixture

USUAL_GAMES = 20_000
STAGES, GENERATIONS = 4, 12
"""In each stage, the best plan is improved at a table of the last stage's best."""
OTHER_PLANS, THEIR_GENERATIONS = 4, 6
REPLIES = 2


@checks_rules_first
def strategies(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> Strategies:
    """Find plans that a person can follow, play each against each, and solve for the best mix.

    The first plan is distilled from the policy, `learned` by default, which also takes the
    decisions that are not about taking a card. Each pairing plays `games` games, and the search
    in proportion.
    """
    options = interval_options(draws, confidence)
    game, seed = as_game(game), seed_or_random(seed)
    retrainer = Retrainer.of(game, policy)
    count = games_for_each(games, USUAL_GAMES, retrainer.bot)
    contest = None
    with Pool(workers, client, "Seeking plans") as pool:
        if card_taking_of(game).titles:
            retrainer = retrainer.checked(pool, options, may_replace=policy is None)
            table = BotTable(game, retrainer.bot, seed, pool, options)
            if plans := _plans(table, count):
                contest = _contest(table, retrainer, plans, count)
    provenance = Provenance.among(game, [retrainer.bot], seed, options)
    return Strategies(provenance, count if contest else 0, contest, retrainer.warning)


def _plans(table: BotTable, games: int) -> list[PriorityList]:
    choices = choices_of(table, games)
    if not len(choices.chosen):
        return []
    best, features = distilled(choices)
    climber = Climber(table, choices, features, games)
    for _ in range(STAGES):
        best = climber.climbed(best, {best: 1}, GENERATIONS)
    best = climber.simplified(best, {best: 1}, lambda _: True)
    judged = [card for card in cards_to_judge(table.game) if card in climber.cards]

    def cards_in(plan: PriorityList) -> frozenset[str]:
        return frozenset(rule.card for rule in plan if rule.card in judged)

    plans = {cards_in(best): best}
    for start, allowed in _alternatives(climber, best, judged):
        other = climber.climbed(start, {best: 1}, THEIR_GENERATIONS, allowed)
        plans.setdefault(cards_in(other), climber.simplified(other, {best: 1}, allowed))
    for _ in range(REPLIES):
        known = list(plans.values())
        results = _round_robin(table, list(map(climber.policy, known)), range(games, 2 * games))
        mix = {
            plan: part for plan, part in zip(known, equilibrium_mix(results), strict=True) if part
        }
        start = max(mix, key=mix.__getitem__)
        reply = climber.climbed(start, mix, THEIR_GENERATIONS)
        plans[cards_in(reply)] = climber.simplified(reply, mix, lambda _: True)
    return list(dict.fromkeys(plans.values()))


def _alternatives(
    climber: Climber, best: PriorityList, cards: Sequence[str]
) -> list[tuple[PriorityList, Callable[[PriorityList], bool]]]:
    """The best plans that have a card which this one lacks, or lack one that it has."""

    def has(plan: PriorityList, card: str) -> bool:
        return any(rule.card == card and not rule.feature for rule in plan)

    starts: dict[PriorityList, Callable[[PriorityList], bool]] = {}
    for card in cards:
        if any(rule.card == card for rule in best):
            start = tuple(rule for rule in best if rule.card != card)
            starts[start] = lambda plan, card=card: all(w.card != card for w in plan)  # type: ignore[misc]
            continue
        added = [
            tidied([*best[:place], PriorityRule(card, most), *best[place:]])
            for place, most in product(range(len(best) + 1), (1, 2))
        ]
        # Low on the list it might never be taken, and the plan would be the same by another name.
        if added := [plan for plan in added if climber.uses(plan, card)]:
            starts[climber.winner(added, {best: 1})] = lambda plan, card=card: (  # type: ignore[misc]
                has(plan, card) and climber.uses(plan, card)
            )
    if not starts:
        return []
    scores = climber.scores(list(starts), {best: 1}, 0.1).mean(axis=1)
    return [
        list(starts.items())[place] for place in np.argsort(-scores, kind="stable")[:OTHER_PLANS]
    ]


def _round_robin(table: BotTable, players: Sequence[Any], games: range) -> Floats:
    """By the lone plan, the plan of its table, and the game."""
    results = table.results(list(product(players, repeat=2)), games)
    return results.reshape(len(players), len(players), -1)


def equilibrium_mix(results: Floats) -> list[float]:
    """No plan gains on it: exactly with two seats; with more, against tables of one plan."""
    means = results.mean(axis=2)
    gains = means - np.diag(means)
    leads = gains - gains.T
    # Plans that fare exactly alike are one plan, and must not split its part.
    firsts = np.sort(np.unique(leads, axis=0, return_index=True)[1])
    parts = dict(zip(firsts.tolist(), nash_mixture(leads[firsts][:, firsts]), strict=True))
    return [parts.get(plan, 0.0) for plan in range(len(leads))]


def _contest(
    table: BotTable, retrainer: Retrainer, plans: list[PriorityList], games: int
) -> Contest:
    constraints = [CardConstraints(priority_rules=plan, only_listed=True) for plan in plans]
    players, fresh = [table.constrainer.constrained(each) for each in constraints], range(games)
    results = _round_robin(table, players, fresh)
    mix = equilibrium_mix(results)
    *among_bots, bots_own = table.results(
        [(p, table.free_player) for p in (*players, table.free_player)], fresh
    )
    ranks = sorted(range(len(plans)), key=lambda n: (-mix[n], -among_bots[n].mean()))
    top = players[ranks[0]]
    (reply,) = retrainer.replies([Reply(table.game, top)], table.pool, start=retrainer.bot)
    challengers = [
        (ConstraintCompiler(table.game, reply).constrained(), top),
        (table.free_player, top),
    ]
    exploit = max(table.results(challengers, fresh), key=np.mean)
    found = [
        Strategy(
            rules_in_words(plans[n], table.constrainer),
            as_policy(plans[n], table.constrainer),
            mix[n],
            table.mean(among_bots[n]),
        )
        for n in ranks
    ]
    family_size = max(len(ranks) * (len(ranks) - 1), 1)
    duels = {
        (a, b): (table.mean(results[i, j]), table.gain(results[i, j], results[j, j], family_size))
        for (a, i), (b, j) in product(enumerate(ranks), repeat=2)
        if a != b
    }
    return Contest(
        found,
        duels,
        table.mean(bots_own),
        table.gain(exploit, results[ranks[0], ranks[0]]),
        retrainer.adapts,
        table.metric,
        table.constrainer.takes.meaning,
    )
