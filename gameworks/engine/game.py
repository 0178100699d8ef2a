"""A game as it is set up for play: its rules, a number of players and settings.

`Game` shows users only what is public. The rest of the package reads a game through the functions
from `rules_of` on.
"""

import inspect
import operator
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from gameworks.engine.catalog import find, portable
from gameworks.engine.expansion.aims import Teams, aim_at, initialise_teams, teams_at
from gameworks.engine.expansion.bags import initialise_bags
from gameworks.engine.expansion.dice import initialise_dice
from gameworks.engine.expansion.fields import MAX_COMPONENTS, initialise_piles
from gameworks.engine.expansion.markets import initialise_markets
from gameworks.engine.expansion.pieces import initialise_pieces
from gameworks.engine.expansion.rules import declared_rules, expand_rules
from gameworks.engine.expansion.sheets import sheets_of
from gameworks.engine.start import Start, write_state_values
from gameworks.engine.state_layout import StateLayout, layout_for
from gameworks.engine.user_code.pitfall_finder import refuse_misordered
from gameworks.files.errors import InputError, unknown
from gameworks.kit.contract import Component, Rules
from gameworks.kit.names import Names, NamesType
from gameworks.kit.records import Record, count_seats
from gameworks.kit.settings import Settings, dotted, setting_info
from gameworks.kit.sheets.records import filled_rows
from gameworks.kit.state import State

POSITION_SUFFIX = ".position"


class Game:
    """Made by `gw.game`. It never changes; `with_settings` gives another."""

    name: str
    title: str
    players: int
    settings: Settings
    actions: type[Names]
    decisions: type[Names]
    _start: Start | None = None

    def __init__(
        self,
        rules: Rules,
        players: int | None,
        values: Mapping[str, Any],
        source: str,
        changes: Mapping[str, Any] | None = None,
        prepared: tuple[Any, Sequence[Component]] | None = None,
    ) -> None:
        """`prepared` has the tables and components, if another process worked them out."""
        rules = expand_rules(rules)
        layout_for(rules)  # refuses a faulty declaration
        self._rules = rules
        self._source = source
        self._changes = dotted(values if changes is None else changes, setting_fields(self))
        self.name, self.title = rules.name, rules.title or rules.name
        self.actions, self.decisions = rules.actions, rules.decisions
        self.players = checked_players(rules, players)
        self.settings = rules.settings.read(values)
        self._check_seats()
        self._players_given = players is not None
        if prepared:
            self._tables = prepared[0]
        else:
            self._tables = rules.prepare(self.settings, self.players) if rules.prepare else None
        self._linked: dict[str, Any] = {"settings": self.settings.record(), "tables": self._tables}
        for record in self._linked.values():
            if isinstance(record, Record):
                count_seats(record, self.players)
        for name in sheets_of(rules):
            rows: Any = rules.state._fields[name].record
            self._linked[name] = filled_rows(rows, getattr(self.settings, name))
        self._components = prepared[1] if prepared else self._list_components()
        refuse_misordered(rules, self._components)
        blank_state_of(self)  # refuses a muted component that does not exist

    def with_settings(self, settings: Mapping[str, Any]) -> "Game":
        """This game with some settings changed. `players` may be among them."""
        changes = dotted(settings, setting_fields(self))
        players = changes.pop("players", given_players(self))
        values = self.settings.flat() | changes
        return Game(self._rules, players, values, self._source, self._changes | changes)

    def _list_components(self) -> Sequence[Component]:
        declared: Any = self._rules.components
        if isinstance(declared, NamesType):
            components = [Component(name) for name in declared]
        else:
            if "players" in inspect.getfullargspec(declared).kwonlyargs:
                components = list(declared(self.settings, players=self.players))
            else:
                components = list(declared(self.settings))
        if len(components) > MAX_COMPONENTS:
            raise InputError(f"{len(components)} components: the limit is {MAX_COMPONENTS:,}.")
        return components

    def _check_seats(self) -> None:
        values = self.settings.flat()
        for key, field in setting_fields(self).items():
            if not setting_info(field).per_seat or len(values[key]) == self.players:
                continue
            is_optional = field.default == ()
            if len(values[key]) != 1 and (values[key] or not is_optional):
                raise InputError(
                    f"Setting {key} has {len(values[key])} values. "
                    f"Give {'none' if is_optional else 'one for all seats'}, or {self.players}: "
                    "one for each."
                )

    def __reduce__(self) -> Any:
        values = self.settings.flat()
        players = given_players(self)
        return rebuild, (portable(self._rules), players, values, self._source, self._changes)

    def __repr__(self) -> str:
        changes = f", settings={self._changes}" if self._changes else ""
        return f"gw.game({self._source!r}, players={self.players}{changes})"


