"""A decision as a question to a person, in the words of the rules."""

import re
from collections.abc import Sequence
from typing import Any

from gameworks.engine.field_descriptions import describe_value
from gameworks.engine.game import Game
from gameworks.engine.narration import capitalise
from gameworks.engine.several import several_question
from gameworks.engine.story.picked import NUMBER, block_of, passing_action, what_is_picked
from gameworks.kit.names import NONE, SEAT, NamesType
from gameworks.kit.places.names import PlacesType
from gameworks.view.model import Option, Question, Several

SAID_OF_A_SEAT = re.compile(r"\{seat\} (?P<verb>[a-z]+s)\b(?P<rest>.*?)[.!]?")
IRREGULAR = {"has": "have", "is": "be", "does": "do", "goes": "go"}


def question_of(game: Game, state: Any, legal: Sequence[int]) -> Question:
    text, subject = question_text(game, state), _subject(state)
    if not (asked := several_question(game, state)):
        options = tuple(option_of(game, state.decision, action) for action in legal)
        verbs = list(dict.fromkeys(option.verb for option in options if option.verb))
        on_board = [
            o.verb for o in options if o.verb and o.name and isinstance(o.name[0], PlacesType)
        ]
        if len(verbs) == 1:  # only one kind of move is open, so it is asked for
            moves = game.decisions._picks[state.decision].kind
            text = _asked(moves, moves[verbs[0].replace(" ", "_")]) or text
        elif on_board:
            subject = f"On the board: {', '.join(dict.fromkeys(on_board))}. {subject}".strip()
        return Question(text, options, subject)
    block, kind = asked.block, NUMBER if isinstance(asked.kind, range) else asked.kind
    options = tuple(
        Option(
            NONE if block.sets else block.shift + pick,
            str(describe_value(kind, pick)),
            name=(kind, pick),
        )
        for pick in asked.options
    )
    several = Several(asked.at_least, asked.at_most, block.passing)
    if block.sets:
        sets = tuple((tuple(block.sets.things[action - block.shift]), action) for action in legal)
        several = Several(asked.at_least, asked.at_most, sets=sets)
    return Question(
        text, options, f"{_how_many(several, len(options))} {subject}".strip(), several=several
    )


def _how_many(several: Several, offered: int) -> str:
    least, most = several.at_least, several.at_most
    if least == most:
        return f"Pick {most}."
    if most == offered:
        return f"Pick {least} or more." if least else "Pick any, or none."
    return f"Pick {least} to {most}." if least else f"Pick up to {most}."


def question_text(game: Game, state: Any) -> str:
    """From the decision's line in a replay: "{seat} plays the {pick}." asks "Play which card?"."""
    decisions, decision = game.decisions, state.decision
    picks, name = decisions._picks[decision], capitalise(decisions[decision].replace("_", " "))
    if picks is None and decisions._texts[decision]:
        return str(decisions._texts[decision].replace("{seat}", "you"))
    if asked := _asked(decisions, decision):
        return asked
    if picks and picks.several:
        return f"{name}: which ones?"
    is_plain = len(decisions) == 1 or name in ("Turn", "Move", "Act", "Action")
    return "Your move." if is_plain else f"{name}: your move."


def _asked(names: Any, number: int) -> str:
    """The question for a decision or a kind of move. Empty if its line gives none."""
    picks, order = names._picks[number], _as_order(names._texts[number])
    if picks and picks.kind is bool:
        return (
            capitalise(order.replace("{pick}", "").strip() or names[number].replace("_", " ")) + "?"
        )
    if not picks or picks.has_moves or "{pick}" not in order or order.startswith("choose to"):
        return ""
    if picks.several:
        asked = "which ones"
    elif isinstance(picks.kind, range):
        asked = "how many" if re.search(r"\{pick\} \w+s\b", order) else "which number"
    elif picks.kind == SEAT:
        asked = "whom"
    else:
        asked = "which one" if _noun(picks.kind) in order.split() else f"which {_noun(picks.kind)}"
    return capitalise(re.sub(r"(\b(the|an?) )?\{pick\}", asked, order)) + "?"


def _as_order(text: str) -> str:
    """From "{seat} puts {pick} on its deck." to "put {pick} on your deck". Empty if unsure."""
    if not (found := SAID_OF_A_SEAT.fullmatch(text)):
        return ""
    verb = IRREGULAR.get(found["verb"]) or re.sub(r"(?<=\w[^aeiou])ies$", "y", found["verb"])
    if verb == found["verb"]:
        verb = re.sub(r"(?<=ss|sh|ch|zz)es$|(?<=x)es$|s$", "", verb)
    return verb + re.sub(r"\b(its|their|his|her)\b", "your", found["rest"]).replace("{seat}", "you")


def _noun(kind: NamesType) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind.__name__).lower()


def action_label(game: Game, decision: int, action: int) -> str:
    return option_of(game, decision, action).label


def option_of(game: Game, decision: int, action: int) -> Option:
    picks, name = game.decisions._picks[decision], what_is_picked(game, decision, action)
    label = game.actions[action].replace("_", " ")
    if name and (picks or name[0] == SEAT):
        label = str(describe_value(*name))
    if not (picks and picks.has_moves) or action == passing_action(game, decision):
        return Option(action, label, name=name)
    move, pick = block_of(game, decision).move_of(action)
    verb, order = picks.kind[move].replace("_", " "), _as_order(picks.kind._texts[move])
    if picks.kind._picks[move] is None:
        return Option(action, order or verb, verb)
    label = label if name else ("no", "yes")[pick]
    whole = order.replace("{pick}", label) if "{pick}" in order else f"{verb}: {label}"
    return Option(action, whole, verb, name)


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
