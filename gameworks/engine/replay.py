"""One game, told turn by turn."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, pairwise
from typing import Any

from gameworks.engine.field_descriptions import describe_value, meanings_by_name, piles_in
from gameworks.engine.game import Game, rules_of, start_of
from gameworks.engine.match import Match
from gameworks.engine.user_code.pitfall_finder import too_few_numbers
from gameworks.files.errors import InputError, PlayError
from gameworks.files.terminal import for_terminal
from gameworks.kit.drawing import Scene
from gameworks.kit.names import NONE, fields_of
from gameworks.kit.state import DECIDED, ENDED, FIRED, NOT_TOLD, OUTCOMES, TURN

SEAT_FIELDS = ("seat", "other")
LAST_LINES = 16
ENTRIES_AT_ONCE = 10_000


@dataclass
class Turn:
    number: int
    """0 for the set-up."""
    seat: int | None
    lines: list[str] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)
    """The scores after the turn. The scene is from then too."""
    scene: Scene | None = None
    _together: bool = field(default=False, init=False, repr=False)

    @property
    def heading(self) -> str:
        whose = "all seats" if self._together else f"seat {self.seat}"
        return f"Turn {self.number}, {whose}" if self.number else "Set-up"


@dataclass(frozen=True, repr=False)
class Replay:
    """Print it to read the game."""

    game: Game
    index: int
    seed: int
    policies: Sequence[str]
    turns: Sequence[Turn]
    ending: str

    @property
    def heading(self) -> str:
        where = (
            f", from turn {start.turn} of {start.origin}" if (start := start_of(self.game)) else ""
        )
        return f"{self.game.title}: game {self.index} of seed {self.seed}{where}"

    def __str__(self) -> str:
        seats = "; ".join(f"seat {seat}: {name}" for seat, name in enumerate(self.policies))
        lines = [self.heading, capitalise(seats)]
        last_scores = [0] * self.game.players
        for turn in self.turns:
            turn_lines = list(turn.lines)
            if turn.scores != last_scores:
                last_scores = turn.scores
                name = capitalise(rules_of(self.game).score_name)
                turn_lines.append(f"{name}: {', '.join(map(str, last_scores))}.")
            if turn_lines or turn.number:
                lines.append("\n  ".join([f"\n{turn.heading}", *turn_lines]))
        return for_terminal("\n".join([*lines, "", self.ending]))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


def replay(match: Match, index: int) -> Replay:
    game = match.game
    try:
        logged = match.play_logged([index], whole_states=True)
    except PlayError as error:
        lead_up = partial_replay(game, error.entries)
        raise PlayError(f"{error}\nUp to then:\n{lead_up}", index) from error.__cause__
    blocks = range(0, len(logged.entries), ENTRIES_AT_ONCE)
    entries = (logged.entries[start : start + ENTRIES_AT_ONCE].tolist() for start in blocks)
    turns = narrate_turns(game, chain.from_iterable(entries))
    drawing = rules_of(game).drawing
    before: dict[str, str] = {}
    scene = None
    for turn, snapshot in zip(turns, logged.snapshots, strict=True):
        state = rules_of(game).state(snapshot.data)
        piles = dict(piles_in(state))
        changed = (name for name, cards in piles.items() if cards != before.get(name, "empty"))
        turn.lines += [f"[{capitalise(name)}: {piles[name]}]" for name in changed]
        before = piles
        turn.scores = [state.score[seat] for seat in range(game.players)]
        if drawing:
            turn.scene = scene = _with_shared_labels(drawing.scene(state), scene)
    names = [policy.name for policy in match.policies]
    if state.ledger.winners and (
        why := (rules_of(game).why_won or partial(_win_by_scores, game))(state)
    ):
        turns[-1].lines.append(capitalise(str(why)))
    return Replay(game, index, match.seed, names, turns, ending_of(state))


def _with_shared_labels(scene: Scene, last: Scene | None) -> Scene:
    """Reuse the last scene's labels if they are equal: they are most of a long replay's memory."""
    if type(scene) is Scene and last and type(scene.labels) is type(last.labels) is dict:
        return replace(scene, labels=last.labels) if scene.labels == last.labels else scene
    return scene


def _win_by_scores(game: Game, state: Any) -> str:
    """A sentence that explains the win by the scores; empty if they do not explain it."""
    rules, seats = rules_of(game), range(game.players)
    winners = [seat for seat in seats if state.ledger.winners >> seat & 1]
    scores, name = [state.score[seat] for seat in seats], rules.score_name
    best, top = (min, "fewest") if rules.low_score_leads else (max, "most")
    others = [scores[seat] for seat in seats if seat not in winners]
    if not any(scores) or any(scores[seat] != best(scores) for seat in winners):
        return ""
    if game.players == 1:
        return f"The game is won with {name} at {scores[0]}."
    who = f"seat {winners[0]} has" if len(winners) == 1 else "the winners have"
    if not others:
        return f"All are level on {name}, at {scores[0]}."
    if best(others) == best(scores):
        return (
            f"{who} the {top} {name}, {best(scores)}, as another seat has, and the rules break "
            "the tie."
        )
    return f"{who} the {top} {name}: {best(scores)}, against {best(others)} for the next."


def narrate_turns(game: Game, entries: Iterable[tuple[int, ...]]) -> list[Turn]:
    start = start_of(game)
    turns = [Turn(start.turn, game.seat) if start and start.key is None else Turn(0, None)]  # type: ignore[attr-defined]
    shown = chain((entry for entry in entries if entry[2] != FIRED), [(0, 0, ENDED)])
    event_line = cache(partial(_event_line, game))  # a long game says the same things over and over
    pick_line = cache(partial(_pick_line, game))
    has_sealed_picks = any(each.role == "sealed" for each in rules_of(game).state._fields.values())
    asked: set[int] = set()
    picked: set[tuple[int, int]] = set()  # the turn's seats and decisions, other than passes
    for (_, number, event, seat, *values), following in pairwise(shown):
        if event == TURN:
            asked, picked = set(), set()
            turns.append(Turn(number, seat))
        elif event >= len(rules_of(game).events):
            raise InputError(
                f"{game.name} tells event {event}, which is not among the `events` of its Rules."
            )
        elif event >= 0:
            text = (
                rules_of(game).events._texts[event] or f"{{seat}}: {rules_of(game).events[event]}."
            )
            turns[-1].lines.append(event_line(text, seat, tuple(values)))
        elif event == DECIDED:
            decision, action, options = values
            asked.add(seat)
            turns[-1]._together = has_sealed_picks and len(asked) == game.players > 1
            if game.decisions._picks[decision]:
                block = rules_of(game).blocks[decision]  # type: ignore[attr-defined]
                pick = NONE if action == block.passing else action - block.shift
                if pick != NONE or options > 1:
                    again = (seat, decision) in picked
                    turns[-1].lines.append(pick_line(seat, decision, pick, again))
                if pick != NONE:
                    picked.add((seat, decision))
                continue
            event_follows = following[2] >= 0
            text = game.actions._texts[action]
            if not text and not event_follows and options > 1 and not any(game.actions._texts):
                text = f"{{seat}} chooses {game.actions[action].replace('_', ' ')}."
            if text:
                turns[-1].lines.append(event_line(text, seat, ()))
    return turns


def _pick_line(game: Game, seat: int, decision: int, pick: int, again: bool) -> str:
    picks, text = game.decisions._picks[decision], game.decisions._texts[decision]
    assert picks is not None
    kind = game.decisions[decision].replace("_", " ")
    picked = "yes" if picks.kind is bool else describe_value(picks.kind, pick)
    if pick == NONE or (picks.kind is bool and not pick):
        if picks.kind is bool or isinstance(picks.kind, range) or "{pick}" not in text:
            return f"Seat {seat} declines ({kind})."
        text = re.sub(r"\b(the|an?) (?=\{pick\})", "", text)  # "plays nothing", with no article
        if again:
            picked += " more"
    text = text or f"{{seat}} chooses {{pick}} ({kind})."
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
    if len(fields_of(text)) > len(values):
        raise InputError(f"{text!r} has too many fields: `tell` fills three, beside {{seat}}.")
    given = {"seat": seat} | dict(zip(fields_of(text), values, strict=False))
    if missing := [name for name, value in given.items() if value == NOT_TOLD]:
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
