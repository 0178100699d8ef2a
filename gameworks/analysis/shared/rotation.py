"""How a policy does at a table, from an experiment in which every seat plays every game."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.analysis.shared.pairs import as_arrays, histogram
from gameworks.analysis.shared.plans import add_up, effort
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.rows import Scoring
from gameworks.kit.state import TRUNCATED
from gameworks.policies.base import Policy
from gameworks.runs.experiment import Experiment, SeatAssignment
from gameworks.runs.pool import Pool
from gameworks.stats import fairness, intervals, scores
from gameworks.stats.draws import ByDraw, across_draws
from gameworks.stats.intervals import Estimate, Floats
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import MAX_CUT_OFF


class Histograms(defaultdict[str, Counter[int]]):
    """For each sum over the games of a seed, how many seeds gave each number."""

    def __init__(self) -> None:
        super().__init__(Counter)
        self.by_draw = ByDraw()

    def __reduce__(self) -> Any:
        return Histograms, (), vars(self), None, iter(self.items())

    @classmethod
    def of(cls, sums: Mapping[str, Any], places: Any = slice(None)) -> "Histograms":
        found = cls()
        found.update({name: histogram(values[..., places]) for name, values in sums.items()})
        return found

    def add(self, other: "Histograms") -> None:
        for name, counts in other.items():
            self[name].update(counts)
        self.by_draw.add(other.by_draw)


def whole_win(players: int) -> int:
    """A win, in units that any number of winners can share without a fraction."""
    return math.lcm(*range(1, players + 1))


def win_units(winners: NDArray[np.int32], seat: Any, players: int) -> NDArray[np.int64]:
    each = whole_win(players) // np.maximum(np.bitwise_count(winners), 1).astype(np.int64)
    units: NDArray[np.int64] = (winners >> seat & 1) * each
    return units


@dataclass(frozen=True)
class Performance:
    """How the lone policy did. The games that share a seed are one unit of error."""

    players: int
    games_per_seed: int
    seeds: Histograms
    scoring: Scoring | None
    confidence: float

    @property
    def games(self) -> int:
        return self.seeds["won"].total()

    @property
    def together(self) -> bool:
        """Whether the table always won or lost as one, so that no seat could beat another."""
        return not self.scoring and set(self.seeds["divided"]) == {0}

    @cached_property
    def by_draw(self) -> ByDraw:
        return self.seeds.by_draw.mapped(lambda seeds: replace(self, seeds=seeds))

    @across_draws(0, 1)
    def share_of(self, name: str, scale: int = 1, family_size: int = 1) -> Estimate:
        return fairness.share_of(
            *self._per_game(name, scale), family_size, confidence=self.confidence
        )

    def win_share(self, family_size: int = 1) -> Estimate:
        return self.share_of("won", whole_win(self.players), family_size)

    def mean(self) -> Estimate:
        """What it got of what it plays for."""
        return self._mean_of("score") if self.scoring else self.win_share()

    def gain(self, family_size: int = 1) -> Estimate:
        """Over what the table's own policy gets in its place."""
        scale = 1 if self.scoring else whole_win(self.players)
        return self._difference("gain", scale, family_size)

    def edge(self, family_size: int = 1) -> Estimate:
        """Over the even share. Where all win or lose together that is always 0, so the gain.

        A score is not a share of anything, so there too it is the gain.
        """
        return self.gain(family_size) if self.scoring or self.together else self.lead(family_size)

    def lead(self, family_size: int = 1) -> Estimate:
        """Over the mean of the table at which it sat."""
        scale = (1 if self.scoring else whole_win(self.players)) * self.players
        found, even = self._difference("edge", scale, family_size), 1 / self.players
        return found if self.scoring else found.within(-even, 1 - even)

    def whole(self, figure: Estimate) -> Estimate:
        """Where all win together, a seat's part of the wins as the table's."""
        if not self.together:
            return figure
        return Estimate(*(self.players * end for end in figure)).within(-1, 1)

    def measures(self) -> dict[str, Estimate]:
        return {
            **({"score": self.mean()} if self.scoring else {}),
            "win_share": self.win_share(),
            "edge": self.edge(),
            "no_winner": self.share_of("no_winner"),
            "turns": self._mean_of("turns"),
        }

    @property
    def is_cut_off(self) -> bool:
        return self._mean_of("cut").value > MAX_CUT_OFF

    def _difference(self, name: str, scale: int, family_size: int) -> Estimate:
        found = self._gap(name, scale, family_size)
        return found if self.scoring else found.within(-1, 1)

    @across_draws()
    def _gap(self, name: str, scale: int, family_size: int) -> Estimate:
        return fairness.difference(
            *self._per_game(name, scale), family_size, confidence=self.confidence
        )

    @across_draws()
    def _mean_of(self, name: str) -> Estimate:
        means, counts = self._per_game(name)
        return intervals.mean(
            float(means @ counts), float(means**2 @ counts), self.games, confidence=self.confidence
        )

    def _per_game(self, name: str, scale: int = 1) -> tuple[Floats, NDArray[np.int64]]:
        sums, counts = as_arrays(self.seeds[name])
        return sums / (scale * self.games_per_seed), counts


