"""After an edit, a new process compiles what the edit reaches, and nothing stale is played."""

import json
import os
import subprocess
import sys

import pytest

GAME = """
import numpy as np
from gameworks import kit

BONUS = 1
TABLE = np.array([0, 1])

class Purse(kit.Record):
    coins: kit.Int16
    debts: kit.Int16

    def worth(self):
        return self.coins - self.debts

class State(kit.State):
    purse: Purse

def own_purse(state):
    return state.purse

def untouched(state):
    return sum([state.chance.below(6) for _ in range(3)])

def bonus(number):
    return number + BONUS + TABLE[1]

def worth_of(purse):
    return purse.worth()

def setup(state):
    kit.begin_turn(state, 0)
    own_purse(state).coins, own_purse(state).debts = untouched(state), 2
    state.score[0] = bonus(worth_of(own_purse(state)))
    kit.best_score_wins(state)

GAME = kit.Rules(name="purse", players=range(2, 3), state=State, setup=setup)
"""
PROGRAM = """
import json, gameworks as gw
from gameworks.compiler.native import calls
compiled, real = [], calls.compile_unit
calls.compile_unit = lambda *given: compiled.append(given[1].__name__) or real(*given)
fast, plain = (gw.simulate("purse.py", games=30, seed=1, compiled=on).table for on in (True, False))
assert fast.equals(plain)
print(json.dumps([compiled, int(fast.score_0.sum())]))
"""


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edits")
    environment = os.environ | {"GAMEWORKS_CACHE": str(folder / "cache")}

    def played(source):
        (folder / "purse.py").write_text(source)
        words = [sys.executable, "-c", PROGRAM]
        return json.loads(subprocess.check_output(words, cwd=folder, env=environment))

    return played, played(GAME)[1], folder / "cache"


def test_an_edit_compiles_the_function_and_its_callers(play):
    played, before, _ = play
    compiled, score = played(GAME.replace("BONUS = 1", "BONUS = 3"))
    assert score == before + 2 * 30
    assert {"bonus", "setup"} <= {*compiled}
    assert not {"untouched", "worth_of", "begin_turn", "below"} & {*compiled}


@pytest.mark.parametrize(
    ("old", "new", "gain"),
    [
        ("self.coins - self.debts", "self.coins + self.debts", 4),
        ("    coins: kit.Int16", "    gems: int\n    coins: kit.Int16", 0),
    ],
)
def test_a_change_to_a_record_reaches_the_functions_that_are_handed_it(play, old, new, gain):
    played, before, _ = play
    compiled, score = played(GAME.replace(old, new))
    assert "worth_of" in compiled
    assert score == before + gain * 30


def test_pieces_that_are_lost_or_damaged_are_compiled_again(play):
    played, before, cache = play
    for number, file in enumerate(sorted(cache.glob("piece_*"))[::3]):
        file.unlink() if number % 2 else file.write_bytes(file.read_bytes()[:-9])
    assert played(GAME.replace("[0, 1]", "[0, 2]"))[1] == before + 30
