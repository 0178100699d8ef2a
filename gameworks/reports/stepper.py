"""A replay in the form that the page's script steps through."""

from dataclasses import dataclass
from typing import Any

from gameworks.analysis.chances import Chances, chances_in
from gameworks.engine.match import Match
from gameworks.engine.narration import Turn
from gameworks.engine.replay import Replay, replay
from gameworks.files.errors import InputError, PlayError
from gameworks.files.terminal import print_stderr
from gameworks.kit.drawing import Scene
from gameworks.reports.board import board_of
from gameworks.reports.render import render
from gameworks.reports.sizes import Sizes
from gameworks.runs.pool import Pool

MAX_LINES = 1000
"""Of one turn. Only a turn that goes on for ever comes near it."""


@dataclass(frozen=True)
class Stepper:
    title: str
    replay: Replay
    chances: Chances | None = None

    @property
    def frames(self) -> list[dict[str, Any]]:
        frames = [_frame(turn) for turn in self.replay.turns]
        frames[-1]["ending"] = self.replay.ending
        if curve := self.chances:
            for frame, turn in zip(frames, self.replay.turns, strict=True):
                frame["x"] = self.x(turn.number)
                if turn.number in curve.turns:
                    shares = curve.shares[curve.turns.index(turn.number)]
                    frame["chances"] = [f"{share:.0%}" for share in shares]
        return frames

    def x(self, turn: int) -> float:
        """Along the curve, in per cent."""
        first, last = self.replay.turns[0].number, self.replay.turns[-1].number
        return round(100 * (turn - first) / (last - first), 2)

    def line(self, seat: int) -> str:
        assert self.chances
        points = zip(self.chances.turns, self.chances.shares[:, seat], strict=True)
        return " ".join(f"{self.x(turn)},{100 - 100 * share:.1f}" for turn, share in points)

    @property
    def turning_points(self) -> list[dict[str, Any]]:
        assert self.chances
        found, turns = [], self.chances.turns
        for point, seat, before, after in self.chances.turning_points:
            since, turn = turns[point - 1] + 1, turns[point]
            when = f"Turn {turn}" if since == turn else f"Turns {since} to {turn}"
            way = "rise" if after > before else "fall"
            text = f"{when}: seat {seat}'s chances {way} from {before:.0%} to {after:.0%}."
            frame = turn - self.replay.turns[0].number
            found.append({"text": text, "frame": frame, "x": self.x(turn), "y": 100 - 100 * after})
        return found


def stepper_of(title: str, match: Match, index: int, budget: int, pool: Pool) -> Stepper:
    """`budget` is the games that may be played for its curve."""
    told = replay(match, index)
    try:
        chances = chances_in(match, index, budget, pool)
    except (InputError, PlayError) as error:  # a redeal can fail where the game itself did not
        print_stderr(f"The replay has no curve of chances. {error}")
        chances = None
    return Stepper(title, told, chances)


def replay_page(match: Match, index: int) -> str:
    """One game as a page of its own."""
    budget = Sizes.of(match, None, 1).games if match.compiled else 0
    with Pool(label="Chances") as pool:
        stepper = stepper_of("", match, index, budget, pool)
    return render("replay.html", game=match.game, board=board_of(match.game), stepper=stepper)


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
