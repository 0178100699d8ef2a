"""Verdicts answer two questions: is there a difference, and is it larger than the margin?"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal, TypeVar

from gameworks.stats.draws import EstimateWithDraws
from gameworks.stats.intervals import Estimate, z_score

K = TypeVar("K")

MARGIN = 0.01
POWER = 0.8
SEAT_WORDS = ("favoured", "handicapped", "fair")
UNDECIDED, NO_VERDICT = "undecided", "no verdict"
OPEN = (UNDECIDED, "no data", NO_VERDICT)


@dataclass(frozen=True)
class Verdict:
    word: str
    games_to_settle: int | None = None
    difference: Literal["sure", "apparent", ""] = ""
    """Sure if the Bonferroni-corrected interval excludes zero; apparent if only the plain one."""
    is_marginal: bool = False
    """Whether the effect is about the size of the margin."""
    depends_on_draws: bool = False
    """Whether uncertain parameters leave it undecided, however many games are played."""
    is_disputed: bool = False
    """Whether a bot from another seed did not confirm it."""

    def checked_by(self, others: Iterable["Verdict"]) -> "Verdict":
        is_confirmed = agreed(self.word, (other.word for other in others)) == self.word
        return self if is_confirmed else Verdict(UNDECIDED, is_disputed=True)

    @property
    def prospect(self) -> str:
        """What more games would do for a verdict that is undecided."""
        if self.is_disputed:
            return "the bots differ"
        if self.depends_on_draws:
            return "it depends on the draw"
        if self.games_to_settle:
            return f"about {self.games_to_settle:,} games would settle it"
        return "about the size of the margin" if self.is_marginal else "too few games to tell"

    def __str__(self) -> str:
        if self.word != UNDECIDED:
            return self.word
        differs = {"sure": "differs; ", "apparent": "may differ; ", "": ""}[self.difference]
        return f"{self.word} ({differs}{self.prospect})"


def agreed(word: str, others: Iterable[str]) -> str:
    """A verdict stands only if each other bot gives the same."""
    return word if word in OPEN or all(other == word for other in others) else UNDECIDED


def confirmed(own: Mapping[K, Verdict], others: Sequence[Mapping[K, Verdict]]) -> dict[K, Verdict]:
    """`agreed`, for each of a bot's verdicts. A bot that lacks one does not confirm it."""
    return {
        key: verdict.checked_by(other.get(key, Verdict(NO_VERDICT)) for other in others)
        for key, verdict in own.items()
    }


def judge(
    widened: Estimate,
    family_size: int,
    games: int,
    margin: float,
    words: Sequence[str] = SEAT_WORDS,
    *,
    confidence: float,
) -> Verdict:
    """`words` are for an effect that is surely above the margin, below it, and within it."""
    value, low, high = widened
    if math.isnan(value):
        return Verdict("no data")
    z, z_widened = z_score(confidence=confidence), z_score(family_size, confidence=confidence)
    error = (value - low if value > 0 else high - value) / z_widened
    is_apparent = abs(value) > z * error
    difference: Literal["sure", "apparent", ""]
    difference = "sure" if low > 0 or high < 0 else "apparent" if is_apparent else ""
    settled = low > margin, high < -margin, -margin <= low and high <= margin
    if any(settled):
        return Verdict(words[settled.index(True)], None, difference)
    gap, error = abs(abs(value) - margin), max(high - value, value - low) / z_widened
    if isinstance(widened, EstimateWithDraws):
        is_marginal = gap + z * error <= margin
        return Verdict(UNDECIDED, None, difference, is_marginal, widened.scatter.is_sure)
    # Nearer the margin, an estimate of the games needed would vary tenfold between seeds.
    if not (gap >= margin / 2 and gap >= error > 0):
        return Verdict(UNDECIDED, None, difference, gap + z * error <= margin)
    needed = games * ((z_widened + NormalDist().inv_cdf(POWER)) * error / gap) ** 2
    unit = 10 ** max(int(math.log10(needed)) - 1, 0)
    return Verdict(UNDECIDED, math.ceil(needed / unit) * unit, difference)


def direction(change: Estimate, words: Sequence[str] = ("higher", "lower")) -> str:
    """Whether there is a difference and which way, whatever its size."""
    if change.low == change.high == 0:
        return "same"
    return words[0] if change.low > 0 else words[1] if change.high < 0 else UNDECIDED
