"""A run in words and small tables."""

from typing import TYPE_CHECKING, Any

from gameworks.runs.display import Block, Grid, with_interval
from gameworks.runs.fairness import MARGIN
from gameworks.runs.intervals import Estimate

if TYPE_CHECKING:
    from gameworks.runs.run import Run

LENGTHS = {"mean": "mean", "median": "median", "p90": "90th percentile"}


def summary(run: "Run") -> list[Block]:
    provenance = run._provenance
    if not run._tally.ever_won:
        note = "Nobody won a game, so seats get no verdict."
    elif provenance.alike:
        note = f"A seat is fair if its share is surely within {100 * MARGIN:g} point of even."
    else:
        note = "The policies differ, so seats get no verdict. A tournament rotates them."
    blocks: list[Block] = [provenance.heading(run.games), _seats(run), note]
    blocks += [_lengths(run), _outcomes(run)]
    counters = [
        [name, *with_interval(Estimate(*row), ".3f")] for name, row in run.counters().iterrows()
    ]
    if counters:
        blocks.append(Grid(["Counter", "per game", "95% interval"], counters))
    return [*blocks, provenance.footnote()]


def _seats(run: "Run") -> Grid:
    def verdict(row: Any) -> str:
        if row.verdict == "undecided" and isinstance(row.games_to_settle, int):
            return f"undecided (about {row.games_to_settle:,} games would settle it)"
        return row.verdict if isinstance(row.verdict, str) else ""

    rows = [
        [
            str(seat),
            name,
            *with_interval(Estimate(row.share, row.low, row.high), ".2%"),
            verdict(row),
        ]
        for (seat, row), name in zip(run.win_rates().iterrows(), run.policies, strict=True)
    ]
    return Grid(["Seat", "policy", "win rate", "95% interval", "verdict"], rows)


def _lengths(run: "Run") -> Grid:
    rows = []
    for name, row in run.lengths().iterrows():
        form = ".2f" if name == "mean" else ".0f"
        cells = with_interval(Estimate(row.value, row.low, row.high), form)
        rows.append([LENGTHS[name], *cells, "a lower bound" if row.lower_bound else ""])
    return Grid(["Game length", "turns", "95% interval", ""], rows)


def _outcomes(run: "Run") -> Grid:
    rows = [
        [name, f"{row.games:,.0f}", *with_interval(Estimate(row.share, row.low, row.high), ".2%")]
        for name, row in run.outcomes().iterrows()
        if row.games or name != "loss"
    ]
    return Grid(["Outcome", "games", "share", "95% interval"], rows)
