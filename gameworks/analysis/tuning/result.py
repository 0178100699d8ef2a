"""The result of `gw.tune`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from gameworks.analysis.findings.figures import Names
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.cycles import ROTATED
from gameworks.analysis.shared.result import Analysis, DataFrame, Headline, as_given, points, tidy
from gameworks.analysis.shared.variants import spelled_out
from gameworks.analysis.tuning.targets import Objective, Target
from gameworks.output.display import Block, Panel, TextTable, data_frame
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import agreed


@dataclass(frozen=True)
class Coverage:
    """How much of the space was tried."""

    tried: int
    size: int
    refusals: list[str]

    def finding(self) -> Finding:
        kind = "all_playable_tried" if self.refusals else "all_tried"
        kind = kind if self.tried + len(self.refusals) >= self.size else "some_tried"
        percent = 100 * self.tried / self.size
        return finding(f"tune.{kind}", tried=self.tried, size=self.size, percent=percent)


@dataclass(eq=False, repr=False)
class Tuning(Analysis):
    """`best` holds the winning settings, and `met` says whether they meet every target."""

    best: dict[str, Any]
    _targets: list[Target]
    _tally: Tally
    _coverage: Coverage
    _objective: Objective | None
    _question, _games_are = "Tuning", " of the winner"

    @property
    def met(self) -> bool:
        return set(self._verdicts.values()) <= {"met"}

    @cached_property
    def _verdicts(self) -> dict[Target, str]:
        return {
            target: agreed(
                target.verdict(self._tally, len(self._targets)),
                (other._verdicts[target] for other in self._others),
            )
            for target in self._targets
        }

    @cached_property
    def table(self) -> DataFrame:
        """Every measure of the winner, from its games on fresh seeds."""
        return tidy(list(self.best), [([*self.best.values()], measures.measured(self._tally))])

    @cached_property
    def verdicts(self) -> DataFrame:
        rows = [(target.measure, str(target), word) for target, word in self._verdicts.items()]
        return data_frame(rows, ["measure", "target", "verdict"])

    @property
    def _headlines(self) -> list[Headline]:
        tally = self._tally
        return [
            Headline(
                f"{target.measure} with {spelled_out(self.best)}",
                "%"
                if measures.is_rate(target.measure)
                else measures.unit(target.measure, tally.columns),
                100 if measures.is_share(target.measure) else 1,
                partial(measures.measure, tally, target.measure),
                len(self._verdicts),
                partial(target.judge, tally),
                measures.possible(target.measure, tally.columns),
            )
            for target in self._verdicts
        ]

    def _within_the_possible(self, table: DataFrame) -> DataFrame:
        return measures.within_the_possible(table, self._tally.columns)

    def _findings(self) -> Iterator[Finding]:
        best, aim = spelled_out(self.best), self._objective
        if self.met and aim:
            value, interval = measures.cells(self._tally, aim.measure)
            kind = "tune.extreme_within" if self._targets else "tune.extreme"
            yield finding(kind, best=best, objective=aim, value=value, interval=interval)
        else:
            unmet = {t.measure: word for t, word in self._verdicts.items() if word != "met"}
            missed = [name for name, word in unmet.items() if word == "missed"]
            kind = "missed" if missed else "undecided" if unmet else "met"
            yield finding(f"tune.{kind}", best=best, measures=Names(missed or [*unmet]))
        if self._tally.is_cut_off:
            yield as_given(self._tally.cut_off_text)
        yield self._coverage.finding()

    def _panels(self) -> list[Panel]:
        panels = []
        for target, word in self._verdicts.items():
            name = target.measure
            scale = 100 if measures.is_share(name) else 1
            value, low, high = (scale * end for end in measures.measure(self._tally, name))
            axis = f"{measures.axis(name, self._tally.columns)}; the target is shaded"
            band = scale * target.low, scale * target.high
            panels.append(Panel(axis, {word: (value, low, high)}, None, band))
        if self._objective:
            name = self._objective.measure
            found = measures.measure(self._tally, name)
            row = {spelled_out(self.best): points(found) if measures.is_share(name) else found}
            panels.append(Panel(measures.axis(name, self._tally.columns), row, None))
        return panels

    def to_dict(self) -> dict[str, Any]:
        tried = self._coverage
        counts = {"candidates": tried.tried, "unplayable": len(tried.refusals), "space": tried.size}
        return super().to_dict() | {"best": self.best, "met": self.met} | counts

    def _details(self) -> list[Block]:
        rows = [
            [target.measure, str(target), *measures.cells(self._tally, target.measure), word]
            for target, word in self._verdicts.items()
        ]
        if self._objective:
            name, aim = self._objective.measure, str(self._objective).rpartition(" ")[0]
            rows.append([name, aim, *measures.cells(self._tally, name), ""])
        notes = [
            "The best was played again on fresh seeds, and only those games are reported."
            + " A target is met when its whole interval meets it." * bool(self._verdicts),
            *[ROTATED] * (self._tally.columns.who != "seat"),
        ]
        if any(target.in_doubt(self._tally) for target in self._verdicts):
            notes.append("Truncated games make a length a lower bound (≥). Raise max_turns.")
        elif "undecided" in self._verdicts.values():
            rest = ", but not below the spread between the draws" * bool(self._provenance.draws)
            notes.append(f"More games would narrow the intervals{rest}.")
        if refusals := self._coverage.refusals:
            notes.append(f"Left out as unplayable: {len(refusals):,}. {refusals[0]}")
        return [
            TextTable(["Measure", "target", "value", self._interval_title, "verdict"], rows),
            "\n".join(notes),
        ]
