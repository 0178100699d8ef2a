"""Hill climbing on a plan: small edits, of which successive halving keeps the best."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gameworks.analysis.shared.bot_table import BotTable
from gameworks.analysis.strategies.distilling import MAX_RULES, Choices, PriorityList
from gameworks.policies.base import Policy
from gameworks.policies.constraints.policy import CardConstraints, PriorityRule
from gameworks.stats.intervals import Floats

Mix = Mapping[PriorityList, float]

EDITS = 48  # in one generation
ROUNDS = ((0.02, 12), (0.08, 3), (0.3, 1))
"""The part of `games` that each plan plays in a round, and how many survive it."""
COST_OF_A_RULE = 0.002
"""As a share of a win: a rule, or a condition, must be worth remembering."""
SELDOM = 0.05  # of the decisions
FIRST_GAME = 10**7  # those that are reported come before


class Climber:
    def __init__(
        self, table: BotTable, choices: Choices, features: Sequence[str], games: int
    ) -> None:
        self._table, self._choices, self._features, self._games = table, choices, features, games
        self._rng, self._next_game = np.random.default_rng(table.seed), FIRST_GAME
        self.cards = [c for n, c in enumerate(choices.cards) if choices.offered[:, n].any()]

    def policy(self, rules: PriorityList) -> Policy:
        return self._table.constrainer.constrained(
            CardConstraints(priority_rules=rules, only_listed=True)
        )

    def uses(self, plan: PriorityList, card: str) -> bool:
        """Whether it would take the card at a fair number of the decisions that the bot met."""
        places, _ = self._choices.follow(plan)
        own = [place for place, rule in enumerate(plan) if rule.card == card]
        return bool(np.isin(places, own).mean() > SELDOM)

    def climbed(
        self,
        plan: PriorityList,
        rivals: Mix,
        generations: int,
        allowed: Callable[[PriorityList], bool] = lambda _: True,
    ) -> PriorityList:
        for _ in range(generations):
            edits = dict.fromkeys(self._edit(plan) for _ in range(EDITS))
            plan = self.winner([plan, *filter(allowed, edits)], rivals)
        return plan

    def simplified(
        self, plan: PriorityList, rivals: Mix, allowed: Callable[[PriorityList], bool]
    ) -> PriorityList:
        while (simpler := self.winner([plan, *filter(allowed, _cuts(plan))], rivals)) != plan:
            plan = simpler
        return plan

    def winner(self, plans: Sequence[PriorityList], rivals: Mix) -> PriorityList:
        """The first is the incumbent, and runs in every round."""
        incumbent, *others = dict.fromkeys(plans)
        for part, survivors in ROUNDS:
            if not others:
                break
            results = self.scores([incumbent, *others], rivals, part)
            leads = results[1:] - results[0]
            # In the last round, a lead counts only beyond its standard error.
            error = leads.std(axis=1) / np.sqrt(leads.shape[1])
            score = leads.mean(axis=1) + (-error if survivors == 1 else error / 2)
            best = np.argsort(-score, kind="stable")[:survivors]
            others = [others[place] for place in best if score[place] > 0]
        return others[0] if others else incumbent

    def scores(self, plans: Sequence[PriorityList], rivals: Mix, part: float) -> Floats:
        """Each plan's result in the same fresh games, less the cost of its rules."""
        found, players = [], list(map(self.policy, plans))
        for rival, weight in rivals.items():
            games = range(
                self._next_game, self._next_game + max(round(weight * part * self._games), 2)
            )
            others, self._next_game = self.policy(rival), games.stop
            found.append(self._table.results([(player, others) for player in players], games))
        rules = np.array([len(plan) + sum(bool(rule.feature) for rule in plan) for plan in plans])
        costs = COST_OF_A_RULE * self._table.metric.score_scale * rules
        scores: Floats = np.concatenate(found, axis=1) - costs[:, None]
        return scores

    def _edit(self, plan: PriorityList) -> PriorityList:
        rules, rng = list(plan), self._rng
        kind = rng.random() if rules else 0
        place = int(rng.integers(max(len(rules), 1)))
        if kind < 0.25:
            rule = PriorityRule(str(rng.choice(self.cards)))
            rule = self._conditioned(rule) if rng.random() < 0.6 else self._capped(rule)
            rules.insert(int(rng.integers(len(rules) + 1)), rule)
        elif kind < 0.35:
            del rules[place]
        elif kind < 0.5:
            rules.insert(int(rng.integers(len(rules))), rules.pop(place))
        elif kind < 0.6:
            rules[place] = self._capped(rules[place])
        elif kind < 0.8 and rules[place].feature:
            step = int(rng.choice([-3, -2, -1, -1, 1, 1, 2, 3]))
            rules[place] = replace(rules[place], bound=rules[place].bound + step)
        elif kind < 0.85:
            rules[place] = self._conditioned(rules[place])
        else:  # an exception: at one end of some number, a second condition must hold
            rule = rules[place]
            rules[place : place + 1] = [self._conditioned(rule, True), self._conditioned(rule)]
        return tidied(rules)[:MAX_RULES]

    def _capped(self, rule: PriorityRule) -> PriorityRule:
        return replace(rule, max_copies=int(self._rng.choice([0, 1, 1, 2, 3])))

    def _conditioned(self, rule: PriorityRule, barely: bool = False) -> PriorityRule:
        """The bound is a value that was seen while the card was on offer."""
        rng, features = self._rng, self._table.constrainer.features
        own = [
            n
            for n in self._choices.features
            if features[n].card == rule.card and not features[n].in_pile
        ]
        names = own if own and rng.random() < (0.8 if barely else 0.2) else self._features
        if not names:
            return self._capped(rule)
        feature, below = str(rng.choice(names)), bool(rng.random() < 0.5)
        offered = self._choices.offered[:, self._choices.cards.index(rule.card)]
        seen = self._choices.features[feature][offered]
        bound = (seen.max() if below else seen.min()) if barely else rng.choice(seen)
        return replace(rule, feature=feature, below=below, bound=int(bound))


def tidied(rules: Sequence[PriorityRule]) -> PriorityList:
    """Without those that an earlier one leaves nothing to do."""
    kept: list[PriorityRule] = []
    for rule in rules:
        if rule not in kept and PriorityRule(rule.card) not in kept:
            kept.append(rule)
    return tuple(kept)


def _cuts(plan: PriorityList) -> Iterator[PriorityList]:
    for place, rule in enumerate(plan):
        yield (*plan[:place], *plan[place + 1 :])
        if rule.feature:
            yield tidied(
                [*plan[:place], PriorityRule(rule.card, rule.max_copies), *plan[place + 1 :]]
            )
