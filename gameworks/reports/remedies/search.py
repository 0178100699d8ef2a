"""The change of one setting that best mends a flaw, and its test on fresh games."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.shared.plans import REPLAY, SHORTLIST
from gameworks.engine.game import Game, rules_of
from gameworks.engine.match import Match
from gameworks.files.errors import InputError, PlayError
from gameworks.kit.settings import Settings
from gameworks.policies.base import Policy
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.reports.remedies.flaws import LINEUP, SEATS, Flaw, Sight
from gameworks.reports.remedies.options import Dial, Option, dials, switches
from gameworks.runs.arguments import derive_seed
from gameworks.runs.pool import Pool
from gameworks.stats import intervals
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import MARGIN

FEWER_SCREENED = 8
FINALISTS = 3
LEAST_CUT = 0.25  # of the flaw
MOST_STRETCH = 1.5
"""A change that makes games so much longer or shorter makes another game."""
COST_OF_REACH = 0.01  # of the flaw, for each doubling of the steps
STRIDES = (1, 2, 4, 8, 16, 32)


@dataclass(frozen=True)
class Remedy:
    """A change, and the fresh games that confirmed it."""

    option: Option
    before: Sight
    after: Sight
    is_retrained: bool


@dataclass(frozen=True)
class Treatment:
    tried: int
    remedy: Remedy | None = None
    rejected: Option | None = None
    """One that helped the report's own players, and not a retrained one."""


