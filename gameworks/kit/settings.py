"""Settings: what a designer may change without touching the rules."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self, TypeVar, get_args, get_origin

import numpy as np
import pydantic
from pydantic.fields import FieldInfo

from gameworks.files.errors import InputError, unknown
from gameworks.files.typed_numbers import read_number, read_whole, refuse_thousands
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.names import NONE, NamesType
from gameworks.kit.records import Field, Record, make_record

MAX_TURNS = 1_000_000
MAX_STEPS = 100_000_000
PLAYERS = "_players"
MAX_WHOLE = 2**31 - 1

Basis = Literal["", "ruling", "assumption"]
T = TypeVar("T")


@dataclass(frozen=True)
class SettingInfo:
    """What `setting` says about a field."""

    meaning: str = ""
    low: float | None = None
    high: float | None = None
    basis: Basis = ""
    per_seat: bool = False
    of: NamesType | None = None
    means: tuple[tuple[Any, str], ...] = ()


def setting(
    default: Any,
    meaning: str,
    *,
    low: float | None = None,
    high: float | None = None,
    basis: Basis = "",
    per_seat: bool = False,
    of: Any = None,
    means: Mapping[Any, str] | None = None,
) -> Any:
    """Declare a setting.

    `basis` marks a "ruling" on a point that the rulebook leaves open, or an "assumption".
    A `per_seat` setting is a tuple that takes one value for all seats, or one for each.
    With `of=Faction`, its whole numbers stand for those `Names` and are typed as them; "none" is
    `NONE`. `means` says what each of its choices means, for a report.
    """
    if of is not None and not isinstance(of, NamesType):
        raise InputError(f"setting(of=...) takes a class of Names, not {of!r}.")
    field = pydantic.Field(default, description=meaning, validate_default=True)
    field.metadata.append(
        SettingInfo(meaning, low, high, basis, per_seat, of, tuple((means or {}).items()))
    )
    return field


def setting_info(field: FieldInfo) -> SettingInfo:
    return next((item for item in field.metadata if isinstance(item, SettingInfo)), SettingInfo())


def choices(field: FieldInfo) -> tuple[Any, ...]:
    return get_args(field.annotation) if get_origin(field.annotation) is Literal else ()


def is_list(field: FieldInfo) -> bool:
    return get_origin(field.annotation) in (tuple, list)


def is_group(field: FieldInfo) -> bool:
    return isinstance(field.annotation, type) and issubclass(field.annotation, Options)


def item_type(field: FieldInfo) -> Any:
    return get_args(field.annotation)[0] if is_list(field) else field.annotation


class Options(pydantic.BaseModel):
    """A group of settings, or a policy's parameters.

    Rules and bots read its numbers, booleans and choices by the same names, compiled or not.
    """

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True
    )

    @pydantic.field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: pydantic.ValidationInfo) -> Any:
        field = cls.model_fields[str(info.field_name)]
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        if is_list(field):
            if isinstance(value, str) and item_type(field) in (int, float):
                refuse_thousands(value)
            return [_read_item(field, item) for item in _as_list(value)]
        return _read_item(field, value)

    @classmethod
    def leaves(cls) -> Iterator[tuple[str, FieldInfo]]:
        """Each setting under its dotted name, the game's own first."""
        fields = cls.model_fields
        shared = Settings.model_fields if issubclass(cls, Settings) else {}
        for name in sorted(fields, key=lambda name: name in shared):
            field = fields[name]
            if is_group(field):
                group: Any = field.annotation
                yield from ((f"{name}.{key}", leaf) for key, leaf in group.leaves())
            else:
                yield name, field

    @classmethod
    def read(cls, values: Mapping[str, Any], kind: str = "setting") -> Self:
        """The defaults, changed by `values`, whose keys are dotted names."""
        known = dict(cls.leaves())
        nested: dict[str, Any] = {}
        for key, value in dotted(values, known).items():
            if key not in known:
                raise unknown(kind, key, known)
            *groups, name = key.split(".")
            level = nested
            for group in groups:
                level = level.setdefault(group, {})
            level[name] = value
        try:
            return cls.model_validate(nested)
        except pydantic.ValidationError as error:
            raise InputError(_validation_message(error, kind)) from None

    def flat(self) -> dict[str, Any]:
        """Every value under its dotted name."""
        return {key: _value_at(self, key) for key, _ in self.leaves()}

    @classmethod
    def record_type(cls) -> type[Record]:
        return _record_type(cls)

    def record(self) -> Record:
        """These values as rules and bots read them."""
        record = self.record_type()()
        _fill(record, self)
        return record

    def _uncertainty(self, given: Collection[str]) -> Any:
        """The uncertainty in the parameters that were not given, from a prior or a calibration."""
        return None


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, str):
        text = value.strip().removeprefix("[").removesuffix("]")
        return [item.strip(" '\"") for item in text.split(",") if item.strip()]
    return list(value) if isinstance(value, list | tuple | range) else [value]


