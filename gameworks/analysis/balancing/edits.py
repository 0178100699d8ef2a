"""The ways in which a game could be edited, and the limits that the designer puts on them."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from gameworks.analysis.choices.options import Numbers, absent_cards, staples_of
from gameworks.analysis.shared.search_space import SPAN
from gameworks.engine.game import Game, setting_fields
from gameworks.files.errors import InputError, unknown
from gameworks.files.typed_numbers import read_number
from gameworks.kit.settings import Settings, choices, item_type, setting_info
from gameworks.kit.sheets.settings import is_cell

Values = dict[str, Any]
MAX_SETTINGS, MAX_CELLS = 40, 5  # that are tried for one fault
MIN_RANGE, MIN_CELL_RANGE = 32, 2  # in steps


@dataclass(frozen=True)
class Edit:
    """A change that can be made by more or fewer steps."""

    start: Mapping[str, Any]
    """Its settings as they are. Several are the resources of one cost."""
    way: int = 0
    """Up or down; 0 for a switch to `other`."""
    other: Any = None
    seat: int | None = None
    """Whose part of the setting it moves, if each seat has one."""
    reach: int = MIN_RANGE
    """It may always rise by so many steps, or else double."""
    floor: float = 0
    """It does not fall below this, in all."""

    @property
    def most_steps(self) -> int:
        if not self.way:
            return 1
        size = sum(abs(self._own(value)) for value in self.start.values())
        if self.way < 0 < min(map(self._own, self.start.values())):
            return math.ceil(max(size - self.floor, 0) / self._step)
        return max(math.ceil(size / self._step), self.reach)

    def _own(self, value: Any) -> Any:
        return value if self.seat is None else value[self.seat]

    @property
    def _step(self) -> float:
        now = self._own(next(iter(self.start.values())))
        if len(self.start) > 1:
            return 1
        return max(abs(now) // 20, 1) if isinstance(now, int) else abs(now) / 10 or 0.1

    def after(self, steps: int) -> Values:
        """The settings that it changes. A number does not go below 0 unless it starts there."""
        if not self.way:
            return dict.fromkeys(self.start, self.other) if steps else {}
        values = {key: self._own(value) for key, value in self.start.items()}
        for _ in range(steps):
            key = max(values, key=values.__getitem__)  # the resource of which it costs most
            lowest = 0 if values[key] >= 0 else -math.inf
            values[key] = max(round(values[key] + self.way * self._step, 6), lowest)
        if self.seat is not None:
            ((key, old),) = self.start.items()
            values[key] = (*old[: self.seat], values[key], *old[self.seat + 1 :])
        return {key: value for key, value in values.items() if value != self.start[key]}


def edits_of_a_row(game: Game, kind: Any, name: str, is_too_strong: bool) -> list[Edit]:
    """Its cost first, and then the cells that lie furthest from the rest of their columns."""
    numbers, way = Numbers(game), -1 if is_too_strong else 1
    values, costs = numbers.values, numbers.cost_keys(kind, name)
    paid = {key: values[key] for key in costs if values[key]} or dict.fromkeys(costs[:1], 0)
    unusual, reach = {}, {}
    for column, key in numbers.keys(kind, name).items():
        others = (numbers.keys(kind, other).get(column) for other in kind or ())
        cells = [values[each] for each in others if each] or [0]
        if key not in costs and column != "copies" and any(cells):
            gap = (values[key] - statistics.fmean(cells)) / (statistics.pstdev(cells) or 1)
            unusual[key] = -way * gap
            # A card should not be mended with a number that is unlike any on the sheet.
            usual = statistics.median(filter(None, cells))
            reach[key] = min(max(math.ceil(usual - values[key]), MIN_CELL_RANGE), MIN_RANGE)
    ranked = sorted(unusual, key=lambda key: -unusual[key])[:MAX_CELLS]
    # More of a cell usually helps, but it may be an upkeep. With no cost to move, both are tried.
    ways = [way] if paid else [way, -way]
    edits = [Edit({key: values[key]}, each, reach=reach[key]) for each in ways for key in ranked]
    # Any card is taken once it is the only one that spare change can buy, which mends nothing.
    rivals = {*(kind or ())} - staples_of(game) - absent_cards(game)
    prices = {numbers.cost(kind, each) or 0 for each in rivals}
    floor = min(prices) if len(prices) > 1 else 0
    return [Edit(paid, -way, floor=floor), *edits] if paid else edits


def edits_of_settings(game: Game, seats: Sequence[int] = ()) -> list[Edit]:
    """Of those that are no cells. `seats` are those that may get a handicap."""
    return list(_edits_of_settings(game, seats))[: 2 * MAX_SETTINGS]


def _edits_of_settings(game: Game, seats: Sequence[int]) -> Iterator[Edit]:
    values = game.settings.flat()
    for key, field in setting_fields(game).items():
        info, value = setting_info(field), values[key]
        if (
            key in Settings.model_fields
            or info.basis == "assumption"
            or is_cell(game.settings, key)
        ):
            continue
        yield from (Edit({key: value}, other=other) for other in other_choices(field, value))
        if item_type(field) not in (int, float) or info.of:
            continue
        if not isinstance(value, tuple):
            yield from (Edit({key: value}, way) for way in (-1, 1))
        elif info.per_seat and field.default != ():
            each = value * (game.players // len(value))
            yield from (Edit({key: each}, way, seat=seat) for seat in seats for way in (-1, 1))


def other_choices(field: Any, value: Any) -> list[Any]:
    """The other values of a setting that has only a few."""
    options = (False, True) if field.annotation is bool else choices(field)
    return [option for option in options if option != value]


class Limits:
    """A name stands for a setting, or for all that start with it. It may have a `*`."""

    def __init__(self, game: Game, lock: Any = None, bounds: Any = None) -> None:
        self._known = list(setting_fields(game))
        if not isinstance(bounds or {}, Mapping):
            raise InputError('bounds takes settings and their ranges: {"cards.*.cost": (1, 8)}.')
        names = [lock] if isinstance(lock, str) else lock or ()
        self._locked = {key for name in names for key in self._keys(name)}
        self._bounds = [
            (set(self._keys(name)), *_ends(name, ends)) for name, ends in (bounds or {}).items()
        ]

    def _keys(self, typed: Any) -> list[str]:
        name = str(typed).strip().lower().replace(" ", "_")
        found = [k for k in self._known if fnmatchcase(k, name) or fnmatchcase(k, f"{name}.*")]
        if not found:
            depth = name.count(".") + 1  # so that a row is offered for a row
            alike = (".".join(key.split(".")[:depth]) for key in self._known)
            raise unknown("setting", typed, list(dict.fromkeys(alike)))
        return found

    def unlocked(self, edits: Sequence[Edit]) -> list[Edit]:
        free = (
            (edit, {key: v for key, v in edit.start.items() if key not in self._locked})
            for edit in edits
        )
        return [replace(edit, start=start) for edit, start in free if start]

    def allow(self, values: Values) -> bool:
        return all(
            not isinstance(number, int | float) or low <= number <= high
            for keys, low, high in self._bounds
            for key in keys & values.keys()
            for number in (values[key] if isinstance(values[key], tuple) else [values[key]])
        )


def _ends(name: str, given: Any) -> tuple[float, float]:
    span = SPAN.fullmatch(given) if isinstance(given, str) else None
    ends = span.groups() if span else given if isinstance(given, list | tuple) else ()
    numbers = [read_number(end) for end in ends]
    if len(numbers) != 2 or numbers[0] is None or numbers[1] is None or numbers[0] > numbers[1]:
        raise InputError(
            f"Write the bounds of {name} from low to high with two dots, as in 1..8, not {given!r}."
        )
    return float(numbers[0]), float(numbers[1])
