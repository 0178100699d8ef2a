"""A hash of users' code and data alone, which holds across releases, machines and Pythons."""

import hashlib
import sys
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from gameworks.compiler.fingerprint import Walk
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import closure_of, is_built_in, methods, references, uses
from gameworks.compiler.syntax_trees import syntax_of
from gameworks.engine.user_code.external_inputs import data_read_by
from gameworks.kit.records import Field, Record, bytes_of, dtype_of


@dataclass(frozen=True)
class Fingerprint:
    hash: str
    python: str = ""
    """If some source was lost and its bytecode stood in: the only Python that gives this hash."""
    unread: str = ""
    """Something that the code depends on and the hash does not cover."""
    pickled: bool = False
    """Whether it covers a library's object, which may pickle otherwise though it is the same."""


def users_fingerprint(*values: Any) -> Fingerprint:
    """Gameworks' own code counts by name alone: versions say when it plays otherwise."""
    walk = UsersWalk()
    try:
        return Fingerprint(walk.digest(values), walk.python, walk.unread, walk.pickled)
    except RecursionError:
        return Fingerprint(walk.digest(list(map(id, values))), unread="data nested very deeply")


class UsersWalk(Walk):
    python = ""
    pickled = False

    def _parts(self, value: Any) -> Any:
        if isinstance(value, Fingerprint):
            self.python, self.unread = self.python or value.python, self.unread or value.unread
            self.pickled |= value.pickled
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
        is_record = issubclass(kind, Record)
        if is_record and owner_of(kind) in Owner.GAMEWORKS:
            return self._name(kind)
        return super()._class(kind)

    def _record_type(self, record: type[Record]) -> Any:
        """What its author declared, wherever that lies among our own fields."""
        ours = next(base for base in record.__mro__ if owner_of(base) in Owner.GAMEWORKS)
        declared = [
            self._declaration(record, field)
            for name, field in record._fields.items()
            if name not in getattr(ours, "_fields", ())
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
        if field.role in ("pile", "sealed"):
            return field.name, field.role, field.shape, field.seen_by, self.digest(field.meaning)
        kind = self.digest(field.record) if field.record else np.dtype(field.code).name
        return field.name, kind, field.shape, field.labels, field.role == "counter", field.hidden

    def _record(self, record: Record) -> Any:
        """Its values by name, and those of the records that it links to."""
        layout = dtype_of(type(record))
        values = _leaves(np.ndarray((), layout, bytes_of(record)))
        return values, [self.digest(linked) for linked in _linked(record)]

    def _state(self, value: Any) -> Any:
        self.pickled |= owner_of(type(value)) is not Owner.USER
        return super()._state(value)

    def _name(self, value: Any) -> Any:
        module, name = super()._name(value)
        return (module or "").partition(".")[0].lstrip("_"), name  # libraries move things inside


def _leaves(array: Any) -> Any:
    if array.dtype.names is None:
        return hashlib.sha256(array.tobytes()).hexdigest()
    return [(name, _leaves(array[name])) for name in array.dtype.names]


def _linked(record: Any) -> list[Record]:
    if not isinstance(record, Record):  # an array of them
        return [linked for item in record for linked in _linked(item)]
    found = []
    for name, field in record._fields.items():
        if field.role == "link":
            with suppress(AttributeError):  # nothing is linked there
                found.append(getattr(record, name))
        elif field.record and _has_links(field.record):
            found += _linked(getattr(record, name))
    return found


def _has_links(record: type[Record]) -> bool:
    fields = record._fields.values()
    return any(each.role == "link" or (each.record and _has_links(each.record)) for each in fields)


def _is_users_module(name: str) -> bool:
    return name in sys.modules and owner_of(sys.modules[name]) is Owner.USER
