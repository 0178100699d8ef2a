"""A run in words and small tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gameworks.output.display import Block, Grid, with_interval
from gameworks.runs.provenance import Provenance
from gameworks.stats.fairness import MARGIN, Verdict
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally

if TYPE_CHECKING:
    import pandas as pd

LENGTHS = {"mean": "mean", "median": "median", "p90": "90th percentile"}


def summary(
    provenance: Provenance,
    tally: Tally,
    *,
    win_rates: "pd.DataFrame",
    lengths: "pd.DataFrame",
    outcomes: "pd.DataFrame",
    counters: "pd.DataFrame",
) -> list[Block]:
    if not tally.ever_won:
        note = "Nobody won a game, so seats get no verdict."
    elif provenance.alike:
        note = f"A seat is fair if its share is surely within {100 * MARGIN:g} point of even."
    else:
        note = "The policies differ, so seats get no verdict. A tournament rotates them."
    blocks: list[Block] = [
        provenance.heading(tally.games),
        _seats(win_rates, provenance.policies),
        note,
    ]
    blocks += [_lengths(lengths), _outcomes(outcomes)]
    rows = [[name, *with_interval(Estimate(*row), ".3f")] for name, row in counters.iterrows()]
    if rows:
        blocks.append(Grid(["Counter", "per game", "95% interval"], rows))
    return [*blocks, provenance.footnote()]


def _seats(win_rates: "pd.DataFrame", policies: Sequence[str]) -> Grid:
    def verdict(row: Any) -> str:
        needed = row.games_to_settle if isinstance(row.games_to_settle, int) else None
        return str(Verdict(row.verdict, needed)) if isinstance(row.verdict, str) else ""

    rows = [
        [
            str(seat),
            name,
            *with_interval(Estimate(row.share, row.low, row.high), ".2%"),
            verdict(row),
        ]
        for (seat, row), name in zip(win_rates.iterrows(), policies, strict=True)
    ]
    return Grid(["Seat", "policy", "win rate", "95% interval", "verdict"], rows)


def _lengths(lengths: "pd.DataFrame") -> Grid:
    rows = []
    for name, row in lengths.iterrows():
        form = ".2f" if name == "mean" else ".0f"
        cells = with_interval(Estimate(row.value, row.low, row.high), form)
        rows.append([LENGTHS[name], *cells, "a lower bound" if row.lower_bound else ""])
    return Grid(["Game length", "turns", "95% interval", ""], rows)


def _outcomes(outcomes: "pd.DataFrame") -> Grid:
    rows = [
        [name, f"{row.games:,.0f}", *with_interval(Estimate(row.share, row.low, row.high), ".2%")]
        for name, row in outcomes.iterrows()
        if row.games or name != "loss"
    ]
    return Grid(["Outcome", "games", "share", "95% interval"], rows)
