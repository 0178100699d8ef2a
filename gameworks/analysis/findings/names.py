"""Settings, bots and decisions in a designer's words."""

import inspect
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from gameworks.engine.expansion.sheets import sheets_of
from gameworks.engine.game import Game, components_of, rules_of, setting_fields
from gameworks.engine.narration import capitalise
from gameworks.kit.settings import Options, setting_info
from gameworks.kit.sheets.settings import is_cell
from gameworks.policies.lookup import bots
from gameworks.policies.search import SearchParameters
from gameworks.runs.provenance import CELL, as_typed

LONGEST_VALUE = 24
PLAIN_NAMES = {
    "random": "random play",
    "learned": "the bot that learnt your game",
    "search": "our search",
    "mcts": "our deep search",
}
OUR_BOTS = {
    "learned": "A network that taught itself the game by playing against itself.",
    "search": "Tries each of its moves in many imagined games, and takes the best.",
    "mcts": "Builds a tree of imagined games, and takes the move that it explored most.",
    "plan": "Takes the first card on its list that it can.",
}


def in_words(name: str) -> str:
    return name.replace("_", " ")


class Cell(NamedTuple):
    title: str
    column: str
    resource: str


def cell_of(game: Game, key: str) -> Cell | None:
    if not (is_cell(game.settings, key) and key in setting_fields(game)):
        return None
    group, label, column, resource = [*key.split("."), ""][:4]
    sheet = sheets_of(rules_of(game))[group]
    return Cell(sheet._titles[sheet[label]], column, resource)


def setting_name(game: Game, key: str) -> str:
    """Laboratory's cost; Sawmill's cost in wood; “orc bonus”"""
    if cell := cell_of(game, key):
        return f"{cell.title}'s {in_words(' in '.join(filter(None, cell[1:])))}"
    titles = {each.name: each.title or in_words(each.name) for each in components_of(game)}
    *groups, name = key.split(".")
    if CELL.fullmatch(key) and groups[1] in titles:
        return f"{titles[groups[1]]}'s {in_words(name)}"
    if groups and name in titles:
        return f"{titles[name]} in “{in_words(groups[-1])}”"
    return f"“{in_words(name)}”"


def setting_value(game: Game, key: str, value: Any) -> str:
    field = _field(game, key)
    items = list(value) if isinstance(value, tuple | list) else [value]
    if field and (names := setting_info(field).of):
        items = [names[item] if isinstance(item, int) and item >= 0 else "none" for item in items]
    words = [
        ("yes" if item else "no") if isinstance(item, bool) else as_typed(item) for item in items
    ]
    return in_words(", ".join(words)) or "none"


def setting_meaning(game: Game, key: str) -> str:
    field = _field(game, key)
    return (field.description or "") if field and not CELL.fullmatch(key) else ""


def setting_words(game: Game, key: str, value: Any, short: bool = True) -> str:
    """A phrase that says what holds with this value."""
    field = _field(game, key)
    if field and (
        meant := dict(setting_info(field).means).get(
            value if isinstance(value, str | int) else None
        )
    ):
        return meant
    name, shown = setting_name(game, key), setting_value(game, key, value)
    if short and len(shown) > LONGEST_VALUE:
        return f"another {name}"
    whose = "the bots' " if key.startswith("policy") else ""
    return f"{whose}{name} at {shown}"


def changes_in_words(game: Game, values: Mapping[str, Any]) -> tuple[str, str]:
    """What is changed, and what those settings mean."""
    words = [setting_words(game, key, value) for key, value in values.items()]
    return " and ".join(words), " ".join(setting_meaning(game, key) for key in values).strip()


def bot_name(name: str) -> str:
    """From `human:profile=child` to `human (profile child)`."""
    stem, _, values = name.partition(":")
    if re.fullmatch(r"learned:decisions=\d+", name):  # a report says how long it trained
        return stem
    if "=" not in values or ".py" in stem.lower():
        return name
    return f"{stem} ({in_words(values).replace('=', ' ').replace(',', ', ')})"


def plain_bot_name(game: Game, name: str) -> str:
    """For a reader who has not met the bots' names."""
    stem, _, values = name.partition(":")
    if stem in PLAIN_NAMES or stem.lower().endswith(".bot"):
        return PLAIN_NAMES.get(stem, "your trained bot")
    if stem not in bots(game):
        return f"“{name}”"
    is_usual = stem == rules_of(game).default_policy.partition(":")[0] or len(bots(game)) == 1
    words = "the game's own bot" if is_usual else f"the “{in_words(stem)}” bot"
    pairs = [pair.partition("=") for pair in values.split(",") if pair]
    manner = ", ".join(value if value.isalpha() else f"{key} = {value}" for key, _, value in pairs)
    return f"{words} ({in_words(manner)})" if manner else words


def member_names(game: Game, names: Sequence[str]) -> list[str]:
    """At a table of one bot with several values of one parameter: "the child", "the adult"."""
    stems, values = zip(*(name.rpartition("=")[::2] for name in names), strict=True)
    found = [plain_bot_name(game, name) for name in names]
    if len(set(stems)) == 1 and "=" not in stems[0] and stems[0] and all(map(str.isalpha, values)):
        found = [f"the {value}" for value in values]
    return [
        f"{name} no. {found[:place].count(name) + 1}" if found.count(name) > 1 else name
        for place, name in enumerate(found)
    ]


def bot_meaning(game: Game, name: str) -> str:
    stem, _, values = name.partition(":")
    bot = bots(game).get(stem)
    if stem.lower().endswith(".bot") or stem.startswith("bot "):
        return "A network that was trained on the game."
    text = (inspect.getdoc(bot.choose) or "") if bot else OUR_BOTS.get(stem, "")
    model: Any = bot.parameters if bot else SearchParameters if stem == "search" else None
    fields = dict((model or Options).leaves())
    keys = [pair.partition("=")[0] for pair in values.split(",")]
    meanings = [
        f"{capitalise(in_words(key))}: {_lower(fields[key].description)}"
        for key in keys
        if key in fields
    ]
    summary = text.split("\n\n")[0].replace("\n", " ") or "Its author has not said how it plays."
    return " ".join([summary, *meanings])


def decision_meaning(game: Game, kind: str) -> str:
    text: str = game.decisions._texts[game.decisions[kind]]
    if not game.decisions._picks[game.decisions[kind]]:
        return text
    return text and f"The log tells it as: {text.format(seat='a player', pick='X').rstrip('.')}."


def _field(game: Game, key: str) -> FieldInfo | None:
    if field := setting_fields(game).get(key):
        return field  # type: ignore[no-any-return]
    bot = bots(game).get(rules_of(game).default_policy.partition(":")[0])
    return dict(((bot and bot.parameters) or Options).leaves()).get(key.partition(".")[2])


def _lower(text: str | None) -> str:
    return (text or "")[:1].lower() + (text or "")[1:]
