"""Pickling that includes users' code, which cloudpickle alone would only refer to by name."""

import copy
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
from gameworks.compiler.references import is_built_in
from gameworks.compiler.syntax_trees import RECEIVED, Definition, definition_of
from gameworks.engine import catalog
from gameworks.engine.draws import NO_DRAWS, Draws
from gameworks.engine.game import Game, components_of, rules_of, tables_of
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.primitives import read_only
from gameworks.kit.records import Record, address_of, bytes_of, point, record_at
from gameworks.kit.settings import Options
from gameworks.policies.function import FunctionPolicy
from gameworks.version import ENGINE_VERSION, __version__

Installation = tuple[list[str], dict[str, str]]
"""The games that are sent by name, and the versions that must match at both ends."""
CachedFunction = type(cache(print))
_registering = threading.RLock()


def dumps(value: Any, games: Sequence[Game]) -> bytes:
    """`games` are those that the policies in `value` will play, besides the games in it."""
    with _registering:
        before = cloudpickle.list_registry_pickle_by_value()
        try:
            pickler = Pickler(value, [(game, NO_DRAWS) for game in games])
            content = pickler.dumps()
            if pickler.has_users_prepare and pickler.tables_met:  # now all its games are known
                pickler = Pickler(value, [*pickler.tables, *pickler.tables_met])
                content = pickler.dumps()
        finally:
            for name in cloudpickle.list_registry_pickle_by_value() - before:
                cloudpickle.unregister_pickle_by_value(sys.modules[name])
        pickled: bytes = cloudpickle.dumps(WithSyntax(pickler.syntax, content))
        return pickled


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


def differences(sender: Installation) -> Iterator[str]:
    names, theirs = sender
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

    def __init__(self, root: Any, tables: Sequence[tuple[Game, Draws]]) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)
        self.root = root
        self.tables = {(id(game), draws): (game, draws) for game, draws in tables}.values()
        """The games, and the draws, for which policies are prepared."""
        self.tables_met: list[tuple[Game, Draws]] = []
        """The same for each game and match that was met while pickling."""
        self.has_users_prepare = False
        self.syntax: dict[CodeType, Definition] = {}

    def dumps(self) -> bytes:
        self.dump(self.root)
        return self._file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            _pickle_by_value(value.__name__)
        elif isinstance(value, FunctionType | type):
            _pickle_by_value(value.__module__)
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
        if isinstance(value, Match):
            self.tables_met.append((value.game, value.draws))
        elif isinstance(value, Game):
            self.tables_met.append((value, NO_DRAWS))
        prepare = value._bot.prepare if isinstance(value, FunctionPolicy) else None
        if prepare and not is_built_in(prepare):
            self.has_users_prepare = True
            return object.__new__, (type(value),), self._prepared(value)
        return super().reducer_override(value)

    def _prepared(self, policy: FunctionPolicy) -> dict[str, Any]:
        """A user's `prepare` may read a file, so it runs here, and its results are sent."""
        records = []

        def prepare_and_keep(parameters: Options, settings: Options) -> Any:
            record = policy._bot.prepare(parameters, settings)  # type: ignore[misc]
            records.append(((parameters.flat(), settings.flat()), record))
            return record

        recorder = copy.copy(policy)
        recorder._bot = replace(policy._bot, prepare=prepare_and_keep)
        for game, draws in self.tables:
            with suppress(Exception):  # then the policy is not one of this game's
                recorder._record(game)
                recorder._drawn_records(game, draws)
        prepare = partial(_look_up, policy.name, records)
        return vars(policy) | {"_bot": replace(policy._bot, prepare=prepare)}


def _pickle_by_value(module: str | None) -> None:
    if module and _is_users(module) and module in sys.modules:
        cloudpickle.register_pickle_by_value(sys.modules[module])


def _is_users(module: str) -> bool:
    return owner_of_module(module) is Owner.USER


def _model_of(kind: type) -> type[Options] | None:
    """The settings whose record type this is."""
    same_name = (model for model in _descendants(Options) if model.__name__ == kind.__name__)
    return next((model for model in same_name if model.record_type() is kind), None)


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


def _look_up(name: str, records: list[tuple[Any, Any]], parameters: Any, settings: Any) -> Any:
    """Takes the place of a bot's `prepare` in the process that unpickles it."""
    wanted = parameters.flat(), settings.flat()
    for values, record in records:
        if values == wanted:
            return record
    raise InputError(
        f"The policy {name} was sent to another process without being prepared for these settings. "
        "Its `prepare` is not run there, since the files there may differ. Play this on your own "
        "machine, with no client or --scheduler."
    )
