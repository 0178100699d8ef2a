"""What a designer wants of a measure."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gameworks.analysis.shared import measures
from gameworks.analysis.shared.search_space import NUMBER
from gameworks.files.errors import InputError, unknown
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import NO_VERDICT

AMOUNT = rf"{NUMBER}%?"
FORMS = '"seat_spread<0.02", "tie<5%", "turns>20" or "median_turns=30..40"'


@dataclass(frozen=True)
class Target:
    """A range, ends included. Either end may be infinite."""

    measure: str
    low: float
    high: float

    @property
    def scale(self) -> float:
        ends = [abs(end) for end in (self.low, self.high) if math.isfinite(end)]
        size = (self.high - self.low) / 2 if len(ends) == 2 else ends[0]
        return size or max(ends) / 100 or (0.01 if measures.is_share(self.measure) else 1)

    def miss(self, tally: Tally) -> float:
        """How far outside the range a measure lies, for its size. Inside, it is negative."""
        value = measures.measure(tally, self.measure).value
        miss = max(self.low - value, value - self.high) / self.scale
        is_unsure = self.in_doubt(tally) or is_spoilt(tally, self.measure)
        return max(miss, tally.outcome("truncated").value) if is_unsure else miss

    def in_doubt(self, tally: Tally) -> bool:
        """A length that was cut short cannot be shown to lie below anything."""
        return math.isfinite(self.high) and measures.is_lower_bound(tally, self.measure)

    def verdict(self, tally: Tally, family_size: int) -> str:
        return self.judge(tally, measures.measure(tally, self.measure, family_size))

    def judge(self, tally: Tally, estimate: Estimate) -> str:
        _, low, high = estimate.within(*measures.possible(self.measure, tally.columns))
        if measures.is_lower_bound(tally, self.measure):
            high = math.inf
        if self.low <= low and high <= self.high:
            return NO_VERDICT if is_spoilt(tally, self.measure) else "met"
        return "missed" if high < self.low or low > self.high else "undecided"

    def __str__(self) -> str:
        low, high = (
            f"{100 * end:g}%" if measures.is_share(self.measure) else f"{end:g}"
            for end in (self.low, self.high)
        )
        if self.low == -math.inf:
            return f"at most {high}"
        return f"at least {low}" if self.high == math.inf else f"{low} to {high}"


@dataclass(frozen=True)
class Objective:
    """A measure to make as high as can be, or as low."""

    measure: str
    is_highest: bool

    def __str__(self) -> str:
        return f"the {'highest' if self.is_highest else 'lowest'} {self.measure}"


def is_spoilt(tally: Tally, name: str) -> bool:
    return tally.is_cut_off and measures.needs_endings(name, tally.columns)


def read_objective(maximise: Any, minimise: Any, known: Sequence[str]) -> Objective | None:
    if maximise is not None and minimise is not None:
        raise InputError("Give maximise or minimise, not both. Put a target on the other measure.")
    if maximise is None and minimise is None:
        return None
    return Objective(_named(minimise if maximise is None else maximise, known), minimise is None)


def _named(typed: Any, known: Sequence[str]) -> str:
    name = next((each for each in known if each.lower() == str(typed).strip().lower()), None)
    if name is None:
        raise unknown("measure", typed, known)
    return name


def read_targets(given: Any, known: Sequence[str]) -> list[Target]:
    """From texts such as `tie<5%`, or from a mapping of measures to `"<5%"` or `(low, high)`."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        texts = given if isinstance(given, list | tuple) else [given] * bool(given)
        pairs = [_split(str(text)) for text in texts]
    if not pairs:
        raise InputError(
            f"Give at least one target, such as {FORMS}; or a measure to maximise or minimise."
        )
    ranges: dict[str, tuple[float, float]] = {}
    for typed, wanted in pairs:
        name = _named(typed, known)
        low, high = _ends(name, wanted)
        earlier = ranges.get(name, (low, high))
        ranges[name] = max(low, earlier[0]), min(high, earlier[1])
    return [_checked(Target(name, *ends)) for name, ends in ranges.items()]


def _split(text: str) -> tuple[str, str]:
    name = re.split(r"[<>=]", text)[0]
    if name == text:
        raise InputError(f"Cannot read the target {text!r}. Write it as {FORMS}.")
    return name, text.removeprefix(name)


def _ends(name: str, wanted: Any) -> tuple[float, float]:
    ends: Sequence[Any] = ()
    if isinstance(wanted, list | tuple):
        ends = wanted
    elif found := re.fullmatch(rf"=?([<>])=?({AMOUNT})", "".join(str(wanted).split())):
        ends = (None, found[2]) if found[1] == "<" else (found[2], None)
    elif found := re.fullmatch(rf"=?({AMOUNT})?\.\.({AMOUNT})?", "".join(str(wanted).split())):
        ends = found.groups()
    try:
        low, high = (_amount(e, d) for e, d in zip(ends, (-math.inf, math.inf), strict=True))
    except ValueError:
        low = high = math.nan
    if math.isnan(low) or math.isnan(high) or not (math.isfinite(low) or math.isfinite(high)):
        raise InputError(
            f"Cannot read the target for {name}, {wanted!r}. A target is a range: {FORMS}."
        )
    return low, high


def _amount(end: Any, if_open: float) -> float:
    if end is None:
        return if_open
    return float(str(end).removesuffix("%")) / (100 if str(end).endswith("%") else 1)


def _checked(target: Target) -> Target:
    if target.low > target.high:
        raise InputError(
            f"The target for {target.measure} is empty: {target}. Put the low end first."
        )
    for end in filter(math.isfinite, (target.low, target.high)):
        if measures.is_share(target.measure) and not 0 <= end <= 1:
            raise InputError(
                f"{target.measure} is a share from 0 to 1, so {end:g} is out of range. "
                "Write two points as 0.02 or 2%."
            )
    return target
