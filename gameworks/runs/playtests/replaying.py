"""Playing a logged game again from its picks. No bot is asked, so none has to be kept."""

from collections.abc import Iterator, Sequence
from typing import Any

from gameworks.engine.game import Game, layout_of
from gameworks.engine.match import Match
from gameworks.engine.seating import SeatedPolicy
from gameworks.engine.stepped_game import SteppedGame
from gameworks.files.errors import InputError, PlayError
from gameworks.policies.base import Policy
from gameworks.runs.playtests.entries import Move, Pick
from gameworks.runs.playtests.log import PlaytestLog, picks_of
from gameworks.runs.positions.position import Position


class ChangedRulesError(InputError):
    def __init__(self, file: object) -> None:
        super().__init__(
            f"The rules have changed since {file} was played, or the file was edited, so it "
            "cannot be played again. Its story, times and notes still open. For the rest, undo "
            "the edit."
        )


def game_of(log: PlaytestLog, given: Any = None) -> Game:
    """The game as it was played, with the settings of the log."""
    game = log.header.game.open(log.path, "playtest", given, floats_may_differ=True)
    if game is None:
        raise ChangedRulesError(log.path)
    layout_of(game).refresh()
    return Position(game, log.header.start) if log.header.start else game


def pick_at(stepped: SteppedGame, action: int, by_person: bool) -> Pick:
    game, state, legal = stepped.game, stepped.state, stepped.legal
    return Pick(
        turn=state.turn,
        seat=state.seat,
        decision=game.decisions[state.decision],
        action=game.actions[action],
        option_count=len(legal),
        options=[game.actions[each] for each in legal] if by_person else None,
    )


def repeat_move(stepped: SteppedGame, move: Move, file: object) -> Iterator[Pick]:
    """Yields each pick while the game stands before it, and checks the game against the log."""
    try:
        if move.seat is None:
            stepped.deal()
        for pick in move.picks:
            action = {stepped.game.actions[n]: n for n in stepped.legal}.get(pick.action)
            if action is None or pick_at(stepped, action, pick.options is not None) != pick:
                raise ChangedRulesError(file)
            yield pick
            if move.fault and pick is move.picks[-1]:
                return  # the rules may never come back from it
            stepped.apply(action)
    except PlayError as error:
        raise ChangedRulesError(file) from error
    found = stepped.state.turn, stepped.scores, winners_of(stepped.state)
    if found != (move.turn, move.scores, move.result.winners if move.result else None):
        raise ChangedRulesError(file)


def repeat(stepped: SteppedGame, moves: Sequence[Move], file: object) -> Iterator[Pick]:
    for move in moves:
        if move.picks or not move.fault:
            yield from repeat_move(stepped, move, file)


def winners_of(state: Any) -> list[int] | None:
    """None while the game goes on."""
    seats = range(state.players)
    return [seat for seat in seats if state.ledger.winners >> seat & 1] if state.over else None


class LoggedPicks(Policy):
    """Repeats a log's picks. A decision is known by where its stream of random numbers starts."""

    def __init__(self, name: str, actions: dict[int, int]) -> None:
        self.name, self._actions = name, actions

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        def answer(observations: Any, legal: Any, rng: Any) -> list[int]:
            return [self._actions[position] for position in rng._positions.tolist()]

        entry = layout_of(game).python_handoff(compiled)
        return [SeatedPolicy(self.name, entry, None, answer, True)] * len(game.decisions)


def match_of_log(log: PlaytestLog, game: Game) -> Match:
    """Its game 0 is the logged one. A game that was not finished is cut off where it stood."""
    stepped, actions, steps = SteppedGame(game, log.header.seed), {}, 0
    for pick in repeat(stepped, log.moves, log.path):
        actions[stepped.state.ledger.policy_position] = game.actions[pick.action]
        steps = stepped.state.ledger.steps
    if not stepped.state.over:
        steps = steps if log.is_over else stepped.state.ledger.steps
        if not picks_of(log.moves) or not steps:
            raise InputError(f"Nobody moved in {log.path}, so there is nothing to replay.")
        game = game.with_settings({"max_steps": steps})
    policies = [LoggedPicks(name, actions) for name in log.names]
    return Match(game, policies, log.header.seed, compiled=False)
