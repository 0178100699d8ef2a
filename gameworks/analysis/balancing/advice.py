"""An edit and its effect, as findings, in the designer's own units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gameworks.analysis.balancing.edits import Values
from gameworks.analysis.balancing.faults import MixedTableFault
from gameworks.analysis.balancing.mending import Remedy
from gameworks.analysis.findings.figures import Count, Names, seat_name
from gameworks.analysis.findings.finding import Finding, as_text, finding
from gameworks.analysis.findings.names import (
    cell_of,
    in_words,
    setting_meaning,
    setting_name,
    setting_value,
    setting_words,
)
from gameworks.analysis.shared.measures import is_lower_bound, measure
from gameworks.engine.game import Game, setting_fields
from gameworks.kit.settings import setting_info
from gameworks.stats.tally import Tally

NOTICEABLE = 0.1  # of a game's length


def edits_in_words(game: Game, values: Values, members: Sequence[str] = ()) -> list[Finding]:
    """`members` names the players of a mixed table."""
    old, names = (
        game.settings.flat(),
        members or [seat_name(n, game.players) for n in range(game.players)],
    )
    return [_edit(game, key, old[key], value, names) for key, value in values.items()]


def _edit(game: Game, key: str, old: Any, new: Any, seats: Sequence[str]) -> Finding:
    declared, cell = setting_info(setting_fields(game)[key]), cell_of(game, key)
    facts: dict[str, Any] = {
        "setting": setting_name(game, key),
        "meaning": setting_meaning(game, key),
    }
    if cell and cell.resource:
        amount = f"{abs(new - old):g} {in_words(cell.resource)}"
        kind = "add_resource" if new > old else "remove_resource"
        return finding(kind, amount=amount, name=cell.title, column=in_words(cell.column))
    if declared.means:
        return finding("play_with", words=setting_words(game, key, new))
    if declared.per_seat:
        before = old * (len(new) // len(old))
        changed = [
            f"{b:g} for {who}" for a, b, who in zip(before, new, seats, strict=True) if a != b
        ]
        return finding("set_for_seats", values=Names(changed, 16), **facts)
    old, new = (setting_value(game, key, each) for each in (old, new))
    return finding("change_setting", old=old, new=new, **facts)


def change_of(game: Game, remedy: Remedy) -> list[Finding]:
    fault = remedy.fault
    members = list(fault.groups.standings) if isinstance(fault, MixedTableFault) else []
    return edits_in_words(game, remedy.values, members)


def effects_of(remedy: Remedy) -> list[Finding]:
    """What the edits do to the fault, and what else they do."""
    found = [remedy.after.then] if remedy.is_enough else [remedy.after.then, finding("not_enough")]
    before, after = length_of(remedy.before.tally), length_of(remedy.after.tally)
    if abs(after.value - before.value) > NOTICEABLE * before.value and not before.is_lower_bound:
        game = "game among them" if isinstance(remedy.fault, MixedTableFault) else "game"
        found.append(finding("new_length", before=before, after=after, game=game))
    return found


def why_none(game: Game, remedy: Remedy) -> Finding:
    if not remedy.tried:
        return finding("no_number")
    nearest = as_text(change_of(game, replace(remedy, values=remedy.nearest or {})))
    return finding("no_edit_helps", tried=Count(remedy.tried, "edit"), nearest=nearest)


def length_of(tally: Tally, name: str = "median_turns") -> Count:
    return Count(measure(tally, name).value, "turn", is_lower_bound=is_lower_bound(tally, name))
