"""The measures of balance that comparisons, sweeps and targets speak of."""

import re

from gameworks.analysis.shared.result import in_points
from gameworks.engine.rows import Columns
from gameworks.output.display import with_interval
from gameworks.stats import fairness
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally

QUANTILES = {"median_turns": 0.5, "p90_turns": 0.9}
ENDINGS = ("tie", "loss", "truncated")
TITLES = {
    "seat_spread": "Seat spread",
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
    return list(dict.fromkeys([*wins, "seat_spread", turns, *QUANTILES, *ENDINGS, *means]))


def seat_of(name: str) -> int | None:
    """The seat whose win share this measure is."""
    found = re.fullmatch(r"win_(\d+)", name)
    return int(found[1]) if found else None


def is_rate(name: str) -> bool:
    return name in ENDINGS or seat_of(name) is not None


def is_share(name: str) -> bool:
    """Whether it runs from 0 to 1, and changes in points."""
    return name == "seat_spread" or is_rate(name)


def measure(tally: Tally, name: str, among: int = 1) -> Estimate:
    if (seat := seat_of(name)) is not None:
        shares, counts = tally.shares()
        return fairness.share_of(shares[:, seat], counts, among)
    if name == "seat_spread":
        return fairness.seat_spread(tally, among)
    if name in QUANTILES:
        return tally.turns_quantile(QUANTILES[name], among)
    return tally.outcome(name, among) if name in ENDINGS else tally.mean(name, among)


def measured(tally: Tally) -> dict[str, Estimate]:
    return {name: measure(tally, name) for name in names(tally.columns)}


def is_lower_bound(tally: Tally, name: str) -> bool:
    """Whether this is a length that truncated games cut short."""
    if tally.shortest_cut is None:
        return False
    if name in QUANTILES:
        return measure(tally, name).value >= tally.shortest_cut
    return name in ("turns", "decisions")


def cells(tally: Tally, name: str) -> list[str]:
    """A measure and its interval, as text."""
    form = ".2%" if is_share(name) else ".0f" if name in QUANTILES else ".2f"
    value, interval = with_interval(measure(tally, name), form)
    return ["≥ " * is_lower_bound(tally, name) + value, interval]


def change_cells(name: str, change: Estimate) -> list[str]:
    return in_points(change) if is_share(name) else with_interval(change, "+.3f")


def title(name: str) -> str:
    seat = seat_of(name)
    return TITLES.get(name, name) if seat is None else f"Seat {seat}'s win share"


def axis(name: str) -> str:
    return f"{title(name)} ({'%' if is_rate(name) else unit(name)})"


def unit(name: str) -> str:
    if is_share(name):
        return "points"
    return "turns" if name in ("turns", *QUANTILES) else "per game"
