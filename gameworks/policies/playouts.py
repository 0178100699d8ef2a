"""Monte Carlo search by successive halving (Karnin, Koren and Somekh, 2013).

Each round tries every remaining action in the same sampled worlds, plays each out, and
drops the worse half. The base policy's own choice is never dropped, and has to be beaten by a
margin: a few noisy playouts should not overrule a sound heuristic.
"""

import math
from collections.abc import Callable
from typing import Any

from gameworks.engine.driver import ANSWERED, OVER, SEATING_SIZE, Flag, Seating
from gameworks.kit.primitives import call, copy_record, local, view
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.state import TRUNCATED
from gameworks.kit.streams import Rng, scramble
from gameworks.policies.imagining import Aids, cut_short, detach


class Runner(Record):
    """An action, and how it has fared against the base policy's choice in the same worlds."""

    action: int
    lead: float
    lead_squares: float


class SearchPlan(Record):
    budget: int
    caution: float
    horizon: int  # in turns
    advance: int
    seatings: int  # the address of a Seating for each seat: how it imagines the table


def search_function(slot_type: type[Record], actions: int, aids: Aids) -> Callable[[Any], int]:
    resample, outlook, payoff, sign = aids.resample, aids.outlook, aids.payoff, aids.sign
    shortlist = make_record("Shortlist", Record, [Field("at", record=Runner, shape=(actions,))])

    def play_out(fork: Any, action: int, advance: int) -> float:
        """What this action is worth to the acting seat."""
        seat, ledger = fork.state.seat, fork.state.ledger
        fork.action, fork.status = action, ANSWERED
        if call(advance, fork) != OVER:
            raise RuntimeError("a playout reached a decision that could not be played")
        if ledger.outcome == TRUNCATED:
            return sign * outlook(fork.state, seat)
        return sign * payoff(fork.state, seat)

    def search(slot: Any) -> int:
        plan, seat = view(SearchPlan, slot.parameters), slot.state.seat
        seating = plan.seatings + seat * SEATING_SIZE
        decider = view(Seating, seating).deciders[seat][slot.state.decision]
        slot.parameters = decider.parameters
        instinct = call(decider.entry, slot)

        rng = local(Rng)
        rng.position = scramble(slot.state.ledger.policy_position)
        listed: Any = local(shortlist)
        runners = listed.at
        count = min(list_actions(runners, slot.legal, instinct, rng), max(plan.budget // 2, 2))
        rounds = math.ceil(math.log2(count))
        world: Any = local(slot_type)
        fork: Any = local(slot_type)
        left = plan.budget
        while rounds and not view(Flag, slot.stop).raised:
            for _ in range(max(left // rounds // count, 1)):
                if view(Flag, slot.stop).raised:
                    break
                copy_record(world, slot)
                world.seating = seating
                detach(world, rng.word())
                cut_short(world.state, plan.horizon)
                resample(world.state, seat, rng)
                par = 0.0
                for place in range(count):
                    copy_record(fork, world)
                    worth = play_out(fork, runners[place].action, plan.advance)
                    par = par if place else worth
                    runners[place].lead += worth - par
                    runners[place].lead_squares += (worth - par) ** 2
                left -= count
            rank_challengers(runners, count)
            count = 1 + max(count // 2, 1)
            rounds -= 1
        challenger = runners[1]
        clear = challenger.lead > plan.caution * math.sqrt(challenger.lead_squares)
        best: int = challenger.action if clear else instinct
        return best

    return search


def list_actions(runners: Any, legal: Any, instinct: int, rng: Rng) -> int:
    """The base policy's choice first, then the others in random order."""
    count = 1
    runners[0].action = instinct
    for action in legal:
        if action != instinct and count < len(runners):
            place = 1 + rng.below(count)
            runners[count].action = runners[place].action
            runners[place].action = action
            count += 1
    return count


def rank_challengers(runners: Any, count: int) -> None:
    spare = local(Runner)
    for unsorted in range(2, count):
        place = unsorted
        copy_record(spare, runners[place])
        while place > 1 and spare.lead > runners[place - 1].lead:
            copy_record(runners[place], runners[place - 1])
            place -= 1
        copy_record(runners[place], spare)
