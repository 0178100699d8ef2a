import json
import subprocess
import sys

import pandas as pd
import pytest

import gameworks as gw
from gameworks.files.terminal import printable
from gameworks.output.display import as_csv

CHICKS = "gigantomaskmarade"


def test_simulate_prints_the_summary(cli):
    done = cli(
        "simulate", CHICKS, "--players", 4, "--games", "2e4", "--policy", "random", "--seed", 1
    )
    assert done.code == 0
    for part in ("20,000 simulated games", "handicapped", "90th percentile", "truncated"):
        assert part in done.out
    assert "fired_masque" in done.out
    assert "rulings.tunnels=mid_move" in done.out


def test_json_and_csv_hold_what_python_gives(cli, tmp_path):
    arguments = ["--games", "1_000", "--seed", 3, "--set", "people.recall=1,0.5,0,1"]
    done = cli("simulate", CHICKS, *arguments, "--json", "--out", tmp_path / "rows.csv")
    game = gw.game(CHICKS, settings={"people": {"recall": [1, 0.5, 0, 1]}})
    run = gw.simulate(game, games=1000, seed=3)
    assert json.loads(done.out) == run.to_dict()
    assert pd.read_csv(tmp_path / "rows.csv").to_csv(index=False) == run.table.to_csv(index=False)


def test_a_drawn_seed_is_shown_and_repeats_the_run(cli):
    first = json.loads(cli("simulate", "pig", "--games", 50, "--json").out)
    again = cli("simulate", "pig", "--games", 50, "--json", "--seed", first["seed"])
    assert json.loads(again.out) == first


def test_replay_tells_a_runs_game_from_its_seed_and_index(cli):
    told = str(gw.simulate(CHICKS, "random", 20, seed=5).replay(17))
    assert cli("replay", CHICKS, 17, "--seed", 5, "--policy", "random").out.strip() == told


def test_list_shows_games_and_marks_rulings_and_assumptions(cli):
    assert "snakes_and_ladders" in cli("list").out
    text = cli("list", CHICKS).out
    lines = {line.split(" = ")[0].strip(): line for line in text.splitlines()}
    assert set(gw.game(CHICKS).settings.flat()) <= set(lines)
    assert "(R)" in lines["rulings.tunnels"]
    assert "(A)" in lines["people.recall"]
    assert "(A)" in lines["board"]


@pytest.mark.parametrize(
    ("arguments", "parts"),
    [
        ("gigantomaskarade", ["Did you mean 'gigantomaskmarade'", "tic_tac_toe"]),
        (f"{CHICKS} --policy gredy", ["Did you mean 'greedy'", "camper"]),
        (f"{CHICKS} --policy greedy:robb=1", ["Did you mean 'rob'"]),
        (f"{CHICKS} --policy greedy:rob", ["NAME:key=value"]),
        (f"{CHICKS} --policy greedy --policy random", ["2 policies for 4 players"]),
        (f"{CHICKS} --policy nowhere.py:bot", ["Cannot read nowhere.py"]),
        (f"{CHICKS} --set tunnels=from_stop", ["Did you mean 'rulings.tunnels'"]),
        (f"{CHICKS} --set rulings.tunnels=from_top", ["Did you mean 'from_stop'", "mid_move"]),
        (f"{CHICKS} --set board=rng", ["Did you mean 'ring'", "crossroads"]),
        (f"{CHICKS} --set board=nowhere.toml", ["Cannot read nowhere.toml"]),
        (f"{CHICKS} --set pieces_to_win=21", ["1 to 20", "nearest is 20"]),
        (f"{CHICKS} --set people.recall=nan", ["not a number", "0 to 1"]),
        (f"{CHICKS} --set people.recall=0,5", ["0 to 1"]),
        (f"{CHICKS} --set people.recall=0,1", ["2 values", "or 4"]),
        (f"{CHICKS} --set start_pieces=5", ["nearest is 4"]),
        (f"{CHICKS} --set mask_starts=4", ["0 to 3"]),
        (f"{CHICKS} --set deck.de=1.5", ["not a whole number"]),
        (f"{CHICKS} --set deck.de", ["KEY=VALUE"]),
        (f"{CHICKS} --set muted=mask", ["Did you mean 'masque'"]),
        (f"{CHICKS} --players 6", ["2, 3, 4, 5", "nearest is 5"]),
        ("pig --games 0", ["nearest is 1"]),
        ("pig --games 1e99", ["out of range"]),
        ("pig --games many", ["whole number"]),
        ("pig --seed -1", ["nearest is 0"]),
        ("pig --workers 0", ["workers"]),
    ],
)
@pytest.mark.quick
def test_bad_input_names_the_cause_and_exits_with_2(cli, arguments, parts):
    done = cli("simulate", *arguments.split())
    assert (done.code, done.out) == (2, "")
    assert [part for part in parts if part not in done.err] == []


def test_users_text_stays_text():
    assert printable("a\x1b[31mb\n") == "a\\x1b[31mb\n"
    table = pd.DataFrame({"name": ["=1+1", "Léa"], "effect": [-1, 2]})
    assert as_csv(table) == "name,effect\n'=1+1,-1\nLéa,2\n"


@pytest.mark.quick
def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gameworks", "--help"],
        capture_output=True,
        text=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "simulate" in done.stdout
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "pandas", "pydantic", "scipy", "matplotlib"}


@pytest.mark.quick
def test_every_public_name_exists():
    assert [name for name in gw.__all__ if type(getattr(gw, name)) is type(sys)] == []
    assert set(gw.__all__) >= {
        "Batch", "CompileError", "Game", "GameworksError", "IllegalActionError", "InputError",
        "PlayError", "Run", "__version__", "card_impact", "check", "compare", "game", "load", "mix",
        "policy", "report", "simulate", "skill", "sweep", "tournament", "tune",
    }  # fmt: skip


@pytest.mark.parametrize("games", ["1000", "1e3", "1_000", "1,000"])
def test_a_number_of_games_can_be_typed_in_several_ways(cli, games):
    assert "1,000 simulated games" in cli("simulate", "pig", "--games", games).out


@pytest.mark.parametrize(
    ("words", "option"),
    [
        ("play pig --seat 0 --seat 1", "--seat"),
        ("simulate pig --players 2 --games 5 --players=3", "--players"),
        ("report pig --out a.html --out a.csv", "--out"),
    ],
)
@pytest.mark.quick
def test_a_second_value_for_an_option_that_takes_one_is_refused(cli, words, option):
    done = cli(*words.split())
    assert done.code == 2 and f"{option} is given 2 times" in done.err


def test_a_flag_or_an_option_that_takes_several_values_may_be_repeated(cli):
    words = "simulate pig --games 5 --plain --json --json --policy hold --policy random"
    assert json.loads(cli(*words.split()).out)["policies"] == ["hold", "random"]
