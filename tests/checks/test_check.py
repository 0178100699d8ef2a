"""`check` on a small card game, broken in each way."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import gameworks as gw
from gameworks.engine import catalog

SOUND = Path(__file__).with_name("high_card_with_legal_and_apply.py").read_text()
DEAL = "    begin_turn(state, 0)\n"
PLAY = "    state.played[seat] = card\n"
LEGAL = "    legal.update(state.hand[state.seat])\n"


def after(line, code):
    return line, line + "".join(f"    {added}\n" for added in code.split("\n"))


def broken(tmp_path, *edits):
    path, text = tmp_path / "broken.py", SOUND
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    path.write_text("import random\n" + text)
    return path


def in_a_process(*words):
    command = [sys.executable, "-m", "gameworks", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True)
    return SimpleNamespace(code=done.returncode, out=done.stdout)


RARELY = "if state.chance.below(3000) == 0:\n    "
BREAKS = {
    "a decision with no legal action": [
        ("legal.update(state.hand[state.seat])", "legal.add_range(0, 20 * (state.turn < 4))"),
    ],
    "chance that the seed does not fix": [after(PLAY, "state.score[seat] += random.randrange(9)")],
    "a result that changes between runs": [
        ("CARDS = 20", "CARDS, CALLS = 20, [0]",
         *after(PLAY, "CALLS[0] += 1\nstate.score[seat] += CALLS[0]")),
    ],
    "a result that differs between compiled and plain Python": [
        after(PLAY, "state.score[seat] += (card + 2) * 2**62 * 4 % 7"),
    ],
    "an observation that leaks what is hidden": [
        ("observation.hand.update(state.hand[seat])", "observation.hand.update(state.hand[0])"),
        ("hand: Hidden[Array[BitSet]]", "hand: Array[BitSet]"),
        after(LEGAL, "legal.update(state.hand[0])"),
    ],
    "Hidden fields but no resample": [("    resample=resample,\n", "")],
    "a resample that changes nothing": [("resample=resample", "resample=lambda a, b, c: None")],
    "a resample that leaves a secret as it is": [
        ("    hand: Hidden", "    last: Hidden[int]\n    hand: Hidden",
         *after(PLAY, "state.last = card")),
    ],
    "an observation with a field that nothing fills": [
        ("    observe=observe,\n", ""),
        ("    unplayed: BitSet\n    played", "    unseen: BitSet\n    played"),
    ],
    "a game that does not end": [("best_score_wins(state)", "deal(state)")],
    "a rule that does not end": [
        after(PLAY, "while card >= 0:\n    card = card % 7"),
        after(PLAY, RARELY + "while state.chance.below(2) < 2:\n        state.chance.random()"),
    ],
    "a number that overflows its field": [
        after(PLAY, "state.played[seat] = card * 50"),
        after(PLAY, RARELY + "state.played[seat] = 1000"),
    ],
    "an index out of range": [
        after(PLAY, "state.played[seat + card] = card"),
        after(PLAY, RARELY + "state.played[seat + 9] = card"),
        after(LEGAL, "legal.add(40)"),
    ],
    "a rule that cannot be compiled": [after(PLAY, "sorted({'a': object()})")],
    "a rule that raises an exception": [after(PLAY, "state.scroe[seat] = 1")],
}  # fmt: skip
SLOW_CASES = (
    ("a rule that does not end", 1),  # it takes a minute to be sure
    ("a resample that leaves a secret as it is", 0),
    ("an observation with a field that nothing fills", 0),
    ("an observation with a field that nothing fills", 1),
)
# These are found only after the game has been compiled, which takes seconds. The case
# "a resample that changes nothing" takes that path, and the rest are checked in plain Python.
IN_PLAIN_PYTHON = (
    "Hidden fields but no resample",
    "a resample that leaves a secret as it is",
    "an observation with a field that nothing fills",
)


@pytest.mark.parametrize(
    ("kind", "edit"),
    [
        pytest.param(
            kind, edit, id=f"{kind} {n}", marks=pytest.mark.slow if (kind, n) in SLOW_CASES else []
        )
        for kind in BREAKS
        for n, edit in enumerate(BREAKS[kind])
    ],
)
def test_each_mistake_is_named(cli, tmp_path, monkeypatch, kind, edit):
    if kind in IN_PLAIN_PYTHON:
        monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    # A compiled loop that never ends keeps a core busy for as long as its process lives.
    run = in_a_process if kind == "a rule that does not end" else cli
    games = 50 if kind in IN_PLAIN_PYTHON else 2000
    done = run("check", broken(tmp_path, *edit), "--seed", 1, "--games", games)
    assert done.code == 1
    assert f"Mistake: {kind}." in done.out
    if "resample" not in kind and kind.split()[-1] not in ("compiled", "fills", "fix"):
        assert "up to then:" in done.out
        assert "gameworks replay" in done.out


def test_a_mistake_shows_the_line_and_its_replay_fails_alike(cli, tmp_path):
    path = broken(tmp_path, *after(PLAY, "state.played[seat] = card * 50"))
    (mistake,) = gw.check(path, seed=1).mistakes
    assert "state.played[seat] = card * 50" in mistake.detail
    done = cli(*mistake.command.split()[1:])
    assert done.code == 2
    assert "OverflowError" in done.err
    assert mistake.replay in done.err


CHECKED_IN_CI = ("pig", "kuhn_poker")  # one without secrets, and one with them


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in CHECKED_IN_CI else pytest.mark.slow)
        for name in catalog.built_in()
    ],
)
def test_every_built_in_game_passes(cli, name):
    done = cli("check", name, "--seed", 1, "--games", 1000)
    assert (done.code, "no mistake found" in done.out) == (0, True), done.out


@pytest.mark.parametrize(
    ("edit", "advice"),
    [
        (("plays the {n}", "plays the {card}"), "{seat} and {n}"),
        (("    events=Event,\n", ""), "not among the `events`"),
        (("events=Event,", "events=Event, words={'points': ['none']},"), "have no points"),
        (("for {points}.", "for {points} {b} {c} {d}."), "too many fields"),
        (after(PLAY, "tell(state, 0, seat, 'x')"), "text where a number"),
        (
            ("CARDS = 20", "CARDS, WORTH = 20, {'a': 2, 1: 3}", *after(PLAY, "WORTH['a']")),
            "WORTH has keys",
        ),
    ],
)
def test_a_beginners_mistake_gets_its_fix(cli, tmp_path, edit, advice):
    done = cli("replay", broken(tmp_path, *edit), "--seed", 1)
    assert (done.code, advice in done.err) == (2, True), done.err


def test_a_number_of_players_that_was_given_is_the_only_one_played(cli):
    assert "with 3 players" in cli("check", "pig", "--players", 3, "--games", 5).out
    assert "with 2 players" in str(gw.check(gw.game("pig", 2).with_settings({"goal": 9}), 5))
    assert "2, 3" in str(gw.check(gw.game("pig").with_settings({"goal": 9}), 5))
