"""What a designer could change: a ruling, a number, a card's effect."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from gameworks.analysis.cards.impact import are_from_sheet, title_of
from gameworks.engine.game import Game, components_of, rules_of, setting_fields
from gameworks.kit.settings import Settings, item_type, setting_info
from gameworks.kit.sheets.settings import is_cell
from gameworks.kit.sheets.slugs import card_label
from gameworks.reports.robustness import other_choices

MOST_SWITCHES, MOST_DIALS = 30, 24
STEPS_ON_A_CARD = 2  # further would only take the card out of the game


@dataclass(frozen=True)
class Option:
    values: Mapping[str, Any]
    words: str = ""
    """How to say it, if not by its settings."""
    reach: float = 1
    """How far it goes, in steps."""


@dataclass(frozen=True)
class Dial:
    """A number that can be moved by steps: a setting, or one seat's part of it."""

    key: str
    value: Any
    seat: int | None = None
    most_steps: float = math.inf

    def turned(self, steps: int) -> Option | None:
        now = self.value if self.seat is None else self.value[self.seat]
        step = max(round(abs(now) / 10), 1) if isinstance(now, int) else abs(now) / 10 or 0.1
        then = round(now + steps * step, 6)
        if then < 0 <= now or abs(steps) > self.most_steps:
            return None
        if self.seat is not None:
            then = (*self.value[: self.seat], then, *self.value[self.seat + 1 :])
        return Option({self.key: then}, reach=abs(steps))


def switches(game: Game, busiest: Sequence[str]) -> list[Option]:
    """A sheet has too many cards to try, so the `busiest`, which fire most, go first."""
    values, found = game.settings.flat(), []
    for key, field in _open_to_change(game).items():
        if not is_cell(game.settings, key):
            found += [Option({key: other}) for other in other_choices(field, values[key])]
    components = {each.name: each for each in components_of(game) if each.copies}
    for component in (
        components[name] for name in busiest if name in components.keys() - _staples(game)
    ):
        muted = {"muted": (*game.settings.muted, component.name)}
        is_blanked = component.blanked and not are_from_sheet(game)
        words = f"{'Take out' if is_blanked else 'Drop the effect of'} {title_of(component)}"
        found.append(Option(component.blanked or muted, words, reach=8))
    return found[:MOST_SWITCHES]


def dials(game: Game, seats: Sequence[int], busiest: Sequence[str]) -> list[Dial]:
    """`seats` are those that may get a handicap."""
    return list(islice(_dials(game, seats, busiest), MOST_DIALS))


def _dials(game: Game, seats: Sequence[int], busiest: Sequence[str]) -> Iterator[Dial]:
    values, places = game.settings.flat(), {name: place for place, name in enumerate(busiest)}
    fields = _open_to_change(game)

    def order(key: str) -> int:
        return places.get(key.split(".")[1], len(places)) if is_cell(game.settings, key) else -1

    for key in sorted(fields, key=order):
        field, value = fields[key], values[key]
        if item_type(field) not in (int, float) or setting_info(field).of:
            continue
        if is_cell(game.settings, key):
            yield from [Dial(key, value, most_steps=STEPS_ON_A_CARD)] * bool(value)
        elif not isinstance(value, tuple):
            yield Dial(key, value)
        elif setting_info(field).per_seat and field.default != ():
            yield from (Dial(key, value * (game.players // len(value)), seat) for seat in seats)


def _open_to_change(game: Game) -> dict[str, Any]:
    return {
        key: field
        for key, field in setting_fields(game).items()
        if key not in Settings.model_fields and setting_info(field).basis != "assumption"
        if not (is_cell(game.settings, key) and key.split(".")[1] in _staples(game))
    }


def _staples(game: Game) -> set[str]:
    return set(map(card_label, rules_of(game).staples))
