import json
import shlex

import pandas as pd
import pytest

import gameworks as gw
from tests.wording import mentions

SWEEP = """\
# Does the goal matter, caf\u00e9?
analysis = "sweep"
game = "pig"
policy = "hold"
games = 200
seed = 1

[settings]
max_turns = 40

[vary]
goal = [20, 50]
policy.at = [10, 20]
"""


@pytest.fixture
def study(cli, home, monkeypatch):
    """Runs a study that lies in `home`, from another folder."""

    def run(text, *options):
        (home / "study.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        with monkeypatch.context() as patch:
            patch.chdir(home.parent)
            return cli("run", "home/study.toml", *options)

    return run


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        (
            'analysis = "simulate"\npolicy = ["random", "bots.py:timid"]\nsettings.goal = 30',
            "simulate pig --policy random --policy bots.py:timid --set goal=30",
        ),
        ('analysis = "compare"\n[change]\ngoal = 50', "compare pig --change goal=50"),
        (
            'analysis = "sweep"\n[vary]\nplayers = [2, 3]\ngoal = "10..11"',
            "sweep pig --vary players=2,3 --vary goal=10,11",
        ),
        (
            'analysis = "tune"\ntrials = 3\nvary.goal = "10..90"\n'
            '[targets]\nmedian_turns = "5..30"\ntie = "<5%"',
            "tune pig --trials 3 --vary goal=10..90 --target median_turns=5..30 --target tie<5%",
        ),
        (
            'analysis = "tournament"\npolicies = ["random", "hold"]',
            "tournament pig --policy random --policy hold",
        ),
        (
            'analysis = "skill"\nladder = ["random", "hold"]\ntactics = ["hold:at=5"]',
            "skill pig --ladder random --ladder hold --tactic hold:at=5",
        ),
    ],
)
def test_a_study_gives_what_its_command_gives(study, cli, keys, command):
    outcome = study(f'game = "pig"\ngames = 2e2\nseed = 1\n{keys}', "--json")
    assert outcome.code == 0, outcome.err
    typed = cli(*shlex.split(command), "--games", 200, "--seed", 1, "--json")
    assert json.loads(outcome.out) == json.loads(typed.out)


def test_card_impact_goes_by_either_name(study):
    keys = 'game = "snakes_and_ladders"\ngames = 50\nseed = 1\njson = true\nanalysis = '
    result = gw.card_impact("snakes_and_ladders", games=50, seed=1).to_dict()
    assert json.loads(study(keys + '"cards"').out) == result
    assert json.loads(study(keys + '"card_impact"').out) == result


def test_paths_start_at_the_study_file(study, home):
    (home / "boards").mkdir()
    (home / "loop.toml").rename(home / "boards/loop.toml")
    text = """
        analysis = "simulate"
        game = "gigantomaskmarade"
        policy = "random"
        games = 20
        out = 'runs\\first'
        [settings]
        board = 'boards\\loop.toml'
        start_pieces = [0, 1, 0, 2]
        deck = {de = 1}
    """
    assert study(text).code == 0
    settings = gw.load(home / "runs/first").game.settings
    assert (settings.board.squares, settings.deck.de) == (45, 1)
    assert settings.start_pieces == (0, 1, 0, 2)


def test_options_overrule_the_file(study, home):
    outcome = study(SWEEP, "--games", 30, "--seed", 9, "--out", "here.csv", "--json")
    assert (json.loads(outcome.out)["games"], json.loads(outcome.out)["seed"]) == (30, 9)
    assert "measure" in pd.read_csv(home.parent / "here.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_alike(study, encoding):
    saved = SWEEP.replace("\n", "\r\n").replace("games", "Games").encode(encoding)
    assert study(saved).out == study(SWEEP).out != ""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("games =", "gmaes =", "line 5 ... 'gmaes' ... mean 'games'"),
        ("[settings]", "[setings]", "line 8 ... 'setings' ... mean 'settings'"),
        ("analysis =", "analyis =", "line 2 ... 'analyis' ... mean 'analysis'"),
        ('"sweep"', '"swep"', "line 2 ... 'swep' ... mean 'sweep'"),
        ("max_turns", "max_turn", "line 9 ... [settings] ... 'max_turn' ... mean 'max_turns'"),
        ("goal =", "gaol =", "line 12 ... [vary] ... 'gaol' ... mean 'goal'"),
        ("policy.at", "policy.att", "line 13 ... [vary] ... unknown"),
        ("= 40", "= -1", "line 9 ... [settings] ... max_turns ... -1 ... out of range"),
        ("max_turns", "workers", "above the first table"),
        ("= 200", "= 2.5", "line 5 ... games ... whole number"),
        ("= 200", "= [1, 2]", "line 5 ... games ... single value"),
        ('"hold"', '"hodl"', "line 4: Unknown policy 'hodl'"),
        ('"pig"', '"pog"', "line 3: Unknown game 'pog'"),
        ("seed = 1", "seed = 1\nSeed = 2", "is given twice"),
        ("seed = 1", 'json = "no"', "line 6 ... json ... true or false"),
        ("seed = 1", 'out = "runs\\new.csv"', "line 6 ... 'runs\\new.csv' ... control character"),
        ('game = "pig"', "", "game = ... missing"),
        ('analysis = "sweep"', "", "analysis = ... missing ... sweep"),
        ('"pig"', "pig", "not valid TOML"),
    ],
)
def test_a_mistake_gets_its_place_and_its_fix(study, old, new, message):
    outcome = study(SWEEP.replace(old, new))
    assert outcome.code == 2 and "home/study.toml" in outcome.err
    assert mentions(outcome.err, message)


def test_a_study_can_price_a_list_of_cards(cli, tmp_path):
    study = tmp_path / "price.toml"
    study.write_text(
        'analysis = "price"\ngame = "dominion"\ncards = ["Smithy"]\npolicy = "smithy"\n'
        "games = 100\nseed = 1\n[vary]\ncost = [4, 5]\n"
    )
    table = json.loads(cli("run", study, "--json").out)["table"]
    assert [(row["card"], row["cost"]) for row in table] == [("smithy", 4), ("smithy", 5)]
