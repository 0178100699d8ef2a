"""The kinds of fact in a finding. A sentence picks a form, as in `{mean:gets}`."""

from collections.abc import Sequence
from dataclasses import dataclass

from gameworks.output.display import with_interval
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric

ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth",
)  # fmt: skip
YES = " "
"""A fact that only lets its sentence through: `{flag:.0}` prints nothing."""


@dataclass(frozen=True)
class Share:
    value: float
    decimals: int = 0

    def __format__(self, form: str) -> str:
        """26%; or as `times`, 26 times in 100."""
        is_near_an_end = 0 < min(self.value, 1 - self.value) < 0.01
        decimals = 1 if is_near_an_end else self.decimals
        if form == "times":
            out_of = 100 * 10**decimals
            return f"{Count(self.value * out_of, 'time')} in {out_of:,}"
        return f"{self.value:.{decimals}%}"


@dataclass(frozen=True)
class Count:
    value: float
    noun: str = ""
    decimals: int = 0
    is_lower_bound: bool = False

    def __format__(self, form: str) -> str:
        """35 turns; or as `bare`, 35."""
        number = f"{self.value:,.{self.decimals}f}"
        if form == "bare":
            return number
        noun = self.noun if number == "1" or not self.noun else f"{self.noun}s"
        return f"{'at least ' if self.is_lower_bound else ''}{number} {noun}".strip()


@dataclass(frozen=True)
class Payoff:
    """A win share, or a mean score."""

    value: float
    metric: PayoffMetric
    decimals: int = 1

    def __format__(self, form: str) -> str:
        """26.0%; as `gets`, wins 26.0% of games; and as `get`, the plural of that."""
        ending, metric = "s" if form == "gets" else "", self.metric
        has_verb = form in ("get", "gets")
        if metric.scoring:
            number = f"{self.value:{metric.form('')}}".replace("-", "−")
            return f"score{ending} {number} {metric.unit}" if has_verb else number
        share = format(Share(self.value, self.decimals))
        return f"win{ending} {share} of games" if has_verb else share


@dataclass(frozen=True)
class Gain:
    """A change in a win share, or in a mean score."""

    value: float
    metric: PayoffMetric
    is_signed: bool = False

    def __format__(self, form: str) -> str:
        """4 wins in 100 games; as `gets`, wins 4 more games in 100; and as `bare`, 4."""
        size, metric = abs(self.value), self.metric
        decimals = 1 if size < 0.095 and round(size, 3) != round(size, 2) else 0
        sign = ("+" if self.value >= 0 else "−") if self.is_signed else ""
        number = f"{size:{metric.form('')}}" if metric.scoring else f"{100 * size:.{decimals}f}"
        if form == "bare":
            return sign + number
        if form != "gets":
            unit = (
                metric.unit if metric.scoring else f"win{'' if number == '1' else 's'} in 100 games"
            )
            return f"{sign}{number} {unit}"
        if metric.scoring:
            return f"scores {number} {metric.unit} {'more' if self.value > 0 else 'less'}"
        noun = "more game" if self.value > 0 else "fewer game"
        return f"wins {Count(100 * size, noun, decimals)} in 100"


@dataclass(frozen=True)
class Measurement:
    estimate: Estimate
    form: str

    @property
    def value(self) -> float:
        return self.estimate.value

    def __format__(self, form: str) -> str:
        """26.0% (25.1% to 26.9%); or as `bare` or `interval`, one part of that."""
        value, interval = with_interval(self.estimate, self.form)
        return {"bare": value, "interval": interval}.get(form, f"{value} ({interval})")


@dataclass(frozen=True)
class Names:
    names: Sequence[str]
    most: int = 6

    def __bool__(self) -> bool:
        return bool(self.names)

    def __format__(self, form: str) -> str:
        """A, B and C; or as `is/are`, the word that goes with their number."""
        if "/" in form:
            return form.split("/")[len(self.names) > 1]
        return listed(self.names, self.most)


def seat_name(seat: int, players: int) -> str:
    return f"the {'last' if seat == players - 1 > 1 else ORDINALS[seat]} player"


def listed(names: Sequence[str], most: int = 6) -> str:
    """a, b and c"""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
