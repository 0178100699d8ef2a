"""What a seat loses when it may not take a card, once it has learnt to do without."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gameworks.analysis.bots.coach import Coach, Reply
from gameworks.analysis.shared.arena import RARE, Arena, Takings
from gameworks.engine.game import Game
from gameworks.policies.base import Policy
from gameworks.policies.steering.orders import Helm, Orders, Wish
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import Estimate
from gameworks.stats.yardstick import Yardstick

DEAD, FAIR, MUST = "dead", "fair", "must"
MUST_FROM = 0.5  # of an even share
AS_GOOD = 0.1
"""Of an even share. A bot that has built its play on other cards stays about so far behind after
a short training, even with a card that is their equal."""
WITHIN_REACH = 0.25
"""A card that can be had in fewer games shows nothing by doing no harm."""
WATCHED_GAMES = 2000
FEWEST_INSTEAD = 0.1  # copies a game


class Offer(NamedTuple):
    """A card, in a game where it has some cost."""

    card: str
    game: Game


@dataclass(frozen=True)
class Worth:
    offer: Offer
    worth: Estimate
    take_rate: Estimate
    instead: str
    """The card of which a seat without this one takes most in addition."""
    forced: Estimate | None
    """For a card that is seldom taken: what a seat gains by taking one at its first chance."""
    verdict: str
    even: float
    yardstick: Yardstick
    is_cut_off: bool
    second: "Worth | None" = None
    """The same by a bot from another seed, if one was asked."""

    @property
    def stake(self) -> float:
        """As a part of an even share."""
        return self.worth.value / self.even if self.even else 0.0

    @property
    def is_disputed(self) -> bool:
        return self.second is not None and self.second.verdict != self.verdict

    @property
    def final_verdict(self) -> str:
        """A card is dead, or a must, only if no second bot disagrees."""
        return FAIR if self.is_disputed else self.verdict


def worths(
    offers: Sequence[Offer], coach: Coach, games: int, seed: int, pool: Pool, among: int = 0
) -> list[Worth]:
    variants = list({id(offer.game): offer.game for offer in offers}.values())
    bots = coach.for_games(variants, pool)
    arenas = {id(g): Arena(g, bot, seed, pool) for g, bot in zip(variants, bots, strict=True)}
    watched = min(games, WATCHED_GAMES)
    free = {key: arena.takings([arena.table], watched)[0] for key, arena in arenas.items()}
    orders = [_orders(card, free[id(game)]) for card, game in offers]
    # A reply also learns to beat its table. So it is set against a free reply, not the table.
    wanted = [Reply(arena.game, arena.bot) for arena in arenas.values()]
    wanted += [
        Reply(game, arenas[id(game)].bot, told)
        for (_, game), told in zip(offers, orders, strict=True)
    ]
    replies = coach.replies(wanted, pool)
    trials = {
        key: _Trial(arena, reply, free[key], games, among or len(offers))
        for (key, arena), reply in zip(arenas.items(), replies, strict=False)
    }
    return [
        trials[id(offer.game)].worth_of(offer, reply, told)
        for offer, reply, told in zip(offers, replies[len(arenas) :], orders, strict=True)
    ]


def with_second_opinion(
    found: Sequence[Worth],
    doubted: Sequence[Worth],
    coach: Coach,
    games: int,
    seed: int,
    pool: Pool,
) -> list[Worth]:
    if not doubted or not (other := coach.second):
        return list(found)
    again = worths([each.offer for each in doubted], other, games, seed, pool)
    seconds = {id(each): second for each, second in zip(doubted, again, strict=True)}
    return [replace(each, second=seconds.get(id(each))) for each in found]


def _orders(card: str, free: Takings) -> Orders:
    """A seat that hardly takes a card has nothing to unlearn, but may have its use to learn."""
    if free.rates[card].value < RARE:
        return Orders(wishes=(Wish(card, 1),))
    return Orders(banned=(card,))


class _Trial:
    """One game's free reply, against which the others are measured."""

    def __init__(self, arena: Arena, reply: Policy, free: Takings, games: int, among: int) -> None:
        self._arena, self._free, self._games, self._among = arena, free, games, among
        self._helm = Helm(arena.game, reply)
        (self._results,) = arena.results([(self._helm.under(), arena.table)], range(games))
        (self._takings,) = arena.takings([self._helm.under()], min(games, WATCHED_GAMES))

    def worth_of(self, offer: Offer, reply: Policy, orders: Orders) -> Worth:
        arena, card, among = self._arena, offer.card, self._among
        told = Helm(arena.game, reply).under(orders)
        players = [told] if orders.banned else [told, self._helm.under(Orders(banned=(card,)))]
        results = arena.results([(each, arena.table) for each in players], range(self._games))
        (takings,) = arena.takings([told], min(self._games, WATCHED_GAMES))
        forced, instead = None, ""
        if orders.banned:
            is_must = arena.gain(self._results, results[0], among).low > MUST_FROM * arena.even
            verdict, instead = MUST if is_must else FAIR, self._instead(card, takings)
        else:
            forced = arena.gain(results[0], self._results)
            _, low, high = arena.gain(results[0], self._results, among)
            had = takings.rates[card].value
            is_as_good = had >= WITHIN_REACH and high >= -AS_GOOD * arena.even * had
            verdict = FAIR if low > arena.yardstick.bar or is_as_good else DEAD
        worth, rate = arena.gain(self._results, results[-1]), self._free.rates[card]
        facts = arena.even, arena.yardstick, arena.tally.is_cut_off
        return Worth(offer, worth, rate, instead, forced, verdict, *facts)

    def _instead(self, card: str, without: Takings) -> str:
        more = {each: n - self._takings.copies[each] for each, n in without.copies.items()}
        most = max(more, key=more.__getitem__)
        return most if most != card and more[most] >= FEWEST_INSTEAD else ""
