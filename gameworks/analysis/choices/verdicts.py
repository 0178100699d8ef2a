"""An option's figures, and its verdict beside the options that cost about as much."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from gameworks.analysis.choices.options import Option
from gameworks.analysis.choices.sampling import PASSED_OVER, UNKNOWN, WHEN_TAKEN, Mean, Samples
from gameworks.analysis.choices.survey import Survey
from gameworks.policies import forking
from gameworks.stats import intervals
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import UNDECIDED

TOO_STRONG, TOO_WEAK, FINE = "too strong", "too weak", "fine"

STRONG_FROM, WEAK_FROM = 0.2, 0.04
"""Of an even share: how far above its peers an option is too strong, and how far below too weak."""
SPREADS, DECISIVE = 3, 1 / 3
"""In a family whose options differ widely, too strong takes so many standard deviations, but never
more than this share of a whole win."""
LEEWAY = 1.5
"""An option that does not surely pass a limit is fine if it is surely under this many times it."""
RARE, RARE_AMONG_PEERS = 0.05, 0.25
"""Of the games in which a seat has it on offer; and of that figure for its peers."""
DEAR = 1.2  # times the cost of its peers
ALWAYS, FAR_DEARER = 0.9, 1.5
"""An option taken in such a share of games should gain less than one of so many times its cost."""
USUALLY = 0.6
SHUNNED = 1.25  # times less often than at random
MOSTLY_FORCED = 4  # times as often as it is chosen from others, which then says little
OUT_OF_REACH = 0.002  # offers in a game
UNREACHABLE = 100.0  # the excess of such an option
MIN_PEERS, MAX_PEERS = 3, 15
NOTHING = Mean(0.0, 0.0)


@dataclass(frozen=True)
class Measured:
    """Gains are in the unit of what seats play for, and more is better."""

    option: Option
    cost: float | None
    in_market: float
    """The turns of a game in which it lies in one."""
    forced: float
    """The times in a game that it is a seat's only option."""
    games: int
    players: int
    counts: Sequence[int]
    when_taken: Mean
    when_passed_over: Mean
    payoff: float
    """The win share or score of a seat that chose it."""
    instead: int | None
    """The number of the option that such a seat would most often have taken in its place."""

    @classmethod
    def of(
        cls, option: Option, cost: float | None, seen: Survey, samples: Samples, scale: float
    ) -> "Measured":
        number, tally = option.number, samples.tally
        others = [(n, -other) for other, n in samples.instead[number].items()]
        return cls(
            option,
            cost,
            seen.in_market[number],
            seen.forced[number] + seen.behind_menu[number],
            tally.games,
            tally.columns.players,
            samples.counts[number].tolist(),
            samples.gain(number, WHEN_TAKEN, scale),
            samples.gain(number, PASSED_OVER, scale),
            samples.payoff(number, WHEN_TAKEN),
            -max(others)[1] if others else None,
        )

    @property
    def offered(self) -> float:
        """In a game."""
        return self.counts[forking.OFFERED] / self.games

    @property
    def taken(self) -> float:
        """As a share of its offers."""
        return self.counts[forking.TAKEN] / (self.counts[forking.OFFERED] or math.nan)

    @property
    def used(self) -> float:
        """Of the games in which a seat has it on offer, the share in which the seat takes it."""
        return self.counts[forking.GAMES_TAKEN] / max(self.counts[forking.GAMES_OFFERED], 1)

    @property
    def turnover(self) -> float:
        """How often it is taken, for each turn that it lies in a market."""
        return (self.counts[forking.TAKEN] + 1) / self.games / (self.in_market or math.nan)

    @property
    def copies(self) -> float:
        """How often a seat takes it, in a game in which it does."""
        return max(self.counts[forking.TAKEN], 1) / max(self.counts[forking.GAMES_TAKEN], 1)

    def take_rate(self, confidence: float) -> Estimate:
        """Of all a seat's games. The seats of one game are not independent, so it counts once."""
        taken = self.counts[forking.GAMES_TAKEN] / self.players
        return intervals.proportion(taken, self.games, confidence=confidence)

    @property
    def worth(self) -> Mean:
        """Over all its offers."""
        parts = [(self.taken, self.when_taken), (1 - self.taken, self.when_passed_over)]
        known = [(share, gain) for share, gain in parts if share > 0 and gain is not UNKNOWN]
        covered = sum(share for share, _ in known)
        if covered < 0.9:
            return UNKNOWN
        value = sum(share * gain.value for share, gain in known)
        error = math.hypot(*(share * gain.error for share, gain in known))
        return Mean(value / covered, error / covered)


