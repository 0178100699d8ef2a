"""Ratings by Nash averaging (Balduzzi and others, 2018), and cycles.

A rating is the lead over the mix of entrants that cannot be beaten. An entrant that is no part of
that mix has no say in the others' ratings, as it would in a fit to all the pairings.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gameworks.analysis.shared.rotation import Performance
from gameworks.stats.intervals import Estimate
from gameworks.stats.nash import nash_mixture
from gameworks.stats.payoff_metric import PayoffMetric

ELO = 400 / math.log(10)
"""Elo points in one unit of log odds."""


@dataclass(frozen=True)
class Ratings:
    duels: Mapping[tuple[str, str], Performance]
    metric: PayoffMetric

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.duels))

    @cached_property
    def is_elo(self) -> bool:
        """Otherwise there are no odds between rivals, and a lead is a gain."""
        return not (self.metric.scoring or all(each.together for each in self.duels.values()))

    @property
    def unit(self) -> str:
        return "Elo" if self.is_elo else self.metric.unit

    @cached_property
    def mix(self) -> dict[str, float]:
        names = sorted(self.names)  # so that not even the rounding follows the order given
        leads = [[self._lead(one, other).value for other in names] for one in names]
        parts = dict(zip(names, nash_mixture(np.array(leads)), strict=True)) if leads else {}
        return {name: parts[name] for name in self.names}

    def rating(self, name: str) -> Estimate:
        """The pairings share their seeds, so their errors are taken to add up in full."""
        parts = [part * np.array(self._lead(name, n)) for n, part in self.mix.items() if part]
        value, low, high = np.sum(parts, axis=0).tolist()
        return Estimate(round(value, 9) + 0.0, low, high)

    def cycles(self) -> list[list[str]]:
        """The shortest through each entrant. Each member surely beats the next."""
        family_size = max(len(self.duels) // 2, 1)
        beats = {
            one: [other for other in self.names if self._lead(one, other, family_size).low > 0]
            for one in self.names
        }
        found: dict[frozenset[str], list[str]] = {}
        for first in self.names:
            paths, reached = [[first]], {first}
            for path in paths:
                if first in beats[path[-1]]:
                    found.setdefault(frozenset(path), path)
                    break
                paths += [[*path, name] for name in beats[path[-1]] if name not in reached]
                reached.update(beats[path[-1]])
        return list(found.values())

    def _lead(self, one: str, other: str, family_size: int = 1) -> Estimate:
        """The mean of two views: each of them alone, at a table of the other."""
        if one == other:
            return Estimate(0.0, 0.0, 0.0)
        ours, theirs = (
            self._alone(self.duels[key], family_size) for key in ((one, other), (other, one))
        )
        return Estimate(*((a + b) / 2 for a, b in zip(ours, theirs.negated(), strict=True)))

    def _alone(self, performance: Performance, family_size: int) -> Estimate:
        if not self.is_elo:
            return self.metric.scaled(
                self.metric.better(performance.whole(performance.gain(family_size)))
            )
        won = 1 - performance.share_of("no_winner").value
        if won <= 0:
            return Estimate(0.0, -math.inf, math.inf)

        def lead(share: float) -> float:
            """The log odds of its wins against those of one other seat."""
            if not 0 < share < won:
                return math.copysign(math.inf, share - won / 2)
            return ELO * math.log((performance.players - 1) * share / (won - share))

        value, low, high = performance.win_share(family_size)
        # One that never wins, or always, counts as half a game short of that.
        half = min(0.5 / (performance.games * performance.games_per_seed), won / 2)
        value = min(max(value, half), won - half)
        return Estimate(lead(value), lead(min(low, value)), lead(max(high, value)))
