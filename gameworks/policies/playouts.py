"""Monte Carlo search by successive halving (Karnin, Koren and Somekh, 2013).

Each round tries every remaining action in the same sampled worlds, plays each to the end, and
drops the worse half. The base policy's own choice is never dropped, and has to be beaten by a
margin: a few noisy playouts should not overrule a sound heuristic.
"""

import math
from collections.abc import Callable
from typing import Any

from gameworks.engine.driver import ANSWERED, OVER, Flag, Seating, key_game, policy_position
from gameworks.kit.primitives import call, copy_record, count_bits, local, view
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.streams import Rng, scramble


class Plan(Record):
    budget: int
    caution: float
    advance: int
    seatings: int  # the address of a Seating for each seat: how it imagines the table


def search_function(
    lane_type: type[Record], actions: int, resample: Callable[[Any, int, Rng], None], stride: int
) -> Callable[[Any], int]:
    shortlist = make_record(
        "Shortlist",
        Record,
        [Field("action", "q", shape=(actions,)), Field("wins", "d", shape=(actions,))],
    )

    def search(lane: Any) -> int:
        plan, seat = view(Plan, lane.parameters), lane.state.seat
        seating = plan.seatings + seat * stride
        chair = view(Seating, seating).chairs[seat][lane.state.decision]
        lane.parameters = chair.parameters
        instinct = call(chair.entry, lane)

        rng = local(Rng)
        rng.position = scramble(policy_position(lane))
        runners: Any = local(shortlist)
        count = min(list_actions(runners, lane.legal, instinct, rng), max(plan.budget // 2, 2))
        rounds = math.ceil(math.log2(count))
        world: Any = local(lane_type)
        fork: Any = local(lane_type)
        worlds, left = 0, plan.budget
        while rounds and not view(Flag, lane.stop).raised:
            for _ in range(max(left // rounds // count, 1)):
                if view(Flag, lane.stop).raised:
                    break
                copy_record(world, lane)
                world.seating = seating
                detach(world, rng.word())
                resample(world.state, seat, rng)
                for place in range(count):
                    copy_record(fork, world)
                    runners.wins[place] += play_out(fork, runners.action[place], plan.advance)
                worlds += 1
                left -= count
            rank_challengers(runners, count)
            count = 1 + max(count // 2, 1)
            rounds -= 1
        margin = plan.caution * math.sqrt(worlds)
        best: int = runners.action[1 if runners.wins[1] > runners.wins[0] + margin else 0]
        return best

    return search


def list_actions(runners: Any, legal: Any, instinct: int, rng: Rng) -> int:
    """The base policy's choice first, then the others in random order."""
    count = 1
    runners.action[0] = instinct
    for action in legal:
        if action != instinct and count < len(runners.action):
            place = 1 + rng.below(count)
            runners.action[count] = runners.action[place]
            runners.action[place] = action
            count += 1
    return count


def detach(world: Any, key: int) -> None:
    """Cut a copy loose from the real game's dice, log and skipped firing."""
    world.state.ledger.log = 0
    world.state.ledger.skipped_firing = 0
    key_game(world, key)


def play_out(fork: Any, action: int, advance: int) -> float:
    """The acting seat's share of the win, after this action."""
    seat = fork.state.seat
    fork.action, fork.status = action, ANSWERED
    if call(advance, fork) != OVER:
        raise RuntimeError("a playout reached a decision that could not be played")
    winners = fork.state.ledger.winners
    return 1 / count_bits(winners) if winners >> seat & 1 else 0.0


def rank_challengers(runners: Any, count: int) -> None:
    action, wins = runners.action, runners.wins
    for unsorted in range(2, count):
        place = unsorted
        while place > 1 and wins[place] > wins[place - 1]:
            wins[place], wins[place - 1] = wins[place - 1], wins[place]
            action[place], action[place - 1] = action[place - 1], action[place]
            place -= 1
