"""The measures of balance that comparisons, sweeps and targets speak of."""

import math
import re

from gameworks.analysis.shared.result import DataFrame, in_points
from gameworks.engine.rows import Columns
from gameworks.output.display import with_interval
from gameworks.stats import fairness, scores
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally

QUANTILES = {"median_turns": 0.5, "p90_turns": 0.9}
OWN_FORM = ".4g"
ENDINGS = ("tie", "loss", "truncated")
COURSE = {
    "lead_changes": "Number of lead changes",
    "half_time_leader_wins": "Half-time leader's win share",
    "comebacks": "Share of comebacks",
    "worst_deficit": "Winner's worst deficit",
    "final_margin": "Final margin",
    "longest_stall": "Longest stall",
}
"""The measures that take a game's scores turn by turn, and are worked out only if asked for."""
TITLES = {
    "score_spread": "Score spread",
    "turns": "Mean length",
    "median_turns": "Median length",
    "p90_turns": "90th percentile of length",
    "tie": "Ties",
    "loss": "Games lost by all",
    "truncated": "Truncated games",
}


def names(columns: Columns) -> list[str]:
    wins = [f"win_{seat}" for seat in range(columns.players)]
    turns, *means = Tally(columns).averaged
    first = [*by_seat(columns), spread(columns)]
    return list(
        dict.fromkeys([*first, turns, *QUANTILES, *wins, *ENDINGS, *means, *columns.measures])
    )


def by_seat(columns: Columns) -> list[str]:
    """The measures of what each seat plays for."""
    return columns.scores if columns.scoring else [f"win_{n}" for n in range(columns.players)]


def spread(columns: Columns) -> str:
    """The measure of the gap between the best seat and the worst."""
    return "score_spread" if columns.scoring else "seat_spread"


def is_score(name: str, columns: Columns) -> bool:
    """Whether it is in the unit of a score that is played for."""
    return bool(columns.scoring) and name in (*columns.scores, "score_spread")


def is_own(name: str, columns: Columns) -> bool:
    """Whether it is the user's, of whose size and unit nothing is known."""
    return name in columns.measures and name not in COURSE


def seat_of(name: str) -> int | None:
    """The seat whose win share this measure is."""
    found = re.fullmatch(r"win_(\d+)", name)
    return int(found[1]) if found else None


def is_rate(name: str) -> bool:
    return name in (*ENDINGS, "half_time_leader_wins", "comebacks") or seat_of(name) is not None


def is_share(name: str) -> bool:
    """Whether it runs from 0 to 1, and changes in points."""
    return name == "seat_spread" or is_rate(name)


def needs_endings(name: str, columns: Columns) -> bool:
    """Whether it is one of fairness or of length, which say little if many games are cut off."""
    return name in (*by_seat(columns), spread(columns), "turns", *QUANTILES)


def possible(name: str, columns: Columns) -> tuple[float, float]:
    is_signed = (
        name in (*columns.scores, *columns.counters, *columns.measures) and name not in COURSE
    )
    return -math.inf if is_signed else 0, 1 if is_share(name) else math.inf


def within_the_possible(table: DataFrame, columns: Columns) -> DataFrame:
    least, most = zip(*(possible(name, columns) for name in table["measure"]), strict=True)
    return table.assign(
        low=table["low"].clip(list(least)), high=table["high"].clip(None, list(most))
    )


def measure(tally: Tally, name: str, family_size: int = 1) -> Estimate:
    if (seat := seat_of(name)) is not None:
        return fairness.seat_share(tally, seat, family_size)
    if name in tally.columns.measures:
        return tally.mean(name, family_size).within(*possible(name, tally.columns))
    if name == "seat_spread":
        return fairness.seat_spread(tally, family_size)
    if name == "score_spread" and tally.columns.scoring:
        return scores.spread(tally, family_size)
    if name in QUANTILES:
        return tally.turns_quantile(QUANTILES[name], family_size)
    return tally.outcome(name, family_size) if name in ENDINGS else tally.mean(name, family_size)


def measured(tally: Tally) -> dict[str, Estimate]:
    return {name: measure(tally, name) for name in names(tally.columns)}


def is_lower_bound(tally: Tally, name: str) -> bool:
    """Whether this is a length that truncated games cut short."""
    if tally.shortest_cut is None:
        return False
    if name in QUANTILES:
        return measure(tally, name).value >= tally.shortest_cut
    return name in ("turns", "decisions")


def cells(tally: Tally, name: str, metric: PayoffMetric | None = None) -> list[str]:
    """A measure and its interval, as text. `metric` gives several the same decimals."""
    form = ".2%" if is_share(name) else ".0f" if name in QUANTILES else ".2f"
    if is_own(name, tally.columns):
        form = OWN_FORM
    if is_score(name, tally.columns):
        form = (metric or PayoffMetric.of(tally)).form(form)
    value, interval = with_interval(measure(tally, name), form)
    return [f"≥ {value}" if is_lower_bound(tally, name) else value, interval]


def change_cells(name: str, change: Estimate, columns: Columns) -> list[str]:
    if is_own(name, columns):
        return with_interval(change, f"+{OWN_FORM}")
    return in_points(change) if is_share(name) else with_interval(change, "+.3f")


def title(name: str, columns: Columns) -> str:
    who = columns.who.capitalize()
    if name == "seat_spread":
        return f"{who} spread"
    if is_score(name, columns) and name in columns.scores:
        seat = columns.scores.index(name)
        return f"{who} {seat}'s mean score" if seat or columns.players > 1 else "Mean score"
    if name in columns.measures:
        return COURSE.get(name, name)
    winner = seat_of(name)
    return TITLES.get(name, name) if winner is None else f"{who} {winner}'s win share"


def axis(name: str, columns: Columns) -> str:
    return f"{title(name, columns)} ({'%' if is_rate(name) else unit(name, columns)})"


def unit(name: str, columns: Columns) -> str:
    if is_share(name):
        return share_unit(columns)
    if columns.scoring and is_score(name, columns):
        return columns.scoring.name
    return "turns" if name in ("turns", *QUANTILES) else "per game"


def share_unit(columns: Columns) -> str:
    """A score may be counted in points too."""
    return "percentage points" if columns.scoring else "points"
