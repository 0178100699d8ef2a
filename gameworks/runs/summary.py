"""A run in words and small tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gameworks.output.display import Block, Grid, with_interval
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate, interval_title
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN
from gameworks.stats.yardstick import Yardstick

if TYPE_CHECKING:
    import pandas as pd

LENGTHS = {"mean": "mean", "median": "median", "p90": "90th percentile"}
MOST_SEAT_COUNTERS = 12


def summary(
    provenance: Provenance,
    tally: Tally,
    *,
    mean_scores: "pd.DataFrame | None",
    win_rates: "pd.DataFrame",
    lengths: "pd.DataFrame",
    outcomes: "pd.DataFrame",
) -> list[Block]:
    if mean_scores is None:
        seats = _for_the_win(provenance, tally, win_rates)
    else:
        seats = _for_the_score(provenance, tally, mean_scores, win_rates)
    return [
        provenance.heading(tally.games),
        *seats,
        _lengths(lengths),
        _outcomes(outcomes),
        *_counters(tally),
        *_seat_counters(tally),
        provenance.footnote(),
    ]


def _for_the_win(provenance: Provenance, tally: Tally, win_rates: "pd.DataFrame") -> list[Block]:
    if tally.is_cut_off:
        note = tally.cut_off_text
    elif not tally.ever_won:
        note = "Nobody won a game, so seats get no verdict."
    elif not tally.is_contest:
        note = "No seat plays against another, so seats get no verdict."
    elif not provenance.unjudged:
        note = f"A seat is fair if its share is surely within {100 * MARGIN:g} point of even."
    else:
        note = _unjudged(provenance)
    return [_seats(win_rates, tally, provenance.policies, "win rate", ".2%"), note]


def _unjudged(provenance: Provenance) -> str:
    advice = "" if provenance.position else " A tournament rotates them."
    return f"{provenance.unjudged}, so seats get no verdict.{advice}"


def _for_the_score(
    provenance: Provenance, tally: Tally, means: "pd.DataFrame", win_rates: "pd.DataFrame"
) -> list[Block]:
    yardstick, policies = Yardstick.of(tally), provenance.policies
    is_judged = not provenance.unjudged and provenance.players > 1
    if is_judged:
        notes = [*yardstick.notes, "A seat is fair if it is surely that near the table's mean."]
    else:
        notes = [yardstick.aim_text, *[_unjudged(provenance)] * (provenance.players > 1)]
    if tally.count("truncated"):
        notes.append("A truncated game counts with the scores that it had reached.")
    if tally.is_cut_off:
        notes.append(tally.cut_off_text)
    title = f"{yardstick.unit} per game"
    blocks: list[Block] = [_seats(means, tally, policies, title, yardstick.form(""), is_judged)]
    blocks.append(" ".join(notes))
    if provenance.players > 1 and tally.ever_won:
        blocks.append(_seats(win_rates, tally, policies, "win rate", ".2%", with_verdicts=False))
    return blocks


def _seats(
    table: "pd.DataFrame",
    tally: Tally,
    policies: Sequence[str],
    title: str,
    form: str,
    with_verdicts: bool = True,
) -> Grid:
    standings = Yardstick.of(tally).seat_standings(tally)

    def verdict(row: Any) -> str:
        return str(standings[row.name].judged) if isinstance(row.verdict, str) else ""

    rows = [
        [
            str(seat),
            name,
            *with_interval(Estimate(row.iloc[0], row.low, row.high), form),
            *[verdict(row)] * with_verdicts,
        ]
        for (seat, row), name in zip(table.iterrows(), policies, strict=True)
    ]
    return Grid(["Seat", "policy", title, interval_title(), *["verdict"] * with_verdicts], rows)


def _counters(tally: Tally) -> list[Block]:
    names = tally.columns.table_counters
    rows = [[name, *with_interval(tally.mean(name), ".3f")] for name in names]
    return [Grid(["Counter", "per game", interval_title()], rows)] if rows else []


def _seat_counters(tally: Tally) -> list[Block]:
    def cell(column: str) -> str:
        value, low, high = tally.mean(column)
        return f"{value:.3f}" + f" ±{max(high - value, value - low):.3f}" * (tally.games > 1)

    counters, busiest = tally.columns.seat_counters, tally.busiest_counters()
    shown = set(busiest[:MOST_SEAT_COUNTERS])
    rows = [[name, *map(cell, columns)] for name, columns in counters.items() if name in shown]
    header = ["Counter, per game", *(f"seat {seat}" for seat in range(tally.columns.players))]
    left_out = [
        f"{count:,} {which}"
        for count, which in (
            (len(busiest) - len(shown), "with lower counts"),
            (len(counters) - len(busiest), "that stayed at 0"),
        )
        if count
    ]
    notes = [f"± gives the {interval_title()}."] * bool(rows and tally.games > 1)
    if left_out:
        notes.append(
            f"Of the seats' counters, this leaves out {' and '.join(left_out)}; "
            "run.counters() and --json have them all."
        )
    return [*([Grid(header, rows)] if rows else []), *([" ".join(notes)] if notes else [])]


def _lengths(lengths: "pd.DataFrame") -> Grid:
    rows = []
    for name, row in lengths.iterrows():
        form = ".2f" if name == "mean" else ".0f"
        cells = with_interval(Estimate(row.value, row.low, row.high), form)
        rows.append([LENGTHS[name], *cells, "a lower bound" if row.lower_bound else ""])
    return Grid(["Game length", "turns", interval_title(), ""], rows)


def _outcomes(outcomes: "pd.DataFrame") -> Grid:
    rows = [
        [name, f"{row.games:,.0f}", *with_interval(Estimate(row.share, row.low, row.high), ".2%")]
        for name, row in outcomes.iterrows()
        if row.games or name != "loss"
    ]
    return Grid(["Outcome", "games", "share", interval_title()], rows)