def _read_item(field: FieldInfo, value: Any) -> Any:
    if options := choices(field):
        by_name = {str(option).lower(): option for option in options}
        if str(value).strip().lower() not in by_name:
            raise unknown("value", value, map(str, options))
        return by_name[str(value).strip().lower()]
    if names := setting_info(field).of:
        numbers = {name: number for number, name in enumerate(["none", *names], NONE)}
        numbers |= {str(number): number for number in numbers.values()}
        if (typed := "_".join(str(value).lower().split())) not in numbers:
            raise unknown("value", value, [*names, "none"])
        return numbers[typed]
    if item_type(field) in (int, float):
        return _read_number(value, item_type(field) is int, setting_info(field))
    return value


def _read_number(value: Any, whole: bool, limits: SettingInfo) -> float:
    widest = MAX_WHOLE if whole else math.inf
    low = -widest if limits.low is None else limits.low
    high = widest if limits.high is None else limits.high
    wanted = f"a {'whole ' if whole else ''}number from {low:,} to {high:,}"
    exact = read_whole(value) if whole else read_number(value)
    if exact is None or math.isinf(number := float(exact)):
        raise InputError(f"{value!r} is not {wanted}.")
    if not low <= number <= high:
        closest = low if number < low else high
        raise InputError(f"{value} is out of range. Give {wanted}; the nearest is {closest:,}.")
    return int(number) if whole else number


def _validation_message(error: pydantic.ValidationError, kind: str) -> str:
    first = error.errors()[0]
    cause = first.get("ctx", {}).get("error") or f"{first['input']!r}: {first['msg'].lower()}."
    key = ".".join(part for part in first["loc"] if isinstance(part, str))
    return f"{kind.capitalize()} {key}: {cause}" if key else str(cause)


def dotted(
    values: Mapping[str, Any], leaves: Mapping[str, Any], prefix: str = ""
) -> dict[str, Any]:
    """Flatten groups that were given as nested mappings."""
    if not isinstance(values, Mapping):
        raise InputError(f"Settings are a mapping of names to values, not {values!r}.")
    flat = {}
    for name, value in values.items():
        key = prefix + str(name).strip().lower()
        if isinstance(value, Mapping) and key not in leaves:
            flat.update(dotted(value, leaves, f"{key}."))
        else:
            flat[key] = value
    return flat


def _value_at(value: Any, key: str) -> Any:
    for name in key.split("."):
        value = getattr(value, name)
    return value


@cache
def _record_type(model: type[Options]) -> type[Record]:
    codes = {int: "q", float: "d", bool: "?"}
    by_seat = any(setting_info(field).per_seat for field in model.model_fields.values())
    fields = [Field(PLAYERS, "i")] if by_seat else []
    for name, field in model.model_fields.items():
        annotation: Any = field.annotation
        options = choices(field)
        if is_group(field):
            fields.append(Field(name, record=annotation.record_type()))
        elif options and isinstance(options[0], str):
            fields.append(Field(name, "b", labels=options, role="choice"))
        elif options:
            fields.append(Field(name, codes[type(options[0])]))
        elif setting_info(field).per_seat:
            fields.append(Field(name, codes[item_type(field)], shape=(MAX_SEATS,), players_at=0))
        elif annotation in codes:
            fields.append(Field(name, codes[annotation]))
    return make_record(model.__name__, Record, fields)


def _fill(record: Record, values: Options) -> None:
    for name, field in record._fields.items():
        value: Any = 0 if name == PLAYERS else getattr(values, name)
        if field.record:
            _fill(getattr(record, name), value)
        elif field.shape:
            getattr(record, name)[: len(value) if len(value) != 1 else None] = value
        else:
            setattr(record, name, value)


class Settings(Options):
    """The settings that every game has. A game adds its own in a subclass."""

    max_turns: int = setting(1000, "Turns after which a game is truncated.", low=1, high=MAX_TURNS)
    max_steps: int = setting(
        1_000_000,
        "Decisions, forced ones included, after which a game is truncated.",
        low=1,
        high=MAX_STEPS,
    )
    muted: tuple[str, ...] = setting((), "Components whose effect is always skipped.")
