"""A row depends on the seed and the game's index, and on nothing else."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import gameworks as gw
from gameworks.engine.rows import join
from gameworks.kit import Rng
from gameworks.runs.arguments import match_of
from tests.all_games import ALL_GAMES

GAME = gw.game("gigantomaskmarade")


@pytest.fixture(scope="module")
def table():
    return gw.simulate(GAME, "greedy", 5000, seed=7, workers=1).table


@pytest.mark.parametrize("workers", [2, 3, 8])
def test_workers_change_no_row(table, workers):
    assert gw.simulate(GAME, "greedy", 5000, seed=7, workers=workers).table.equals(table)


@given(st.lists(st.integers(0, 300), max_size=5))
def test_chunks_change_no_row(table, cuts):
    match, ends = match_of(GAME, "greedy", 7), [0, *sorted(cuts), 300]
    rows = join([match.play(range(ends[n], ends[n + 1])) for n in range(len(ends) - 1)])
    assert rows.table().equals(table[:300])


def test_a_short_run_is_the_start_of_a_long_one(table):
    assert gw.simulate(GAME, "greedy", 1000, seed=7).table.equals(table[:1000])


def test_neighbouring_seeds_share_no_game(table):
    other = gw.simulate(GAME, "greedy", 5000, seed=8).table
    assert table.drop(columns="game").merge(other.drop(columns="game")).empty


@pytest.mark.parametrize(
    "environment", [{"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2", "NUMBA_DISABLE_JIT": "1"}]
)
def test_another_process_gives_the_same_rows(table, environment):
    run = "gw.simulate('gigantomaskmarade', games=4, seed=7)"
    code = f"import gameworks as gw; print({run}.table.to_csv())"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.stdout.strip() == table[:4].to_csv().strip(), done.stderr


@pytest.mark.parametrize("name", ALL_GAMES)
def test_plain_python_gives_the_same_rows_and_replays(name):
    plain, compiled = (gw.simulate(name, games=3, seed=2, compiled=on) for on in (False, True))
    assert plain.table.equals(compiled.table)
    assert str(plain.replay(2)) == str(compiled.replay(2))


def test_a_policys_draws_do_not_move_the_deal_or_the_dice():
    def frugal(observation, legal, rng):
        return legal.argmax()

    def lavish(observation, legal, rng):
        for _ in range(observation.turn):
            rng.random()
        return legal.argmax()

    first, second = (gw.simulate(GAME, each, 200, seed=1) for each in (frugal, lavish))
    assert first.events(200).equals(second.events(200))


@pytest.mark.quick
def test_each_turn_has_its_own_dice():
    def first_rolls(policy):
        events = gw.simulate("pig", policy, 50, seed=1).events()
        return events[events.event == "roll"].groupby(["game", "turn"]).pips.first()

    timid, bold = first_rolls("hold:at=5").align(first_rolls("hold:at=30"), join="inner")
    assert len(timid) > 500
    assert timid.equals(bold)


def test_policies_streams_are_uniform_and_unrelated():
    draws = {}

    def noting(observations, legal, rng):
        for seat, turn, value in zip(
            observations.seat, observations.turn, rng.random(), strict=True
        ):
            draws.setdefault((seat, turn), []).append(value)
        return np.ones(len(legal), int)

    game = gw.game("pig", settings={"max_turns": 6})
    gw.simulate(game, gw.policy(noting, "batch"), 20_000, seed=1)
    streams = np.array(list(draws.values()))
    assert stats.kstest(streams.ravel(), "uniform").pvalue > 0.001
    assert np.abs(np.corrcoef(streams) - np.eye(6)).max() < 4.5 / 20_000**0.5


@pytest.mark.quick
def test_the_stream_is_splitmix64():
    assert Rng().word() & 2**64 - 1 == 0xE220A8397B1DCDAF
