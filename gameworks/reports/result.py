"""The result of `gw.report`."""

import json
import os
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup
from pydantic_core import to_jsonable_python

from gameworks.analysis.findings.figures import listed
from gameworks.analysis.findings.finding import Finding
from gameworks.analysis.playtests.people import People
from gameworks.analysis.shared.result import Analysis, DataFrame, tidy
from gameworks.files.paths import output_path
from gameworks.files.writing import write_file
from gameworks.output.charts import report as charts
from gameworks.output.display import Block, Verbatim, as_csv, data_frame, records
from gameworks.reports.content import Entry, Section
from gameworks.reports.earlier import FORMAT_VERSION, Data, RulesData, Since, since
from gameworks.reports.method import Method
from gameworks.reports.render import render
from gameworks.reports.stepper import Stepper
from gameworks.reports.summary import Summary
from gameworks.reports.topics.robustness import Matrix
from gameworks.runs.provenance import as_typed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


SUFFIXES = (".html", ".htm", ".csv", ".json")


class Report(Analysis):
    def __init__(
        self,
        method: Method,
        summary: Summary,
        entries: list[Entry],
        sections: list[Section],
        matrix: Matrix,
        steppers: list[Stepper],
        earlier: Data | None,
        people: People | None,
    ) -> None:
        super().__init__(method.provenance, method.games)
        self._game, self._method, self._metric = method.game, method, method.metric
        self._summary, self._entries, self._sections = summary, entries, sections
        self._matrix, self._steppers, self._earlier = matrix, steppers, earlier
        self._people = people
        self.command = method.command
        """What repeats this report: a shell command or, where none can, a Python call."""

    @property
    def changes(self) -> list[dict[str, Any]]:
        """What to change: each with its `effect`, `settings` and `command`."""
        return [to_jsonable_python(asdict(each)) for _, each in self._summary.problems if each]

    @property
    def playtests(self) -> dict[str, Any] | None:
        """People's `times`, `options`, `costliest` moves and `flagged` moments, as plain data."""
        return None if self._people is None else self._people.to_dict()

    @property
    def since(self) -> list[str]:
        """What has changed since the earlier report, if one was given."""
        return self._since.sentences if self._since else []

    @cached_property
    def _since(self) -> Since | None:
        if self._earlier is None:
            return None
        return since(self._game, self._earlier, Data.model_validate(self._data))

    @property
    def findings(self) -> list[str]:
        """In plain sentences, the worst problem first."""
        return [entry.text for entry in self._entries]

    @property
    def finding(self) -> str:
        return self.findings[0]

    def _findings(self) -> list[Finding]:
        return [entry.finding for entry in self._entries]

    @cached_property
    def table(self) -> DataFrame:
        """A row for each figure. Shares are fractions."""
        cells = (cell for section in self._sections for cell in section.cells)
        return tidy(["topic", "players", "name"], cells)

    @cached_property
    def verdicts(self) -> DataFrame:
        """Whether each finding holds under each change."""
        rows = [
            (each.claim.text, each.change.kind, each.change.label, each.verdict, *each.estimate)
            for each in self._matrix.checks
        ]
        columns = ["finding", "kind", "change", "verdict", "value", "low", "high"]
        return data_frame(rows, columns)

    @cached_property
    def drivers(self) -> DataFrame:
        """Sobol's indices: each parameter's part in how a finding varies between the draws."""
        rows = [
            (claim.text, key.who, key.name, *each)
            for claim, found in self._matrix.drivers.items()
            for key, each in found.items()
        ]
        return data_frame(rows, ["finding", "who", "parameter", "alone", "total"])

    def plot(self) -> "Figure":
        """The first chart on each topic."""
        sketches: dict[str, charts.ChartSpec] = {}
        for section in self._sections:
            drawn = [
                (e.title, e.picture)
                for e in section.exhibits
                if isinstance(e.picture, charts.ChartSpec)
            ]
            sketches.update(drawn[:1])
        return charts.overview(f"{self._game.title}. {self._entries[0].finding.headline}", sketches)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file that ends in .html, the table to .csv, or the data to .json."""
        file = output_path(path, *SUFFIXES)
        write_file(file, self._as_file(file))

    def _as_file(self, file: Path) -> str:
        if file.suffix.lower() == ".json":
            return json.dumps(self.to_dict(), indent=2, allow_nan=False)
        return as_csv(self.table) if file.suffix.lower() == ".csv" else self._page

    def to_dict(self) -> dict[str, Any]:
        data = self._data | ({"since": self.since} if self._since else {})
        return data | ({"playtests": self.playtests} if self._people else {})

    @property
    def _data(self) -> dict[str, Any]:
        return (
            super().to_dict()
            | self._metric.to_dict()
            | {
                "format_version": FORMAT_VERSION,
                "rules": RulesData.of(self._game).model_dump(),
                "settings": {
                    key: as_typed(value) for key, value in self._game.settings.flat().items()
                },
                "changes": self.changes,
                "changes_summary": self._summary.conclusion,
                "strength": self._summary.introduction,
                "findings": list(map(_as_data, self._entries)),
                "drivers": records(self.drivers),
                "command": self.command,
                "left_out": self._method.left_out,
            }
        )

    @cached_property
    def _page(self) -> str:
        return render(
            "report.html",
            report=self,
            game=self._game,
            method=self._method,
            data={key: value for key, value in self._data.items() if key in Data.model_fields},
            sections=[section for section in self._sections if section.exhibits],
            svg=lambda sketch, name: Markup(charts.as_svg(sketch, name)),
        )

    def _blocks(self) -> list[Block]:
        summary, method = self._summary, self._method
        blocks: list[Block] = [self._heading("Report"), summary.introduction]
        blocks += ["Change these"] if summary.problems else []
        for number, (entry, advice) in enumerate(summary.problems, 1):
            blocks.append(f"{number}. {entry.finding.text} {entry.advice}")
            blocks += [Verbatim(f"   {advice.command}")] if advice else []
        blocks += filter(None, [summary.conclusion])
        blocks += [f"{title}: {text}" for title, text in summary.notes.items()]
        if self._since:
            blocks += ["Since the earlier report", "\n".join(self.since)]
            blocks += [self._since.figures] if self._since.figures.rows else []
        grounds = [f"{kind}: {words}. {meaning}" for kind, words, meaning in method.grounds]
        played = f"Played by {listed(method.players)}. {method.training}"
        return [
            *blocks,
            "Findings",
            *(f"{number}. {text}" for number, text in enumerate(self.findings, 1)),
            *self._metric.notes,
            "\n".join([played, *grounds, *method.footing]),
        ]

    def _repr_html_(self) -> str:
        return render("notebook.html", report=self)


def _as_data(entry: Entry) -> dict[str, Any]:
    more = {"topic": entry.topic, "advice": entry.advice, "robustness": entry.robustness}
    return entry.finding.to_dict() | more
