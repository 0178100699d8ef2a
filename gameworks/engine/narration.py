"""From the entries of a game's log to sentences, grouped by turn."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, pairwise
from typing import Any

from gameworks.engine.bag_lines import BAG_EVENTS, BagNarrator
from gameworks.engine.dice_lines import roll_line
from gameworks.engine.field_descriptions import describe_several, describe_value, meanings_by_name
from gameworks.engine.game import Game, rules_of, start_of
from gameworks.engine.market_lines import MARKET_EVENTS, market_line
from gameworks.engine.user_code.pitfall_finder import too_few_numbers
from gameworks.files.errors import InputError
from gameworks.kit.names import NONE, fields_of
from gameworks.kit.rolls import ROLLED
from gameworks.kit.state import DECIDED, ENDED, FIRED, NOT_TOLD, OUTCOMES, PILES, TURN

SEAT_FIELDS = ("seat", "other")
LAST_LINES = 16


@dataclass
class Turn:
    number: int
    """0 for the set-up."""
    seat: int | None
    lines: list[str] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)
    """After the turn."""
    end: int = 0
    """The moment of its replay at which it ends."""
    is_together: bool = False
    """Whether all seats pick at once."""

    @property
    def heading(self) -> str:
        whose = "all seats" if self.is_together else f"seat {self.seat}"
        return f"Turn {self.number}, {whose}" if self.number else "Set-up"


class Narrator:
    """Gives each entry of a log its line, in the words of the rules. Entries come in order."""

    def __init__(self, game: Game) -> None:
        self.game, self.rules = game, rules_of(game)
        # A long game says the same things over and over.
        self._event_line = cache(partial(_event_line, game))
        self._pick_line = cache(partial(_pick_line, game))
        self._things: list[int] = []  # so far, of a roll or of a pick of several
        self.bags = BagNarrator(game)
        self._picked: set[tuple[int, int]] = set()  # the turn's seats and decisions, but no passes

    def line(self, entry: Sequence[int], event_follows: bool) -> str:
        """Empty if there is nothing to tell."""
        _, _, event, seat, *values = entry
        if event == TURN:
            self._picked = set()
        elif event >= len(self.rules.events):
            raise InputError(
                f"{self.game.name} tells event {event}, which is not among the `events` of its "
                "Rules."
            )
        elif event >= 0:
            text = self.rules.events._texts[event] or f"{{seat}}: {self.rules.events[event]}."
            return self._event_line(text, seat, tuple(values))
        elif event in MARKET_EVENTS:
            return market_line(self.rules.state, entry)
        elif event in BAG_EVENTS:
            return self.bags.line(entry)
        elif event == ROLLED:
            offset, face, following = values
            self._things.append(face)
            return "" if following else roll_line(self.rules.state, seat, offset, self._taken())
        elif event == DECIDED:
            decision, action, options = values
            if picks := self.game.decisions._picks[decision]:
                if picks.several:
                    return self._several(seat, decision, action, options)
                return self._pick(seat, decision, action, options)
            return self._action(seat, action, is_told=event_follows or options == 1)
        return ""

    def _taken(self) -> list[int]:
        things, self._things = self._things, []
        return things

    def _several(self, seat: int, decision: int, action: int, options: int) -> str:
        """One line for all the things, which comes with the last of their actions."""
        block, pick = self.rules.blocks[decision], pick_of(self.game, decision, action)  # type: ignore[attr-defined]
        if pick != NONE and not block.sets:
            self._things.append(pick)
            return ""
        things = block.sets.things[pick] if block.sets else self._taken()
        if not things:
            return self._pick_line(seat, decision, NONE, False) if options > 1 else ""
        kind = self.game.decisions._picks[decision].kind  # type: ignore[union-attr]
        return _line_with(self.game.decisions, decision, seat, describe_several(kind, things))

    def _pick(self, seat: int, decision: int, action: int, options: int) -> str:
        pick, again = pick_of(self.game, decision, action), (seat, decision) in self._picked
        if pick != NONE:
            self._picked.add((seat, decision))
        return self._pick_line(seat, decision, pick, again) if pick != NONE or options > 1 else ""

    def _action(self, seat: int, action: int, is_told: bool) -> str:
        actions = self.game.actions
        text = actions._texts[action]
        if not (text or is_told or any(actions._texts)):
            text = f"{{seat}} chooses {actions[action].replace('_', ' ')}."
        return text and self._event_line(text, seat, ())


def pick_of(game: Game, decision: int, action: int) -> int:
    """What an action picks at a decision that was declared with `picks`; NONE for a pass."""
    block = rules_of(game).blocks[decision]  # type: ignore[attr-defined]
    return NONE if action == block.passing else int(action - block.shift)


def narrate_turns(game: Game, entries: Iterable[tuple[int, ...]]) -> list[Turn]:
    """The rules' own lines, for a game that failed and so has no states to tell more from."""
    start = start_of(game)
    turns = [Turn(start.turn, game.seat) if start and start.key is None else Turn(0, None)]  # type: ignore[attr-defined]
    shown = chain((entry for entry in entries if entry[2] not in (FIRED, PILES)), [(0, 0, ENDED)])
    narrator = Narrator(game)
    for entry, following in pairwise(shown):
        _, number, event, seat, *_ = entry
        if event == TURN:
            turns.append(Turn(number, seat))
        if line := narrator.line(entry, event_follows=following[2] >= 0):
            turns[-1].lines.append(line)
    return turns


