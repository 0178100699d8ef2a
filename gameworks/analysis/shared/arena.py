"""Many lone players, each at a table of one policy, in every seat by turns, on the same deals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from gameworks.analysis.shared.cycles import Cycle
from gameworks.analysis.shared.plans import effort, pilot_of, tally_of
from gameworks.engine.game import Game, components_of, rules_of
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.kit.names import NONE
from gameworks.kit.sheets.names import SheetType
from gameworks.kit.state import DECIDED
from gameworks.policies.base import Policy
from gameworks.policies.constraints.card_taking import CardTaking, card_taking_of
from gameworks.policies.constraints.policy import ConstraintCompiler
from gameworks.runs.arguments import checked_int
from gameworks.runs.pool import Pool
from gameworks.stats import fairness, intervals
from gameworks.stats.intervals import Estimate, Floats
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN

T = TypeVar("T")
Duel = tuple[Policy, Policy]
"""The lone player, and the policy at all other seats."""

MAX_GAMES = 1_000_000
PILOT_GAMES, BLOCK, WATCHED_BLOCK = 1000, 2000, 250
RARE = 0.05
"""A card that is taken in fewer of a seat's games may be one that the bot has not learnt."""


@dataclass(frozen=True)
class PickRates:
    """What one seat chose to take in a game, card by card."""

    rates: dict[str, Estimate]
    """The share of its games in which it took one at least."""
    copies: dict[str, float]


