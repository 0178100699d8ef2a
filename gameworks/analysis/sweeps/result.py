"""The result of `gw.sweep`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.findings.figures import Count, Names
from gameworks.analysis.findings.finding import Finding, as_text, finding
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.cycles import ROTATED
from gameworks.analysis.shared.pairs import Pairs
from gameworks.analysis.shared.result import (
    Analysis,
    DataFrame,
    Headline,
    points,
    tidy,
    verdict_table,
)
from gameworks.analysis.shared.variants import PARAMETER, SWAP, spelled_out
from gameworks.files.errors import unknown
from gameworks.output.display import Block, TextTable, records
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import NO_VERDICT, SEAT_WORDS, Verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class SweepCell:
    values: dict[str, Any]
    tally: Tally
    alike: bool
    pairs: Pairs | None = None
    """With the first cell, if measures were asked for."""

    @cached_property
    def measured(self) -> dict[str, Estimate]:
        return measures.measured(self.tally)

    @property
    def has_rivals(self) -> bool:
        """Whether there is anything to share out among the seats."""
        columns = self.tally.columns
        return columns.players > 1 if columns.scoring else self.tally.is_contest


def _judged_by_the_win(cell: SweepCell) -> SweepCell:
    """Where tables have different aims, the win is the result that they all have."""
    columns = replace(cell.tally.columns, scoring=None)
    return replace(cell, tally=replace(cell.tally, columns=columns))


class Sweep(Analysis):
    def __init__(self, provenance: Provenance, cells: list[SweepCell], margin: float) -> None:
        super().__init__(provenance, cells[0].tally.games)
        if len({cell.tally.columns.scoring for cell in cells}) > 1:
            cells = list(map(_judged_by_the_win, cells))
        self._cells, self._margin, self._keys = cells, margin, list(cells[0].values)
        self._columns = max((cell.tally.columns for cell in cells), key=lambda each: each.players)
        self._widest = max(
            (PayoffMetric.of(c.tally) for c in cells), key=lambda each: each.score_scale
        )
        self._spread = measures.spread(self._columns)

    @cached_property
    def table(self) -> DataFrame:
        """A row for each cell and measure."""
        return tidy(self._keys, (([*c.values.values()], c.measured) for c in self._cells))

    @cached_property
    def differences(self) -> DataFrame:
        """Each of the `measures` in each cell minus in the first, with the paired interval."""
        names = self._columns.measures
        cells = [(c.values.values(), c.pairs) for c in self._cells if c.pairs]
        return tidy(
            self._keys, (([*at], {n: pairs.change(n) for n in names}) for at, pairs in cells)
        )

    @cached_property
    def verdicts(self) -> DataFrame:
        """Whether each seat of each cell is fair. Unlike policies get no verdict."""
        rows = (
            ([*cell.values.values(), seat], verdict)
            for cell, seats in zip(self._cells, self._seats, strict=True)
            for seat, verdict in enumerate(seats)
        )
        return verdict_table([*self._keys, "seat"], rows)

    def _own_verdicts(self) -> dict[tuple[int, int], Verdict]:
        """By the cell's place and the seat."""
        family_size, found = sum(c.tally.columns.players for c in self._cells if c.alike), {}
        for place, cell in enumerate(self._cells):
            if cell.alike and cell.has_rivals:
                metric = PayoffMetric.of(cell.tally, self._margin)
                for seat, standing in enumerate(metric.seat_standings(cell.tally, family_size)):
                    found[place, seat] = standing.judged
        return found

    @cached_property
    def _seats(self) -> list[list[Verdict]]:
        cells: list[list[Verdict]] = [[] for _ in self._cells]
        for (place, _), verdict in self._confirmed.items():
            cells[place].append(verdict)
        return cells

    @property
    def _headlines(self) -> list[Headline]:
        judged = [c for c in self._cells if c.alike and c.has_rivals and not c.tally.is_cut_off]
        family_size = sum(cell.tally.columns.players for cell in judged)

        def headline(cell: SweepCell, seat: int) -> Headline:
            metric = PayoffMetric.of(cell.tally, self._margin)
            return Headline(
                f"{self._columns.who} {seat}'s edge with {spelled_out(cell.values)}",
                metric.unit,
                metric.scale,
                lambda family_size: metric.seat_standings(cell.tally, family_size)[seat].edge,
                family_size,
                lambda edge: metric.verdict(edge, family_size, self.games, SEAT_WORDS).word,
            )

        return [headline(cell, n) for cell in judged for n in range(cell.tally.columns.players)]

    def _within_the_possible(self, table: DataFrame) -> DataFrame:
        return measures.within_the_possible(table, self._columns)

    @cached_property
    def _main(self) -> list[str]:
        """The measures to lead with."""
        return [*self._columns.measures, *self._of_balance]

    @property
    def _of_balance(self) -> list[str]:
        """Seats that always win together have no spread to show."""
        parameters = filter(None, (PARAMETER.fullmatch(k) or SWAP.fullmatch(k) for k in self._keys))
        seats = [found["seat"] for found in parameters if found["seat"]]
        if seats:  # one seat's policy varies, so its results are the question
            own = measures.by_seat(self._columns)
            return [*dict.fromkeys(own[int(seat)] for seat in seats), "turns"]
        if self._columns.scoring:
            differ = any(cell.measured[self._spread].value for cell in self._cells)
            return [self._spread if differ else "score_0", "turns"]
        shares = [
            n for n in ("seat_spread", "loss") if any(c.measured[n].value for c in self._cells)
        ]
        return [*shares, "turns"]

    def _findings(self) -> Iterator[Finding]:
        if cut := [spelled_out(cell.values) for cell in self._cells if cell.tally.is_cut_off]:
            yield finding("sweep.cut_off", cells=Names(cut, 3))
        yield from map(self._range_of, self._main)
        words = [{verdict.word for verdict in seats} for seats in self._seats if seats]
        words = [each for each in words if NO_VERDICT not in each]
        if words and self._spread in self._main:
            fair, cells = words.count({"fair"}), Count(len(words), "cell")
            unfair = sum(bool(each & {"favoured", "handicapped"}) for each in words)
            yield finding(
                "sweep.seats", who=self._columns.who, fair=fair, unfair=unfair, cells=cells
            )

    def _range_of(self, name: str) -> Finding:
        def amount(cell: SweepCell) -> str:
            at_least = "at least " if measures.is_lower_bound(cell.tally, name) else ""
            unit = "%" if measures.is_rate(name) else f" {measures.unit(name, self._columns)}"
            unit = "" if measures.is_own(name, self._columns) else unit
            return f"{at_least}{_shown(cell, name).value:{self._form(name)}}{unit}"

        facts = {"title": measures.title(name, self._columns)}
        ending = [cell for cell in self._cells if not cell.tally.is_cut_off] or self._cells
        ending = [cell for cell in ending if not math.isnan(cell.measured[name].value)]
        if not (cells := sorted(ending, key=lambda cell: cell.measured[name].value)):
            return Finding("sweep.no_data", facts)
        for end, cell in (("least", cells[0]), ("most", cells[-1])):
            facts |= {end: amount(cell), f"at_{end}": spelled_out(cell.values)}
        if len(cells) == 1:
            return Finding("sweep.one_cell", facts)
        if self._columns.scoring and len(set(map(amount, cells))) == 1:
            return Finding("sweep.constant", facts)
        widened = [measures.measure(cell.tally, name, len(cells)) for cell in cells]
        apart = max(each.low for each in widened) > min(each.high for each in widened)
        if name in self._columns.measures:
            changes = [cell.pairs.change(name, len(cells)) for cell in cells if cell.pairs]
            apart = apart or any(each.low > 0 or each.high < 0 for each in changes)
        doubt = "range_of_draws" if self._provenance.draws else "range_by_chance"
        return Finding(f"sweep.{'range' if apart else doubt}", facts)

    def _form(self, name: str) -> str:
        if measures.is_own(name, self._columns):
            return ".3g"
        return self._widest.form("") if measures.is_score(name, self._columns) else ".1f"

    def plot(self, *names: str) -> "Figure":
        """A panel for each measure that is named; by default, the seats' spread and length."""
        from gameworks.output.charts.curves import curves

        known = list(dict.fromkeys(name for cell in self._cells for name in cell.measured))
        panels = {}
        for name in names or self._main:
            if name not in known:
                raise unknown("measure", name, known)
            cells = [cell for cell in self._cells if name in cell.measured]
            panels[measures.axis(name, self._columns)] = {
                tuple(cell.values.values()): _shown(cell, name) for cell in cells
            }
        everywhere = [n for n in names if all(n in cell.measured for cell in self._cells)]
        title = as_text(map(self._range_of, everywhere)) or self._finding
        return curves(title, self._keys, panels)

    def to_dict(self) -> dict[str, Any]:
        fixed = {"players": None} if "players" in self._keys else {}
        paired = {"differences": records(self.differences)} if self._columns.measures else {}
        return super().to_dict() | fixed | {"varied": self._keys} | paired

    def _blocks(self) -> list[Block]:
        heading = self._heading("Sweep", " in each cell")
        if "players" in self._keys:
            title = self._provenance.title
            heading = (
                f"Sweep. {title}: {self.games:,} simulated games in each cell, seed {self.seed}"
            )
        endings = [n for n in measures.ENDINGS if any(c.tally.count(n) for c in self._cells)]
        seats, lengths = [], []
        for cell, verdicts in zip(self._cells, self._seats, strict=True):
            keys, tally = list(map(str, cell.values.values())), cell.tally
            seats.append([*keys, *self._seat_cells(cell, verdicts)])
            others = [measures.cells(tally, name)[0] for name in ("median_turns", *endings)]
            lengths.append([*keys, *measures.cells(tally, "turns"), *others])
        return [
            heading,
            self.finding,
            TextTable([*self._keys, *self._seat_titles], seats),
            *self._score_notes,
            TextTable(
                [*self._keys, "turns", self._interval_title, "median_turns", *endings], lengths
            ),
            *map(self._asked_for, self._columns.measures),
            *([] if self._columns.who == "seat" else [ROTATED]),
            "The table has every measure, each with its interval.",
            self._provenance.footnote(),
        ]

    def _asked_for(self, name: str) -> TextTable:
        rows = []
        for cell in self._cells:
            change = ["", ""]
            if cell.pairs:
                change = measures.change_cells(name, cell.pairs.change(name), self._columns)
            rows.append(
                [*map(str, cell.values.values()), *measures.cells(cell.tally, name), *change]
            )
        gap = "minus the first (points)" if measures.is_share(name) else "minus the first"
        return TextTable(
            [*self._keys, name, self._interval_title, gap, f"paired {self._interval_title}"], rows
        )

    @property
    def _seat_titles(self) -> list[str]:
        scoring, who = self._columns.scoring, self._columns.who
        if scoring and self._columns.players == 1:
            return [f"{scoring.name} per game", self._interval_title]
        means = f"{scoring.name} by {who}" if scoring else "win shares (%)"
        return [means, self._spread, self._interval_title, f"{who}s"]

    def _seat_cells(self, cell: SweepCell, verdicts: list[Verdict]) -> list[str]:
        names, scoring = measures.by_seat(cell.tally.columns), self._columns.scoring
        if scoring and self._columns.players == 1:
            return measures.cells(cell.tally, names[0], self._widest)
        means = " ".join(f"{_shown(cell, name).value:{self._form(name)}}" for name in names)
        is_moot = self._provenance.position or (cell.alike and not cell.has_rivals)
        verdict = "" if is_moot else _in_short(verdicts)
        return [means, *measures.cells(cell.tally, self._spread, self._widest), verdict]

    @property
    def _score_notes(self) -> list[str]:
        if not self._columns.scoring:
            return []
        margin = (
            f" A seat is fair if it is surely near the table's mean: within "
            f"{100 * self._margin:g}% of twice a score's standard deviation in that cell."
        )
        return [self._widest.aim_text + (margin if any(self._seats) else "")]


def _shown(cell: SweepCell, name: str) -> Estimate:
    return points(cell.measured[name]) if measures.is_share(name) else cell.measured[name]


def _in_short(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return "unlike policies"
    if verdicts[0].word == NO_VERDICT:
        return "no verdict: cut off"
    unfair = [
        f"{', '.join(seats)} {word}"
        for word in ("favoured", "handicapped")
        if (seats := [str(seat) for seat, each in enumerate(verdicts) if each.word == word])
    ]
    undecided = [each for each in verdicts if each.word == "undecided"]
    hardest = max(undecided, key=lambda each: each.games_to_settle or math.inf, default="fair")
    return "; ".join(unfair) or str(hardest)
