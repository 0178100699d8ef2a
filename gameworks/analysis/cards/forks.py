"""What one firing of a component is worth to the seat that sets it off.

A game is fixed by its seed, so a fork is the same game played again with that firing skipped.
"""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gameworks.analysis.shared.pairs import ENOUGH_TO_CALL_IDENTICAL, as_arrays
from gameworks.analysis.shared.plans import add_up, effort, pilot_of
from gameworks.analysis.shared.result import ZERO
from gameworks.analysis.shared.rotation import whole_win, win_units
from gameworks.engine.game import components_of
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.history import LOGGED_CHUNK
from gameworks.engine.interval_options import DEFAULT_CONFIDENCE
from gameworks.engine.match import Match
from gameworks.kit.state import FIRED
from gameworks.runs.pool import Pool
from gameworks.stats import intervals
from gameworks.stats.draws import ByDraw, across_draws
from gameworks.stats.intervals import NO_DATA, Estimate, Floats
from gameworks.stats.tally import Tally

GOLDEN_RATIO = (math.sqrt(5) - 1) / 2
WORK_OF_LOGGING = 3
COUNTING_GAMES = 200


@dataclass
class Forks:
    """One component's firings, in whole numbers."""

    unit: int | None
    """A whole win; None where the gains are scores."""
    firings: int = 0
    differing: int = 0
    """Forks whose game came out otherwise in any way."""
    games: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Games that were forked, by their number of forks and what the landers gained in all."""
    by_draw: ByDraw = field(default_factory=ByDraw)
    confidence: float = DEFAULT_CONFIDENCE

    def add(self, other: "Forks") -> None:
        self.firings += other.firings
        self.differing += other.differing
        self.games.update(other.games)
        self.by_draw.add(other.by_draw)

    @property
    def count(self) -> int:
        return sum(forks * games for (forks, _), games in self.games.items())

    def effect(self, family_size: int = 1) -> Estimate:
        most = 1.0 if self.unit else math.inf
        return self._effect(family_size).within(-most, most)

    @across_draws()
    def _effect(self, family_size: int) -> Estimate:
        """The mean over firings. Those of one game are correlated, so the game is the unit."""
        games = self.games.total()
        if not games:
            return NO_DATA
        if not self.differing and games >= ENOUGH_TO_CALL_IDENTICAL:
            return ZERO
        kinds, counts = as_arrays(self.games)
        forks, gains = kinds[:, 0], kinds[:, 1] / (self.unit or 1)
        value = float(gains @ counts) / self.count
        # The delta method: the ratio errs as the mean of these residuals does.
        residuals = (gains - value * forks) * games / self.count
        half = intervals.mean(
            0, float(residuals**2 @ counts), games, family_size, confidence=self.confidence
        ).high
        # A share of games too small to have been seen may go the other way, by a whole win.
        unseen = intervals.proportion(0, games, family_size, confidence=self.confidence).high
        half = float(np.fmax(half, unseen * (1 + abs(value) if self.unit else 1)))
        return Estimate(value, value - half, value + half)


def for_the_table(forks: Forks, tally: Tally) -> Forks:
    """Where all win together, a seat gains the whole of each win, and not its part."""
    if tally.is_contest or forks.unit is None:
        return forks
    parts = forks.by_draw.mapped(lambda part: for_the_table(part, tally))
    return replace(forks, unit=forks.unit // tally.columns.players, by_draw=parts)


def fork_effort(match: Match, forks_per_game: float) -> int:
    return effort([match]) * (1 + math.ceil(forks_per_game)) + WORK_OF_LOGGING


def fork(pool: Pool, match: Match, games: int, chances: Floats, per_game: float) -> list[Forks]:
    """Fork each firing with its component's chance. That gives about `per_game` forks a game."""
    totals = [Forks(_unit(match), confidence=match.options.confidence) for _ in chances]
    work = fork_effort(match, per_game)
    add_up(pool, partial(_fork_chunk, match, chances), totals, games, [match], work, LOGGED_CHUNK)
    return totals


def usual_chances(pool: Pool, match: Match, games: int) -> Floats:
    """About one fork a game for each component: more of the same game would add little."""
    counted, never = min(COUNTING_GAMES, games), np.zeros(len(components_of(match.game)))
    firings = [each.firings for each in fork(pool, pilot_of(match), counted, never, 0)]
    chances: Floats = counted / np.maximum(firings, counted)
    return chances


def _unit(match: Match) -> int | None:
    return None if match.columns.scoring else whole_win(match.game.players)


def _fork_chunk(match: Match, chances: Floats, chunk: range, stop: StopSignal) -> list[Forks]:
    logged = match.play_logged(chunk, stop=stop)
    played, players = logged.rows, match.game.players
    fired = logged.entries[logged.entries["event"] == FIRED]
    fired = fired[(fired["a"] >= 0) & (fired["a"] < len(chances))]
    firings = np.bincount(fired["a"], minlength=len(chances)).tolist()
    chosen = fired[_uniform_numbers(played.games[fired["row"]], fired["b"]) < chances[fired["a"]]]
    found = [Forks(_unit(match), count) for count in firings]
    if not len(chosen):
        return found

    rows, seats = chosen["row"], chosen["seat"]
    skipped = match.play(played.games[rows], chosen["b"], stop)
    if match.columns.scoring:
        is_seat = (seats >= 0) & (seats < players)  # nobody gains by a firing that names no seat
        seats = seats * is_seat
        gains = played.scores[seats, rows] - skipped.scores[seats, np.arange(len(rows))]
        gains *= is_seat
    else:
        gains = win_units(played["winners"][rows], seats, players)
        gains -= win_units(skipped["winners"], seats, players)
    differs = (skipped.values != played.values[:, rows]).any(axis=0)
    for component in np.unique(chosen["a"]).tolist():
        forks, own = found[component], chosen["a"] == component
        counts = np.bincount(rows[own])
        sums = np.bincount(rows[own], gains[own]).astype(np.int64)
        forked = np.flatnonzero(counts)
        kinds = list(zip(counts[forked].tolist(), sums[forked].tolist(), strict=True))
        forks.games.update(kinds)
        fold = partial(_forks_of, forks.unit, kinds)
        forks.by_draw = ByDraw.of(played.games[forked], match.columns.draws, fold)
        forks.differing = int(differs[own].sum())
    return found


def _forks_of(unit: int | None, kinds: list[tuple[int, int]], places: NDArray[np.intp]) -> Forks:
    return Forks(unit, differing=len(places), games=Counter(kinds[place] for place in places))


def _uniform_numbers(games: NDArray[np.int64], ordinals: NDArray[np.int32]) -> Floats:
    """Spread evenly over 0 to 1, and blind to what happens in a game, its length included."""
    numbers: Floats = (games + ordinals) * GOLDEN_RATIO % 1
    return numbers
