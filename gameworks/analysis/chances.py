"""Each seat's chances as one game goes on, and the turns at which they swing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gameworks.analysis.shared.arena import each_block
from gameworks.engine.game import has_secrets, rules_of, start_of
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Match
from gameworks.runs.arguments import derive_seed
from gameworks.runs.pool import Pool
from gameworks.runs.positions.position import can_redraw, positions_in
from gameworks.stats import intervals
from gameworks.stats.intervals import Floats

CURVE = 31  # see `derive_seed`
MOST_POINTS = 60
FEWEST_GAMES, MOST_GAMES = 100, 2000  # for each point
TURNING_POINTS, LEAST_SWING = 3, 0.1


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
    tables = [match.at(each.as_seen_by(seat), seed) for each in positions for seat in views]
    if not tables:
        return None

    def won(table: Match, block: range, stop: StopSignal) -> Floats:
        shares: Floats = table.play(block, stop=stop).wins.mean(axis=0)
        return shares

    found = [each for _, each in each_block(pool, won, tables, [range(games)] * len(tables), games)]
    shares = np.array(found).reshape(len(positions), len(views), -1)
    shares = shares.diagonal(axis1=1, axis2=2) if by_own_view else shares[:, 0]
    shares = np.vstack([shares, logged.rows.wins])
    if not np.ptp(shares):
        return None
    return Chances(
        [*turns[: len(positions)], last], shares, games, by_own_view, match.options.confidence
    )
