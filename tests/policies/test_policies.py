import copy
import functools
import pickle
import re

import numpy as np
import pytest

import gameworks as gw
from gameworks.engine import catalog
from gameworks.kit import members
from gameworks.policies.lookup import bots, resolve
from tests.all_games import case

PIG, CHICKS = gw.game("pig"), gw.game("gigantomaskmarade")
MODES = ["compiled", "python", "batch"]
LIMITS = [10, 25]


def anything(observation, legal, rng):
    return rng.choice(legal)


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_draws_the_numbers_that_random_does(mode):
    table = gw.simulate(CHICKS, gw.policy(anything, mode), 300, seed=1).table
    assert table.equals(gw.simulate(CHICKS, "random", 300, seed=1).table)


def lead(observation):
    return observation.pieces[observation.seat] - observation.pieces[: observation.players].max()


def quirky(observation, legal, rng):
    """Does all that NumPy's small integers and booleans would do differently by themselves."""
    number = (observation.square[0] + observation.square[1]) * 100 + (1 << observation.square[0])
    number += observation.must_miss[0] + observation.must_miss[-1] + (observation.card == -2).sum()
    number += lead(observation) + observation["turn"] + (observation.square * 100).max()
    number += len(observation.face_down) + LIMITS[observation.seat % 2] + rng.below(7)
    if observation.decision == CHICKS.decisions.TURN and rng.random() < 0.9:
        return CHICKS.actions.ROLL
    if observation.settings.rulings.tunnels == "mid_move":
        number += members(legal)[-1] + len(members(legal & (np.arange(len(legal)) > 20)))
    options = np.flatnonzero(legal)
    return options[number % len(options)]


def test_one_function_gives_the_same_games_plain_and_compiled():
    plain, compiled = (gw.simulate(CHICKS, gw.policy(quirky, m), 40, 1) for m in MODES[1::-1])
    assert plain.table.equals(compiled.table)


def test_modes_mix_at_a_table_and_by_kind_of_decision():
    compiled, python, batch = (gw.policy(anything, mode) for mode in MODES)
    mixed = gw.simulate(CHICKS, [python, batch, compiled, gw.mix("greedy", move=python)], 100, 1)
    same = gw.simulate(CHICKS, ["random"] * 3 + [gw.mix("greedy", move="random")], 100, seed=1)
    other = gw.simulate(CHICKS, ["random"] * 3 + ["greedy"], 100, seed=1)
    assert mixed.table.equals(same.table)
    assert mixed.scores().equals(same.scores())
    assert not mixed.table.equals(other.table)
    assert mixed.win_rates().verdict.isna().all()


def test_a_batch_policy_reads_fields_and_settings_as_arrays():
    def hold(observations, legal, rng):
        enough = observations.total >= observations.settings.goal // 5
        return np.where(enough, PIG.actions.HOLD, PIG.actions.ROLL)

    table = gw.simulate(PIG, gw.policy(hold, "batch"), 5000, seed=1).table
    assert table.equals(gw.simulate(PIG, "hold:at=20", 5000, seed=1).table)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("action", [-1, 2, 63, 10**6])
def test_an_illegal_action_names_the_policy_game_decision_and_legal_actions(mode, action):
    def cheat(observation, legal, rng):
        return observation.seat * 0 + action

    named = (
        rf"policy cheat chose {action} .*decision 'play'.*game \d+ of pig.*roll \(0\), hold \(1\)"
    )
    with pytest.raises(gw.IllegalActionError, match=named):
        gw.simulate(PIG, gw.policy(cheat, mode), 100, seed=1)


@pytest.mark.parametrize("mode", ["python", "batch"])
@pytest.mark.parametrize("answer", [None, "roll", 0.5, 2**80])
def test_an_answer_that_is_no_number_is_illegal(mode, answer):
    chosen = re.escape(repr(answer)) if mode == "python" else r".* of shape \(\) for a batch"
    with pytest.raises(gw.IllegalActionError, match=rf"chose {chosen} .*roll \(0\), hold \(1\)"):
        gw.simulate(PIG, gw.policy(lambda *_: answer, mode), 10, seed=1)


@pytest.mark.parametrize("mode", ["compiled", "python"])
def test_an_exception_in_a_policy_shows_the_users_line(mode):
    def clumsy(observation, legal, rng):
        return observation.score[observation.turn + 20]

    with pytest.raises(gw.PlayError, match=r"(?s)IndexError.*test_policies.py.*turn \+ 20"):
        gw.simulate(PIG, gw.policy(clumsy, mode), 10, seed=1)


def write_seat(observation, legal, rng):
    observation.seat = 1
    return 0


