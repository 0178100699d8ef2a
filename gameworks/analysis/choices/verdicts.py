"""An option's figures, and its verdict beside the options that cost about as much."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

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
MOST_PICKS, MANY_COPIES, MIN_RIVALS = 0.75, 2.5, 6
"""An option crowds out so many rivals if it gets this share of the picks, many times a game."""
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
    share_of_picks: float
    """Of those from its family, without the staples. 0 if it has few rivals."""

    @classmethod
    def of(
        cls,
        option: Option,
        cost: float | None,
        rivals: list[int],
        seen: Survey,
        samples: Samples,
        scale: float,
    ) -> "Measured":
        """`rivals` are the numbers of its family's options that are no staples."""
        number, tally = option.number, samples.tally
        others = [(n, -other) for other, n in samples.instead[number].items()]
        picks = samples.counts[:, forking.TAKEN]
        has_rivals = np.count_nonzero(samples.counts[rivals, forking.OFFERED]) > MIN_RIVALS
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
            picks[number] / max(picks[rivals].sum(), 1) if has_rivals and number in rivals else 0.0,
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
    def usualness(self) -> float:
        """0 if a seat usually takes it when it can, and 1 if it nearly always does."""
        return (self.used - USUALLY) / (ALWAYS - USUALLY)

    @property
    def turnover(self) -> float:
        """How often it is taken, for each turn that it lies in a market."""
        return (self.counts[forking.TAKEN] + 1) / self.games / (self.in_market or math.nan)

    @property
    def copies(self) -> float:
        """How often a seat takes it, in a game in which it does."""
        return max(self.counts[forking.TAKEN], 1) / max(self.counts[forking.GAMES_TAKEN], 1)

    @property
    def error_in_halvings(self) -> float:
        """Of how often it is taken."""
        return 1 / math.log(2) / math.sqrt(self.counts[forking.GAMES_TAKEN] + 1)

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

    def __init__(
        self, family: Sequence[Measured], staples: set[str], metric: PayoffMetric, even: float
    ) -> None:
        self.family, self.metric, self.even = family, metric, even
        self.staples = [each for each in family if each.option.name in staples]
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


class Sign(NamedTuple):
    """One way in which an option can stand out."""

    size: float = -math.inf
    """It stands out above 1."""
    error: float = 0.0
    is_sure: bool = False


