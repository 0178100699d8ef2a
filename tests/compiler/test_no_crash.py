"""Rules that once ended the process, or ended in a traceback of the compiler's own."""

import subprocess
import sys

import pytest

import gameworks as gw
from gameworks import kit
from tests.wording import mentions

ON_A_SMALL_STACK = """
import threading
import gameworks as gw
from gameworks import kit

class Memo(kit.Record):
    best: kit.Array[int] = kit.array(1_200_000)

class Decision(kit.Names):
    KEEP = kit.picks(bool)

class State(kit.State):
    board: kit.Array[int] = kit.array(62_000)

def remembered(state, place):
    memo = kit.local(Memo)
    memo.best[state.chance.below(len(memo.best))] += 1
    if place < 0:
        return 0
    return memo.best[place]

async def play(state):
    state.board[state.chance.below(9)] = remembered(state, 5) + remembered(state, -2)
    for seat in range(2):
        kit.begin_turn(state, seat)
        state.score[seat] += await kit.choose(state, seat, Decision.KEEP)
    kit.best_score_wins(state)

GAME = kit.Rules(name="large", players=range(2, 3), state=State, decisions=Decision, play=play)
threading.stack_size(1 << 20)
print(len(gw.simulate(GAME, "search:base=mcts,budget=2", games=2, seed=1, workers=1).table))
"""


@pytest.mark.slow
def test_large_locals_and_states_fit_a_small_stack(tmp_path):
    (tmp_path / "large.py").write_text(ON_A_SMALL_STACK)
    done = subprocess.run([sys.executable, tmp_path / "large.py"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "2\n"), done.stderr


RECURSING = """
import sys, threading
import gameworks as gw
from gameworks import kit

class Memo(kit.Record):
    best: kit.Array[int] = kit.array(2000)

def deep(state, left):
    return deep(state, left - 1) + 1 if left else 0

def wide(state, left):
    memo = kit.local(Memo)
    memo.best[state.chance.below(2000)] = left
    return (wide(state, left - 1) if left else 0) + memo.best[state.chance.below(2000)]

class Settings(kit.Settings):
    deep: int = kit.setting(0, "Calls.", low=0, high=10**6)
    wide: int = kit.setting(0, "Calls.", low=0, high=10**6)

class State(kit.State):
    settings: Settings

def setup(state):
    state.score[0] = deep(state, state.settings.deep) + wide(state, state.settings.wide)
    kit.best_score_wins(state)

GAME = kit.Rules(name="deep", players=range(1, 2), state=State, settings=Settings, setup=setup)

def main():
    for settings in {"deep": 401}, {"deep": 10**6}, {"wide": 399}, {"deep": 400}:
        try:
            run = gw.simulate(gw.game(GAME, settings=settings), games=1, workers=1)
            print(run.table.score_0[0])
        except gw.PlayError as error:
            print(repr(str(error)))

threading.stack_size(1 << 20)
thread = threading.Thread(target=main)
thread.start()
thread.join()
"""


def test_recursion_past_its_limit_is_an_error_and_no_crash(tmp_path):
    (tmp_path / "deep.py").write_text(RECURSING)
    done = subprocess.run([sys.executable, tmp_path / "deep.py"], capture_output=True, text=True)
    *errors, within = done.stdout.splitlines()
    assert (done.returncode, within) == (0, "400"), done.stderr
    for error, name in zip(errors, ["deep", "deep", "wide"], strict=True):
        assert mentions(error, f"calls itself ... 400 ... {name}(state, left - 1)")


NEIGHBOURS = {0: [1], 1: [0, 2], 2: []}


def walk(state):
    for square in range(3):
        for other in NEIGHBOURS[square]:
            state.score[0] += 10 * square + other
    kit.best_score_wins(state)


def test_a_dict_may_hold_lists_of_several_lengths():
    rules = kit.Rules(name="walk", players=range(2, 3), state=kit.State, setup=walk)
    assert gw.simulate(rules, games=1).table.score_0[0] == 1 + 10 + 12