def payoff_metric_of(
    performances: Iterable[Performance], margin: float, confidence: float
) -> PayoffMetric:
    """One for all of them, from the lone policies' scores."""
    scored = [each for each in performances if each.scoring]
    if not scored:
        return PayoffMetric(margin=margin, confidence=confidence)
    seen = [item for each in scored for item in each.seeds["scores"].items()]
    count, total, squares = (sum(n * score**power for score, n in seen) for power in range(3))
    return PayoffMetric(
        scored[0].scoring, margin, scores.score_scale(total, squares, count), confidence=confidence
    )


def rotated(lineup: Sequence[Policy], member: int) -> list[SeatAssignment]:
    """One member of a mixed table, as the whole table moves round the seats."""
    tables = [(*lineup[n:], *lineup[:n]) for n in range(len(lineup))]
    return [
        SeatAssignment(table, (member - n) % len(table), table) for n, table in enumerate(tables)
    ]


class Rotation(Experiment):
    """A group's performance is its mean over its seats."""

    @cached_property
    def effort(self) -> int:
        return effort(self.matches)

    @property
    def scoring(self) -> Scoring | None:
        return self.matches[0].columns.scoring

    def run(self, pool: Pool, games: int) -> dict[Any, Performance]:
        if not self.matches:
            return {}
        totals = [Histograms() for _ in self._groups]
        add_up(pool, self._play, totals, games, self.matches)
        return {
            key: Performance(self.players, len(group), total, self.scoring, self.confidence)
            for (key, group), total in zip(self._groups.items(), totals, strict=True)
        }

    def _play(self, chunk: range, stop: StopSignal) -> list[Histograms]:
        played = (match.play(chunk, stop=stop) for match in self.matches)
        ends = [
            (
                rows["winners"].copy(),
                rows["turns"].astype(np.int64),
                rows.scores,
                rows["outcome"] == TRUNCATED,
            )
            for rows in played
        ]
        players, found, seeds = self.players, [], np.arange(chunk.start, chunk.stop)
        for group in self._groups.values():
            sums: dict[str, Any] = defaultdict(int)
            for seat, match, without in group:
                winners, turns, table, cut = ends[match]
                won = win_units(winners, seat, players)
                sums["won"] += won
                if self.scoring:
                    sums["score"] += table[seat]
                    sums["edge"] += players * table[seat] - table.sum(axis=0)
                    sums["gain"] += table[seat] - ends[without][2][seat]
                else:
                    sums["edge"] += players * won - whole_win(players) * (winners != 0)
                    sums["gain"] += won - win_units(ends[without][0], seat, players)
                sums["no_winner"] += winners == 0
                sums["divided"] += (winners != 0) & (winners != (1 << players) - 1)
                sums["turns"] += turns
                sums["cut"] += cut
            if self.scoring:
                sums["scores"] = np.array([ends[match][2][seat] for seat, match, _ in group])
            found.append(Histograms.of(sums))
            draws = max(self.matches[n].columns.draws for _, *both in group for n in both)
            found[-1].by_draw = ByDraw.of(seeds, draws, partial(Histograms.of, sums))
        return found
