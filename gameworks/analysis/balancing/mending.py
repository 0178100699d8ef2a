"""The search for the smallest edits that mend one fault, and their test on fresh games."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gameworks.analysis.balancing.edits import Edit, Limits, Values
from gameworks.analysis.balancing.faults import (
    Fault,
    MixedTableFault,
    OptionFault,
    Reading,
    SeatFault,
)
from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.shared.measures import measure
from gameworks.analysis.shared.plans import REPLAY, SHORTLIST
from gameworks.analysis.shared.search import best_steps
from gameworks.analysis.tuning.targets import Target
from gameworks.engine.game import Game
from gameworks.engine.match import Match
from gameworks.files.errors import InputError, PlayError
from gameworks.policies.base import Policy
from gameworks.runs.arguments import derive_seed
from gameworks.runs.pool import Pool
from gameworks.stats.tally import Tally

READINGS = 40
"""About how many readings' worth of games one fault takes. One with no forks takes half."""
FINALISTS = 2
PROBE_STEPS, HANDICAP_STEPS = 2, 8
MIN_CUT = 0.25  # of the fault
SLIGHT = 2  # a fault's size
MAX_NEW_TIES = 0.05
TRAINED_VARIANTS, TRAINED_EDITS = 24, 3


@dataclass(frozen=True)
class Remedy:
    fault: Fault
    before: Reading
    after: Reading
    values: Values
    """Empty if no edit surely helps."""
    tried: int = 0
    nearest: Values | None = None
    """If no edit surely helps, the best that was found."""

    @property
    def is_enough(self) -> bool:
        return self.after.size <= 1


def adaptable_bot(
    retrainer: Retrainer, game: Game, faults: Sequence[Fault], limits: Limits, pool: Pool
) -> Policy:
    """It is trained on games with random edits, so that it can play any of them at once."""
    rng, variants = np.random.default_rng(0), [game]
    likely = [limits.unlocked(fault.edits(game))[:TRAINED_EDITS] for fault in faults]
    for _ in range(TRAINED_VARIANTS if retrainer.adapts and any(likely) else 0):
        values: Values = {}
        for edits in filter(None, likely):
            edit = edits[rng.integers(len(edits))]
            values |= edit.after(min(int(rng.integers(6)), edit.most_steps))
        with suppress(InputError, PlayError):
            tables = faults[int(rng.integers(len(faults)))].tables(game.with_settings(values))
            table = tables[rng.integers(len(tables))]
            if not pool.tally(Match(table, [retrainer.bot] * game.players, 0), 8).is_cut_off:
                variants.append(table)
    return retrainer.trained_on([variants], pool)[0] if variants[1:] else retrainer.bot


