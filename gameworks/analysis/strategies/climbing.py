"""Improving a plan by small edits, each of which must win its place in a race."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from gameworks.analysis.shared.arena import Arena
from gameworks.analysis.strategies.distilling import MOST_WISHES, Choices, Wishes
from gameworks.policies.base import Policy
from gameworks.policies.steering.orders import Orders, Wish
from gameworks.stats.fairness import Floats

Mix = Mapping[Wishes, float]

EDITS = 48  # in one generation
HEATS = ((0.02, 12), (0.08, 3), (0.3, 1))
"""The part of `games` that each plays in a heat, and how many go on."""
COST_OF_A_RULE = 0.002
"""As a share of a win: a wish, or a condition, must be worth remembering."""
SELDOM = 0.05  # of the decisions
FIRST_GAME = 10**7  # those that are reported come before


class Climber:
    def __init__(self, arena: Arena, choices: Choices, signs: Sequence[str], games: int) -> None:
        self._arena, self._choices, self._signs, self._games = arena, choices, signs, games
        self._lots, self._dealt = np.random.default_rng(arena.seed), FIRST_GAME
        self.cards = [c for n, c in enumerate(choices.cards) if choices.offered[:, n].any()]

    def policy(self, wishes: Wishes) -> Policy:
        return self._arena.helm.under(Orders(wishes=wishes, only_wishes=True))

    def uses(self, plan: Wishes, card: str) -> bool:
        """Whether it would take the card at a fair number of the decisions that the bot met."""
        places, _ = self._choices.follow(plan)
        own = [place for place, wish in enumerate(plan) if wish.card == card]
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
            found.append(self._arena.results([(player, table) for player in players], games))
        rules = np.array([len(plan) + sum(bool(wish.sign) for wish in plan) for plan in plans])
        costs = COST_OF_A_RULE * self._arena.yardstick.swing * rules
        merits: Floats = np.concatenate(found, axis=1) - costs[:, None]
        return merits

    def _edit(self, plan: Wishes) -> Wishes:
        wishes, lots = list(plan), self._lots
        kind, place = lots.random() if wishes else 0, int(lots.integers(max(len(wishes), 1)))
        if kind < 0.25:
            card = str(lots.choice(self.cards))
            wish = (
                self._conditioned(Wish(card)) if lots.random() < 0.6 else self._capped(Wish(card))
            )
            wishes.insert(int(lots.integers(len(wishes) + 1)), wish)
        elif kind < 0.35:
            del wishes[place]
        elif kind < 0.5:
            wishes.insert(int(lots.integers(len(wishes))), wishes.pop(place))
        elif kind < 0.6:
            wishes[place] = self._capped(wishes[place])
        elif kind < 0.8 and wishes[place].sign:
            step = int(lots.choice([-3, -2, -1, -1, 1, 1, 2, 3]))
            wishes[place] = replace(wishes[place], bound=wishes[place].bound + step)
        elif kind < 0.85:
            wishes[place] = self._conditioned(wishes[place])
        else:  # an exception: at one end of some number, a second condition must hold
            wish = wishes[place]
            wishes[place : place + 1] = [self._conditioned(wish, True), self._conditioned(wish)]
        return tidied(wishes)[:MOST_WISHES]

    def _capped(self, wish: Wish) -> Wish:
        return replace(wish, most=int(self._lots.choice([0, 1, 1, 2, 3])))

    def _conditioned(self, wish: Wish, barely: bool = False) -> Wish:
        """The bound is a value that was seen while the card was on offer."""
        lots, signs = self._lots, self._arena.helm.signs
        own = [
            n for n in self._choices.signs if signs[n].card == wish.card and not signs[n].in_pile
        ]
        names = own if own and lots.random() < (0.8 if barely else 0.2) else self._signs
        if not names:
            return self._capped(wish)
        sign, below = str(lots.choice(names)), bool(lots.random() < 0.5)
        offered = self._choices.offered[:, self._choices.cards.index(wish.card)]
        seen = self._choices.signs[sign][offered]
        bound = (seen.max() if below else seen.min()) if barely else lots.choice(seen)
        return replace(wish, sign=sign, below=below, bound=int(bound))


def tidied(wishes: Sequence[Wish]) -> Wishes:
    """Without those that an earlier one leaves nothing to do."""
    kept: list[Wish] = []
    for wish in wishes:
        if wish not in kept and Wish(wish.card) not in kept:
            kept.append(wish)
    return tuple(kept)


def _cuts(plan: Wishes) -> Iterator[Wishes]:
    for place, wish in enumerate(plan):
        yield (*plan[:place], *plan[place + 1 :])
        if wish.sign:
            yield tidied([*plan[:place], Wish(wish.card, wish.most), *plan[place + 1 :]])
