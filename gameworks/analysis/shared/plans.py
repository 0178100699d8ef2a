"""An analysis is checked and sized first, and played afterwards."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from gameworks.engine.match import Match
from gameworks.runs.arguments import derive_seed, game_count
from gameworks.runs.chunks import LARGEST_CHUNK, Task
from gameworks.runs.pool import Pool
from gameworks.stats.tally import Tally

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# Work is counted in games of plain compiled bots. A clock would not give the same sizes twice.
WORK_OF_A_PLAYOUT = 4
WORK_IN_PYTHON = 20
USUAL_WORK = 5_000_000
FEWEST_GAMES = 10

# What each fresh seed is for: see `derive_seed`.
PILOT, SHORTLIST, REPLAY = 1, 2, 3


class AnalysisPlan(Protocol[T_co]):
    """Making one checks all its arguments. Several can share a pool and its progress bar."""

    @property
    def work(self) -> int:
        """How far `run` will advance the pool's progress."""

    def run(self, pool: Pool, /) -> T_co: ...


@dataclass(frozen=True)
class Plan(Generic[T]):
    work: int
    run: Callable[[Pool], T]


def carry_out(plan: AnalysisPlan[T], label: str, workers: Any, client: Any) -> T:
    with Pool(workers, client, label, plan.work) as pool:
        return plan.run(pool)


def pilot_of(match: Match) -> Match:
    """The same table on other games, by which a run can be sized without biasing it."""
    return match.variant(seed=derive_seed(match.seed, PILOT))


def playouts(policy: Any) -> int:
    """A policy's budget for a decision, which is 0 unless it searches."""
    return int(policy._playouts)


def effort(matches: Iterable[Match]) -> int:
    """The work of playing one game of each match."""
    return sum(
        (WORK_IN_PYTHON if match.needs_python else 1)
        + WORK_OF_A_PLAYOUT * sum(map(playouts, match.policies))
        for match in matches
    )


def games_or_usual(games: Any, usual: int, effort_per_game: int, work: int = USUAL_WORK) -> int:
    """The games that were asked for. By default `usual`, or fewer if they would take long."""
    if games is not None:
        return game_count(games)
    affordable = int(float(f"{work // max(effort_per_game, 1):.2g}"))
    return min(usual, max(affordable, FEWEST_GAMES))


def play(
    pool: Pool,
    task: Task[T],
    games: int,
    matches: Sequence[Match],
    effort_per_game: int | None = None,
    largest: int = LARGEST_CHUNK,
) -> Iterator[T]:
    """`pool.map`, with progress counted in work."""
    work = effort_per_game or effort(matches)
    pool.progress.expect(games * work)
    for count, result in pool.map(
        lambda chunk, stop: (len(chunk), task(chunk, stop)), range(games), matches, largest
    ):
        pool.progress.advance(count * (work - len(matches)))
        yield result


def add_up(
    pool: Pool,
    task: Task[Sequence[Any]],
    totals: Sequence[Any],
    games: int,
    matches: Sequence[Match],
    effort_per_game: int | None = None,
    largest: int = LARGEST_CHUNK,
) -> None:
    """The task gives a part for each of the totals, whose `add` takes it."""
    for parts in play(pool, task, games, matches, effort_per_game, largest):
        for total, part in zip(totals, parts, strict=True):
            total.add(part)


def tally_of(pool: Pool, match: Match, games: int) -> Tally:
    return pool.tally(match, games, effort([match]))
