"""The lines of a story that name the cause of a turning point."""

from collections.abc import Sequence

import numpy as np

from gameworks.analysis.chances import Cause
from gameworks.engine.game import rules_of
from gameworks.engine.story.lines import Step
from gameworks.engine.story.moments import Moments
from gameworks.kit.piles.log_entries import DRAWN
from gameworks.kit.piles.markets import OFFERED
from gameworks.kit.state import DECIDED, PILES

MAX_LINES = 2


def lines_of_cause(moments: Moments, story: Sequence[Step], cause: Cause) -> list[int]:
    """The move and what came of it at once, or else the rolls and draws that followed it."""
    told = {n: step for n, step in enumerate(story) if step.line.kind not in ("turn", "end")}
    if rules_of(moments.game).legal is None:
        return [n for n, step in told.items() if step.line.turn == cause.step][:MAX_LINES]
    end = len(moments) + 1
    decisions = [*np.flatnonzero(moments.entries["event"] == DECIDED).tolist(), end, end]
    start, stop = decisions[cause.step : cause.step + 2]
    between = [n for n, step in told.items() if start <= step.entry < stop]
    by_chance = [n for n in between if _is_chance(moments, told[n], start)]
    if by_chance and not cause.is_move:
        return by_chance[:MAX_LINES]
    # A pick with one option may have no line, and the move is then the one before it.
    picks = [n for n, step in told.items() if step.line.kind == "pick" and step.entry < stop]
    if not (between or picks):
        return []
    move = between[0] if between else picks[-1]
    in_turn = (n for n, step in told.items() if n > move and step.line.turn == told[move].line.turn)
    return [move, *(n for n in in_turn if told[n].line.kind == "event")][:MAX_LINES]


def _is_chance(moments: Moments, step: Step, since: int) -> bool:
    """Whether it tells a draw, or an event after a random number was used."""
    if step.line.kind == "event":
        return bool(moments.state(step.entry).chance != moments.state(since).chance)
    event = moments.event(step.entry)
    return event == OFFERED or (event == PILES and moments.entry(step.entry)[4] == DRAWN)
