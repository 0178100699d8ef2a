"""One game, played again and shown turn by turn."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from gameworks.engine.game import Game, is_played_for_turns, rules_of, start_of
from gameworks.engine.match import Match
from gameworks.engine.narration import Turn, capitalise, ending_of, partial_replay
from gameworks.engine.story.lines import Storyteller
from gameworks.engine.story.moments import Moments
from gameworks.files.errors import PlayError
from gameworks.files.terminal import for_terminal

MAX_SETTINGS_SHOWN, LONGEST_VALUE = 12, 60


@dataclass(frozen=True, repr=False)
class Replay:
    """Print it to read the game."""

    game: Game
    index: int
    seed: int
    policies: Sequence[str]
    turns: Sequence[Turn]
    ending: str
    moments: Moments = field(compare=False)
    why_won: str

    @property
    def heading(self) -> str:
        where = (
            f", from turn {start.turn} of {start.origin}" if (start := start_of(self.game)) else ""
        )
        return f"{self.game.title}: game {self.index} of seed {self.seed}{where}"

    @property
    def _changed_settings(self) -> dict[str, Any]:
        usual = rules_of(self.game).settings.read({}).flat()
        return {k: value for k, value in self.game.settings.flat().items() if value != usual.get(k)}

    @property
    def settings(self) -> str:
        """Those that differ from the game's own, as `--set` takes them."""

        def as_typed(key: str, value: Any) -> str:
            text = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
            return f"{key}={text if len(text) <= LONGEST_VALUE else '...'}"

        return self._settings_in(as_typed)

    def _settings_in(self, words: Callable[[str, Any], str]) -> str:
        changed = [words(key, value) for key, value in self._changed_settings.items()]
        if more := changed[MAX_SETTINGS_SHOWN:]:
            changed[MAX_SETTINGS_SHOWN:] = [f"and {len(more):,} more"]
        return "; ".join(changed)

    def __str__(self) -> str:
        seats = "; ".join(f"seat {seat}: {name}" for seat, name in enumerate(self.policies))
        lines = [self.heading, capitalise(seats)]
        if settings := self.settings:
            lines.append(f"Settings: {settings}")
        last_scores = [0] * self.game.players
        for turn in self.turns:
            turn_lines = list(turn.lines)
            if turn.scores != last_scores:
                last_scores = turn.scores
                is_turns = turn is self.turns[-1] and is_played_for_turns(self.game)
                name = "Turns" if is_turns else capitalise(rules_of(self.game).score_name)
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
        logged = match.play_logged([index], in_detail=True)
    except PlayError as error:
        lead_up = partial_replay(game, error.entries)
        raise PlayError(f"{error}\nUp to then:\n{lead_up}", index) from error.__cause__
    moments = Moments.of_game(game, logged)
    turns, state, why = _turns(game, moments), moments.state(len(moments)), ""
    if state.ledger.winners:
        why = capitalise(
            str((rules_of(game).why_won or partial(_win_by_scores, game))(state) or "")
        )
    if why:
        turns[-1].lines.append(why)
    names = [policy.name for policy in match.policies]
    return Replay(game, index, match.seed, names, turns, ending_of(state), moments, why)


def _turns(game: Game, moments: Moments) -> list[Turn]:
    teller = Storyteller(game, moments, None)
    turns = [Turn(teller.turn, teller.whose, is_together=teller.whose is None)]
    for line, _, entry in teller.steps():
        if line.kind == "turn":
            turns[-1].end = entry
            turns.append(Turn(line.turn, moments.entry(entry)[3], is_together=line.seat is None))
        else:
            turns[-1].lines.append(line.text)
    turns[-1].end = len(moments)
    for turn in turns:
        turn.scores = moments.state(turn.end).score.tolist()[: game.players]
    return turns


def _win_by_scores(game: Game, state: Any) -> str:
    """A sentence that explains the win by the scores; empty if they do not explain it."""
    rules, seats = rules_of(game), range(game.players)
    winners = [seat for seat in seats if state.ledger.winners >> seat & 1]
    scores, name = [state._team_score(seat) for seat in seats], rules.score_name
    best, top = (min, "fewest") if rules.low_score_leads else (max, "most")
    others = [scores[seat] for seat in seats if seat not in winners]
    if is_played_for_turns(game):
        return ""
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