@dataclass(frozen=True)
class Judged:
    measured: Measured
    peers: Peers
    is_main: bool
    """Whether its family is the usual way to get such options. Only there can one be too weak."""
    can_be_fault: bool
    family_size: int = 1
    may_be_dear: bool = True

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
        others.sort(key=lambda each: each.when_taken.interval(1).high)
        # All cards gain more than one that is too dear.
        return next((e for e in others if replace(self, measured=e).left_lying.size <= 1), None)

    @cached_property
    def displaced(self) -> Measured | None:
        """The least used of the staples that cost far more, and are on offer in most games."""
        least = FAR_DEARER * (self.measured.cost or math.inf)
        dearer = (e for e in self.peers.staples if (e.cost or 0) >= least and e.offered > 1)
        return min(dearer, key=lambda each: each.used, default=None)

    def _sign(self, gap: Estimate, limit: float, is_sure: bool) -> Sign:
        if math.isnan(gap.value):
            return Sign()
        return Sign(gap.value / limit, (gap.high - gap.value) / self._z / limit, is_sure)

    @property
    def _above_peers(self) -> Sign:
        return self._sign(self.strength, self.strong_from, self.strength.low > self.strong_from)

    @property
    def above_dearer(self) -> Sign:
        """Only this shows two options that are too strong, and are each other's next best."""
        if not self.dearer:
            return Sign()
        gap = self.measured.when_taken.minus(self.dearer.when_taken).interval(self._z)
        use = self.measured.usualness
        is_sure = use > 1 and gap.value > self.weak_from and gap.low > 0
        return min(self._sign(gap, self.weak_from, is_sure), Sign(use, 0, is_sure))

    @property
    def displaces_a_staple(self) -> Sign:
        """A bot that has learnt its worth no longer takes the dearer option at all."""
        if not self.displaced:
            return Sign()
        size = min(self.measured.usualness, RARE_AMONG_PEERS / (self.displaced.used + 1e-4))
        return Sign(size, 0, size > 1)

    @property
    def _signs_of_overuse(self) -> list[Sign]:
        return [self.above_dearer, self.displaces_a_staple, self.crowds_out]

    @property
    def crowds_out(self) -> Sign:
        """Its rivals then fall out of use, and leave no peers to compare it with."""
        own = self.measured
        size = min(own.share_of_picks / MOST_PICKS, own.copies / MANY_COPIES, own.used / ALWAYS)
        return Sign(size, 0, size > 1 and own.when_taken.interval(self._z).low > 0)

    @property
    def beside_peers(self) -> Estimate:
        """The gap that decides its verdict."""
        is_about_weakness = self.looks_weak and self.verdict != TOO_STRONG
        return self.weakness.negated() if is_about_weakness else self.strength

    @cached_property
    def is_dear(self) -> bool:
        """Whether it costs more than its peers, and so should be better than they are."""
        cost = self.measured.cost
        others = [e for e in self.peers.family if e.option != self.option and e.option.is_designed]
        costs = [each.cost or 0 for each in self.near or others]
        is_dear = not costs or (cost or 0) > DEAR * statistics.median(costs)
        if cost and self.measured.used >= ALWAYS and not self.dearer:
            # Its cost is no excuse if seats prefer it to everything that costs far more.
            is_dear &= not any((e.cost or 0) >= FAR_DEARER * cost and e.offered for e in others)
        return is_dear and self.may_be_dear

    @cached_property
    def strong_from(self) -> float:
        """One that is taken often gains each time."""
        limit = max(STRONG_FROM * self.peers.even, SPREADS * self.peers.spread)
        limit *= 2 if self.is_dear else 1 / math.sqrt(self.measured.copies)
        return min(limit, DECISIVE * self.peers.metric.score_scale)

    @property
    def weak_from(self) -> float:
        return WEAK_FROM * self.peers.even

    @property
    def _loses_to_its_family(self) -> float:
        """How often a random pick from its family would take it, for each time that it is taken."""
        counts = self.measured.counts
        return counts[forking.BY_CHANCE] / forking.ONE_PICK / (counts[forking.TAKEN] + 1)

    @cached_property
    def rarity(self) -> Sign:
        """Each halving of its use adds 1."""
        own = self.measured
        # With no cost to compare by, it may be offered only when all of its family are poor.
        if not self.is_main or (own.cost is None and self._loses_to_its_family < 2):
            return Sign()
        usual = statistics.median(each.used for each in self.near) if self.near else 0.0
        size = 1 + math.log2(max(RARE, RARE_AMONG_PEERS * usual) / (own.used + 1e-4))
        return Sign(size, own.error_in_halvings, size > 1)

    @property
    def _rare_and_poor(self) -> Sign:
        gap = self.weakness
        is_sure = self.rarity.is_sure and gap.low > 0 and gap.value > self.weak_from
        return min(self._sign(gap, self.weak_from, is_sure), self.rarity._replace(is_sure=is_sure))

    @property
    def _far_below(self) -> Sign:
        """Its worth is so far below its peers' that it need not be rare as well."""
        if not (self.is_main and self._loses_to_its_family > SHUNNED):
            return Sign()
        limit = max(STRONG_FROM * self.peers.even, SPREADS * self.peers.spread_of_worth)
        is_sure = self.weakness.value > limit and self.weakness.low > limit / LEEWAY
        return self._sign(self.weakness, limit, is_sure)

    @cached_property
    def peers_turnover(self) -> float:
        known = [each.turnover for each in self.near if each.in_market]
        return statistics.median(known) if known else math.nan

    @property
    def left_lying(self) -> Sign:
        """It lies in its market far longer than its peers, and is no better than they."""
        own = self.measured
        ratio = RARE_AMONG_PEERS * self.peers_turnover / own.turnover
        if not (self.is_main and own.cost and ratio > 0):
            return Sign()
        size = 1 + min(math.log2(ratio), 1 - self.strength.value / self.weak_from)
        return Sign(size, own.error_in_halvings, size > 1 and self.strength.high < self.strong_from)

    @property
    def is_out_of_reach(self) -> bool:
        """Whether it costs more than all that seats take, and is hardly ever on offer."""
        own = self.measured
        if not (self.is_main and own.cost and self.near):
            return False
        is_dearest = all((each.cost or 0) < own.cost for each in self.near)
        return is_dearest and own.offered + 1 / own.games < OUT_OF_REACH

    @cached_property
    def _signs(self) -> dict[str, list[Sign]]:
        return {
            TOO_STRONG: [self._above_peers, *self._signs_of_overuse],
            TOO_WEAK: [self._rare_and_poor, self._far_below, self.left_lying],
        }

    @cached_property
    def verdict(self) -> str:
        if self.is_out_of_reach:
            return TOO_WEAK
        for word, signs in self._signs.items():
            if any(each.is_sure for each in signs):
                return word
        is_fine = (
            self.measured.forced <= MOSTLY_FORCED * self.measured.offered
            and (not self.rarity.is_sure or self.weakness.high < 2 * LEEWAY * self.weak_from)
            and self.strength.high < LEEWAY * self.strong_from
            and max(*self._signs_of_overuse, self._far_below).size <= 1
        )
        return FINE if is_fine else UNDECIDED

    @property
    def looks_weak(self) -> bool:
        return max(self.rarity, self._far_below).size > 1

    @property
    def excess(self) -> Sign:
        """The largest of its signs. A search makes this small."""
        if self.is_out_of_reach or math.isnan(self.strength.value):
            return Sign(UNREACHABLE if self.is_main else 0)  # to take it out is no remedy
        largest = max(each for signs in self._signs.values() for each in signs)
        size = max(largest.size, 0)
        # One that is seldom taken may be too strong, though its few forks do not show it.
        strong = self._above_peers
        return Sign(size, max(largest.error, strong.size + strong.error - size))

    @property
    def stake(self) -> float:
        """For ranking: the part of an even share that hangs on it."""
        if self.verdict == TOO_STRONG:
            own = self.strength.value * self.measured.copies / self.peers.even
            is_everywhere = any(each.is_sure for each in self._signs_of_overuse)
            return max(own, self.measured.used * 2 / 3) if is_everywhere else own
        gap = self.weakness.value / self.peers.even
        return max(STRONG_FROM, gap) if self.is_out_of_reach or self.left_lying.is_sure else gap
