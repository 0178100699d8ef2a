"""What a seat loses when it may not take a card, once it has learnt to do without."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gameworks.analysis.bots.retrainer import Reply, Retrainer
from gameworks.analysis.prices.costs import is_in_a_market
from gameworks.analysis.shared.bot_table import RARE, BotTable
from gameworks.engine.game import Game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.policies.base import Policy
from gameworks.policies.constraints.policy import CardConstraints, ConstraintCompiler, PriorityRule
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import Estimate, Floats, proportion
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import UNDECIDED

DEAD, FAIR, MUST = "dead", "fair", "must"
MUST_FROM = 0.5  # of an even share
DECISIVE = 1 / 3  # of a whole win, for each game in which the card is taken
AS_GOOD = 0.1
"""Of an even share. A bot that has built its play on other cards stays about so far behind after
a short training, even with a card that is their equal."""
WITHIN_REACH = 0.25
"""A card that can be had in fewer games shows nothing by doing no harm."""
WATCHED_GAMES = 2000
FEWEST_INSTEAD = 0.1  # copies a game


class PickRates(NamedTuple):
    rates: dict[str, Estimate]
    """The share of a seat's games in which it took one at least."""
    copies: dict[str, float]


def pick_rates(arena: BotTable, player: Policy, games: int) -> PickRates:
    taken = arena.copies_taken(player, games).items()
    return PickRates(
        {c: proportion(int((n > 0).sum()), games, confidence=arena.confidence) for c, n in taken},
        {card: float(n.mean()) for card, n in taken},
    )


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
    metric: PayoffMetric
    is_cut_off: bool
    second: "Worth | None" = None
    """The same by a bot from another seed, if one was asked."""

    @property
    def stake(self) -> float:
        """As a part of an even share."""
        return self.worth.value / self.even if self.even else 0.0

    @property
    def is_flagged(self) -> bool:
        return self.verdict in (DEAD, MUST)

    @property
    def is_disputed(self) -> bool:
        return self.second is not None and self.second.verdict != self.verdict

    @property
    def final_verdict(self) -> str:
        """A card is dead, or a must, only if no second bot disagrees."""
        return UNDECIDED if self.is_disputed else self.verdict


def worths(
    offers: Sequence[Offer],
    retrainer: Retrainer,
    games: int,
    seed: int,
    pool: Pool,
    options: IntervalOptions,
    family_size: int = 0,
) -> list[Worth]:
    variants = list({id(offer.game): offer.game for offer in offers}.values())
    bots = retrainer.for_games(variants, pool)
    arenas = {
        id(g): BotTable(g, bot, seed, pool, options) for g, bot in zip(variants, bots, strict=True)
    }
    logged = min(games, WATCHED_GAMES)
    free = {key: pick_rates(arena, arena.free_player, logged) for key, arena in arenas.items()}
    constraints = [_orders(card, free[id(game)]) for card, game in offers]
    # A reply also learns to beat its table. So it is set against a free reply, not the table.
    wanted = [Reply(arena.game, arena.bot) for arena in arenas.values()]
    wanted += [
        Reply(game, arenas[id(game)].bot, told)
        for (_, game), told in zip(offers, constraints, strict=True)
    ]
    replies = retrainer.replies(wanted, pool)
    trials = {
        key: _Trial(arena, reply, free[key], games, family_size or len(offers))
        for (key, arena), reply in zip(arenas.items(), replies, strict=False)
    }
    return [
        trials[id(offer.game)].worth_of(offer, reply, told)
        for offer, reply, told in zip(offers, replies[len(arenas) :], constraints, strict=True)
    ]


def with_second_opinion(
    found: Sequence[Worth],
    doubted: Sequence[Worth],
    retrainer: Retrainer,
    games: int,
    seed: int,
    pool: Pool,
    options: IntervalOptions,
) -> list[Worth]:
    if not doubted or not (other := retrainer.second):
        return list(found)
    again = worths([each.offer for each in doubted], other, games, seed, pool, options)
    seconds = {id(each): second for each, second in zip(doubted, again, strict=True)}
    return [replace(each, second=seconds.get(id(each))) for each in found]


def _orders(card: str, free: PickRates) -> CardConstraints:
    """A seat that hardly takes a card has nothing to unlearn, but may have its use to learn."""
    if free.rates[card].value < RARE:
        return CardConstraints(priority_rules=(PriorityRule(card, 1),))
    return CardConstraints(banned=(card,))


