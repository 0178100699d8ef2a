"""A replay in the form that the page's script steps through."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from gameworks.analysis.chances import Chances, chances_in
from gameworks.analysis.findings.names import setting_words
from gameworks.engine.match import Match
from gameworks.engine.replay import Replay, replay
from gameworks.engine.story.lines import Line, Step, Storyteller
from gameworks.files.errors import InputError, PlayError
from gameworks.files.terminal import print_stderr
from gameworks.reports.causes import lines_of_cause
from gameworks.reports.render import render
from gameworks.reports.sizes import Sizes
from gameworks.runs.pool import Pool
from gameworks.view.html import things_html, with_seats
from gameworks.view.model import Table
from gameworks.view.table import table_of

MAX_STEPS = 3000
"""A game with more lines than this has one step for each turn."""
MAX_LINES = 1000
"""Of one turn. Only a turn that goes on for ever comes near it."""
PART_START = re.compile(r'\n(?=<section|<div class="gw-zone |<g class="gw-place)')


@dataclass(frozen=True)
class Stepper:
    title: str
    replay: Replay
    chances: Chances | None = None

    @property
    def settings(self) -> str:
        """Those that differ from the game's own, in words."""
        return self.replay._settings_in(partial(setting_words, self.replay.game))

    @cached_property
    def story(self) -> list[Step]:
        """Every line, from the first turn's heading to the reason for the win."""
        told, end = self.replay, len(self.replay.moments)
        teller = Storyteller(told.game, told.moments, None)
        story = [Step(Line(teller.turn, teller.whose, teller.heading, "turn"), 0, 0)]
        for _, turn in groupby(teller.steps(), lambda step: step.line.turn):
            steps = list(turn)
            story += steps[:MAX_LINES]
            if steps[MAX_LINES:]:
                text = f"({len(steps) - MAX_LINES:,} more lines are left out.)"
                story.append(steps[-1]._replace(line=replace(steps[-1].line, text=text)))
        closing = replace(story[-1].line, text=f"{told.why_won} {told.ending}".strip(), kind="end")
        return [*story, Step(closing, end, end)]

    @cached_property
    def stops(self) -> list[int]:
        """The lines of the story at which the page stops.

        A heading goes with its first line. Lines with one table, as a purchase and its payment
        are, come together, so that the table is never ahead of the words.
        """
        is_long, stops = len(self.story) > MAX_STEPS, []
        for number, (step, following) in enumerate(pairwise(self.story)):
            is_joined = following.moment == step.moment and following.line.kind != "end"
            if following.line.kind == "turn" or not (
                is_long or is_joined or step.line.kind == "turn"
            ):
                stops.append(number)
        return [*stops, len(self.story) - 1]

    def tables(self) -> Iterator[Table]:
        """The table at each stop."""
        told, last, table = self.replay, None, None
        for line, moment, _ in (self.story[stop] for stop in self.stops):
            if table is None or moment != last:
                last, table = moment, table_of(told.game, told.moments.state(moment), None)
            is_end = line.kind == "end"
            seats = (
                replace(
                    area,
                    is_active=area.seat == line.seat and not is_end,
                    has_won=area.has_won and is_end,
                )
                for area in table.seats
            )
            yield replace(table, seats=tuple(seats))

    @property
    def data(self) -> dict[str, Any]:
        """Each step has just the parts of the table's HTML that differ from the step before."""
        html: dict[str, int] = {}
        steps, before = [], dict[int, int]()
        for stop, table in zip(self.stops, self.tables(), strict=True):
            pieces = PART_START.split(things_html(table))
            now = {place: html.setdefault(part, len(html)) for place, part in enumerate(pieces)}
            changes = dict(sorted(now.items() - before.items()))
            steps.append(
                {"line": stop, "size": len(now), "changes": changes} | self._on_curve(stop)
            )
            before = now
        lines = [[step.line.kind, with_seats(step.line.text)] for step in self.story]
        rows: dict[str, int] = {}  # parts, in their turn, share most of their rows
        parts = [[rows.setdefault(row, len(rows)) for row in part.split("\n")] for part in html]
        return {"rows": list(rows), "parts": parts, "lines": lines, "steps": steps}

    def _on_curve(self, stop: int) -> dict[str, Any]:
        if not (curve := self.chances):
            return {}
        turn = self.story[stop].line.turn
        shares = curve.shares[np.searchsorted(curve.turns, turn)]
        return {"x": self.x(turn), "chances": [f"{share:.0%}" for share in shares]}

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
            lines = lines_of_cause(self.replay.moments, self.story, self.chances.causes[point])
            in_turn = (n for n, step in enumerate(self.story) if step.line.turn == turn)
            step = int(np.searchsorted(self.stops, lines[-1] if lines else max(in_turn)))
            cause = " ".join(self.story[number].line.text for number in lines)
            found.append(
                {
                    "text": text,
                    "cause": cause,
                    "step": step,
                    "x": self.x(turn),
                    "y": 100 - 100 * after,
                }
            )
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
    return render("replay.html", game=match.game, stepper=stepper)
