"""One game with people in some seats and bots in the rest."""

from collections.abc import Collection, Sequence
from typing import Any

from gameworks.engine.game import rules_of
from gameworks.engine.narration import ending_of
from gameworks.engine.several import Several, several_question
from gameworks.engine.stepped_game import Advisor, SteppedGame
from gameworks.engine.story.lines import Line, Storyteller
from gameworks.engine.story.moments import StoryLog
from gameworks.engine.user_code.loading import describe_error
from gameworks.files.errors import GameworksError, InputError, PlayError
from gameworks.interactive.bots import Bots
from gameworks.interactive.time_limit import time_limit
from gameworks.policies.network.policy import NetworkPolicy, action_probabilities
from gameworks.runs.playtests.entries import Move, Pick, Result
from gameworks.runs.playtests.replaying import pick_at, repeat_move, winners_of
from gameworks.view.text import story_lines

Hint = dict[tuple[int, ...], float | None]
"""Answers, the likeliest first. A learned bot says how often it gives each."""


class InteractiveSession:
    """Game 0 of a seed. A person takes the seat's free choices, and its policy the rest.

    Call `deal` for a new game, or `restore` to go on with an earlier one.
    """

    moves: list[Move]

    def __init__(self, bots: Bots, people: Collection[int], seed: int) -> None:
        self.game, self.people, self.seed, self._bots = bots.game, people, seed, bots
        self._free_choices = rules_of(self.game).free_choices or list(self.game.decisions)
        self._clear()

    @property
    def state(self) -> Any:
        return self._stepped.state

    @property
    def fault(self) -> str | None:
        """What stopped the game. Its state is then the one before the last move."""
        return self.moves[-1].fault

    @property
    def is_over(self) -> bool:
        return self.moves[-1].is_last

    @property
    def legal(self) -> list[int]:
        return [] if self.is_over else self._stepped.legal

    @property
    def whose_turn(self) -> int | None:
        """None in the set-up, and when all pick at once."""
        return self._tellers[None].whose if self._tellers else None

    def news(self, seat: int | None) -> list[Line]:
        """The seat's story since its own last move. The onlooker, None, is told the last move."""
        return self.stories[seat][self._told_before[seat] :]

    def deal(self) -> Move:
        return self._move(None, [])

    def choose(self, actions: Sequence[int]) -> Move:
        """The asked seat's answer: one action, or all the steps of a pick of several."""
        if not self._is_an_answer(actions):
            raise InputError("That pick is not legal here. Choose one of those on offer.")
        return self._move(self.state.seat, actions)

    def before_last_move_of(self, seats: Collection[int]) -> int | None:
        """How many moves an undo by one of these seats keeps. None if they have not moved."""
        own = [number for number, move in enumerate(self.moves) if move.seat in seats]
        return own[-1] if own else None

    def restore(self, moves: Sequence[Move], file: object = "this game") -> None:
        """Play these moves again, from the deal."""
        moves = list(moves)
        self._clear()
        has_memory = any(each.memory_bytes for seat in self._bots.lineup for each in seat)
        for move in moves:
            if not move.fault:
                for pick in repeat_move(self._stepped, move, file):
                    if has_memory and pick.options is None:
                        self._advisor.choice()
                self._tell(move.seat)
        self.moves = moves

    def hint(self) -> Hint:
        """What the asked seat's policy would do."""
        policy, several = self._bots.policies[self.state.seat], self._step_by_step()
        if isinstance(policy, NetworkPolicy) and not several:
            chances = action_probabilities(policy._weights, self.game)(self.state, self.legal)
            return {(n,): chances[n] for n in sorted(chances, key=lambda n: -chances[n])}
        trial, actions = self._stepped, several.actions(several.taken)[:-1] if several else []
        while True:
            legal, advisor = trial.legal, Advisor(trial, self._bots.lineup)
            actions.append(self._bots_choice(advisor) if legal[1:] else legal[0])
            if not several or actions[-1] == several.block.passing:
                return {tuple(actions): None}
            trial = trial.after(actions[-1])

    def _clear(self) -> None:
        self._log = StoryLog(self.game)
        self._stepped = SteppedGame(self.game, self.seed, self._log.record)
        self._advisor = Advisor(self._stepped, self._bots.lineup)
        self.moves = []
        self.stories: dict[int | None, list[Line]] = {seat: [] for seat in (*self.people, None)}
        self._told_before = dict.fromkeys(self.stories, 0)
        self._lasting = dict.fromkeys(self.stories, 0)
        self._tellers: dict[int | None, Storyteller] = {}

    def _is_an_answer(self, actions: Sequence[int]) -> bool:
        """It is judged before any of it is played, so that a refusal tells no secret."""
        if not (several := self._step_by_step()):
            return len(actions) == 1 and actions[0] in self.legal
        picks = [action - several.block.shift for action in actions[:-1]]
        return several.allows(picks) and several.actions(picks) == list(actions)

    def _step_by_step(self) -> Several | None:
        """The open question, if it is a pick of several that takes an action for each thing."""
        several = several_question(self.game, self.state) if self.legal else None
        return None if several is None or several.block.sets else several

    def _move(self, seat: int | None, actions: Sequence[int]) -> Move:
        picks: list[Pick] = []
        ending: dict[str, Any] = {"story": []}
        try:
            self._play(seat, actions, picks)
            self._tell(seat)
            ending["story"] = story_lines(self.news(None))
            if (winners := winners_of(self.state)) is not None:
                ending["result"] = Result(ending=ending_of(self.state), winners=winners)
        except Exception as error:  # the rules' words are code too, and run outside the engine
            ending["fault"] = fault_text(error)
        move = Move(
            seat=seat, picks=picks, turn=self.state.turn, scores=self._stepped.scores, **ending
        )
        self.moves.append(move)
        if move.fault:
            self.restore(self.moves)
        return move

    def _play(self, seat: int | None, actions: Sequence[int], picks: list[Pick]) -> None:
        stepped, state = self._stepped, self.state

        def apply(action: int, by_person: bool) -> None:
            picks.append(pick_at(stepped, action, by_person))
            with time_limit():
                stepped.apply(action)

        if seat is None:
            with time_limit():
                stepped.deal()
        # The engine takes a step that has only one option by itself, and counts it.
        several = self._step_by_step() if actions else None
        first_step = state.ledger.steps - (len(several.taken) if several else 0)
        while not state.over and (step := state.ledger.steps - first_step) < len(actions):
            apply(actions[step], True)
        while not (state.over or self._asks_a_person()):
            apply(self._bots_choice(self._advisor), False)

    def _asks_a_person(self) -> bool:
        decision = self.game.decisions[self.state.decision]
        return self.state.seat in self.people and decision in self._free_choices

    def _bots_choice(self, advisor: Advisor) -> int:
        try:
            return advisor.choice()
        except PlayError as error:
            if error.__cause__ is None:  # compiled code has no traceback, and plain Python has
                Advisor(advisor.stepped, self._bots.plain_lineup).choice()
            raise

    def _tell(self, mover: int | None) -> None:
        moments = self._log.take(self.state)
        if not self._tellers:
            self._tellers = {seat: Storyteller(self.game, moments, seat) for seat in self.stories}
        for seat, story in self.stories.items():
            del story[self._lasting[seat] :]
            if seat in (mover, None):
                self._told_before[seat] = len(story)
            lasting, for_now = self._tellers[seat].go_on(moments, seat in (self.state.seat, None))
            self._lasting[seat] = len(story) + len(lasting)
            story += lasting + for_now


def fault_text(error: Exception) -> str:
    """With the line of the rules that it came from."""
    return str(error) if isinstance(error, GameworksError) else describe_error(error)
