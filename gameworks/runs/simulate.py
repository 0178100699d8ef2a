"""`gw.simulate`."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Match
from gameworks.engine.rows import Rows, join
from gameworks.files.errors import InputError
from gameworks.files.terminal import print_stderr
from gameworks.runs.arguments import (
    derive_seed,
    game_count,
    interval_options,
    match_of,
    precision_for,
)
from gameworks.runs.cluster.client import is_open
from gameworks.runs.pool import Pool
from gameworks.runs.positions.position import as_position
from gameworks.runs.provenance import Provenance
from gameworks.runs.row_store import Packed, RowStore, packed
from gameworks.runs.run import Run
from gameworks.stats.fairness import games_for_shares
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally

DEFAULT_GAMES = 100_000
PILOT_GAMES = 5_000
MIN_SCORED = 100
"""The fewest games for a mean score, so that a coarse precision still gets a sound interval."""


def simulate(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    precision: float | None = None,
    seen_by: int | None = None,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    out: str | os.PathLike[str] | None = None,
    client: Any = None,
    compiled: bool = True,
    keep_rows: bool = True,
) -> Run:
    """Play games 0 to `games` - 1 of a seed.

    `policy` is one for all seats or a list with one for each; by default, the game's own.
    In place of `games`, `precision=0.005` plays enough to give each win share to half a point;
    in a game that is played for the score, it is in the score's own unit.
    `game` may be a position; `seen_by` then deals again all that this seat cannot see.
    `draws` plays that many draws of uncertain parameters, and puts their spread in each interval.
    `out` is a folder in which to store the run; if it holds this run already, it is resumed.
    `client` is a Dask client, whose cluster then plays the games.
    `compiled=False` plays the same games in plain Python, where a debugger can follow them.
    `keep_rows=False` saves memory if only summaries are wanted; `table` then plays the games again.
    """
    options = interval_options(draws, confidence)
    if games is not None and precision is not None:
        raise InputError("Give games or precision, not both.")
    game = game if seen_by is None else as_position(game).as_seen_by(seen_by)
    match = match_of(game, policy, seed, compiled, options)
    count = None if games is None else game_count(games)
    half_width = None if precision is None else precision_for(match, precision)
    with Pool(workers, client) as pool:
        if out is None:
            count = count or _games_for(match, half_width, pool)
            pool.progress.total += count
            return _in_memory(match, count, pool, keep_rows)
        from gameworks.runs.storage.recording import Recording

        recording = Recording(out, match, seed_given=seed is not None)
        if half_width is None:
            count = count or recording.games_asked
        return recording.play(count or _games_for(recording.match, half_width, pool), pool)


def _games_for(match: Match, precision: float | None, pool: Pool) -> int:
    """Sized by a pilot on other games, since stopping on the run's own results would bias it."""
    if precision is None:
        return DEFAULT_GAMES
    pilot = match.variant(seed=derive_seed(match.seed, 1))
    tally = pool.tally(pilot, PILOT_GAMES)
    standings = PayoffMetric.of(tally).seat_standings(tally)
    widest = max(standing.mean.high - standing.mean.low for standing in standings) / 2
    fewest = MIN_SCORED if match.columns.scoring else games_for_shares(tally, precision)
    # A tenth more, since the pilot's own estimate is noisy.
    return game_count(math.ceil(max(1.1 * PILOT_GAMES * (widest / precision) ** 2, fewest)))


def _in_memory(match: Match, games: int, pool: Pool, keep_rows: bool) -> Run:
    tally = Tally(match.columns, confidence=match.options.confidence)
    store = RowStore(match.columns, games, keep_rows)
    keep = store.is_complete

    def play(chunk: range, stop: StopSignal) -> tuple[Tally, Packed | None]:
        rows = match.play(chunk, stop=stop)
        return Tally.of(rows), packed(rows) if keep else None

    for part, rows in pool.map(play, range(games), [match]):
        tally.add(part)
        if rows is not None:
            store.add(rows)
    return Run(
        Provenance.of(match), tally, PlayedSource(match, games, store, pool.workers, pool.client)
    )


@dataclass(frozen=True)
class PlayedSource:
    played: Match
    games: int
    store: RowStore
    workers: int
    client: Any

    def match(self, shown: int | None = None) -> Match:
        return self.played

    def whole(self) -> Rows:
        return self.store.whole() if self.store.is_complete else join(list(self.rows()))

    def rows(self) -> Iterator[Rows]:
        if self.store.is_complete:
            yield from self.store
            return
        match = self.played
        print_stderr(f"The rows of {self.games:,} games were not kept, so they are played again.")
        client = self.client if is_open(self.client) else None
        with Pool(self.workers, client, games=self.games) as pool:
            yield from pool.map(
                lambda chunk, stop: match.play(chunk, stop=stop), range(self.games), [match]
            )