def game(
    name: "str | os.PathLike[str] | Rules",
    players: int | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Game:
    """A game by its name, from a `.py` file, or from its `Rules`, ready to be played.

    A `.position` file gives that position.

    `settings` maps dotted names, as `gameworks list GAME` shows them, to values.
    """
    if not isinstance(name, str | os.PathLike | Rules):
        raise InputError(f"A game is a name, the path of a .py file or Rules, not {name!r}.")
    source = name.name if isinstance(name, Rules) else os.fspath(name)
    if source.lower().endswith(POSITION_SUFFIX):
        from gameworks.runs.positions.position import position  # see the import rules

        return position(source).with_settings(
            {**(settings or {}), **({"players": players} if players else {})}
        )
    rules = name if isinstance(name, Rules) else find(source)
    return Game(rules, players, settings or {}, source)


def as_game(given: Any) -> Game:
    """A `Game` from anything that may stand for one. A scenario gives its position."""
    given = given._position() if hasattr(type(given), "_position") else given
    return given if isinstance(given, Game) else game(given)


def start_of(game: Game) -> Start | None:
    """Where a position starts; None for a whole game."""
    return game._start


def without_position(game: Game) -> Game:
    """The same game from its beginning, if this is a position."""
    whole: Game = getattr(game, "game", game)
    return whole


def rebuild(rules: str | Rules, *rest: Any) -> Game:
    return Game(find(rules) if isinstance(rules, str) else rules, *rest)


def rules_of(game: Game) -> Rules:
    return game._rules


def layout_of(game: Game) -> StateLayout:
    return layout_for(game._rules)


def aim_of(game: Game) -> str:
    """What a seat plays for at this table: "win" or "score". Turns count as a score."""
    return "win" if aim_at(game._rules, game.players) == "win" else "score"


def is_played_for_turns(game: Game) -> bool:
    """If so, the turns replace the scores when a game ends."""
    return aim_at(game._rules, game.players) == "turns"


def low_score_leads(game: Game) -> bool:
    """Whether a lower final score is better."""
    return game._rules.low_score_leads or is_played_for_turns(game)


def sizes_with_its_aim(game: Game) -> list[int]:
    """The numbers of players whose results can be set beside this table's."""
    rules = game._rules
    return [n for n in rules.players if aim_at(rules, n) == aim_at(rules, game.players)]


def teams_of(game: Game) -> Teams:
    return teams_at(game._rules, game.players)


def has_secrets(game: Game) -> bool:
    """Whether it has Hidden fields, or piles or sealed picks that some seat cannot see."""
    return bool(layout_of(game).secrets or rules_of(game).resample)


def components_of(game: Game) -> Sequence[Component]:
    return game._components


def tables_of(game: Game) -> Any:
    """What the rules' `prepare` worked out from the settings; None if they have none."""
    return game._tables


def link_names(game: Game) -> list[str]:
    """The fields by which a state may point to the settings, the tables and the sheets."""
    return list(game._linked)


def setting_fields(game: Game) -> dict[str, Any]:
    """Each setting's declaration, by its dotted name."""
    return dict(game._rules.settings.leaves())


def given_players(game: Game) -> int | None:
    """The number of players that the user asked for; None if they left it to the game."""
    return game.players if game._players_given else None


def changed_settings(game: Game) -> Mapping[str, Any]:
    """The settings that the user gave, by their dotted names."""
    return game._changes


def name_as_typed(game: Game) -> str:
    """What to type for this game on the command line."""
    return game._source


def source_of(game: Game) -> str | None:
    """The name or file by which a game can be found again; None if it lives only in a program."""
    if game._source.lower().endswith(".py"):
        return game._source
    with suppress(InputError):
        if find(game._source) is declared_rules(game._rules):
            return game._source
    return None


def blank_state_of(game: Game) -> Any:
    """The state from which every game starts, before `setup`."""
    state: State = game._rules.state()
    count_seats(state, game.players)
    state.ledger.low_score_leads = game._rules.low_score_leads
    state.ledger.max_turns = game.settings.max_turns
    names = [component.name for component in game._components]
    for name in game.settings.muted:
        if name not in names:
            raise unknown("component", name, names)
        state._mute(names.index(name))
    for name, record in game._linked.items():
        if name in state._fields:
            setattr(state, name, record)
    initialise_piles(state)
    initialise_markets(state, game.settings)
    initialise_bags(state)
    initialise_dice(state, game.settings)
    initialise_teams(state, game._rules)
    initialise_pieces(state, game.settings)
    return state


def first_state_of(game: Game) -> Any:
    """The blank state or, for a position, the state from which its games go on."""
    state, start = blank_state_of(game), game._start
    if start and start.key is None:
        write_state_values(state, start.state)
    elif start:
        ledger = state.ledger
        ledger.key, ledger.later_turns = start.key, ledger.max_turns
        ledger.max_turns = start.turn - 1
    return state


def checked_players(rules: Rules, players: Any) -> int:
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
