"""Monte Carlo search by successive halving (Karnin, Koren and Somekh, 2013).

Each round tries every remaining action in the same sampled worlds, plays each out, and
drops the worse half. The base policy's own choice is never dropped, and has to be beaten by a
margin: a few noisy playouts should not overrule a sound heuristic.
"""

import math
from collections.abc import Callable
from typing import Any

from gameworks.engine.driver import ANSWERED, OVER, PLAYING, SEARCHING, Seating, copy_slot
from gameworks.kit.annotations import Array, Pointer
from gameworks.kit.primitives import call, copy_record, local, reinterpret
from gameworks.kit.records import Code, Field, Record, make_record
from gameworks.kit.state import TRUNCATED
from gameworks.kit.streams import Rng, mix64
from gameworks.policies.determinization import SearchHooks, detach_from_real_game, limit_horizon


class Arm(Record):
    """An action, with the sum of its payoffs less those of the base policy's choice."""

    action: int
    advantage: float
    advantage_squares: float


class SearchConfig(Record):
    budget: int
    caution: float
    horizon: int  # in turns
    advance: Pointer[Code]
    seatings: Pointer[Array[Seating]]  # for each seat: the policies that play its playouts


def search_function(
    slot_type: type[Record], actions: int, hooks: SearchHooks
) -> Callable[[Any], int]:
    resample, outlook, payoff, sign = hooks.resample, hooks.outlook, hooks.payoff, hooks.sign
    arms_type = make_record("Arms", Record, [Field("at", record=Arm, shape=(actions,))])

    def play_out(fork: Any, action: int, advance: Code) -> float:
        """What this action is worth to the acting seat."""
        seat, ledger = fork.state.seat, fork.state.ledger
        fork.action, fork.status = action, ANSWERED
        if call(advance, fork) != OVER:
            raise RuntimeError("a playout reached a decision that could not be played")
        if ledger.outcome == TRUNCATED:
            return sign * outlook(fork.state, seat)
        return sign * payoff(fork.state, seat)

    def search(slot: Any) -> int:
        config, seat = reinterpret(slot.parameters, SearchConfig), slot.state.seat
        seating = config.seatings[seat]
        decider = seating.deciders[seat][slot.state.decision]
        slot.parameters = decider.parameters
        base_action = call(decider.entry, slot)

        rng = local(Rng)
        rng.position = mix64(slot.state.ledger.policy_position)
        listed: Any = local(arms_type)
        arms = listed.at
        count = min(list_actions(arms, slot.legal, base_action, rng), max(config.budget // 2, 2))
        rounds = math.ceil(math.log2(count))
        world: Any = local(slot_type)
        fork: Any = local(slot_type)
        budget_left, slot.status = config.budget, SEARCHING
        while rounds and not slot.stop.value:
            for _ in range(max(budget_left // rounds // count, 1)):
                if slot.stop.value:
                    break
                copy_slot(world, slot)
                world.seating = seating
                detach_from_real_game(world, rng.word())
                limit_horizon(world.state, config.horizon)
                resample(world.state, seat, rng)
                base_value = 0.0
                for index in range(count):
                    copy_slot(fork, world)
                    value = play_out(fork, arms[index].action, config.advance)
                    base_value = base_value if index else value
                    arms[index].advantage += value - base_value
                    arms[index].advantage_squares += (value - base_value) ** 2
                budget_left -= count
            sort_by_advantage(arms, count)
            count = 1 + max(count // 2, 1)
            rounds -= 1
        slot.status = PLAYING
        best_other = arms[1]
        is_better = best_other.advantage > config.caution * math.sqrt(best_other.advantage_squares)
        best: int = best_other.action if is_better else base_action
        return best

    return search


def list_actions(arms: Any, legal: Any, base_action: int, rng: Rng) -> int:
    """The base policy's choice first, then the others in random order."""
    count = 1
    arms[0].action = base_action
    for action in legal:
        if action != base_action and count < len(arms):
            index = 1 + rng.below(count)
            arms[count].action = arms[index].action
            arms[index].action = action
            count += 1
    return count


def sort_by_advantage(arms: Any, count: int) -> None:
    """The best comes second. The base policy's choice stays first."""
    spare = local(Arm)
    for unsorted in range(2, count):
        index = unsorted
        copy_record(spare, arms[index])
        while index > 1 and spare.advantage > arms[index - 1].advantage:
            copy_record(arms[index], arms[index - 1])
            index -= 1
        copy_record(arms[index], spare)
