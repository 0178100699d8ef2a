"""The result of `gw.balance`."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from gameworks.analysis.balancing.advice import change_of, effects_of, why_none
from gameworks.analysis.balancing.edits import Values
from gameworks.analysis.balancing.mending import Remedy
from gameworks.analysis.bots.opponents import HeadToHead
from gameworks.analysis.bots.strength import MAX_REPLY_GAIN
from gameworks.analysis.findings.figures import Count, Gain
from gameworks.analysis.findings.finding import Finding, as_text, finding
from gameworks.analysis.shared.result import Analysis, DataFrame
from gameworks.engine.game import Game
from gameworks.engine.sheet_copies import write_sheet_copies
from gameworks.files.paths import PathName
from gameworks.output.display import Block, Panel, TextTable, data_frame
from gameworks.runs.provenance import Provenance, as_typed
from gameworks.stats.intervals import Estimate, z_score

MENDED, GONE, LEFT, NEW, NOT_CHECKED = "mended", "gone", "left", "new", "not checked"


@dataclass
class Confirmation:
    before: list[Finding]
    """What stood out in the game as it was given."""
    left: list[Finding] | None
    """What stands out in the edited game. None if the time ran out before that was known."""
    decisions: int = 0
    """Those on which the fresh bot trained; 0 if the policy does not learn."""
    reply: HeadToHead | None = None


class Balance(Analysis):
    _question = "Balance"

    def __init__(
        self,
        provenance: Provenance,
        games: int,
        game: Game,
        values: Values,
        remedies: list[Remedy],
        confirmation: Confirmation,
        caveat: str,
    ) -> None:
        super().__init__(provenance, games, _caveat=caveat)
        self._old = game.settings.flat()
        self.changes: Values = {key: new for key, new in values.items() if new != self._old[key]}
        """Each setting's new value."""
        self.game: Game = game.with_settings(self.changes)
        """With the changes."""
        self._original, self._remedies, self._confirmation = game, remedies, confirmation

    def save(self, folder: PathName | None = None) -> list[Path]:
        """Write a copy of each sheet that has an edit, as `NAME-balanced.csv`. Gives the paths."""
        return write_sheet_copies(self.game, folder)

    @property
    def is_balanced(self) -> bool:
        """Whether nothing stands out in the game with the changes."""
        return self._confirmation.left == []

    @cached_property
    def table(self) -> DataFrame:
        """A row for each edit."""
        reasons = {key: r.fault.finding.headline for r in self._remedies[::-1] for key in r.values}
        rows = [
            (key, as_typed(self._old[key]), as_typed(new), reasons[key])
            for key, new in self.changes.items()
        ]
        return data_frame(rows, ["setting", "old", "new", "reason"])

    @cached_property
    def verdicts(self) -> DataFrame:
        """For each fault, whether it is `mended`, `left` or `new` in the game with the changes.

        One that got no edit of its own, and that the fresh bot did not find, is `gone`.
        """
        left = self._confirmation.left
        edited = [each.fault.finding for each in self._remedies if each.values]
        found = {each.subject: each for each in (*self._confirmation.before, *edited)}
        words = dict.fromkeys(found, NOT_CHECKED if left is None else GONE)
        words |= {each.subject: MENDED for each in edited if left is not None}
        for each in left or ():
            words[each.subject] = LEFT if each.subject in found else NEW
            found.setdefault(each.subject, each)
        rows = [(subject, found[subject].headline, word) for subject, word in words.items()]
        return data_frame(rows, ["fault", "finding", "verdict"])

    def _findings(self) -> list[Finding]:
        confirmed, left = self._confirmation, self._confirmation.left
        facts: dict[str, Any] = {
            "edits": Count(len(self.changes), "edit"),
            "left": Count(len(left or ()), "thing"),
            "checker": "a fresh bot" if confirmed.decisions else "a fresh run",
        }
        if not self.changes:
            kind = "no_edits" if left else "sound_game"
        else:
            kind = "unconfirmed" if left is None else "partly_balanced" if left else "balanced"
        found = [Finding(kind, facts)]
        if reply := confirmed.reply:
            kind = "reply_gains" if reply.lead.low > MAX_REPLY_GAIN else "reply_fails"
            found.append(finding(kind, gain=Gain(reply.gain.value, reply.metric)))
        return found

    def _panels(self) -> list[Panel]:
        z, rows = z_score(confidence=self._provenance.confidence), {}
        for remedy in self._remedies:
            for when, each in (("before", remedy.before), ("after", remedy.after)):
                interval = Estimate(0, -z * each.error, z * each.error).moved(each.size)
                rows[f"{remedy.fault.finding.subject}: {when}"] = interval
        return [Panel("Size of the fault. Above 1, it stands out", rows, 1)]

    def to_dict(self) -> dict[str, Any]:
        more = {"changes": to_jsonable_python(self.changes), "is_balanced": self.is_balanced}
        return super().to_dict() | more

    def _details(self) -> list[Block]:
        blocks: list[Block] = []
        game, made = self._original, [each for each in self._remedies if each.values]
        for number, each in enumerate(made, 1):
            told = [each.fault.finding, *change_of(game, each), *effects_of(each)]
            blocks.append(f"{number}. {as_text(told)}")
            game = game.with_settings(each.values)
        if self.changes:
            rows = self.table[["setting", "old", "new"]].values.tolist()
            blocks.append(TextTable(["Setting", "old", "new"], rows))
        failed = {each.fault.finding.subject: each for each in self._remedies if not each.values}
        for left in self._confirmation.left or ():
            why = [why_none(self._original, failed[left.subject])] if left.subject in failed else []
            blocks.append(f"Left: {as_text([left, *why])}")
        return blocks
