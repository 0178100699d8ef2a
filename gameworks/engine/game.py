"""A game as it is set up for play: its rules, a number of players and settings."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

from gameworks.engine.linting import misordered
from gameworks.engine.shape import Shape, shape_of
from gameworks.kit import slips
from gameworks.kit.contract import Component, Rules
from gameworks.kit.errors import InputError, unknown
from gameworks.kit.names import Names, NamesType
from gameworks.kit.settings import Settings, about, count_seats, dotted
from gameworks.kit.state import State

MAX_COMPONENTS = 128


class Game:
    """Made by `gw.game`. It never changes; `with_settings` gives another."""

    name: str
    title: str
    players: int
    settings: Settings
    actions: type[Names]
    decisions: type[Names]

    def __init__(
        self,
        rules: Rules,
        players: int | None,
        values: Mapping[str, Any],
        source: str,
        changes: Mapping[str, Any] | None = None,
    ) -> None:
        shape_of(rules)  # refuses a faulty declaration
        self._rules = rules
        self._source = source  # what to type on the command line
        self._changes = dotted(values if changes is None else changes, self._leaves)
        self.name, self.title = rules.name, rules.title or rules.name
        self.actions, self.decisions = rules.actions, rules.decisions
        self.players = _checked_players(rules, players)
        self.settings = rules.settings.read(values)
        self._check_seats()
        self._tables = rules.prepare(self.settings, self.players) if rules.prepare else None
        self._settings_record = self.settings.record()
        count_seats(self._settings_record, self.players)
        self._components = self._list_components()
        for slip in misordered(rules, self._components):
            slips.warn(slip)
        self._blank_state()

    def with_settings(self, settings: Mapping[str, Any]) -> "Game":
        """This game with some settings changed. `players` may be among them."""
        changes = dotted(settings, self._leaves)
        players = changes.pop("players", self.players)
        values = self.settings.flat() | changes
        return Game(self._rules, players, values, self._source, self._changes | changes)

    @property
    def _shape(self) -> Shape:
        return shape_of(self._rules)

    @property
    def _leaves(self) -> dict[str, Any]:
        return dict(self._rules.settings.leaves())

    def _blank_state(self) -> Any:
        """The state from which every game starts, before `setup`."""
        state: State = self._rules.state()
        state.players = self.players
        state.ledger.max_turns = self.settings.max_turns
        names = [component.name for component in self._components]
        for name in self.settings.muted:
            if name not in names:
                raise unknown("component", name, names)
            state.ledger.muted.add(names.index(name))
        for name, record in (("settings", self._settings_record), ("tables", self._tables)):
            if name in state._fields:
                setattr(state, name, record)
        return state

    def _list_components(self) -> Sequence[Component]:
        declared: Any = self._rules.components
        if isinstance(declared, NamesType):
            components = [Component(name) for name in declared]
        else:
            components = list(declared(self.settings))
        if len(components) > MAX_COMPONENTS:
            raise InputError(f"{len(components)} components: the limit is {MAX_COMPONENTS}.")
        return components

    def _check_seats(self) -> None:
        values = self.settings.flat()
        for key, field in self._leaves.items():
            if about(field).per_seat and len(values[key]) not in (1, self.players):
                raise InputError(
                    f"Setting {key} has {len(values[key])} values. "
                    f"Give one for all seats, or {self.players}: one for each."
                )

    def __reduce__(self) -> Any:
        from gameworks.engine.catalog import portable, rebuild

        values = self.settings.flat()
        return rebuild, (portable(self._rules), self.players, values, self._source, self._changes)

    def __repr__(self) -> str:
        changes = f", settings={self._changes}" if self._changes else ""
        return f"gw.game({self._source!r}, players={self.players}{changes})"


def _checked_players(rules: Rules, players: Any) -> int:
    allowed = rules.players
    if players is None:
        return rules.usual_players or (2 if 2 in allowed else allowed[0])
    try:
        count = int(players) if isinstance(players, str) else operator.index(players)
    except (TypeError, ValueError):
        count = None
    if count not in allowed or isinstance(players, bool):
        closest = (
            ""
            if count is None
            else f" The nearest is {min(allowed, key=lambda n: abs(n - count))}."
        )
        raise InputError(
            f"{rules.name} cannot be played with {players!r} players. "
            f"Valid choices: {', '.join(map(str, allowed))}.{closest}"
        )
    assert count is not None
    return count
