"""Pickling that carries users' code along, where cloudpickle alone would only name it."""

import io
import math
import pickle
import struct
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from gameworks.compiler.ownership import Owner, owner_of_module
from gameworks.compiler.syntax_trees import RECEIVED, Definition, definition_of
from gameworks.engine import catalog
from gameworks.engine.game import Game, components_of, rules_of, tables_of
from gameworks.kit.contract import Rules
from gameworks.kit.primitives import read_only
from gameworks.kit.records import Record, address_of, bytes_of, point, record_at
from gameworks.kit.settings import Options
from gameworks.policies.function import FunctionPolicy
from gameworks.version import ENGINE_VERSION, __version__

Installation = tuple[list[str], dict[str, str]]
"""The games that travel by name, and all that does not travel and must match at both ends."""
CachedFunction = type(cache(print))
_registering = threading.RLock()


def dumps(value: Any, games: Sequence[Game]) -> bytes:
    """`games` are those at which the policies inside `value` will be seated."""
    with _registering, io.BytesIO() as file:
        before = cloudpickle.list_registry_pickle_by_value()
        pickler = Pickler(file, value, games)
        try:
            pickler.dump(value)
        finally:
            for name in cloudpickle.list_registry_pickle_by_value() - before:
                cloudpickle.unregister_pickle_by_value(sys.modules[name])
        content: bytes = cloudpickle.dumps(WithSyntax(pickler.syntax, file.getvalue()))
        return content


@dataclass(frozen=True)
class WithSyntax:
    """Unpickles to its content. `async def` rules are compiled from syntax, which code lacks."""

    syntax: dict[CodeType, Definition]
    content: bytes

    def __reduce__(self) -> Any:
        return _with_syntax, (self.syntax, self.content)


def _with_syntax(syntax: dict[CodeType, Definition], content: bytes) -> Any:
    RECEIVED.update(syntax)
    return pickle.loads(content)


def installation(games: Sequence[Game]) -> Installation:
    names = sorted(
        {game.name for game in games if isinstance(catalog.portable(rules_of(game)), str)}
    )
    return names, _installed(names)


def differences(senders: Installation) -> Iterator[str]:
    names, theirs = senders
    for what, ours in _installed(names).items():
        if theirs[what] != ours:
            yield f"{what} ({ours}, not {theirs[what]})"


def _installed(games: Sequence[str]) -> dict[str, str]:
    return {
        "its version of Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "its version of Gameworks": __version__,
        "its version of the engine": str(ENGINE_VERSION),
        **{f"its version of {name}": str(catalog.find(name).version) for name in games},
    }


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Registers each of the user's modules with cloudpickle as it meets it."""

    def __init__(self, file: io.BytesIO, root: Any, games: Sequence[Game]) -> None:
        super().__init__(file)
        self.root, self.games = root, games
        self.syntax: dict[CodeType, Definition] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            _send_along(value.__name__)
        elif isinstance(value, FunctionType | type):
            _send_along(value.__module__)
        is_users_function = isinstance(value, FunctionType) and _is_users(value.__module__ or "")
        if is_users_function and (found := definition_of(value)):
            self.syntax[value.__code__] = found
        if isinstance(value, type) and issubclass(value, Options):
            value.model_rebuild()  # with pydantic 2.12, one that is not built yet cannot be loaded
        if isinstance(value, Rules) and not isinstance(self.root, Rules):
            return _rules, (dumps(value, ()),)
        # cloudpickle would make a second record type for the settings, unknown to their model,
        if isinstance(value, type) and issubclass(value, Record) and (model := _model_of(value)):
            return _settings_record, (model,)
        # and would turn a record's memory into bytes that cannot be written.
        if isinstance(value, Record):
            return _record, (type(value), bytes(bytes_of(value)), dict(_links_in(value)))
        # It fails on the lock that a cached_property has in Python 3.11,
        if isinstance(value, cached_property):
            return cached_property, (value.func,), {"attrname": value.attrname}
        # and sends a function under @cache by name, even from a registered module.
        if isinstance(value, CachedFunction) and _is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        # A user's `prepare` and `components` may read files, which differ at the other end.
        if type(value) is Game and not isinstance(catalog.portable(rules_of(value)), str):
            rebuild, arguments = value.__reduce__()
            return rebuild, (*arguments, (tables_of(value), components_of(value)))
        if isinstance(value, FunctionPolicy) and value._bot.prepare:
            return object.__new__, (type(value),), self._prepared(value)
        return super().reducer_override(value)

    def _prepared(self, policy: FunctionPolicy) -> dict[str, Any]:
        """`prepare` may read a file, so it runs here and its records travel."""
        records = []
        for game in self.games:
            with suppress(Exception):  # then the policy is not one of this game's
                record = policy._record(game)
                if record is not None:
                    records.append(((policy._parameters.flat(), game.settings.flat()), record))
        prepare = partial(_look_up, records, policy._bot.prepare)
        return vars(policy) | {"_bot": replace(policy._bot, prepare=prepare)}


def _send_along(module: str | None) -> None:
    if module and _is_users(module) and module in sys.modules:
        cloudpickle.register_pickle_by_value(sys.modules[module])


def _is_users(module: str) -> bool:
    return owner_of_module(module) is Owner.USER


def _model_of(kind: type) -> type[Options] | None:
    """The settings whose record type this is."""
    namesakes = (model for model in _descendants(Options) if model.__name__ == kind.__name__)
    return next((model for model in namesakes if model.record_type() is kind), None)


def _descendants(model: type[Options]) -> Iterator[type[Options]]:
    yield model
    for child in model.__subclasses__():
        yield from _descendants(child)


def _links_in(record: Record) -> Iterator[tuple[int, Record]]:
    """Each record that it links to, by the offset of the link."""
    for offset, kind in _link_offsets(type(record)):
        if address := struct.unpack_from("q", bytes_of(record), offset)[0]:
            yield offset, record_at(kind, address, readonly=True)


def _link_offsets(kind: type[Record]) -> Iterator[tuple[int, type[Record]]]:
    for field in kind._fields.values():
        if field.record is None or field.role in ("pointer", "span"):
            continue
        within = [(0, field.record)] if field.role == "link" else list(_link_offsets(field.record))
        for offset, linked in within:
            for item in range(math.prod(field.shape)):
                yield field.offset + item * field.item_size + offset, linked


@lru_cache(maxsize=64)
def _rules(pickled: bytes) -> Any:
    """The same object each time, so that a worker sets a game up once for a whole sweep."""
    return pickle.loads(pickled)


def _settings_record(model: type[Options]) -> type[Record]:
    return model.record_type()


def _record(kind: type[Record], content: bytes, links: dict[int, Record]) -> Record:
    record = kind()
    bytes_of(record)[:] = content
    for offset, linked in links.items():
        point(record._memory, offset, address_of(linked), read_only(linked))
    return record


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _look_up(
    records: list[tuple[Any, Record]], prepare: Any, parameters: Any, settings: Any
) -> Any:
    for values, record in records:
        if values == (parameters.flat(), settings.flat()):
            return record
    return prepare(parameters, settings)
