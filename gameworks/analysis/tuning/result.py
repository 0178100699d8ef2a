"""The result of `gw.tune`."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from gameworks.analysis.shared import measures
from gameworks.analysis.shared.cycles import ROTATED
from gameworks.analysis.shared.result import Analysis, Headline, listed, points, tidy
from gameworks.analysis.shared.variants import spelled_out
from gameworks.analysis.tuning.targets import Objective, Target
from gameworks.output.display import Block, TextTable
from gameworks.runs.provenance import Provenance
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import agreed

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Coverage:
    """How much of the space was tried."""

    tried: int
    size: int
    refusals: list[str]

    def __str__(self) -> str:
        if self.tried + len(self.refusals) >= self.size:
            playable = " that can be played" * bool(self.refusals)
            return f"Every combination{playable} was tried ({self.tried:,})."
        share = f"{100 * self.tried / self.size:.2g}%"
        return (
            f"Of {self.size:,} combinations, {self.tried:,} were tried ({share}), "
            "so a better one may exist."
        )


class Tuning(Analysis):
    """`best` holds the winning settings, and `met` says whether they meet every target."""

    def __init__(
        self,
        provenance: Provenance,
        best: dict[str, Any],
        targets: list[Target],
        tally: Tally,
        coverage: Coverage,
        objective: Objective | None,
    ) -> None:
        super().__init__(provenance, tally.games)
        self._tally, self._coverage, self._objective = tally, coverage, objective
        self._targets = targets
        self.best: dict[str, Any] = best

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
    def table(self) -> "pd.DataFrame":
        """Every measure of the winner, from its games on fresh seeds."""
        return tidy(list(self.best), [([*self.best.values()], measures.measured(self._tally))])

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [(target.measure, str(target), word) for target, word in self._verdicts.items()]
        return pd.DataFrame(rows, columns=["measure", "target", "verdict"])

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

    def _within_the_possible(self, table: "pd.DataFrame") -> "pd.DataFrame":
        return measures.within_the_possible(table, self._tally.columns)

    @property
    def _finding(self) -> str:
        cut = [self._tally.cut_off_text] * self._tally.is_cut_off
        return " ".join([self._outcome, *cut, str(self._coverage)])

    @property
    def _outcome(self) -> str:
        best = spelled_out(self.best)
        if self.met and self._objective:
            value, interval = measures.cells(self._tally, self._objective.measure)
            within = " within the targets" * bool(self._verdicts)
            return f"{best} gave {self._objective}{within}: {value} ({interval})."
        if self.met:
            return f"The targets are met with {best}."
        missed, unsure = (
            listed([target.measure for target, word in self._verdicts.items() if word in wanted])
            for wanted in (["missed"], ["undecided", "no verdict"])
        )
        if missed:
            return f"No candidate meets the targets. The nearest, {best}, misses on {missed}."
        return (
            f"No candidate surely meets the targets. The nearest, {best}, is undecided on {unsure}."
        )

    def plot(self) -> "Figure":
        from gameworks.output.charts.intervals import Panel, stacked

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
        return stacked(self._finding, panels)

    def to_dict(self) -> dict[str, Any]:
        tried = self._coverage
        counts = {"candidates": tried.tried, "unplayable": len(tried.refusals), "space": tried.size}
        return super().to_dict() | {"best": self.best, "met": self.met} | counts

    def _blocks(self) -> list[Block]:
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
            self._heading("Tuning", " of the winner"),
            self.finding,
            TextTable(["Measure", "target", "value", self._interval_title, "verdict"], rows),
            "\n".join(notes),
            self._provenance.footnote(),
        ]
