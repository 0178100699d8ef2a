"""A run in words and small tables."""

from collections.abc import Sequence

from gameworks.kit.state import OUTCOMES
from gameworks.output.display import Block, TextTable, with_interval
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate, interval_title
from gameworks.stats.payoff_metric import PayoffMetric, Standing
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN, NO_VERDICT

LENGTHS = {"mean": "mean", "median": "median", "p90": "90th percentile"}
MAX_SEAT_COUNTERS = 12


def summary(provenance: Provenance, tally: Tally) -> list[Block]:
    """The printed summary. It avoids pandas, which takes longer to import than a short run."""
    return [
        provenance.heading(tally.games),
        *(_mean_scores if tally.columns.scoring else _win_rates)(provenance, tally),
        _lengths(tally),
        _outcomes(tally),
        *_counters(tally),
        *_seat_counters(tally),
        provenance.footnote(),
    ]


def _win_rates(provenance: Provenance, tally: Tally) -> list[Block]:
    if tally.is_cut_off:
        note = tally.cut_off_text
    elif not tally.ever_won:
        note = "Nobody won a game, so seats get no verdict."
    elif not tally.is_contest:
        note = "No seat plays against another, so seats get no verdict."
    elif not provenance.no_verdict_reason:
        who = "team" if tally.columns.teams else "seat"
        note = f"A {who} is fair if its share is surely within {100 * MARGIN:g} point of even."
    else:
        note = _why_no_verdict(provenance)
    is_judged = tally.ever_won and tally.is_contest and not provenance.no_verdict_reason
    return [_win_table(tally, provenance.policies, is_judged), note]


def _win_table(tally: Tally, policies: Sequence[str], is_judged: bool | None) -> TextTable:
    metric, teams = PayoffMetric(confidence=tally.confidence), tally.columns.teams
    standings = metric.team_standings(tally) if teams else metric.seat_standings(tally)
    return _seats(standings, policies, "win rate", ".2%", is_judged, tally.confidence, teams)


def _why_no_verdict(provenance: Provenance) -> str:
    advice = "" if provenance.position else " A tournament rotates them."
    return f"{provenance.no_verdict_reason}, so seats get no verdict.{advice}"


def _mean_scores(provenance: Provenance, tally: Tally) -> list[Block]:
    metric, policies = PayoffMetric.of(tally), provenance.policies
    is_judged = not provenance.no_verdict_reason and provenance.players > 1
    if is_judged:
        notes = [*metric.notes, "A seat is fair if it is surely that near the table's mean."]
    else:
        notes = [metric.aim_text]
        if provenance.players > 1:
            notes.append(_why_no_verdict(provenance))
    if metric.unit == "turns" and tally.count("loss") + tally.count("truncated"):
        notes.append("A game that is not won counts as max_turns.")
    elif tally.count("truncated"):
        notes.append("A truncated game counts with the scores that it had reached.")
    if tally.is_cut_off:
        notes.append(tally.cut_off_text)
    title, means = f"{metric.unit} per game", metric.seat_standings(tally)
    blocks: list[Block] = [
        _seats(means, policies, title, metric.form(""), is_judged or None, tally.confidence)
    ]
    blocks.append(" ".join(notes))
    if provenance.players > 1 and tally.ever_won:
        blocks.append(_win_table(tally, policies, None))
    return blocks


def _seats(
    standings: Sequence[Standing],
    policies: Sequence[str],
    title: str,
    form: str,
    is_judged: bool | None,
    confidence: float,
    teams: Sequence[Sequence[int]] = (),
) -> TextTable:
    """If `is_judged` is False the column of verdicts is empty, and if None it is left out."""
    header = ["Team of seats" if teams else "Seat", "policy", title, interval_title(confidence)]
    rows = [
        [
            ", ".join(map(str, seats)),
            ", ".join(dict.fromkeys(policies[seat] for seat in seats)),
            *with_interval(each.mean, form),
        ]
        for each, seats in zip(standings, teams or [[n] for n in range(len(policies))], strict=True)
    ]
    if is_judged is not None:
        header.append("verdict")
        for row, each in zip(rows, standings, strict=True):
            row.append(str(each.judged) if is_judged and each.verdict != NO_VERDICT else "")
    return TextTable(header, rows)


def _counters(tally: Tally) -> list[Block]:
    names = tally.columns.table_counters
    rows = [[name, *with_interval(tally.mean(name), ".3f")] for name in names]
    return (
        [TextTable(["Counter", "per game", interval_title(tally.confidence)], rows)] if rows else []
    )


def _seat_counters(tally: Tally) -> list[Block]:
    def cell(column: str) -> str:
        value, low, high = tally.mean(column)
        half_width = max(high - value, value - low)
        return f"{value:.3f} ±{half_width:.3f}" if tally.games > 1 else f"{value:.3f}"

    counters, busiest = tally.columns.seat_counters, tally.busiest_counters()
    shown = set(busiest[:MAX_SEAT_COUNTERS])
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
    notes = []
    if rows and tally.games > 1:
        notes.append(f"± gives the {interval_title(tally.confidence)}.")
    if left_out:
        notes.append(
            f"Of the seats' counters, this leaves out {' and '.join(left_out)}; "
            "run.counters() and --json have them all."
        )
    return [*([TextTable(header, rows)] if rows else []), *([" ".join(notes)] if notes else [])]


def lengths_of(tally: Tally) -> dict[str, tuple[Estimate, bool]]:
    """Each measure of length, and whether truncated games make it a lower bound."""
    cut = tally.shortest_cut
    found = tally.mean("turns"), tally.turns_quantile(0.5), tally.turns_quantile(0.9)
    return {
        name: (estimate, cut is not None and (name == "mean" or estimate.value >= cut))
        for name, estimate in zip(LENGTHS, found, strict=True)
    }


def _lengths(tally: Tally) -> Block:
    if not any(tally.turns):
        return "The game's length is not known, since its rules never called kit.begin_turn."
    rows = []
    for name, (estimate, is_cut_short) in lengths_of(tally).items():
        cells = with_interval(estimate, ".2f" if name == "mean" else ".0f")
        rows.append([LENGTHS[name], *cells, "a lower bound" if is_cut_short else ""])
    return TextTable(["Game length", "turns", interval_title(tally.confidence), ""], rows)


def _outcomes(tally: Tally) -> TextTable:
    rows = [
        [name, f"{tally.count(name):,}", *with_interval(tally.outcome(name), ".2%")]
        for name in OUTCOMES
        if tally.count(name) or name != "loss"
    ]
    return TextTable(["Outcome", "games", "share", interval_title(tally.confidence)], rows)