class Arena:
    def __init__(
        self,
        game: Game,
        bot: Policy,
        seed: int,
        pool: Pool,
        options: IntervalOptions,
        margin: float = MARGIN,
    ) -> None:
        self.game, self.bot, self.seed, self.pool, self._margin = game, bot, seed, pool, margin
        self.options, self.confidence = options, options.confidence
        self.constrainer = ConstraintCompiler(game, bot)
        self.table: Policy = self.constrainer.constrained()
        self.match = Match(game, [self.table] * game.players, seed, options=options)

    @cached_property
    def tally(self) -> Tally:
        """Of a few other games of the free table."""
        self.pool.progress.total += PILOT_GAMES * effort([self.match])
        return tally_of(self.pool, pilot_of(self.match), PILOT_GAMES)

    @cached_property
    def metric(self) -> PayoffMetric:
        return PayoffMetric.of(self.tally, self._margin)

    @property
    def even(self) -> float:
        return self.metric.even(self.tally)

    def results(self, duels: Sequence[Duel], games: range) -> Floats:
        """A line for each lone player: its share of each win, or its score. More is better."""
        tables = self._lone(duels)
        return self.payoffs(tables, [games] * len(tables))[:, 0]

    def payoffs(self, tables: Sequence[Match], games: Sequence[range]) -> Floats:
        """By table, seat and game. Where all win together, each gets the whole win."""
        sign, whole = self.metric.sign, 1 if self.tally.is_contest else self.game.players

        def play(table: Match, block: range, stop: StopSignal) -> Any:
            rows = table.play(block, stop=stop)
            found = sign * rows.scores if rows.columns.scoring else whole * rows.wins.T
            return found[:1].copy() if isinstance(table, Cycle) else found

        parts: list[list[Any]] = [[] for _ in tables]
        for place, part in each_block(self.pool, play, tables, games, BLOCK):
            parts[place].append(part)
        return np.array([np.concatenate(each, axis=1) for each in parts], np.float64)

    def mean(self, results: Floats, family_size: int = 1) -> Estimate:
        values, counts = np.unique(results, return_counts=True)
        if self.metric.scoring:
            return fairness.difference(values, counts, family_size, confidence=self.confidence)
        return fairness.share_of(values, counts, family_size, confidence=self.confidence)

    def gain(self, after: Floats, before: Floats | float, family_size: int = 1) -> Estimate:
        found = fairness.difference(
            *np.unique(after - before, return_counts=True), family_size, confidence=self.confidence
        )
        return found if self.metric.scoring else found.within(-1, 1)

    def pick_rates(self, players: Sequence[Policy], games: int) -> list[PickRates]:
        cards, card_of, seats = (
            self.constrainer.takes.cards,
            self.constrainer.takes.card_of,
            self.game.players,
        )

        def count(table: Match, block: range, stop: StopSignal) -> Any:
            chosen = _chosen(table.play_logged(block, stop=stop).entries, card_of)
            chosen = chosen[chosen["seat"] == block.start % seats]
            taken = np.zeros((len(block), len(cards) + 1), np.int64)  # the last is no card
            np.add.at(taken, (chosen["row"], card_of[chosen["a"], chosen["b"]]), 1)
            return np.array([(taken > 0).sum(axis=0), taken.sum(axis=0)])

        tables = self._seated([(player, self.table) for player in players])
        ranges = [range(seat, games, seats) for seat in range(seats)] * len(players)
        sums = np.zeros((len(players), 2, len(cards) + 1), np.int64)
        for place, part in each_block(self.pool, count, tables, ranges, WATCHED_BLOCK):
            sums[place // seats] += part
        return [
            PickRates(
                {
                    card: intervals.proportion(int(n), games, confidence=self.confidence)
                    for card, n in zip(cards, some, strict=False)
                },
                {card: int(n) / games for card, n in zip(cards, copies, strict=False)},
            )
            for some, copies in sums
        ]

    def _seated(self, duels: Sequence[Duel]) -> list[Match]:
        seats = range(self.game.players)
        tables = [
            [lone if other == seat else table for other in seats]
            for lone, table in duels
            for seat in seats
        ]
        return Match.several(self.game, tables, self.seed, self.options)

    def _lone(self, duels: Sequence[Duel]) -> list[Cycle]:
        matches, seats = self._seated(duels), self.game.players
        return [
            Cycle([matches[first + -turn % seats] for turn in range(seats)], rotate=True)
            for first in range(0, len(matches), seats)
        ]


def _chosen(entries: Any, card_of: Any) -> Any:
    """A log's real choices, and the decisions with one option that a seat chose its way into.

    So the only card in a shop counts, and the last card of a drafted hand does not.
    """
    decided = entries[entries["event"] == DECIDED]
    is_real = decided["c"] > 1
    last = decided[np.maximum.accumulate(np.arange(len(decided)) * is_real)]
    follows = (last["c"] > 1) & (card_of[last["a"], last["b"]] == NONE)
    for field in ("row", "turn", "seat"):
        follows &= last[field] == decided[field]
    return decided[is_real | follows]


def each_block(
    pool: Pool,
    task: Callable[[Match, range, StopSignal], T],
    tables: Sequence[Match],
    games: Sequence[range],
    size: int,
) -> Iterator[tuple[int, T]]:
    """With many tables, a worker takes a block of one table's games at a time."""
    jobs = [
        (place, own[start : start + size])
        for place, own in enumerate(games)
        for start in range(0, len(own), size)
    ]

    def work(chunk: range, stop: StopSignal) -> tuple[int, T]:
        place, block = jobs[chunk.start]
        return place, task(tables[place], block, stop)

    pool.progress.total += len(jobs) * len(tables)
    return pool.map(work, range(len(jobs)), tables, largest=1)


def games_for_each(games: Any, usual: int, bot: Policy) -> int:
    if games is None:
        return max(usual // (1 + bot._playouts), 100)
    return checked_int("games", games, 2, MAX_GAMES)


def _refuse_shared_names(game: Game, takes: CardTaking) -> None:
    """Cards are told apart by their names, so two with one name would be judged as one."""
    sheets: dict[str, Any] = {}
    for action in np.nonzero(takes.card_of != NONE)[1]:
        sheet, card = game.actions._meanings[action] or (None, NONE)
        if isinstance(sheet, SheetType) and sheets.setdefault(sheet[card], sheet) is not sheet:
            raise InputError(
                f"{sheet._titles[card]} is both in {sheets[sheet[card]]._sheet.where} and in "
                f"{sheet._sheet.where}, so the two cannot be judged apart. Rename one of them."
            )


def cards_to_judge(game: Game, named: Any = None) -> list[str]:
    """Those that were named; by default, all in this game but its staples."""
    takes, staples = card_taking_of(game), rules_of(game).staples
    absent = {each.name for each in components_of(game) if not each.copies}
    if not takes.titles:
        return []
    _refuse_shared_names(game, takes)
    if not named:
        left_out = {*absent, *map(takes.label, staples)}
        return [card for card in takes.titles if card not in left_out]
    typed = named if isinstance(named, list | tuple | set) else [named]
    cards = list(
        dict.fromkeys(map(takes.label, sorted(typed) if isinstance(typed, set) else typed))
    )
    for card in absent.intersection(cards):
        raise InputError(
            f"{takes.titles[card]} has no copy in the game as it is set up. Put it in by a "
            f"setting: `gameworks list {game.name}` shows them."
        )
    return cards
