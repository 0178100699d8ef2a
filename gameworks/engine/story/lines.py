"""The story of a stretch of a game, with the moment that each line describes."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from gameworks.engine.bag_lines import BAG_EVENTS
from gameworks.engine.game import Game, rules_of, start_of
from gameworks.engine.market_lines import market_line
from gameworks.engine.narration import Narrator, Turn, capitalise
from gameworks.engine.story.event_timing import events_told_last
from gameworks.engine.story.field_lines import field_changes, field_texts, score_field, seen_by
from gameworks.engine.story.known_cards import pile_places
from gameworks.engine.story.moments import Entry, Moments
from gameworks.engine.story.piece_lines import piece_lines, pieces_in
from gameworks.engine.story.pile_lines import Piles, change_lines, move_line
from gameworks.engine.story.secrecy import (
    has_untold_changes,
    hears_event,
    hears_pick,
    hears_roll,
    is_sealing,
)
from gameworks.kit.bags.bag import AMOUNT, MOVED
from gameworks.kit.names import NONE
from gameworks.kit.piles import log_entries
from gameworks.kit.piles.markets import OFFERED, TAKEN
from gameworks.kit.rolls import ROLLED
from gameworks.kit.state import DECIDED, ENDED, PILES, TURN


@dataclass(frozen=True)
class Line:
    turn: int
    seat: int | None
    """Whose turn it is; None in the set-up, and when all pick at once."""
    text: str
    kind: str
    """One of turn (a heading), pick, event, cards and change."""


class Step(NamedTuple):
    line: Line
    moment: int
    """When the table was as the line says."""
    entry: int
    """The moment of the entry that it tells, or after which it was noticed."""


def _start(game: Game) -> int:
    start = start_of(game)
    return start.turn if start and start.key is None else 0


class Storyteller:
    """What it tells a seat depends only on what that seat may know. None is told every secret."""

    def __init__(self, game: Game, moments: Moments, seat: int | None) -> None:
        self.game, self.rules, self.moments, self.seat = game, rules_of(game), moments, seat
        self.narrator, self.places = Narrator(game), pile_places(self.rules, game.players)
        self.by_offset = {place.offset: place for place in self.places}
        self.recent_piles: dict[int, Piles] = {}
        first = moments.state(0)
        self.turn = first.turn - (moments.event(0) == TURN) if moments.is_detailed else _start(game)
        self.whose = first.seat if self.turn and not is_sealing(first) else None
        self.piles, self.last_text, self.picks_told = self.piles_at(0), "", ""
        self.pieces, self.has_picks = pieces_in(game, first, seat), False
        self.shown = 0
        self.tells_fields = seat is not None and has_untold_changes(game)
        self.scores, self.fields = self.scores_at(0), self.fields_at(0)

    @property
    def heading(self) -> str:
        return Turn(self.turn, self.whose, is_together=self.whose is None).heading

    def steps(self) -> Iterator[Step]:
        yield from self.entry_steps()
        yield from self.end_turn(len(self.moments))

    def go_on(self, moments: Moments, is_asked: bool) -> tuple[list[Line], list[Line]]:
        """The lines of the next stretch: those that stay, and those that the next call replaces.

        Where the game stopped for another seat may be a secret, so that leaves no trace.
        """
        self.moments, self.shown, self.recent_piles = moments, 0, {}
        if is_asked:
            return [step.line for step in self.steps()], []
        lasting = [step.line for step in self.entry_steps()]
        return lasting, [step.line for step in copy(self).end_turn(len(moments))]

    def entry_steps(self) -> Iterator[Step]:
        moments, told_last = self.moments, events_told_last(self.rules)
        for moment in range(len(moments)):
            entry = moments.entry(moment)
            event, text = entry[2], self.text_of(moment, entry)
            self.has_picks |= event == DECIDED
            if event == TURN:
                yield from self.end_turn(moment)
                yield self.begin_turn(moment)
            elif event == PILES:
                yield from self.tell_piles(moment)
            elif event == OFFERED:
                yield from self.tell_offer(moment)
            elif event == TAKEN:
                yield from self.catch_up(moment)
            elif text and event < 0 and event != DECIDED:  # the kit tells what it has just done
                yield from self.catch_up(moment)
                yield self.step(text, "event", moment, moment)
            elif text and self.hears(moment):
                yield from self.catch_up(moment)
                shown = moment if event in told_last else self.after(moment)
                yield self.step(text, "pick" if event == DECIDED else "event", shown, moment)
            elif event == DECIDED and self.seat is None:
                yield from self.catch_up(moment)

    def step(self, text: str, kind: str, shown: int, entry: int) -> Step:
        if kind in ("turn", "pick") or (kind == "event" and self.moments.event(entry) >= 0):
            self.last_text = text  # in the rules' own words
        if kind == "pick" and self.tells_fields:
            self.picks_told += text
        self.shown = max(self.shown, shown)  # the table never goes back
        return Step(Line(self.turn, self.whose, capitalise(text), kind), self.shown, entry)

    def after(self, moment: int) -> int:
        """When an entry has had its effect. What is bought arrives only after it is paid for."""
        moment += 1
        while self.moments.event(moment) in BAG_EVENTS:
            moment += 1
        return moment

    def hears(self, moment: int) -> bool:
        _, _, event, concerns, *_ = self.moments.entry(moment)
        if event == DECIDED:
            return hears_pick(self.moments, moment, self.seat)
        return hears_event(self.game, self.seat, event, concerns)

    def text_of(self, moment: int, entry: Entry) -> str:
        _, _, event, seat, decision, action, _ = entry
        if event == MOVED and self.is_repeated_next(moment):
            return ""  # its amounts are added to those of the next
        if event in BAG_EVENTS:
            return self.narrator.bags.line(entry, self.seat)
        if event == ROLLED and not hears_roll(self.game, self.seat, seat, entry[4]):
            who = "dice are rolled" if seat == NONE else f"seat {seat} rolls"
            return "" if entry[6] else f"{who} in secret."
        event_follows = event == DECIDED and self.moments.event(moment + 1) >= 0
        is_told = event_follows and self.hears(moment + 1)
        text = self.narrator.line(entry, is_told)
        if not text and event_follows and not is_told and decision in self.rules.public_decisions:
            chosen, kind = self.game.actions[action], self.game.decisions[decision]
            chosen = chosen if chosen == kind else f"{chosen} ({kind})"
            return f"seat {seat} chooses {chosen}.".replace("_", " ")
        return text

    def is_repeated_next(self, moment: int) -> bool:
        """Whether more resources move at once between the same two bags."""
        moments, following = self.moments, moment + 1
        while moments.event(following) == AMOUNT:
            following += 1
        if moments.event(following) != MOVED:
            return False
        return moments.entry(following)[4:6] == moments.entry(moment)[4:6]

    def begin_turn(self, moment: int) -> Step:
        moments, asked = self.moments, moment + 1
        _, self.turn, _, self.whose, *_ = moments.entry(moment)
        if "_flow" in self.rules.state._fields:
            while moments.event(asked) not in (DECIDED, TURN, ENDED):
                asked += 1
            if is_sealing(moments.state(asked)) and self.game.players > 1:
                self.whose = None
        return self.step(self.heading, "turn", moment, moment)

    def end_turn(self, moment: int) -> Iterator[Step]:
        yield from self.catch_up(moment)
        if self.seat is None:  # a replay shows the scores and the fields beside the story
            return
        fields, scores = self.fields | self.fields_at(moment), self.scores_at(moment)
        lines = field_changes(self.fields, fields, self.picks_told)
        for seat, (old, new) in enumerate(zip(self.scores, scores, strict=True)):
            if new != old:
                lines.append(f"seat {seat}'s {self.rules.score_name}: {old} → {new}.")
        self.fields, self.scores, self.picks_told = fields, scores, ""
        for text in lines:
            yield self.step(text, "change", moment, moment)

    def tell_piles(self, moment: int) -> Iterator[Step]:
        _, _, _, _, move, source_offset, to_offset = self.moments.entry(moment)
        if move in (log_entries.BEFORE, log_entries.SHUFFLED):
            return
        source, to = self.by_offset[source_offset], self.by_offset[to_offset]
        before, after, shown = self.piles_at(moment - 1), self.piles_at(moment), moment
        text = move_line(move, source, to, before, after)
        if text and move == log_entries.MOVED_WHOLE and self.is_shuffled_next(moment, to_offset):
            text, shown = f"{source.name} is shuffled into the {to.title}.", moment + 2
        if text:
            ends_round = move == log_entries.GATHERED
            yield from self.end_turn(moment - 1) if ends_round else self.catch_up(moment - 1)
            self.piles = after
            yield self.step(text, "cards", shown, moment)

    def tell_offer(self, moment: int) -> Iterator[Step]:
        entry, now = self.moments.entry(moment), self.piles_at(moment)
        market = self.by_offset[entry[4]]
        refilled = [p for p in self.places if p is market or p.field.name == market.field.deck]
        self.piles = {**self.piles, **{place: now[place] for place in refilled}}
        yield from self.catch_up(moment)
        yield self.step(market_line(self.rules.state, entry), "cards", moment + 1, moment)

    def is_shuffled_next(self, moment: int, offset: int) -> bool:
        if self.moments.event(moment + 2) != PILES:
            return False
        return self.moments.entry(moment + 2)[4:6] == (log_entries.SHUFFLED, offset)

    def catch_up(self, moment: int) -> Iterator[Step]:
        """Tell the cards and the pieces that have moved since the last line."""
        if self.pieces:
            were = self.pieces
            self.pieces = pieces_in(self.game, self.moments.state(moment), self.seat)
            for text in piece_lines(were, self.pieces, self.last_text):
                yield self.step(text, "change", moment, moment)
        if self.places:
            before, self.piles = self.piles, self.piles_at(moment)
            is_unpacking = not (self.turn or self.has_picks)  # the cards only come out of the box
            for text in () if is_unpacking else change_lines(before, self.piles, self.last_text):
                yield self.step(text, "cards", moment, moment)

    def piles_at(self, moment: int) -> Piles:
        if moment not in self.recent_piles:
            state = self.moments.state(moment)
            piles = {place: place.known(state, self.seat) for place in self.places}
            self.recent_piles = {n: p for n, p in self.recent_piles.items() if n == moment - 1}
            self.recent_piles[moment] = piles
        return self.recent_piles[moment]

    def scores_at(self, moment: int) -> list[int]:
        if self.seat is None:
            return []
        seen = seen_by(self.game, self.moments.state(moment), self.seat)
        name = score_field(self.rules, seen)
        return [int(getattr(seen, name)[seat]) for seat in range(self.game.players) if name]

    def fields_at(self, moment: int) -> dict[str, str]:
        if self.seat is None or not self.tells_fields:
            return {}
        is_asked = moment == len(self.moments) or self.moments.event(moment) == DECIDED
        return field_texts(self.game, self.moments.state(moment), self.seat, is_asked)
