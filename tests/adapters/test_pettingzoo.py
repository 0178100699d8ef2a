from typing import Annotated

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import gameworks as gw
from gameworks import kit
from gameworks.adapters.pettingzoo import env
from gameworks.engine import catalog

IN_CI = ("pig", "tic_tac_toe", "love_letter")
WITH_DECISIONS = [name for name in catalog.built_in() if len(gw.game(name).actions)]


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice, such as to avoid Dict spaces
@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[] if n in IN_CI else pytest.mark.slow) for n in WITH_DECISIONS],
)
def test_pettingzoos_own_tests_pass(name):
    api_test(env(gw.game(name)), num_cycles=300)
    seed_test(lambda: env(name), num_cycles=100)


def play(environment, seed):
    environment.reset(seed=seed)
    rewards, asked = {}, set()
    for agent in environment.agent_iter():
        seen, rewards[agent], ended, cut, _ = environment.last()
        if not (ended or cut):
            asked.add(environment.unwrapped.game.decisions[int(seen["observation"][1])])
        environment.step(None if ended or cut else seen["action_mask"].argmax())
    return rewards, asked


def test_seats_and_decisions_can_be_left_to_policies():
    game = gw.game("gigantomaskmarade", 3)
    first = gw.mix(lambda seen, legal, rng: legal.argmax(), accept="greedy", turn="random")
    environment = env(game, seats={1: "greedy"}, decisions={"accept": "greedy", "turn": "random"})
    for seed in range(8):
        row = gw.simulate(game, [first, "greedy", first], 1, seed).table.loc[0]
        rewards, asked = play(environment, seed)
        assert rewards == {"player_0": row.win_0, "player_2": row.win_2}
        assert "move" in asked
        assert not asked & {"accept", "turn"}


def test_a_waiting_agent_sees_its_own_view_and_may_do_nothing():
    environment = env("gigantomaskmarade")
    environment.reset(seed=1)
    acting, waiting = (environment.observe(f"player_{seat}") for seat in (0, 1))
    assert (acting["action_mask"].sum(), waiting["action_mask"].sum()) == (3, 0)
    assert np.flatnonzero(acting["observation"] != waiting["observation"]).tolist() == [0]


@pytest.mark.quick
def test_a_game_without_decisions_is_refused():
    with pytest.raises(gw.InputError, match="no decisions"):
        env("snakes_and_ladders")


class Square(kit.Names):
    SQUARE = kit.named(64)


class Decision(kit.Names):
    MARK = kit.picks(Square)


class Board(kit.State):
    marks: kit.PerSeat[Annotated[int, kit.each_bit(Square)]]
    pot: int


async def mark_squares(state):
    for turn in range(4):
        kit.begin_turn(state, turn % 2)
        square = await kit.choose(state, state.seat, Decision.MARK)
        state.marks[state.seat] |= 1 << square
        if square == 7:
            state.pot = 2**24 + 1
    kit.best_score_wins(state)


MARKING = kit.Rules(
    name="marking", players=range(2, 3), state=Board, decisions=Decision, play=mark_squares
)


def seen_after(moves, **options):
    environment = env(MARKING, compiled=False, **options)
    environment.reset(seed=1)
    for move in moves:
        environment.step(move)
    seen = environment.last()[0]
    assert environment.observation_space("player_0").contains(seen)
    return seen["observation"]


@pytest.mark.quick
def test_each_bit_of_a_field_is_a_number_of_its_own():
    marks = seen_after([62, 40, 0])[-129:-1].reshape(2, 64)
    assert [np.flatnonzero(own).tolist() for own in marks] == [[0, 62], [40]]


@pytest.mark.quick
def test_a_whole_number_is_never_rounded():
    with pytest.raises(gw.InputError, match=r"pot holds 16,777,217.*float64"):
        seen_after([7])
    assert seen_after([7], dtype=np.float64)[-1] == 2**24 + 1
    with pytest.raises(gw.InputError, match="float32, float64"):
        env(MARKING, dtype="int8")
