"""Improving a plan by small edits, each of which must win its place in a race."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gameworks.analysis.shared.bot_table import BotTable
from gameworks.analysis.strategies.distilling import MOST_WISHES, Choices, Wishes
from gameworks.policies.base import Policy
from gameworks.policies.constraints.policy import CardConstraints, PriorityRule
from gameworks.stats.intervals import Floats

Mix = Mapping[Wishes, float]

EDITS = 48  # in one generation
HEATS = ((0.02, 12), (0.08, 3), (0.3, 1))
"""The part of `games` that each plays in a heat, and how many go on."""
COST_OF_A_RULE = 0.002
"""As a share of a win: a wish, or a condition, must be worth remembering."""
SELDOM = 0.05  # of the decisions
FIRST_GAME = 10**7  # those that are reported come before


class Climber:
    def __init__(self, table: BotTable, choices: Choices, signs: Sequence[str], games: int) -> None:
        self._table, self._choices, self._signs, self._games = table, choices, signs, games
        self._lots, self._dealt = np.random.default_rng(table.seed), FIRST_GAME
        self.cards = [c for n, c in enumerate(choices.cards) if choices.offered[:, n].any()]

    def policy(self, priority_rules: Wishes) -> Policy:
        return self._table.constrainer.constrained(
            CardConstraints(priority_rules=priority_rules, only_listed=True)
        )

    def uses(self, plan: Wishes, card: str) -> bool:
        """Whether it would take the card at a fair number of the decisions that the bot met."""
        places, _ = self._choices.follow(plan)
        own = [place for place, rule in enumerate(plan) if rule.card == card]
        return bool(np.isin(places, own).mean() > SELDOM)

    def climbed(
        self,
        plan: Wishes,
        rivals: Mix,
        generations: int,
        allowed: Callable[[Wishes], bool] = lambda _: True,
    ) -> Wishes:
        for _ in range(generations):
            edits = dict.fromkeys(self._edit(plan) for _ in range(EDITS))
            plan = self.winner([plan, *filter(allowed, edits)], rivals)
        return plan

    def simplified(self, plan: Wishes, rivals: Mix, allowed: Callable[[Wishes], bool]) -> Wishes:
        while (simpler := self.winner([plan, *filter(allowed, _cuts(plan))], rivals)) != plan:
            plan = simpler
        return plan

    def winner(self, plans: Sequence[Wishes], rivals: Mix) -> Wishes:
        """The first is the incumbent, and runs in every heat."""
        incumbent, *others = dict.fromkeys(plans)
        for part, going_on in HEATS:
            if not others:
                break
            results = self.merits([incumbent, *others], rivals, part)
            leads = results[1:] - results[0]
            # In the last heat, a lead counts only beyond its standard error.
            doubt = leads.std(axis=1) / np.sqrt(leads.shape[1])
            merit = leads.mean(axis=1) + (-doubt if going_on == 1 else doubt / 2)
            best = np.argsort(-merit, kind="stable")[:going_on]
            others = [others[place] for place in best if merit[place] > 0]
        return others[0] if others else incumbent

    def merits(self, plans: Sequence[Wishes], rivals: Mix, part: float) -> Floats:
        """Each plan's result in the same fresh games, less the cost of its rules."""
        found, players = [], list(map(self.policy, plans))
        for rival, weight in rivals.items():
            games = range(self._dealt, self._dealt + max(round(weight * part * self._games), 2))
            table, self._dealt = self.policy(rival), games.stop
            found.append(self._table.results([(player, table) for player in players], games))
        rules = np.array([len(plan) + sum(bool(rule.feature) for rule in plan) for plan in plans])
        costs = COST_OF_A_RULE * self._table.metric.score_scale * rules
        merits: Floats = np.concatenate(found, axis=1) - costs[:, None]
        return merits

    def _edit(self, plan: Wishes) -> Wishes:
        priority_rules, rng = list(plan), self._lots
        kind, place = (
            rng.random() if priority_rules else 0,
            int(rng.integers(max(len(priority_rules), 1))),
        )
        if kind < 0.25:
            card = str(rng.choice(self.cards))
            rule = (
                self._conditioned(PriorityRule(card))
                if rng.random() < 0.6
                else self._capped(PriorityRule(card))
            )
            priority_rules.insert(int(rng.integers(len(priority_rules) + 1)), rule)
        elif kind < 0.35:
            del priority_rules[place]
        elif kind < 0.5:
            priority_rules.insert(int(rng.integers(len(priority_rules))), priority_rules.pop(place))
        elif kind < 0.6:
            priority_rules[place] = self._capped(priority_rules[place])
        elif kind < 0.8 and priority_rules[place].feature:
            step = int(rng.choice([-3, -2, -1, -1, 1, 1, 2, 3]))
            priority_rules[place] = replace(
                priority_rules[place], bound=priority_rules[place].bound + step
            )
        elif kind < 0.85:
            priority_rules[place] = self._conditioned(priority_rules[place])
        else:  # an exception: at one end of some number, a second condition must hold
            rule = priority_rules[place]
            priority_rules[place : place + 1] = [
                self._conditioned(rule, True),
                self._conditioned(rule),
            ]
        return tidied(priority_rules)[:MOST_WISHES]

    def _capped(self, rule: PriorityRule) -> PriorityRule:
        return replace(rule, max_copies=int(self._lots.choice([0, 1, 1, 2, 3])))

    def _conditioned(self, rule: PriorityRule, barely: bool = False) -> PriorityRule:
        """The bound is a value that was seen while the card was on offer."""
        rng, signs = self._lots, self._table.constrainer.features
        own = [
            n for n in self._choices.signs if signs[n].card == rule.card and not signs[n].in_pile
        ]
        names = own if own and rng.random() < (0.8 if barely else 0.2) else self._signs
        if not names:
            return self._capped(rule)
        sign, below = str(rng.choice(names)), bool(rng.random() < 0.5)
        offered = self._choices.offered[:, self._choices.cards.index(rule.card)]
        seen = self._choices.signs[sign][offered]
        bound = (seen.max() if below else seen.min()) if barely else rng.choice(seen)
        return replace(rule, feature=sign, below=below, bound=int(bound))


def tidied(priority_rules: Sequence[PriorityRule]) -> Wishes:
    """Without those that an earlier one leaves nothing to do."""
    kept: list[PriorityRule] = []
    for rule in priority_rules:
        if rule not in kept and PriorityRule(rule.card) not in kept:
            kept.append(rule)
    return tuple(kept)


def _cuts(plan: Wishes) -> Iterator[Wishes]:
    for place, rule in enumerate(plan):
        yield (*plan[:place], *plan[place + 1 :])
        if rule.feature:
            yield tidied(
                [*plan[:place], PriorityRule(rule.card, rule.max_copies), *plan[place + 1 :]]
            )
