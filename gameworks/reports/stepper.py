"""A replay in the form that the page's script steps through."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from gameworks.analysis.chances import Cause, Chances, chances_in
from gameworks.engine.game import rules_of
from gameworks.engine.match import Match
from gameworks.engine.replay import Replay, replay
from gameworks.engine.story.lines import Line, Step, Storyteller
from gameworks.files.errors import InputError, PlayError
from gameworks.files.terminal import print_stderr
from gameworks.kit.piles.log_entries import DRAWN
from gameworks.kit.piles.markets import OFFERED
from gameworks.kit.state import DECIDED, PILES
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
MAX_CAUSES = 2
PART_START = re.compile(r'\n(?=<section|<div class="gw-zone |<g class="gw-place)')


@dataclass(frozen=True)
class Stepper:
    title: str
    replay: Replay
    chances: Chances | None = None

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
        """The lines of the story at which the page stops. A heading goes with its first line."""
        is_heading = [step.line.kind == "turn" for step in self.story]
        ends_turn = [*is_heading[1:], True]
        is_long = len(self.story) > MAX_STEPS
        lines = range(len(self.story))
        return [n for n in lines if ends_turn[n] or not (is_heading[n] or is_long)]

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
            lines = self._lines_of(self.chances.causes[point])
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

    def _lines_of(self, cause: Cause) -> list[int]:
        """The move and what came of it at once, or else the rolls and draws that followed it."""
        told = [
            (n, step) for n, step in enumerate(self.story) if step.line.kind not in ("turn", "end")
        ]
        if rules_of(self.replay.game).legal is None:
            return [n for n, step in told if step.line.turn == cause.step][:MAX_CAUSES]
        entries = self.replay.moments.entries
        decisions = [*np.flatnonzero(entries["event"] == DECIDED).tolist(), len(entries) + 1]
        start, stop = decisions[cause.step], decisions[min(cause.step + 1, len(decisions) - 1)]
        between = [(n, step) for n, step in told if start <= step.entry < stop]
        by_chance = [n for n, step in between if self._is_chance(step, start)]
        if by_chance and not cause.is_move:
            return by_chance[:MAX_CAUSES]
        # A pick with one option has no line, and the move is then the one before it.
        picks = [(n, step) for n, step in told if step.line.kind == "pick" and step.entry < stop]
        first = next(iter(between + picks[-1:]), None)
        if first is None:
            return []
        events = (n for n, step in told if n > first[0] and step.line.kind == "event")
        outcome = next(events, None)
        is_same_turn = outcome and self.story[outcome].line.turn == first[1].line.turn
        return [first[0], outcome] if outcome and is_same_turn else [first[0]]

    def _is_chance(self, step: Step, since: int) -> bool:
        """Whether it tells a draw, or an event after a random number was used."""
        moments = self.replay.moments
        if step.line.kind == "event":
            return bool(moments.state(step.entry).chance != moments.state(since).chance)
        if moments.event(step.entry) == OFFERED:
            return True
        return moments.event(step.entry) == PILES and moments.entry(step.entry)[4] == DRAWN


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
