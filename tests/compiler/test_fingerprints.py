"""What tells one function from another, for the cache and for stored runs."""

import os
import signal
import sys

import numpy as np
import pytest

import gameworks as gw
from gameworks.compiler import coverage
from gameworks.compiler.fingerprint import fingerprint
from gameworks.engine.user_code.external_inputs import unseeded_draws
from gameworks.engine.user_code.fingerprint import users_fingerprint
from gameworks.engine.user_code.loading import load_file

IMPORTS = "import collections, enum, numba, os, random\nimport numpy as np\n"


@pytest.fixture
def load(tmp_path):
    def load(source):
        (tmp_path / "mine.py").write_text(IMPORTS + source)
        return load_file(tmp_path / "mine.py")

    return load


@pytest.mark.parametrize(
    ("value", "one", "other"),
    [
        ("collections.namedtuple('Limits', '{}')(10, 30)", "careful bold", "bold careful"),
        ("collections.namedtuple('Limits', '{}')", "careful bold", "bold careful"),
        ("collections.namedtuple('Limits', 'at', defaults=[{}])", 1, 2),
        ("enum.Enum('Side', '{}')", "red blue", "blue red"),
        ("np.dtype([('{}', int)])", "a", "b"),
        ("np.zeros((2, 2), order='{}')", "C", "F"),
        ("np.{}(1)", "int8", "int16"),
        ("numba.{}", "int8", "int16"),
        ("np.{}", "floor", "ceil"),
        ("range({})", 2, 3),
        ("slice({})", 2, 3),
        ("(lambda: 0, lambda: {})[1]", 2, 3),
    ],
)
def test_values_that_code_can_tell_apart(load, value, one, other):
    source = f"VALUE = {value}\ndef rule():\n    return VALUE"
    for hashed in (fingerprint, users_fingerprint):
        first, again, second = (hashed(load(source.format(x)).rule) for x in (one, one, other))
        assert first == again != second
    assert not first.python and not first.unread


def test_an_async_function_counts_by_its_source(load):
    source = "async def turn(state):\n    await state.ask({})\nPLAY = {{'turn': turn}}"
    first, same, other = (users_fingerprint(load(source.format(n)).PLAY) for n in (1, "(1)", 2))
    assert first == same != other and not first.python


def test_a_file_that_was_edited_after_loading_does_not_speak_for_the_code(load):
    before = load("def rule():\n    return 1").rule
    after = load("def rule():\n    return 2").rule
    assert users_fingerprint(before).hash != users_fingerprint(after).hash


def test_a_large_array_is_never_cached_and_outlives_its_owner(load, tmp_path, monkeypatch):
    usual = gw.simulate("pig", ["hold:at=17", "random"], 50, seed=1).table
    monkeypatch.setenv("GAMEWORKS_CACHE", str(tmp_path / "cache"))
    source = (
        "TABLE = np.full((400, 400), 17)\ndef big(observation, legal, rng):\n"
        "    return int(observation.total >= TABLE[observation.score[0], observation.total])"
    )
    for _ in range(2):
        module = load(source)
        assert gw.simulate("pig", [module.big, "random"], 50, seed=1).table.equals(usual)
        module.TABLE[:] = 0  # as if its memory had been given to something else
    assert not list(tmp_path.glob("cache/gameworks_*"))
    assert not any(b"numba.dynamic" in piece.read_bytes() for piece in tmp_path.glob("cache/*"))


def test_a_users_fingerprint_ignores_comments_but_not_what_is_reached(tmp_path):
    def of(text):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.py"
        path.write_text(text)
        return users_fingerprint(load_file(path).rule)

    code = "N = 1\ndef helper():\n    return N\ndef rule():\n    return helper()\n"
    assert of(code) == of(code.replace("return N", '"""Why."""\n    return N  # so'))
    assert of(code) != of(code.replace("N = 1", "N = 2"))
    assert of(code) != of(code.replace("return N", "return -N"))


@pytest.fixture
def ctrl_c_heard():
    """A shell's background job starts out deaf to it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_in_a_finaliser_still_stops_compiling(monkeypatch, ctrl_c_heard):
    from gameworks.compiler.native import machine_code

    class Finalised:
        def __del__(self):
            os.kill(os.getpid(), signal.SIGINT)
            sum(range(1000))

    real = machine_code.native_address
    monkeypatch.setattr(
        machine_code, "native_address", lambda *given: [Finalised(), real(*given)][1]
    )
    with pytest.raises(KeyboardInterrupt):
        gw.simulate("pig", games=1)


@pytest.mark.parametrize(
    "helper",
    [
        "def coin():\n    return random.random()  # here",
        "from random import choice\ndef coin():\n    return choice([0, 1])  # here",
        "def coin():\n    import random as r\n    return r.random()  # here",
        "def coin():\n    from numpy.random import rand\n    return rand()  # here",
        "def coin():\n    return np.random.default_rng().random()  # here",
        "OWN = np.random.default_rng(1)\ndef coin():\n    return OWN.random()  # here",
        "def coin():\n    return os.urandom(1)[0]  # here",
        "class A:\n    def toss(self):\n        return random.random()  # here\ncoin = A().toss",
        "@numba.njit\ndef coin():\n    return np.random.random()  # here",
    ],
)
def test_a_draw_from_elsewhere_is_found_in_any_helper(load, helper):
    deep = "\nHELPERS = {0: [lambda: coin()]}\ndef policy(observation, legal, rng):\n"
    policy = gw.policy(load(f"{helper}{deep}    return HELPERS[0][0]()").policy, "python")
    with pytest.raises(gw.InputError, match=r"(?s)seed does not fix.*# here$"):
        gw.simulate("pig", policy, games=1, compiled=False)


def test_rules_that_draw_from_elsewhere_are_refused(load):
    source = (
        "from gameworks import kit\ndef setup(state):\n    kit.win(state, random.randrange(2))\n"
        "GAME = kit.Rules(name='toss', players=range(2, 3), state=kit.State, setup=setup)"
    )
    with pytest.raises(gw.InputError, match=r"`random\.randrange`"):
        gw.simulate(load(source).GAME, games=1)


def test_a_generator_seeded_from_the_rng_is_sound():
    assert not unseeded_draws(lambda seen, legal, rng: np.random.default_rng(rng.word()).random())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "mine.py").write_bytes("# dé\r\ndef die():\r\n    return 'dé'".encode(encoding))
    die = load_file(tmp_path / "mine.py").die
    assert die() == "dé" and not users_fingerprint(die).python


@pytest.mark.quick
def test_what_a_check_has_reached_does_not_make_it_compile_again():
    before = fingerprint(coverage.reach)
    coverage.MARKS[-1] ^= 1
    assert fingerprint(coverage.reach) == before
    coverage.MARKS[-1] ^= 1
