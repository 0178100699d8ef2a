"""Each seat's chances as one game goes on, and the turns at which they swing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from gameworks.engine.game import first_state_of, has_secrets, rules_of, start_of
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Games, LoggedGames, Match
from gameworks.files.errors import InputError
from gameworks.kit.state import DECIDED
from gameworks.runs.arguments import derive_seed
from gameworks.runs.pool import Pool
from gameworks.runs.positions.position import Position, can_redraw, position_of, positions_in
from gameworks.stats import intervals
from gameworks.stats.intervals import Floats

CURVE = 31  # see `derive_seed`
MOST_POINTS = 60
FEWEST_GAMES, MOST_GAMES = 100, 2000  # for each point
TURNING_POINTS, LEAST_SWING = 3, 0.1


class Cause(NamedTuple):
    """The step of the game at which most of a swing came about."""

    step: int
    """How many actions were taken before it; in a game without decisions, its turn."""
    is_move: bool
    """Whether the action itself made the difference, and not the rolls and draws after it."""


class Swing(NamedTuple):
    point: int
    seat: int
    before: float
    after: float


@dataclass(frozen=True)
class Chances:
    turns: list[int]
    """After which each point is taken. The last is the game's end."""
    shares: Floats
    """By point and seat."""
    games: int
    by_own_view: bool
    confidence: float
    causes: Mapping[int, Cause] = field(default_factory=dict)
    """Of each turning point, by its point."""

    @property
    def error(self) -> float:
        """The widest that half of a point's interval gets."""
        return (
            intervals.proportion(self.games / 2, self.games, confidence=self.confidence).high - 0.5
        )

    @property
    def turning_points(self) -> list[Swing]:
        """The largest swings that surely are some, in the order of the game."""
        changes = np.diff(self.shares, axis=0)
        # Of a gain and a loss that are alike, the gain is the one to tell.
        seats = np.where(changes > 0, changes, -0.8 * changes).argmax(axis=1)
        sizes = abs(changes[np.arange(len(seats)), seats])
        noise = intervals.z_score(changes.size, confidence=self.confidence) * np.sqrt(
            0.5 / self.games
        )
        largest = [
            n for n in np.argsort(-sizes)[:TURNING_POINTS] if sizes[n] >= max(LEAST_SWING, noise)
        ]
        return [
            Swing(int(n) + 1, int(seats[n]), *self.shares[n : n + 2, seats[n]].tolist())
            for n in sorted(largest)
        ]


def chances_in(match: Match, index: int, budget: int, pool: Pool) -> Chances | None:
    """From about `budget` games in all. None if those are too few, or nobody ever wins."""
    game, logged = match.game, match.play_logged([index])
    start, last = start_of(game), int(logged.rows["turns"][0])
    first = start.turn if start else 0
    if last <= first or (start and not rules_of(game).legal):
        return None
    by_own_view = has_secrets(game) and can_redraw(game)
    views = list(range(game.players)) if by_own_view else [None]
    points = min(last - first, MOST_POINTS, budget // (FEWEST_GAMES * len(views)))
    if points < min(last - first, 8):
        return None
    turns = np.unique(np.linspace(first, last - 1, points).round().astype(int)).tolist()
    positions = list(positions_in(match, logged, [turn + 1 for turn in turns]))
    games = min(budget // (len(turns) * len(views)) // FEWEST_GAMES * FEWEST_GAMES, MOST_GAMES)
    # All play the same seeds, so that a step of the curve owes little to luck.
    seed = derive_seed(match.seed, CURVE)
    if not positions:
        return None
    playouts = Playouts(match, seed, games, pool)
    found = playouts.shares([each.as_seen_by(seat) for each in positions for seat in views])
    shares = found.reshape(len(positions), len(views), -1)
    shares = shares.diagonal(axis1=1, axis2=2) if by_own_view else shares[:, 0]
    shares = np.vstack([shares, logged.rows.wins])
    if not np.ptp(shares):
        return None
    curve = Chances(
        [*turns[: len(positions)], last], shares, games, by_own_view, match.options.confidence
    )
    causes = {each.point: _cause(playouts, logged, curve, each) for each in curve.turning_points}
    return replace(curve, causes=causes)


@dataclass(frozen=True)
class Playouts:
    match: Match
    seed: int
    games: int
    pool: Pool

    def shares(self, positions: list[Position]) -> Floats:
        """Each seat's win share, by position."""

        def won(table: Match, block: Games, stop: StopSignal) -> Floats:
            shares: Floats = table.play(block, stop=stop).wins.mean(axis=0)
            return shares

        tables = [self.match.at(position, self.seed) for position in positions]
        blocks = self.pool.map_blocks(won, tables, [range(self.games)] * len(tables), self.games)
        return np.array([each for _, each in blocks])


def _cause(playouts: Playouts, logged: LoggedGames, curve: Chances, swing: Swing) -> Cause:
    """Found by bisection: the half of the steps in which the chances move further is kept."""
    match, has_decisions = playouts.match, rules_of(playouts.match.game).legal is not None
    decisions = logged.entries[logged.entries["event"] == DECIDED]
    low, high = (turn + 1 for turn in curve.turns[swing.point - 1 : swing.point + 1])
    if has_decisions:
        low, high = np.searchsorted(decisions["turn"], [low, high]).tolist()
    viewer, sign = swing.seat if curve.by_own_view else None, np.sign(swing.after - swing.before)

    @cache
    def position_at(step: int) -> Position:
        if not has_decisions:
            return next(positions_in(match, logged, [step]))
        steps = [first_state_of(match.game).ledger.steps + step]
        state = next(match.paused(int(logged.rows.games[0]), steps))
        return position_of(match.game, state, "the replay").as_seen_by(viewer)

    def share(position: Position) -> float:
        return float(playouts.shares([position])[0, swing.seat])

    before, after = swing.before, swing.after
    try:
        while high - low > 1:
            middle = (low + high) // 2
            between = share(position_at(middle))
            if sign * (between - before) >= sign * (after - between):
                high, after = middle, between
            else:
                low, before = middle, between
        # Another seat's action may not be open to it once its cards are dealt again.
        if not has_decisions or low == high or viewer not in (None, decisions["seat"][low]):
            return Cause(low, is_move=has_decisions)
        at = position_at(low)
        chosen = share(Position(at, replace(at._start, action=int(decisions["b"][low]))))
    except InputError:  # not every decision can be dealt again for every seat
        return Cause(low, is_move=True)
    return Cause(low, is_move=sign * (chosen - before) >= sign * (after - chosen))
