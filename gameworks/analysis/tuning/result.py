"""The result of `gw.tune`."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from gameworks.analysis.shared import measures
from gameworks.analysis.shared.result import INTERVAL, Analysis, Headline, listed, tidy
from gameworks.analysis.shared.variants import spelled_out
from gameworks.analysis.tuning.targets import Target
from gameworks.output.display import Block, Grid
from gameworks.runs.provenance import Provenance
from gameworks.stats.tally import Tally

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Tuning(Analysis):
    """`best` holds the winning settings, and `met` says whether they meet every target."""

    def __init__(
        self,
        provenance: Provenance,
        best: dict[str, Any],
        targets: list[Target],
        tally: Tally,
        tried: int,
        refusals: list[str],
    ) -> None:
        super().__init__(provenance, tally.games)
        self._tally, self._tried, self._refusals = tally, tried, refusals
        self._verdicts = {target: target.verdict(tally, len(targets)) for target in targets}
        self.best: dict[str, Any] = best
        self.met: bool = set(self._verdicts.values()) == {"met"}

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
    def finding(self) -> str:
        best = spelled_out(self.best)
        if self.met:
            return f"The targets are met with {best}."
        missed, unsure = (
            listed([target.measure for target, word in self._verdicts.items() if word == wanted])
            for wanted in ("missed", "undecided")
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
        return stacked(self.finding, panels)

    def to_dict(self) -> dict[str, Any]:
        counts = {"candidates": self._tried, "unplayable": len(self._refusals)}
        return super().to_dict() | {"best": self.best, "met": self.met} | counts

    def _blocks(self) -> list[Block]:
        rows = [
            [target.measure, str(target), *measures.cells(self._tally, target.measure), word]
            for target, word in self._verdicts.items()
        ]
        notes = [
            f"Candidates tried: {self._tried:,}. The best was played again on fresh seeds, and "
            "only those games are reported. A target is met when its whole interval meets it."
        ]
        if any(target.in_doubt(self._tally) for target in self._verdicts):
            notes.append("Truncated games make a length a lower bound (≥). Raise max_turns.")
        elif "undecided" in self._verdicts.values():
            notes.append("More games would narrow the intervals.")
        if self._refusals:
            notes.append(f"Left out as unplayable: {len(self._refusals):,}. {self._refusals[0]}")
        return [
            self._heading("Tuning", " of the winner"),
            self.finding,
            Grid(["Measure", "target", "value", INTERVAL, "verdict"], rows),
            "\n".join(notes),
            self._provenance.footnote(),
        ]