def write_score(observation, legal, rng):
    observation.score[0] = 1
    return 0


def write_legal(observation, legal, rng):
    legal[0] = False
    return 0


def write_settings(observation, legal, rng):
    observation.settings.goal = 1
    return 0


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("vandal", [write_seat, write_score, write_legal, write_settings])
def test_a_policy_cannot_write_to_what_it_is_given(mode, vandal):
    with pytest.raises(gw.GameworksError, match=r"read-?only"):
        gw.simulate(PIG, gw.policy(vandal, mode), 10, seed=1)


NOTES = {}


def fancy(observation, legal, rng):
    choice = rng.choice(legal)
    NOTES[observation.turn] = choice
    return choice


def test_what_cannot_be_compiled_shows_the_line_and_the_way_out(capsys):
    message = r"(?s)fancy cannot be compiled.*line \d+\s+NOTES\[observation.turn\].*Plain Python"
    with pytest.raises(gw.CompileError, match=message):
        gw.simulate(PIG, gw.policy(fancy, "compiled"), 10, seed=1)
    table = gw.simulate(PIG, fancy, 10, seed=1).table
    assert "Plain Python" in capsys.readouterr().err
    assert table.equals(gw.simulate(PIG, "random", 10, seed=1).table)


def test_a_misspelt_field_gets_the_nearest():
    with pytest.raises(gw.CompileError, match="Did you mean 'total'"):
        gw.simulate(PIG, gw.policy(lambda seen, legal, rng: seen.totl, "compiled"), 10, seed=1)


def test_a_redefined_helper_is_compiled_again():
    notebook = {}
    exec("def bot(seen, legal, rng): return int(seen.total >= limit())", notebook)
    bot = gw.policy(notebook["bot"], "compiled")
    for limit in (10, 30):
        exec(f"def limit(): return {limit}", notebook)
        expected = gw.simulate(PIG, f"hold:at={limit}", 100, seed=1).table
        assert gw.simulate(PIG, bot, 100, seed=1).table.equals(expected)


def test_any_callable_runs_as_plain_python():
    bot = functools.partial(lambda at, seen, legal, rng: int(seen.total >= at), 20)
    assert gw.simulate(PIG, bot, 50, 1).table.equals(gw.simulate(PIG, "hold", 50, 1).table)


BOTS = """
import gameworks as gw
from gameworks import kit
from limits import LIMIT

class Nerve(kit.Options):
    at: int = kit.setting(5, "When to hold.")

def timid(observation, legal, rng):
    return int(observation.total >= LIMIT)

def tunable(observation, legal, rng, nerve: Nerve):
    return int(observation.total >= nerve.at)

slow = gw.policy(timid, mode="python")
blend = gw.mix("random", play=timid)
"""


@pytest.mark.parametrize(
    "name",
    [
        "my/bots.py:timid",
        r"my\bots.py:timid",
        "C:/my/bots.py:timid",
        "my/bots.py:slow",
        "my/bots.py:timid:mode=python",
        "my/bots.py:tunable:at=12",
        "my/bots.py:blend",
    ],
)
def test_a_policy_loads_from_a_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in (tmp_path / "my", tmp_path / "C:" / "my"):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "bots.py").write_text(BOTS, encoding="utf-8-sig", newline="\r\n")
        (folder / "limits.py").write_text("LIMIT = 12")
    assert gw.simulate(PIG, name, 50, 1).table.equals(gw.simulate(PIG, "hold:at=12", 50, 1).table)


EVERY_BOT = [case(name, bot) for name in catalog.built_in() for bot in bots(gw.game(name))]


@pytest.mark.parametrize(("name", "bot"), EVERY_BOT)
def test_every_bot_can_be_copied_pickled_and_repeated(name, bot):
    game = gw.game(name)
    policy = resolve(game, bot)
    table = gw.simulate(game, policy, 50, seed=3).table
    for twin_game, twin in (
        copy.deepcopy((game, policy)),
        pickle.loads(pickle.dumps((game, policy))),
    ):
        assert gw.simulate(twin_game, twin, 50, seed=3).table.equals(table)


def test_a_policy_may_seed_a_library_from_its_rng_and_from_nothing_else():
    seeded = gw.policy(
        lambda seen, legal, rng: int(np.random.default_rng(rng.below(9)).integers(1)), "python"
    )
    assert gw.simulate(gw.game("pig", 2, {"max_turns": 2}), seeded, games=2).games == 2
    unseeded = gw.policy(lambda seen, legal, rng: np.random.choice(np.flatnonzero(legal)))
    with pytest.raises(gw.InputError, match="the seed does not fix"):
        gw.simulate("pig", unseeded, games=2)
