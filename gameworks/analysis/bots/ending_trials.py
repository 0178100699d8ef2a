"""A decider that tries each legal action on copies of the game, to see how it would end.

It is compiled like a policy. It only takes notes: the policy that it wraps makes the choice.
"""

from collections.abc import Callable
from typing import Any

from gameworks.engine.driver import ANSWERED, OVER, Seating, copy_slot
from gameworks.kit.annotations import Array, Pointer
from gameworks.kit.primitives import call, local, reinterpret
from gameworks.kit.records import Code, Record
from gameworks.kit.streams import Rng, mix64
from gameworks.policies.determinization import detach_from_real_game, win_share
from gameworks.policies.network.effects import GOES_ON, LOST, WON, ending_after_passes

DEALS = 64
"""An ending is sure if it comes in each of so many new deals, with new dice."""
PLAYOUTS, REAL_CHANCE = 40, 0.1


class Notes(Record):
    """On one game. Turns are stored plus 1, so that 0 means none."""

    winning_turns: int  # how many turns offered a sure win
    last_winning_turn: int
    takes_win: int  # 1 if its last choice in that turn was a sure win
    last_losing_turn: int  # in which it chose a sure defeat over a real chance


class TrialConfig(Record):
    advance: Pointer[Code]
    pausing: Pointer[Seating]
    playing: Pointer[Seating]
    notes: Pointer[Array[Notes]]  # by the game's number
    pass_action: int  # -1 if the game has none
    judges_defeats: bool


def trial_function(
    slot_type: type[Record], resample: Callable[[Any, int, Rng], None]
) -> Callable[[Any], int]:
    def copy_game(fork: Any, slot: Any, rng: Rng, redeals: bool) -> None:
        copy_slot(fork, slot)
        detach_from_real_game(fork, rng.word())
        if redeals:
            resample(fork.state, slot.state.seat, rng)

    def ending(config: TrialConfig, fork: Any, action: int) -> int:
        """After the action, and after passing on whatever else the seat may do in this turn."""
        seat, turn = fork.state.seat, fork.state.turn
        fork.seating, fork.action, fork.status = config.pausing, action, ANSWERED
        call(config.advance, fork)
        found = ending_after_passes(config.advance, fork, seat, turn, config.pass_action)
        return found if fork.state.turn == turn else GOES_ON

    def is_sure(
        config: TrialConfig, fork: Any, slot: Any, action: int, wanted: int, rng: Rng
    ) -> bool:
        # The real deal comes first, because it needs no redeal and rules out most actions.
        for deal in range(DEALS):
            copy_game(fork, slot, rng, deal > 0)
            if ending(config, fork, action) != wanted:
                return False
        return True

    def keeps_chance(config: TrialConfig, fork: Any, slot: Any, action: int, rng: Rng) -> bool:
        won = 0.0
        for _ in range(PLAYOUTS):
            copy_game(fork, slot, rng, True)
            fork.seating, fork.action, fork.status = config.playing, action, ANSWERED
            if call(config.advance, fork) == OVER:
                won += win_share(fork.state, slot.state.seat)
        return won >= REAL_CHANCE * PLAYOUTS

    def decide(slot: Any) -> int:
        config, state = reinterpret(slot.parameters, TrialConfig), slot.state
        decider = config.playing.deciders[state.seat][state.decision]
        slot.parameters = decider.parameters
        chosen = call(decider.entry, slot)

        notes, turn, rng = config.notes[slot.game], state.turn + 1, local(Rng)
        rng.position = mix64(state.ledger.policy_position)
        fork: Any = local(slot_type)
        for action in slot.legal:
            if notes.last_winning_turn != turn and is_sure(config, fork, slot, action, WON, rng):
                notes.winning_turns += 1
                notes.last_winning_turn = turn
        if notes.last_winning_turn == turn:
            notes.takes_win = int(is_sure(config, fork, slot, chosen, WON, rng))
        if config.judges_defeats and is_sure(config, fork, slot, chosen, LOST, rng):
            for action in slot.legal:
                is_open = action != chosen and notes.last_losing_turn != turn
                if is_open and keeps_chance(config, fork, slot, action, rng):
                    notes.last_losing_turn = turn
        return chosen

    return decide