class Mender:
    """Mends one fault of a match's game."""

    def __init__(
        self,
        fault: Fault,
        match: Match,
        games: int,
        pool: Pool,
        limits: Limits,
        targets: Sequence[Target] = (),
    ) -> None:
        """`games` are for all its readings. No edit may spoil one of the `targets`."""
        self._fault, self._match, self._pool = fault, match, pool
        self._limits, self._targets = limits, targets
        self._games = max(
            games // (READINGS if isinstance(fault, OptionFault) else READINGS // 2), 2
        )
        self._readings: dict[str, Reading | None] = {}
        self._tried: set[str] = set()
        self._start = self._final({})

    @property
    def is_gone(self) -> bool:
        """Whether fresh games do not show the fault. A slight one may have been bad luck."""
        return self._start.size + self._start.error * (self._fault.size > SLIGHT) < 1

    def _final(self, values: Values) -> Reading:
        """From games that had no part in the search."""
        return self._read(values, 4 * self._games, derive_seed(self._match.seed, REPLAY))

    def mend(self) -> Remedy:
        """A second edit is added only if the first is not enough."""
        remedy = Remedy(self._fault, self._start, self._start, {})
        for _ in range(self._fault.most_edits):
            if remedy.values and remedy.is_enough:
                break
            values = self._best_edit(remedy.values)
            after = self._final(values) if values else remedy.after
            cut, error = remedy.after.size - after.size, math.hypot(after.error, remedy.after.error)
            is_sure = cut >= max(MIN_CUT * max(remedy.after.size, 1), error)
            if not (is_sure and after.size < self._fault.size) or self._does_harm(after):
                remedy = replace(remedy, nearest=values if cut > 0 else None)
                break
            remedy = replace(remedy, after=after, values=values)
        if self._fault.is_weak_option and remedy.values and not remedy.is_enough:
            # It is no gain that a card is less weak, if players still pass it over.
            remedy = Remedy(self._fault, self._start, self._start, {}, nearest=remedy.values)
        return replace(remedy, tried=len(self._tried))

    def _best_edit(self, made: Values) -> Values:
        """The edits that were `made`, and one more."""
        fault = self._fault
        edits = self._limits.unlocked(fault.edits(self._match.game.with_settings(made)))
        edits = [each for each in edits if each.most_steps and each.after(1)]
        if isinstance(fault, OptionFault):  # each reading has forks, so there is time for fewer
            edits = edits[: 2 * FINALISTS + 2]
        games = max(min(10 * self._games // max(len(edits), 1), self._games), 2)

        def probe(edit: Edit) -> float:
            steps = [PROBE_STEPS, HANDICAP_STEPS] if edit.seat is not None else [PROBE_STEPS]
            sizes = [self._size(made, edit, games, min(n, edit.most_steps)) for n in steps]
            return min(sizes) if min(sizes) < math.inf else self._size(made, edit, games, 1)

        ranked = sorted(edits, key=probe) if edits[FINALISTS:] else edits
        # A cost may have to move far before anything changes, and a handicap changes nothing else.
        usual = (
            edits if isinstance(fault, OptionFault) else [e for e in ranked if e.seat is not None]
        )
        finalists = [e for e in ranked if e in (*ranked[:FINALISTS], *usual[:1])]
        found = list(self._searched(made, finalists))
        if len(found) > 1:
            seed = derive_seed(self._match.seed, SHORTLIST)

            def rank(each: tuple[int, Values]) -> tuple[float, int, int]:
                size = self._score(self._read(each[1], 2 * self._games, seed))
                return max(size, (1 + fault.good_enough) / 2), len(each[1]), each[0]

            found.sort(key=rank)
        return found[0][1] if found else {}

    def _searched(self, made: Values, edits: Sequence[Edit]) -> Iterator[tuple[int, Values]]:
        noise = 2 * self._start.error
        for edit in edits:
            size = partial(self._size, made, edit, self._games)
            # Luck may make the game as it is look good enough, though more games did not.
            steps = best_steps(
                lambda n: size(n) if n else max(size(0), 1),  # noqa: B023
                edit.most_steps,
                good_enough=self._fault.good_enough,
                noise=noise,
            )
            if steps:
                yield steps, made | edit.after(steps)

    def _size(self, made: Values, edit: Edit, games: int, steps: int) -> float:
        values = made | edit.after(steps)
        if (key := f"{games} {values}") not in self._readings:
            self._readings[key] = None
            with suppress(InputError, PlayError):  # it leaves a range, or the deck runs out
                if self._limits.allow(values):
                    self._readings[key] = self._read(values, games, self._match.seed)
                    self._tried |= {str(values)} - {str(made)}
        found = self._readings[key]
        return (
            math.inf if found is None or (steps and self._does_harm(found)) else self._score(found)
        )

    def _score(self, found: Reading) -> float:
        """A strong option must surely be mended, or all the others will seem weak beside it."""
        return found.size + found.error * self._fault.is_strong_option

    def _read(self, values: Values, games: int, seed: int) -> Reading:
        game = self._match.game.with_settings(values) if values else self._match.game
        return self._fault.read(self._match.variant(game, seed=seed), games, self._pool)

    def _does_harm(self, found: Reading) -> bool:
        before, after, fault = self._start.tally, found.tally, self._fault
        if before.is_cut_off:
            return False
        stretch = max(_turns(after) / _turns(before), _turns(before) / _turns(after))
        # Seats are also even if all tie or nobody wins. Evenly matched players do tie more.
        endings = ("tie", "loss") if before.is_contest and not before.columns.scoring else ()
        is_evened_out = isinstance(fault, SeatFault) and not isinstance(fault, MixedTableFault)
        return (
            after.is_cut_off
            or (after.is_contest != before.is_contest and not before.columns.scoring)
            or stretch > fault.most_stretch
            or any(
                after.outcome(name).low > before.outcome(name).high + MAX_NEW_TIES
                for name in (endings if is_evened_out else ())
            )
            or any(each.miss(before) <= 0 < each.miss(after) for each in self._targets)
        )


def _turns(tally: Tally) -> float:
    return max(measure(tally, "median_turns").value, 1)