class Peers:
    """The options of one family that the policy has a use for."""

    def __init__(self, family: Sequence[Measured], metric: PayoffMetric, even: float) -> None:
        self.family, self.metric, self.even = family, metric, even
        least = max(RARE, RARE_AMONG_PEERS * max(each.used for each in family))
        self.in_use = [each for each in family if each.used >= least]

    def near(self, one: Measured) -> list[Measured]:
        """The others that are nearest to it in cost."""

        def distance(other: Measured) -> float:
            return abs((other.cost or 0) - (one.cost or 0))

        others = [each for each in self.in_use if each.option.number != one.option.number]
        others.sort(key=distance)
        count = min(max(len(others) // 4, MIN_PEERS), MAX_PEERS, len(others))
        return [each for each in others if distance(each) <= distance(others[count - 1])]

    @cached_property
    def spread(self) -> float:
        return self._spread_of(lambda each: each.when_taken)

    @cached_property
    def spread_of_worth(self) -> float:
        return self._spread_of(lambda each: each.worth)

    def _spread_of(self, gain: Callable[[Measured], Mean]) -> float:
        """The standard deviation of the gains about their peers', less the sampling noise."""
        known = (each for each in self.in_use if gain(each) is not UNKNOWN)
        gaps = [gain(each).minus(_median(list(map(gain, self.near(each))))) for each in known]
        if len(gaps) <= 2 * MIN_PEERS:
            return 0.0
        seen = statistics.median(abs(each.value) for each in gaps) / 0.6745
        return math.sqrt(max(seen**2 - statistics.median(each.error for each in gaps) ** 2, 0))


def _median(means: Sequence[Mean]) -> Mean:
    known = [each for each in means if each is not UNKNOWN]
    if not known:
        return NOTHING
    error = statistics.median(each.error for each in known) * math.sqrt(math.pi / 2 / len(known))
    return Mean(statistics.median(each.value for each in known), error)


@dataclass(frozen=True)
class Judged:
    measured: Measured
    peers: Peers
    is_main: bool
    """Whether its family is the usual way to get such options. Only there can one be too weak."""
    can_be_fault: bool
    family_size: int = 1

    @property
    def option(self) -> Option:
        return self.measured.option

    @property
    def worth(self) -> Estimate:
        return self.shown(self.measured.worth)

    def shown(self, gain: Mean) -> Estimate:
        """With an interval that is not widened."""
        metric = self.peers.metric
        if gain is UNKNOWN:
            return NO_DATA
        found = gain.interval(intervals.z_score(confidence=metric.confidence))
        return found if metric.scoring else found.within(-1, 1)

    @cached_property
    def near(self) -> list[Measured]:
        return self.peers.near(self.measured)

    @cached_property
    def _z(self) -> float:
        return intervals.z_score(self.family_size, confidence=self.peers.metric.confidence)

    @cached_property
    def strength(self) -> Estimate:
        """Its gain where it is taken, over its peers'. The policy may also overlook a good one."""
        typical = _median([each.when_taken for each in self.near])
        gains = (self.measured.when_taken, self.measured.worth)
        gaps = [each.minus(typical).interval(self._z) for each in gains if each is not UNKNOWN]
        return max(gaps, key=lambda gap: gap.low, default=NO_DATA)

    @cached_property
    def weakness(self) -> Estimate:
        """How far its worth lies below its peers'."""
        typical = _median([each.worth for each in self.near])
        return typical.minus(self.measured.worth).interval(self._z)

    @cached_property
    def dearer(self) -> Measured | None:
        """If it is usually taken, the far dearer option in use that gains least."""
        own = self.measured
        if not own.cost or own.used < USUALLY or own.when_taken is UNKNOWN:
            return None
        others = [each for each in self.peers.in_use if (each.cost or 0) >= FAR_DEARER * own.cost]
        return min(others, key=lambda each: each.when_taken.interval(1).high, default=None)

    @cached_property
    def over_dearer(self) -> Estimate:
        """Only this shows two options that are too strong, and are each other's next best."""
        if not self.dearer:
            return NO_DATA
        return self.measured.when_taken.minus(self.dearer.when_taken).interval(self._z)

    @property
    def _over_dearer(self) -> float:
        """Over 1 if that gap is large, and it is nearly always taken."""
        use = (self.measured.used - USUALLY) / (ALWAYS - USUALLY)
        return min(self.over_dearer.value / self.weak_from, use) if self.dearer else -math.inf

    @property
    def beats_dearer(self) -> bool:
        return self._over_dearer > 1 and self.over_dearer.low > 0

    @property
    def beside_peers(self) -> Estimate:
        """The gap that decides its verdict."""
        is_about_weakness = self.looks_weak and self.verdict != TOO_STRONG
        return self.weakness.negated() if is_about_weakness else self.strength

    @cached_property
    def strong_from(self) -> float:
        """One that is dearer than its peers should be better. One taken often gains each time."""
        peers, cost = self.peers, self.measured.cost
        limit = max(STRONG_FROM * peers.even, SPREADS * peers.spread)
        others = [e for e in peers.family if e.option != self.option and e.option.is_designed]
        costs = [each.cost or 0 for each in self.near or others]
        is_dear = not costs or (cost or 0) > DEAR * statistics.median(costs)
        if cost and self.measured.used >= ALWAYS and not self.dearer:
            # Its cost is no excuse if seats prefer it to everything that costs far more.
            is_dear &= not any((e.cost or 0) >= FAR_DEARER * cost and e.offered for e in others)
        limit *= 2 if is_dear else 1 / math.sqrt(self.measured.copies)
        return min(limit, DECISIVE * peers.metric.score_scale)

    @property
    def weak_from(self) -> float:
        return WEAK_FROM * self.peers.even

    @cached_property
    def peers_used(self) -> float:
        return statistics.median(each.used for each in self.near) if self.near else 0.0

    @property
    def _loses_to_its_family(self) -> float:
        """How often a random pick from its family would take it, for each time that it is taken."""
        counts = self.measured.counts
        return counts[forking.BY_CHANCE] / forking.ONE_PICK / (counts[forking.TAKEN] + 1)

    @property
    def _rarity(self) -> float:
        """Over 1 if it is rare. Each halving of its use adds 1."""
        own = self.measured
        # With no cost to compare by, it may be offered only when all of its family are poor.
        if not self.is_main or (own.cost is None and self._loses_to_its_family < 2):
            return -math.inf
        return 1 + math.log2(max(RARE, RARE_AMONG_PEERS * self.peers_used) / (own.used + 1e-4))

    @property
    def is_rare(self) -> bool:
        return self._rarity > 1

    @property
    def _deficit(self) -> float:
        """Over 1 if its worth is so far below its peers' that it need not be rare as well."""
        is_shunned = self.is_main and self._loses_to_its_family > SHUNNED
        return self.weakness.value / self._far_below if is_shunned else -math.inf

    @property
    def _far_below(self) -> float:
        peers = self.peers
        return max(STRONG_FROM * peers.even, SPREADS * peers.spread_of_worth)

    @cached_property
    def peers_turnover(self) -> float:
        known = [each.turnover for each in self.near if each.in_market]
        return statistics.median(known) if known else math.nan

    @property
    def _slowness(self) -> float:
        """Over 1 if it lies in its market far longer than its peers, and is no better than they."""
        ratio = RARE_AMONG_PEERS * self.peers_turnover / self.measured.turnover
        if not (self.is_main and self.measured.cost and ratio > 0):
            return -math.inf
        return 1 + min(math.log2(ratio), 1 - self.strength.value / self.weak_from)

    @property
    def is_left_lying(self) -> bool:
        return self._slowness > 1 and self.strength.high < self.strong_from

    @property
    def is_out_of_reach(self) -> bool:
        """Whether it costs more than all that seats take, and is hardly ever on offer."""
        own = self.measured
        if not (self.is_main and own.cost and self.near):
            return False
        is_dearest = all((each.cost or 0) < own.cost for each in self.near)
        return is_dearest and own.offered + 1 / own.games < OUT_OF_REACH

    @cached_property
    def verdict(self) -> str:
        if self.is_out_of_reach:
            return TOO_WEAK
        if self.strength.low > self.strong_from or self.beats_dearer:
            return TOO_STRONG
        is_below = self.weakness.low > 0 and self.weakness.value > self.weak_from
        is_far_below = self._deficit > 1 and self.weakness.low > self._far_below / LEEWAY
        if (self.is_rare and is_below) or is_far_below or self.is_left_lying:
            return TOO_WEAK
        if self.measured.forced > MOSTLY_FORCED * self.measured.offered:
            return UNDECIDED
        is_not_weak = not self.is_rare or self.weakness.high < 2 * LEEWAY * self.weak_from
        is_not_strong = self.strength.high < LEEWAY * self.strong_from
        is_not_strong &= self._over_dearer <= 1
        return FINE if is_not_weak and is_not_strong and self._deficit <= 1 else UNDECIDED

    @property
    def looks_weak(self) -> bool:
        return self.is_rare or self._deficit > 1

    @property
    def excess(self) -> float:
        """How far it stands out either way, where 1 is the limit. A search makes this small."""
        if self.is_out_of_reach or math.isnan(self.strength.value):
            return UNREACHABLE if self.is_main else 0.0  # taking it out of the game is no remedy
        rare = min(self._rarity, self.weakness.value / self.weak_from)
        strong = max(self.strength.value / self.strong_from, self._over_dearer)
        return max(0, strong, rare, self._deficit, self._slowness)

    @property
    def excess_error(self) -> float:
        gap, limit = self.strength, self.strong_from
        if self.excess > max(self.strength.value / self.strong_from, 0) and self.looks_weak:
            gap, limit = self.weakness, max(self.weak_from, self.weakness.value / self.excess)
        elif self.over_dearer.value / self.weak_from == self.excess:
            gap, limit = self.over_dearer, self.weak_from
        error = (gap.high - gap.value) / self._z / limit
        return error if math.isfinite(error) else 0.0

    @property
    def stake(self) -> float:
        """For ranking: the part of an even share that hangs on it."""
        if self.verdict == TOO_STRONG:
            own = self.strength.value * self.measured.copies / self.peers.even
            return max(own, self.measured.used / 2) if self.beats_dearer else own
        gap = self.weakness.value / self.peers.even
        return max(STRONG_FROM, gap) if self.is_out_of_reach or self.is_left_lying else gap
