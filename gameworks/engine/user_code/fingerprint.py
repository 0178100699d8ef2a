"""A hash of users' code and data alone, which holds across releases, machines and Pythons."""

import dataclasses
import hashlib
import sys
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from gameworks.compiler.fingerprint import Fingerprinter
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import closure_of, is_built_in, methods, references, uses
from gameworks.compiler.syntax_trees import syntax_of
from gameworks.engine.expansion.pieces import spec_of
from gameworks.engine.user_code.external_inputs import data_read_by
from gameworks.kit.places.names import PlacesType
from gameworks.kit.records import Field, Record, bytes_of, dtype_of


@dataclasses.dataclass(frozen=True)
class Fingerprint:
    hash: str
    python: str = ""
    """The Python version that the hash is tied to, if bytecode had to stand in for lost source."""
    unread: str = ""
    """Something that the code depends on and the hash does not cover."""
    pickled: bool = False
    """Whether it covers a library's object, whose pickle may vary even when the object is equal."""
    without_floats: str = dataclasses.field(default="", compare=False)
    """If its data holds floats, whose last digits vary with the processor: a hash of the rest."""


def users_fingerprint(*values: Any) -> Fingerprint:
    """Gameworks' own code is hashed by name only, since its version says when its play changes."""
    fingerprinter = UserCodeFingerprinter()
    try:
        whole = fingerprinter.digest(values)
        rest = FloatlessFingerprinter().digest(values) if fingerprinter.has_floats else ""
        return Fingerprint(
            whole, fingerprinter.python, fingerprinter.unread, fingerprinter.pickled, rest
        )
    except RecursionError:
        return Fingerprint(
            fingerprinter.digest(list(map(id, values))), unread="data nested very deeply"
        )


class UserCodeFingerprinter(Fingerprinter):
    python = ""
    pickled = False
    has_floats = False

    def digest(self, value: Any) -> str:
        self.has_floats |= type(value) is float
        return super().digest(value)

    def _parts(self, value: Any) -> Any:
        if isinstance(value, Fingerprint):
            self.python, self.unread = self.python or value.python, self.unread or value.unread
            self.pickled |= value.pickled
            self.has_floats |= bool(value.without_floats)
            return value.hash
        if isinstance(value, Record):
            return self._record(value)
        if isinstance(value, ModuleType) and owner_of(value) in Owner.GAMEWORKS:
            return "gameworks"
        return super()._parts(value)

    def _function(self, function: FunctionType) -> Any:
        if is_built_in(function):
            given = closure_of(function).values()
            return function.__name__, sorted(map(self.digest, given))
        code, reached = function.__code__, references(function)
        if syntax := syntax_of(code, code.co_filename):
            body, names = syntax
            reached = {chain: value for chain, value in reached.items() if chain[0] in names}
        else:
            body, self.python = self.digest(code), sys.implementation.cache_tag
        if self.in_users_code:
            self.unread = self.unread or data_read_by(function)
            for use, value in uses(function):
                if use.scope == "import" and _is_users_module(use.chain[0]):
                    reached[use.chain] = value
        else:  # an installed function may have been made around the user's data
            self.in_users_code = True
            body = body, self.digest(closure_of(function))
            self.in_users_code = False
        defaults = function.__defaults__, function.__kwdefaults__
        return body, self.digest((sorted(reached.items(), key=lambda item: item[0]), defaults))

    def _class(self, kind: type) -> Any:
        if isinstance(kind, PlacesType):
            return super()._class(kind), kind._geometry.links
        is_record = issubclass(kind, Record)
        if is_record and owner_of(kind) in Owner.GAMEWORKS:
            return self._name(kind)
        return super()._class(kind)

    def _record_type(self, record: type[Record]) -> Any:
        """The fields and methods that the user declared, without their offsets."""
        gameworks_base = next(base for base in record.__mro__ if owner_of(base) in Owner.GAMEWORKS)
        declared = [
            self._declaration(record, field)
            for name, field in record._fields.items()
            if name not in getattr(gameworks_base, "_fields", ())
        ]
        own = {name: each for name, each in methods(record).items() if not is_built_in(each)}
        return declared, self.digest(own)

    def _declaration(self, record: type[Record], field: Field) -> Any:
        if field.role == "alias":
            fields = record._fields.values()
            return field.name, next(each.name for each in fields if each.offset == field.offset)
        if field.role == "trait":
            return field.name, field.labels
        if field.name == "settings":  # a run keeps their values
            return field.name
        if field.role in ("pile", "bag", "sealed"):
            return field.name, field.role, field.shape, field.seen_by, self.digest(field.meaning)
        if field.role == "dice":
            sides = field.nested._sides  # type: ignore[attr-defined]
            return field.name, sides, field.shape, field.seen_by, self.digest(field.meaning)
        if field.role == "pieces":  # their supply is among the settings
            spec = spec_of(field)
            return (
                field.name,
                field.hidden,
                self.digest((field.meaning, spec.kinds, spec.per_place)),
            )
        kind = self.digest(field.record) if field.record else np.dtype(field.code).name
        return field.name, kind, field.shape, field.labels, field.role == "counter", field.hidden

    def _record(self, record: Record) -> Any:
        """Its values by name, and those of the records that it links to."""
        layout = dtype_of(type(record))
        values = self._leaves(np.ndarray((), layout, bytes_of(record)))
        return values, [self.digest(linked) for linked in _linked_records(record)]

    def _array(self, array: Any) -> Any:
        self.has_floats |= _holds_floats(array.dtype)
        return super()._array(array)

    def _leaves(self, array: Any) -> Any:
        if array.dtype.names is not None:
            return [(name, self._leaves(array[name])) for name in array.dtype.names]
        self.has_floats |= _holds_floats(array.dtype)
        return hashlib.sha256(array.tobytes()).hexdigest()

    def _state(self, value: Any) -> Any:
        self.pickled |= owner_of(type(value)) is not Owner.USER
        return super()._state(value)

    def _name(self, value: Any) -> Any:
        module, name = super()._name(value)
        return (module or "").partition(".")[0].lstrip("_"), name  # libraries move things inside


class FloatlessFingerprinter(UserCodeFingerprinter):
    """Ignores the floats in data. Float literals inside a function still count."""

    def digest(self, value: Any) -> str:
        return "float" if type(value) is float else super().digest(value)

    def _parts(self, value: Any) -> Any:
        if isinstance(value, Fingerprint):
            return value.without_floats or value.hash
        return super()._parts(value)

    def _array(self, array: Any) -> Any:
        return self._leaves(array) if _holds_floats(array.dtype) else super()._array(array)

    def _leaves(self, array: Any) -> Any:
        return array.shape if array.dtype.kind in "fc" else super()._leaves(array)


def _holds_floats(kind: np.dtype[Any]) -> bool:
    if kind.names is None:
        return kind.base.kind in "fc"
    return any(_holds_floats(kind[name].base) for name in kind.names)


def _linked_records(record: Any) -> list[Record]:
    if not isinstance(record, Record):  # an array of them
        return [linked for item in record for linked in _linked_records(item)]
    found = []
    for name, field in record._fields.items():
        if field.role == "link":
            with suppress(AttributeError):  # nothing is linked there
                found.append(getattr(record, name))
        elif field.record and _has_links(field.record):
            found += _linked_records(getattr(record, name))
    return found


def _has_links(record: type[Record]) -> bool:
    fields = record._fields.values()
    return any(each.role == "link" or (each.record and _has_links(each.record)) for each in fields)


def _is_users_module(name: str) -> bool:
    return name in sys.modules and owner_of(sys.modules[name]) is Owner.USER
