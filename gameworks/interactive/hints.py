"""A bot's hint, in words."""

from gameworks.engine.field_descriptions import describe_value
from gameworks.engine.several import several_question
from gameworks.interactive.session import Hint, InteractiveSession
from gameworks.view.question import action_label

MAX_ANSWERS = 3
LEAST_CHANCE = 0.01


def hint_text(session: InteractiveSession, hint: Hint) -> str:
    answers = [
        _answer_text(session, actions) + ("" if chance is None else f" ({chance:.0%})")
        for place, (actions, chance) in enumerate(list(hint.items())[:MAX_ANSWERS])
        if not place or (chance or 0) >= LEAST_CHANCE
    ]
    return f"The bot would choose: {', or '.join(answers)}."


def _answer_text(session: InteractiveSession, actions: tuple[int, ...]) -> str:
    game, state = session.game, session.state
    if not (several := several_question(game, state)):
        return action_label(game, state.decision, actions[0])
    block = several.block
    steps = [action - block.shift for action in actions]
    picks = block.sets.things[steps[0]] if block.sets else steps[:-1]
    kind = None if isinstance(several.kind, range) else several.kind
    return ", ".join(str(describe_value(kind, pick)) for pick in picks) or "none"
