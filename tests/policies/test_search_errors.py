"""An error says whether it came from a real game or from one that search sampled."""

from dataclasses import replace

import pytest

import gameworks as gw
from gameworks import kit


class Action(kit.Names):
    SIDE = kit.named(2)


class State(kit.State):
    divisor: kit.Hidden[int]


def setup(state):
    state.divisor = 1
    kit.begin_turn(state, 0)


def legal(state, allowed):
    allowed.add_range(0, 2)


def apply(state, action):
    state.score[0] = action // state.divisor
    kit.win(state, 0)


def impossible_deal(state, seat, rng):
    state.divisor = 0


def harmless_deal(state, seat, rng):
    state.divisor = 1


def faulty_setup(state):
    kit.begin_turn(state, 0)


RULES = kit.Rules(
    name="divide",
    players=range(1, 2),
    state=State,
    actions=Action,
    setup=setup,
    legal=legal,
    apply=apply,
    resample=impossible_deal,
)


@pytest.mark.parametrize("policy", ["search:budget=4", "mcts:budget=4"])
def test_only_an_error_in_a_sampled_game_points_to_resample(policy):
    with pytest.raises(gw.PlayError, match=r"(?s)ZeroDivisionError.*`resample`"):
        gw.simulate(RULES, policy, 1, seed=1, compiled=False)
    really_faulty = replace(RULES, setup=faulty_setup, resample=harmless_deal)
    with pytest.raises(gw.PlayError, match="ZeroDivisionError") as raised:
        gw.simulate(really_faulty, policy, 1, seed=1, compiled=False)
    assert "`resample`" not in str(raised.value)
