"""The options of a game's decisions, and the settings that hold the numbers on each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gameworks.engine.expansion.sheets import sheets_of
from gameworks.engine.game import Game, components_of, rules_of
from gameworks.kit.names import NONE, NamesType
from gameworks.kit.sheets.settings import is_cell
from gameworks.kit.sheets.slugs import card_label
from gameworks.policies.constraints.card_taking import card_actions, card_titles

COSTS = ("cost", "price")
LISTED_OPTIONS = range(3, 25)
"""Of plain `Names`. Two are a yes and a no, and more are the squares of a board."""


@dataclass(frozen=True)
class Option:
    """One action at one kind of decision."""

    number: int
    """The decision's number times the number of actions, plus the action's."""
    decision: str
    """Or the kind of move, if the decision has several."""
    name: str
    title: str
    kind: NamesType | None
    """The `Names` that it is one of."""
    is_card: bool
    is_designed: bool
    """Whether a designer wrote it as one of a set, such as a card, a space or a goal."""

    @property
    def family(self) -> tuple[str, NamesType | None]:
        """The options with which it is compared have the same."""
        return self.decision, self.kind

    @property
    def subject(self) -> tuple[Any, str]:
        """To buy a card and to reserve it have the same."""
        return self.kind, self.name


def options_of(game: Game) -> list[Option]:
    rules, titles, actions = rules_of(game), card_titles(game), game.actions
    cards = {(each.decision, each.action): each for each in card_actions(game, titles)}
    sheets, found = set(sheets_of(rules).values()), []
    for decision, way, action in _actions(game):
        meaning, card = actions._meanings[action], cards.get((decision, action))
        kind = meaning[0] if meaning and isinstance(meaning[0], NamesType) else None
        name = card.card if card else kind[meaning[1]] if kind and meaning else actions[action]
        title = titles[name] if card else name.replace("_", " ")
        if kind and meaning and hasattr(kind, "_titles"):
            title = kind._titles[meaning[1]]
        picks = game.decisions._picks[decision]
        is_listed = kind is not None and (kind in sheets or len(kind) in LISTED_OPTIONS)
        found.append(
            Option(
                decision * len(actions) + action,
                card.names[0] if card else way,
                name,
                title,
                kind or (rules.cards or actions if card else None),
                card is not None,
                (card is not None or is_listed) and not (picks and picks.several),
            )
        )
    return found


def _actions(game: Game) -> Iterator[tuple[int, str, int]]:
    """Each free choice's number, its name or that of a kind of move, and an action of it."""
    rules: Any = rules_of(game)
    for number, decision in enumerate(game.decisions):
        if rules.free_choices and decision not in rules.free_choices:
            continue
        if not (picks := game.decisions._picks[number]):
            yield from ((number, decision, action) for action in range(len(game.actions)))
            continue
        block = rules.blocks[number]
        ways = zip(picks.kind, block.moves, strict=True) if block.moves else [(decision, block)]
        for way, own in ways:
            stop = min(own.shift + own.high, len(game.actions))
            yield from ((number, way, action) for action in range(own.first, stop))
        if block.passing != NONE:
            yield number, decision, block.passing


class Numbers:
    """Finds a row's cells, or settings that are named after it, such as `smithy_cost`."""

    def __init__(self, game: Game) -> None:
        self.values = game.settings.flat()
        self._groups = {sheet: group for group, sheet in sheets_of(rules_of(game)).items()}
        self._rows: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        self._others = []
        for key in (key for key, value in self.values.items() if type(value) in (int, float)):
            if is_cell(game.settings, key):
                group, label, column = key.split(".", 2)
                self._rows[group, label][column] = key
            else:
                self._others.append(key)

    def keys(self, kind: Any, name: str) -> dict[str, str]:
        """Each setting by its column, such as `points` or `cost.wood`."""
        found = {}
        for key in self._others:
            before, named, after = f"_{key.replace('.', '_')}_".partition(f"_{name}_")
            if named and (column := (after or before).strip("_")):
                found[{"costs": "cost", "prices": "price"}.get(column, column)] = key
        return found | self._rows.get((self._groups.get(kind, ""), name), {})

    def cost_keys(self, kind: Any, name: str) -> list[str]:
        keys = self.keys(kind, name)
        return [key for column, key in keys.items() if column.partition(".")[0] in COSTS]

    def cost(self, kind: Any, name: str) -> float | None:
        """With several resources, their sum."""
        keys = self.cost_keys(kind, name)
        return sum(self.values[key] for key in keys) if keys else None


def staples_of(game: Game) -> set[str]:
    return set(map(card_label, rules_of(game).staples))


def absent_cards(game: Game) -> set[str]:
    return {each.name for each in components_of(game) if not each.copies}
