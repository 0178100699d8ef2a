"""A decision as a question to a person, in the words of the rules."""

import re
from collections.abc import Sequence
from typing import Any

from gameworks.engine.field_descriptions import describe_value
from gameworks.engine.game import Game
from gameworks.engine.narration import capitalise, pick_of
from gameworks.kit.names import NONE, SEAT, NamesType
from gameworks.view.model import NUMBER, Option, Question

SAID_OF_A_SEAT = re.compile(r"\{seat\} (?P<verb>[a-z]+s)\b(?P<rest>.*?)[.!]?")
IRREGULAR = {"has": "have", "is": "be", "does": "do", "goes": "go"}


def question_of(game: Game, state: Any, legal: Sequence[int]) -> Question:
    options = tuple(option_of(game, state.decision, action) for action in legal)
    return Question(question_text(game, state), options, _subject(state))


def question_text(game: Game, state: Any) -> str:
    """From the decision's line in a replay: "{seat} plays the {pick}." asks "Play which card?"."""
    decisions, decision = game.decisions, state.decision
    picks, text = decisions._picks[decision], decisions._texts[decision]
    name = capitalise(decisions[decision].replace("_", " "))
    if picks is None:
        return text.replace("{seat}", "you") or (
            "Your move." if len(decisions) == 1 else f"{name}."
        )
    order = _as_order(text)
    if picks.kind is bool:
        return f"{capitalise(order.replace('{pick}', '').strip()) or name}?"
    if "{pick}" not in order or order.startswith("choose to"):
        return "Your move." if len(decisions) == 1 else f"{name}: your move."
    if isinstance(picks.kind, range):
        asked = "how many" if re.search(r"\{pick\} \w+s\b", order) else "which number"
    else:
        asked = "whom" if picks.kind == SEAT else f"which {_noun(picks.kind)}"
    return capitalise(re.sub(r"(\b(the|an?) )?\{pick\}", asked, order)) + "?"


def _as_order(text: str) -> str:
    """From "{seat} puts {pick} on its deck." to "put {pick} on your deck". Empty if unsure."""
    if not (found := SAID_OF_A_SEAT.fullmatch(text)):
        return ""
    verb = IRREGULAR.get(found["verb"]) or re.sub(r"(?<=[^aeiou][^aeiou])ies$", "y", found["verb"])
    if verb == found["verb"]:
        verb = re.sub(r"(?<=ss|sh|ch|zz)es$|(?<=x)es$|s$", "", verb)
    return verb + re.sub(r"\b(its|their|his|her)\b", "your", found["rest"]).replace("{seat}", "you")


def _noun(kind: NamesType) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind.__name__).lower()


def action_label(game: Game, decision: int, action: int) -> str:
    return option_of(game, decision, action).label


def option_of(game: Game, decision: int, action: int) -> Option:
    picks, name = game.decisions._picks[decision], game.actions._meanings[action]
    label = game.actions[action].replace("_", " ")
    if picks and pick_of(game, decision, action) == NONE:
        return Option(action, "pass")
    if picks and isinstance(picks.kind, range):
        name = NUMBER, pick_of(game, decision, action)
    if name and (picks or name[0] == SEAT):
        label = str(describe_value(*name))
    return Option(action, label, name=name)


def _subject(state: Any) -> str:
    """What the rules gave `choose` as about=, card= and number=."""
    field = state._fields.get("question")
    if field is None or field.role != "engine":
        return ""
    parts = []
    for name, part in field.nested._fields.items():
        value = getattr(state.question, name)
        if value != (0 if name == "number" else NONE):
            parts.append(f"{name.capitalize()}: {describe_value(part.meaning, value)}.")
    return " ".join(parts)
