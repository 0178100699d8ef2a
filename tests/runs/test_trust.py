"""A file from someone else runs only code that the user has used, or keeps beside it."""

import json
import shutil
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.engine.user_code import trust
from gameworks.runs.game_spec import digest

pytestmark = pytest.mark.quick

RUNS = Path(__file__).parent
SCRIPT = """
from pathlib import Path
from gameworks.games.pig import GAME

Path(__file__).with_name("was run").touch()
"""


@pytest.fixture(autouse=True)
def script(tmp_path, monkeypatch):
    """A file of the user's that they have never given to Gameworks."""
    monkeypatch.setenv("GAMEWORKS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(trust, "_trusted", set())
    monkeypatch.chdir(tmp_path)
    Path("inbox").mkdir()
    Path("script.py").write_text(SCRIPT)
    return tmp_path / "script.py"


def rewritten(source, file, change):
    content = json.loads(Path(source).read_text())
    del content["checksum"]
    change(content)
    Path(file).write_text(json.dumps(content | {"checksum": digest(content)}))


def position_naming(source):
    original = RUNS / "positions/format_1/pig.position"
    rewritten(original, "inbox/a.position", lambda content: content.update(sources=[source]))
    return "inbox/a.position"


def assert_refused(outcome):
    assert outcome.code == 2 and "gameworks trust" in outcome.err and "script.py" in outcome.err
    assert not Path("was run").exists()


@pytest.mark.parametrize("source", ["../script.py", "{}", "link.py"])
def test_a_position_runs_no_file_from_elsewhere(cli, script, source):
    if source == "link.py":
        Path("inbox/link.py").symlink_to(script)
    assert_refused(cli("simulate", position_naming(source.format(script))))


def test_a_position_runs_the_file_beside_it():
    shutil.copy("script.py", "inbox")
    assert gw.position(position_naming("script.py")).name == "pig"


@pytest.mark.parametrize("command", ["trust", "list"])
def test_a_file_that_was_named_once_may_be_edited_or_moved(cli, script, command):
    assert cli(command, "script.py").code == 0
    trust._trusted.clear()  # as in another process
    shutil.copy(script, "moved.py")
    script.write_text(SCRIPT + "# edited")
    for source in ("../script.py", "../moved.py"):
        assert gw.position(position_naming(source)).name == "pig"


@pytest.mark.parametrize(
    ("source", "recipe", "files"),
    [
        ("script.py", "random", {}),
        ("pig", "random", {"pig": ["../../script.py"]}),
        ("pig", "script.py:mine", {}),
        ("pig", "search:base=script.py:mine", {}),
        ("pig", {"base": "random", "by_decision": {"play": "script.py:mine"}}, {}),
    ],
)
def test_a_stored_run_runs_no_file_from_elsewhere(cli, source, recipe, files):
    run = shutil.copytree(RUNS / "storage/format_2/run", Path("inbox/run"))

    def change(content):
        content.update(game="pig", source=source, files=files, settings={})
        content["policies"] = [seat | {"recipe": recipe} for seat in content["policies"]]

    rewritten(run / "_manifest.json", run / "_manifest.json", change)
    assert cli("show", run).code == 0
    for command in ("replay", "verify", "resume"):
        assert_refused(cli(command, run))


@pytest.mark.parametrize(
    "lines",
    [
        'analysis = "simulate"\ngame = "../script.py"',
        'analysis = "simulate"\ngame = "pig"\npolicy = "../script.py:mine"',
        'analysis = "compare"\ngame = "pig"\nmeasure = "../script.py:mine"\nchange = {goal = 9}',
    ],
)
def test_a_study_runs_no_file_from_elsewhere(cli, lines):
    Path("inbox/study.toml").write_text(lines)
    assert_refused(cli("run", "inbox/study.toml"))


def test_a_study_runs_the_file_beside_it(cli):
    Path("study.toml").write_text('analysis = "simulate"\ngame = "script.py"\nplain = true')
    assert cli("run", "study.toml", "--games", 2).code == 0 and Path("was run").exists()


def test_a_study_cannot_name_a_scheduler(cli):
    Path("study.toml").write_text('analysis = "simulate"\ngame = "pig"\nscheduler = ""')
    outcome = cli("run", "study.toml")
    assert outcome.code == 2 and "line 3" in outcome.err and "--scheduler" in outcome.err
