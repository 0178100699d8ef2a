"""The result of `gw.report`."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from gameworks.analysis.shared.result import Analysis, tidy
from gameworks.engine.game import Game
from gameworks.files.paths import target
from gameworks.files.writing import write_file
from gameworks.output.charts import report as charts
from gameworks.output.display import Block, as_csv
from gameworks.reports.board import board_of
from gameworks.reports.content import Finding, Section
from gameworks.reports.render import render
from gameworks.reports.stepper import Stepper
from gameworks.reports.topics.robustness import Matrix
from gameworks.runs.provenance import Provenance, in_brief
from gameworks.stats.yardstick import Yardstick

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Report(Analysis):
    def __init__(
        self,
        game: Game,
        provenance: Provenance,
        yardstick: Yardstick,
        games: int,
        findings: list[Finding],
        sections: list[Section],
        matrix: Matrix,
        steppers: list[Stepper],
        command: str,
        played: dict[str, list[int]],
        left_out: dict[str, str],
    ) -> None:
        super().__init__(provenance, games)
        self._game, self._findings, self._sections = game, findings, sections
        self._matrix, self._steppers, self._yardstick = matrix, steppers, yardstick
        self._played, self._left_out = played, left_out
        self.command = command
        """What repeats this report: a shell command or, where none can, a Python call."""

    @property
    def findings(self) -> list[str]:
        """In plain sentences, the weightiest first."""
        return [finding.text for finding in self._findings]

    @property
    def finding(self) -> str:
        return self.findings[0]

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each figure. Shares are fractions."""
        cells = (cell for section in self._sections for cell in section.cells)
        return tidy(["topic", "players", "name"], cells)

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
        """Whether each finding holds under each change, from widened intervals."""
        import pandas as pd

        rows = [
            (
                check.claim.text,
                check.change.kind,
                check.change.label,
                check.verdict,
                *check.estimate,
            )
            for check in self._matrix.checks
        ]
        columns = ["finding", "kind", "change", "verdict", "value", "low", "high"]
        return pd.DataFrame(rows, columns=columns)

    def plot(self) -> "Figure":
        """The first chart on each topic."""
        sketches: dict[str, charts.Sketch] = {}
        for section in self._sections:
            drawn = [
                (e.title, e.picture)
                for e in section.exhibits
                if isinstance(e.picture, charts.Sketch)
            ]
            sketches.update(drawn[:1])
        return charts.overview(f"{self._game.title}. {self._findings[0].headline}", sketches)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file that ends in .html, or the table to one that ends in .csv."""
        file = target(path, ".html", ".htm", ".csv")
        write_file(file, as_csv(self.table) if file.suffix.lower() == ".csv" else self._page)

    def to_dict(self) -> dict[str, Any]:
        shown = ("topic", "tone", "headline", "detail", "advice", "robustness")
        findings = [{name: getattr(each, name) for name in shown} for each in self._findings]
        more = {"findings": findings, "command": self.command, "left_out": self._left_out}
        return super().to_dict() | self._yardstick.to_dict() | more

    @cached_property
    def _page(self) -> str:
        return render(
            "report.html",
            report=self,
            game=self._game,
            provenance=self._provenance,
            sections=[section for section in self._sections if section.exhibits],
            changed=in_brief(self._provenance.changed),
            board=board_of(self._game),
            svg=lambda sketch, name: Markup(charts.as_svg(sketch, name)),
        )

    def _blocks(self) -> list[Block]:
        numbered = [f"{number}. {text}" for number, text in enumerate(self.findings, 1)]
        return [
            self._heading("Report"),
            *numbered,
            *self._yardstick.notes,
            self._provenance.footnote(),
        ]

    def _repr_html_(self) -> str:
        return render("notebook.html", report=self)
