"""One game, played again and shown turn by turn."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from gameworks.engine.expansion.pieces import pieces_fields
from gameworks.engine.field_descriptions import piece_changes, piles_in
from gameworks.engine.game import Game, rules_of, start_of
from gameworks.engine.match import Match
from gameworks.engine.narration import (
    Turn,
    capitalise,
    ending_of,
    narrate_turns,
    partial_replay,
)
from gameworks.files.errors import PlayError
from gameworks.files.terminal import for_terminal
from gameworks.kit.drawing import Scene

ENTRIES_AT_ONCE = 10_000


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
    scene = last = None
    for turn, snapshot in zip(turns, logged.snapshots, strict=True):
        state = rules_of(game).state(snapshot.data)
        piles = dict(piles_in(state))
        changed = (name for name, cards in piles.items() if cards != before.get(name, "empty"))
        turn.lines += [f"[{capitalise(name)}: {piles[name]}]" for name in changed]
        for field in pieces_fields(type(state)):
            both = getattr(last, field.name, None), getattr(state, field.name)
            turn.lines += [f"[{capitalise(line)}]" for line in piece_changes(field.name, *both)]
        before, last = piles, state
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
