"""Hashes of a function together with everything that it reaches."""

import enum
import hashlib
import logging
import random
import sys
from dataclasses import fields
from functools import partial
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gameworks.compiler.coverage import MARKS, line_starts
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import is_own_function, methods, references, written_members
from gameworks.compiler.syntax_trees import definition_of
from gameworks.kit.names import NamesType, Picks
from gameworks.kit.none_indices import indices_in
from gameworks.kit.primitives import PLAIN_ENTRIES
from gameworks.kit.records import Field, Record

GENERATORS = random.Random, np.random.RandomState, np.random.Generator
PICKLE_PROTOCOL = 4


def fingerprint(*values: Any) -> str:
    """A hash that changes whenever the code compiled from `values` might.

    It reads the loaded bytecode, so it is true even if the file has been edited since.
    """
    return Fingerprinter().digest(values)


class Fingerprinter:
    def __init__(self) -> None:
        self.seen: dict[int, tuple[Any, str]] = {}
        self.unread = ""
        """Describes the first object that could not be hashed."""
        self.in_users_code = True
        """False inside installed code, whose own objects, such as caches, are hashed by type alone.
        """

    def digest(self, value: Any) -> str:
        if value is None or type(value) in (bool, float, complex, str, bytes):
            return repr(value)
        if type(value) is int:
            return hex(value)
        if value is PLAIN_ENTRIES or value is MARKS:  # the engine's own bookkeeping
            return ""
        if id(value) not in self.seen:
            self.seen[id(value)] = value, "itself"  # holding the value keeps its id unique
            parts = repr(self._parts(value)).encode()
            self.seen[id(value)] = value, hashlib.sha256(parts).hexdigest()[:32]
        return self.seen[id(value)][1]

    def _parts(self, value: Any) -> Any:
        if is_own_function(value):
            outer, self.in_users_code = self.in_users_code, owner_of(value) is Owner.USER
            parts = self._function(value)
            self.in_users_code = outer
            return parts
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, Field):
            return [self.digest(getattr(value, part.name)) for part in fields(value)]
        if isinstance(value, enum.Enum):
            return value.name, self.digest((value.value, type(value)))
        if isinstance(value, tuple | list | dict | set | frozenset):
            return self._collection(value)
        if isinstance(value, np.ndarray | np.generic):
            return self._array(value)
        if isinstance(value, np.dtype | range):
            return str(value)
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars
            call = value.co_argcount, value.co_kwonlyargcount, value.co_flags
            return value.co_code, value.co_exceptiontable, names, call, self.digest(value.co_consts)
        if isinstance(value, ModuleType):
            if owner_of(value) is not Owner.USER:
                return value.__name__
            return self.digest({k: v for k, v in vars(value).items() if not k.startswith("__")})
        return self._object(value)

    def _function(self, function: FunctionType) -> Any:
        defaults = function.__defaults__, function.__kwdefaults__
        # Whether an index of -1 is NONE depends on the source, that of other functions too.
        indices = indices_in(function.__code__.co_filename)
        shared = indices.shared if indices.may_be_none and definition_of(function) else None
        lines = sorted(line_starts(function.__code__).values())  # which `check` marks
        return self.digest((function.__code__, references(function), defaults, shared, lines))

    def _class(self, kind: type) -> Any:
        if issubclass(kind, Record):
            return self._record_type(kind)
        if isinstance(kind, NamesType):
            extra = {k: v for k, v in written_members(kind).items() if not k.startswith("_")}
            picks = [each and self._picks(each) for each in kind._picks]
            return list(kind), self.digest(extra | ({"_picks": picks} if any(picks) else {}))
        if issubclass(kind, enum.Enum):
            values = {name: member.value for name, member in kind.__members__.items()}
            written = {k: v for k, v in written_members(kind).items() if is_own_function(v)}
            return issubclass(kind, int), self.digest((values, written))
        if owner_of(kind) is Owner.USER:
            defaults = getattr(kind, "_field_defaults", None)
            return self.digest((written_members(kind), defaults))
        return self._name(kind), getattr(kind, "_fields", None) if issubclass(kind, tuple) else None

    def _picks(self, picks: Picks) -> Any:
        return picks.kind, picks.optional, picks.if_any, *([picks.out_of] if picks.several else [])

    def _record_type(self, record: type[Record]) -> Any:
        return self.digest((list(record._fields.values()), methods(record)))

    def _collection(self, items: Any) -> Any:
        digests = list(map(self.digest, items.items() if isinstance(items, dict) else items))
        if isinstance(items, set | frozenset):
            digests.sort()
        if type(items).__module__ == "builtins":
            return type(items).__name__, digests
        extra = getattr(items, "__dict__", None), getattr(items, "default_factory", None)
        return self.digest((type(items), extra)), digests

    def _array(self, array: Any) -> Any:
        mask = self.digest(getattr(array, "_mask", None))
        if array.dtype.hasobject:  # its bytes are addresses
            return array.shape, self.digest(array.tolist())
        content = hashlib.sha256(array.tobytes()).hexdigest()
        return str(array.dtype), array.shape, array.flags.fnc, np.isscalar(array), content, mask

    def _object(self, value: Any) -> Any:
        kind = type(value)
        if isinstance(value, partial):
            return self.digest((value.func, value.args, value.keywords))
        if isinstance(value, MethodType):
            return self.digest((value.__func__, value.__self__))
        if isinstance(value, BuiltinMethodType) and not isinstance(value.__self__, ModuleType):
            return value.__name__, self.digest(value.__self__)
        if isinstance(value, (*GENERATORS, logging.Logger)):  # they hold no data of the user's
            return kind.__name__
        if kind.__module__.startswith("pandas") and (table := self._pandas(value)):
            return table
        if owner_of(kind) is not Owner.USER:
            if is_own_function(wrapped := getattr(value, "__wrapped__", None)):
                return self.digest(wrapped)
            if kind.__module__.startswith("numba.core.types"):
                return str(value)
            is_function = callable(value) and hasattr(kind, "__get__")
            if is_function or isinstance(value, np.ufunc | BuiltinMethodType):
                return self._name(value)
            if not self.in_users_code:
                return self._name(kind)
        return self._state(value)

    def _pandas(self, value: Any) -> Any:
        """By content, since what pandas pickles varies with its version and its caches."""
        pd = sys.modules["pandas"]
        if isinstance(value, pd.DataFrame):
            return self.digest([value.index, value.columns, *(c for _, c in value.items())])
        if isinstance(value, pd.Series):
            categories = getattr(value.dtype, "categories", None)
            return self.digest((value.name, value.index, value.to_numpy(), categories))
        if isinstance(value, pd.Index):
            return self.digest((list(value.names), value.to_numpy()))
        if type(value).__name__.endswith("Indexer") and hasattr(value, "obj"):  # `table.loc`
            return value.name, self.digest(value.obj)
        return None

    def _state(self, value: Any) -> Any:
        """All that pickling would keep of an object."""
        try:
            reduced = value.__reduce_ex__(PICKLE_PROTOCOL)
        except Exception:
            self.unread = self.unread or f"a {type(value).__name__} object"
            return id(value)
        if isinstance(reduced, str):
            return reduced
        _, arguments, state, items, pairs = (*reduced, None, None, None)[:5]
        return self.digest((type(value), arguments, state, list(items or ()), list(pairs or ())))

    def _name(self, value: Any) -> Any:
        return getattr(value, "__module__", ""), getattr(value, "__name__", type(value).__name__)
