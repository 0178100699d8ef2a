import subprocess
import sys
from dataclasses import replace

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.games import pig


@pytest.mark.parametrize(
    ("flags", "only", "passing"),
    [
        ((), "", 3),
        (("--kind", "Cards"), "not mistake", 2),  # `check` is slow to compile a card game
        pytest.param(("--kind", "cards"), "", 3, marks=pytest.mark.slow),
        (("--kind", "board"), "not mistake and not equally", 3),
        pytest.param(("--kind", "board"), "", 5, marks=pytest.mark.slow),
    ],
)
def test_new_writes_a_game_whose_tests_pass(cli, tmp_path, flags, only, passing):
    assert cli("new", tmp_path / "my-game", *flags).code == 0
    assert any(tmp_path.glob("my_game*.csv")) == bool(flags)
    command = [sys.executable, "-m", "pytest", "-q", "-k", only]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert f"{passing} passed".encode() in done.stdout


@pytest.mark.parametrize(
    "command",
    [
        "list",
        "simulate --games 200",
        "replay",
        "cards --games 200",
        "compare --games 200 --set goal=5",
        "sweep --games 200 --vary goal=5,8",
        "tournament --games 20",
        "skill --games 20",
        "report --games 200",
    ],
)
def test_every_command_takes_a_new_game(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    cli("new", "mygame")
    name, *flags = command.split()
    done = cli(name, "mygame.py", *flags)
    assert done.code == 0, done.err
    assert "Mygame" in done.out


@pytest.mark.parametrize("name", ["2fast", "class", "random", "", "taken"])
@pytest.mark.quick
def test_new_refuses_a_bad_name_and_overwrites_nothing(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test_taken.py").write_text("mine")
    assert cli("new", name).code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_new_leaves_a_sheet_that_is_there(cli, tmp_path):
    (tmp_path / "deck.csv").write_text("mine")
    done = cli("new", tmp_path / "deck", "--kind", "cards")
    assert (done.code, "deck.csv already exists" in done.err) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("x = 1", "GAME = Rules"), ("def f(:", "SyntaxError"), ("\n1 / 0", "line 2")],
)
@pytest.mark.quick
def test_a_file_that_is_no_game_says_why(cli, tmp_path, text, message):
    (tmp_path / "game.py").write_text(text)
    done = cli("simulate", tmp_path / "game.py")
    assert (done.code, message in done.err) == (2, True)


def test_an_installed_package_adds_a_game(cli, tmp_path, monkeypatch):
    cli("new", tmp_path / "plugged")
    info = tmp_path / "plugged-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: plugged\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[gameworks.games]\ngems = plugged:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "gems" in cli("list").out
    assert gw.simulate("gems", games=10, seed=1).game.title == "Plugged"


class Side(kit.Names):
    WOLF = kit.named()
    SHEEP = kit.named()


class Farm(kit.State):
    side: kit.Array[int] = kit.trait(Side)


def night(state):
    """The wolf wins 3 nights in 6, the sheep together win 2, and a fire takes the last."""
    wolf, roll = state.chance.below(state.players), state.chance.below(6)
    for seat in range(state.players):
        state.side[seat] = Side.WOLF if seat == wolf else Side.SHEEP
        if (roll < 3) == (seat == wolf):
            kit.win(state, seat, team=True)
    if roll == 5:
        kit.all_lose(state)


def test_teams_losses_and_balance_by_faction():
    rules = kit.Rules(name="farm", players=range(3, 4), state=Farm, setup=night)
    run = gw.simulate(rules, games=100_000, seed=1)
    assert run.outcomes().share.tolist() == pytest.approx([5 / 6, 0, 1 / 6, 0], abs=0.006)
    assert set(run.win_rates().verdict) == {"fair"}
    sides = run.win_rates(by="side")
    assert sides.share.to_dict() == pytest.approx({"wolf": 1 / 2, "sheep": 1 / 6}, abs=0.006)
    assert sides.verdict.tolist() == ["favoured", "handicapped"]
    assert set(run.table.side_0) == {"wolf", "sheep"}


def test_a_turn_that_never_ends_is_truncated():
    endless = replace(pig.GAME, apply=lambda state, action: None)
    table = gw.simulate(endless, "random", 2, seed=1).table
    assert table[["outcome", "turns", "decisions"]].values.tolist() == [["truncated", 1, 10**6]] * 2


def test_a_rule_redefined_in_a_notebook_is_compiled_again():
    notebook = {"kit": kit}
    exec("def setup(state): kit.win(state, winner())", notebook)
    game = gw.game(
        kit.Rules(name="n", players=range(2, 3), state=kit.State, setup=notebook["setup"])
    )
    for seat in (0, 1):
        exec(f"def winner(): return {seat}", notebook)
        assert gw.simulate(game, games=1, seed=1).win_rates().share[seat] == 1