class Search:
    def __init__(
        self, flaw: Flaw, match: Match, metric: PayoffMetric, games: int, pool: Pool
    ) -> None:
        self._flaw, self._match, self._metric = flaw, match, metric
        self._games, self._pool = games, pool
        self._few = max(games // FEWER_SCREENED, 1)
        self._before = self._look(match.game, self._few, match.seed)
        self._gains: dict[str, tuple[float, Option]] = {}

    def treatment(self, busiest: Sequence[str], retrainer: Retrainer | None) -> Treatment:
        """The best was picked partly by luck, so it must work again, and for a retrained player."""
        self._screen(busiest)
        ranked = sorted(self._gains.values(), key=lambda each: -each[0])
        best = {tuple(option.values): option for gain, option in reversed(ranked) if gain > MARGIN}
        finalists = sorted(best.values(), key=lambda option: -self._gain(option))[:FINALISTS]
        seed, game, tried = derive_seed(self._match.seed, SHORTLIST), self._match.game, len(ranked)
        before = self._look(game, self._games, seed) if finalists else self._before
        for option in finalists:
            changed = game.with_settings(option.values)
            try:
                after = self._look(changed, self._games, seed)
                if not _mends(before, after, LEAST_CUT):
                    continue
                retrained = self._retrained(changed, retrainer)
            except PlayError:
                continue
            if retrained is None:
                return Treatment(tried, Remedy(option, before, after, False))
            if _mends(*retrained, 0):
                return Treatment(tried, Remedy(option, *retrained, True))
            return Treatment(tried, rejected=option)
        return Treatment(tried)

    def _screen(self, busiest: Sequence[str]) -> None:
        game, ranked = self._match.game, self._before.ranked
        if self._flaw.kind == "truncated":
            for key, times in product(("max_turns", "max_steps"), (10, 100)):
                limit = max(times * game.settings.flat()[key], Settings.model_fields[key].default)
                if self._gain(Option({key: limit}, reach=0)) > 0.9 * self._before.size:
                    return
        is_by_seat = self._flaw.kind in (SEATS, LINEUP)
        seats = [int(name) for name in dict.fromkeys(ranked[-1:] + ranked[:1]) if is_by_seat]
        numbers = dials(game, seats, busiest)
        if self._flaw.kind == LINEUP:  # unlike players are evened out by a handicap, not by luck
            numbers = [dial for dial in numbers if dial.seat is not None]
        for option in switches(game, busiest) if self._flaw.kind != LINEUP else ():
            self._gain(option)
        turned = [(self._turn(dial), dial) for dial in numbers]
        handicaps = [(option, dial) for option, dial in turned if option and dial.seat is not None]
        if handicaps:  # the best of them is then shared out among the other seats too
            option, dial = max(handicaps, key=lambda each: self._gain(each[0]))
            for seat in [*map(int, reversed(ranked))] * 2 if self._gain(option) > MARGIN else ():
                turned_too = self._turn(Dial(dial.key, option.values[dial.key], seat), option)
                option = turned_too or option

    def _turn(self, dial: Dial, start: Option | None = None) -> Option | None:
        """Longer and longer strides each way, while they help; then shorter ones round the best."""
        gains = {0: self._gain(start) if start else 0.0}

        def improves(steps: int) -> bool:
            best, option = max(gains.values()), dial.turned(steps)
            gains[steps] = self._gain(option) if option else -math.inf
            return gains[steps] > best + MARGIN / 2

        for way in (-1, 1):
            # A handicap may do little until it is large.
            is_patient = dial.seat is not None and not start
            for stride in STRIDES:
                goes_on = improves(way * stride) or is_patient
                if not goes_on or gains[way * stride] < gains[0] - 2 * MARGIN:
                    break
        steps = max(gains, key=gains.__getitem__)
        stride = abs(steps) // 2
        while stride:
            steps = next(
                (near for near in (steps + stride, steps - stride) if improves(near)), steps
            )
            stride //= 2
        return dial.turned(steps) if steps else None

    def _gain(self, option: Option) -> float:
        key = repr(option.values)
        if key not in self._gains:
            try:
                after = self._look(
                    self._match.game.with_settings(option.values), self._few, self._match.seed
                )
            except (InputError, PlayError):  # it leaves a setting's range, or the deck runs out
                return -math.inf
            self._gains[key] = self._net_gain(after, option), option
        return self._gains[key][0]

    def _net_gain(self, after: Sight, option: Option) -> float:
        before, stretch = (
            self._before,
            max(after.turns / self._before.turns, self._before.turns / after.turns),
        )
        is_another_kind = after.tally.is_contest != before.tally.is_contest
        if is_another_kind and self._flaw.kind != "truncated" and not self._metric.scoring:
            return -math.inf
        if stretch > MOST_STRETCH and self._flaw.kind not in (LINEUP, "truncated"):
            return -math.inf
        worse = sum(
            max(each.value - before.harms[name].value, 0)
            for name, each in after.harms.items()
            if name in before.harms
        )
        reach = COST_OF_REACH * before.size * math.log2(1 + option.reach)
        return before.size - after.size - _weight_of_harm(self._flaw) * worse - reach

    def _look(self, game: Game, games: int, seed: int, policies: Any = None) -> Sight:
        policies = policies or self._match.policies
        return self._flaw.look(
            game, policies, games, seed, self._pool, self._metric, self._match.options
        )

    def _retrained(self, changed: Game, retrainer: Retrainer | None) -> tuple[Sight, Sight] | None:
        """Both sides get the same further training."""
        game, seat_all = self._match.game, self._seating(retrainer)
        if not (retrainer and seat_all):
            return None
        sides = game, changed
        trained = retrainer.trained_on([self._flaw.tables(side)[:64] for side in sides], self._pool)
        seed, games = derive_seed(self._match.seed, REPLAY), max(self._games // 2, 1)
        before, after = (
            self._look(side, games, seed, seat_all(bot))
            for side, bot in zip(sides, trained, strict=True)
        )
        return before, after

    def _seating(self, retrainer: Retrainer | None) -> Callable[[Any], list[Policy]] | None:
        """At a mixed table a bot takes the free choices of all, and each keeps its own skill."""
        game, members = self._match.game, self._match.policies
        if not (retrainer and retrainer.adapts):
            return None
        if self._flaw.kind != LINEUP:
            return lambda bot: [bot] * game.players
        if not rules_of(game).free_choices:
            return None
        return lambda bot: [NetworkPolicy(bot.name, bot._weights, each) for each in members]  # type: ignore[arg-type]


def _weight_of_harm(flaw: Flaw) -> float:
    """Players who are evenly matched tie more often, which is no fault of their handicaps."""
    return 0.0 if flaw.kind == LINEUP else 1.0


def _mends(before: Sight, after: Sight, least_cut: float) -> bool:
    change = after.change_from(before)
    if not (change.high < 0 and -change.value >= least_cut * before.figure.value):
        return False
    harms = {name: each for name, each in after.harms.items() if name in before.harms}
    worst = max(
        (intervals.minus(each, before.harms[name]).low for name, each in harms.items()), default=0
    )
    allowed = max(MARGIN, (before.size - after.size) / 4)
    return not after.tally.is_cut_off and _weight_of_harm(before.flaw) * worst <= allowed