class _Trial:
    """One game's free reply, against which the others are measured."""

    def __init__(
        self, arena: BotTable, reply: Policy, free: PickRates, games: int, family_size: int
    ) -> None:
        self._arena, self._free, self._games, self._among = arena, free, games, family_size
        self._constrainer = ConstraintCompiler(arena.game, reply)
        (self._results,) = arena.results(
            [(self._constrainer.constrained(), arena.free_player)], range(games)
        )
        self._pick_rates = pick_rates(
            arena, self._constrainer.constrained(), min(games, WATCHED_GAMES)
        )

    def worth_of(self, offer: Offer, reply: Policy, constraints: CardConstraints) -> Worth:
        arena, card = self._arena, offer.card
        told = ConstraintCompiler(arena.game, reply).constrained(constraints)
        (results,) = arena.results([(told, arena.free_player)], range(self._games))
        picked = pick_rates(arena, told, min(self._games, WATCHED_GAMES))
        had = picked.rates[card]
        if constraints.banned:
            without, forced, instead = results, None, self._instead(card, picked)
            verdict = self._of_a_taken_card(card, without, had)
        else:
            without, instead = self._suddenly_without(card), ""
            forced = arena.gain(results, self._results)
            verdict = self._of_a_rare_card(card, without, results, had.value)
        worth, rate = arena.gain(self._results, without), self._free.rates[card]
        facts = arena.even, arena.metric, arena.tally.is_cut_off
        return Worth(offer, worth, rate, instead, forced, verdict, *facts)

    def _suddenly_without(self, card: str) -> Floats:
        """The free reply's results when it is barred, with no further training."""
        barred = self._constrainer.constrained(CardConstraints(banned=(card,)))
        results: Floats = self._arena.results(
            [(barred, self._arena.free_player)], range(self._games)
        )[0]
        return results

    def _loss(self, without: Floats) -> Estimate:
        return self._arena.gain(self._results, without, self._among)

    def _must_from(self, take_rate: float = 1.0) -> float:
        """The worth over which a card is a must. One that seldom turns up cannot be worth much."""
        arena = self._arena
        return min(MUST_FROM * arena.even, DECISIVE * arena.metric.score_scale * take_rate)

    def _of_a_taken_card(self, card: str, without: Floats, still_had: Estimate) -> str:
        (_, low, high), rate = self._loss(without), self._pick_rates.rates[card]
        if low > MUST_FROM * self._arena.even:
            return MUST
        if still_had.low > rate.value / 2:  # the seat could not be kept from it
            return UNDECIDED
        if high >= self._must_from(rate.low) and self._must_from(rate.low) < self._must_from():
            # The luck of training can pass so low a bar. With no training there is no such luck,
            # and the loss is if anything larger.
            _, least, most = self._loss(self._suddenly_without(card))
            low, high = min(low, least), min(high, most)
        if low > self._must_from(rate.high):
            return MUST
        return FAIR if high < self._must_from(rate.low) else UNDECIDED

    def _of_a_rare_card(self, card: str, without: Floats, forced: Floats, had: float) -> str:
        """`had` is the share of its games in which the seat that was made to take it got one."""
        arena, loss = self._arena, self._loss(without)
        bar = self._must_from(self._pick_rates.rates[card].high)
        if loss.value > bar:
            return MUST if loss.low > bar else UNDECIDED
        _, low, high = arena.gain(forced, self._results, self._among)
        slack, in_reach = AS_GOOD * arena.even, had >= WITHIN_REACH
        if low > arena.metric.absolute_margin or (in_reach and low >= -slack * had):
            return FAIR if high < MUST_FROM * arena.even else UNDECIDED
        # A market's card may be out of reach only because it seldom turns up.
        must_do_harm = in_reach or is_in_a_market(arena.game, card)
        return DEAD if high < (-slack * had if must_do_harm else slack) else UNDECIDED

    def _instead(self, card: str, without: PickRates) -> str:
        more = {each: n - self._pick_rates.copies[each] for each, n in without.copies.items()}
        most = max(more, key=more.__getitem__)
        return most if most != card and more[most] >= FEWEST_INSTEAD else ""
