"""Rules that once ended the process, or ended in a traceback of the compiler's own."""

import subprocess
import sys

import pytest

import gameworks as gw
from gameworks import kit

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


def test_large_locals_and_states_fit_a_small_stack(tmp_path):
    (tmp_path / "large.py").write_text(ON_A_SMALL_STACK)
    done = subprocess.run([sys.executable, tmp_path / "large.py"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "2\n"), done.stderr


def depth(n):
    return max(depth(k) for k in range(n)) + 1 if n else 0


def recurring(state):
    state.score[0] = depth(3)
    kit.best_score_wins(state)


def test_a_function_that_calls_itself_from_a_generator_is_named():
    rules = kit.Rules(name="deep", players=range(2, 3), state=kit.State, setup=recurring)
    with pytest.raises(gw.CompileError, match=r"depth.*calls itself"):
        gw.simulate(rules, games=1)


NEIGHBOURS = {0: [1], 1: [0, 2], 2: []}


def walk(state):
    for square in range(3):
        for other in NEIGHBOURS[square]:
            state.score[0] += 10 * square + other
    kit.best_score_wins(state)


def test_a_dict_may_hold_lists_of_several_lengths():
    rules = kit.Rules(name="walk", players=range(2, 3), state=kit.State, setup=walk)
    assert gw.simulate(rules, games=1).table.score_0[0] == 1 + 10 + 12
