"""A replay in the form that the page's script steps through."""

from dataclasses import dataclass
from typing import Any

from gameworks.engine.replay import Replay, Turn
from gameworks.kit.drawing import Scene
from gameworks.reports.board import board_of
from gameworks.reports.render import render

MAX_LINES = 1000
"""Of one turn. Only a turn that goes on for ever comes near it."""


@dataclass(frozen=True)
class Stepper:
    title: str
    replay: Replay

    @property
    def frames(self) -> list[dict[str, Any]]:
        frames = [_frame(turn) for turn in self.replay.turns]
        frames[-1]["ending"] = self.replay.ending
        return frames


def replay_page(replay: Replay) -> str:
    """One game as a page of its own."""
    board = board_of(replay.game)
    return render("replay.html", game=replay.game, board=board, stepper=Stepper("", replay))


def _frame(turn: Turn) -> dict[str, Any]:
    scene = turn.scene or Scene()
    lines = turn.lines[:MAX_LINES]
    if len(turn.lines) > MAX_LINES:
        lines.append(f"({len(turn.lines) - MAX_LINES:,} more lines are left out.)")
    return {
        "heading": turn.heading,
        "seat": turn.seat,
        "lines": lines,
        "scores": [int(score) for score in turn.scores],
        "pawns": [int(square) for square in scene.pawns],
        "labels": {int(square): str(label) for square, label in scene.labels.items()},
        "notes": [str(note) for note in scene.notes],
    }