def _pick_line(game: Game, seat: int, decision: int, pick: int, again: bool) -> str:
    picks, text = game.decisions._picks[decision], game.decisions._texts[decision]
    assert picks is not None
    if pick != NONE and picks.has_moves:
        block = rules_of(game).blocks[decision]  # type: ignore[attr-defined]
        return _move_line(picks.kind, seat, *block.move_of(block.shift + pick))
    if picks.has_moves and not text:
        return f"Seat {seat} passes."
    picked = "yes" if picks.kind is bool else describe_value(picks.kind, pick)
    if pick == NONE or (picks.kind is bool and not pick):
        is_number = isinstance(picks.kind, range) and not picks.several
        if picks.kind is bool or is_number or "{pick}" not in text:
            return f"Seat {seat} declines ({game.decisions[decision].replace('_', ' ')})."
        text = re.sub(r"\b(the|an?) (?=\{pick\})", "", text)  # "plays nothing", with no article
        picked = "nothing" if picks.several else picked
        if again:
            picked += " more"
    return _line_with(game.decisions, decision, seat, picked, text)


def _move_line(kinds: Any, seat: int, move: int, pick: int) -> str:
    if (picks := kinds._picks[move]) is None:
        text = kinds._texts[move] or "{seat} chooses {pick}."
        return _line_with(kinds, move, seat, describe_value(kinds, move), text)
    picked = ("no", "yes")[pick] if picks.kind is bool else describe_value(picks.kind, pick)
    return _line_with(kinds, move, seat, picked)


def _line_with(names: Any, number: int, seat: int, picked: Any, text: str = "") -> str:
    """The line of a decision or of a kind of move, with what was picked."""
    kind = names[number].replace("_", " ")
    text = text or names._texts[number] or f"{{seat}} chooses {{pick}} ({kind})."
    return capitalise(text.format(seat=f"seat {seat}", pick=picked))


def partial_replay(game: Game, entries: list[tuple[int, ...]]) -> str:
    """The last lines of a game that failed. An error in narrating must not hide the first error."""
    try:
        return last_lines(narrate_turns(game, entries))
    except InputError as error:
        return f"  ({error})"


def last_lines(turns: Sequence[Turn]) -> str:
    lines = [
        line
        for turn in turns[-LAST_LINES:]
        for line in (f"  {turn.heading}", *(f"    {event}" for event in turn.lines[-LAST_LINES:]))
    ]
    if len(lines) > LAST_LINES:
        lines = ["  ...", *lines[-LAST_LINES:]]
    return "\n".join(lines)


def event_field_text(game: Game, name: str, value: int) -> Any:
    """The game's words for this value of an event's field."""
    words = rules_of(game).words.get(name)
    if words is None and name in SEAT_FIELDS:
        return f"seat {value}"
    if words is None:
        return describe_value(meanings_by_name(rules_of(game)).get(name), value)
    if not hasattr(words, "__getitem__"):
        return words(game.settings, value)
    try:
        return words[value]
    except LookupError:
        raise InputError(f"The `words` of {game.name} have no {name} {value}. Add it.") from None


def _event_line(game: Game, text: str, seat: int, values: Sequence[int]) -> str:
    given = {"seat": seat} | dict(zip(fields_of(text), values, strict=False))
    if missing := [name for name in fields_of(text) if given.get(name, NOT_TOLD) == NOT_TOLD]:
        raise too_few_numbers(text, missing)
    return capitalise(
        text.format(**{name: event_field_text(game, name, value) for name, value in given.items()})
    )


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def ending_of(state: Any) -> str:
    winners = [str(seat) for seat in range(state.players) if state.ledger.winners >> seat & 1]
    after = "after 1 turn" if state.turn == 1 else f"after {state.turn} turns"
    seats = f"Seats {', '.join(winners[:-1])} and {''.join(winners[-1:])}"
    return {
        "win": f"{seats} win together {after}."
        if winners[1:]
        else f"Seat {''.join(winners)} wins {after}.",
        "tie": f"{seats} share the win {after}.",
        "loss": f"Everybody loses {after}.",
        "truncated": f"The game is truncated {after}, and nobody wins.",
    }[OUTCOMES[state.ledger.outcome]]
