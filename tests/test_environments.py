"""Gameworks works with the oldest libraries that it allows, and on the newest Python.

uv builds both environments in `build/environments`, where they stay for the next run.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
HOME = ROOT / "build" / "environments"
NEWEST_PYTHON = "3.14"
UV = [sys.executable, "-m", "uv"]
TEST_TOOLS = ["pytest", "hypothesis", "duckdb"]

SAME_OUTPUT = [
    "simulate gigantomaskmarade --games 500 --seed 1 --set deck.de=1",
    "simulate blackout --games 200 --seed 1",
    "simulate tic_tac_toe --policy search:budget=16 --policy random --games 50 --seed 1",
    "simulate pig --games 20 --seed 1 --plain",
    "replay gigantomaskmarade 3 --seed 1",
    "list gigantomaskmarade",
    "cards gigantomaskmarade --games 300 --seed 1",
    "compare gigantomaskmarade --change rulings.tunnels=one_hop --games 300 --seed 1",
    "sweep gigantomaskmarade --vary players=2..3 --games 300 --seed 1 --plot sweep.png",
    "tournament pig --policy random --policy hold --games 300 --seed 1 --out table.csv",
    "skill pig --games 100 --seed 1",
]
# Each command, and what it prints.
SESSIONS = {
    "help": [("--help", "simulate"), ("simulate --help", "--games")],
    "report": [("report gigantomaskmarade --games 300 --seed 1 --out page.html", "page.html")],
    "authoring": [
        ("new mine", "mine.py"),
        ("check mine.py", "no mistake found"),
        ("simulate mine.py --games 300 --out run", "300 simulated games"),
        ("verify run", "300. All match"),
    ],
    "calibration": [
        ("calibrate --simulate sheet.csv --players 3 --games 2 --seed 1", "sheet.csv"),
        ("calibrate sheet.csv", "sheet.toml"),
    ],
}
# These cover bad input, stored runs, `serve`, and the extras.
TEST_FILES = [
    "test_command_line.py",
    "test_pettingzoo.py",
    "test_copies.py",
    "test_clusters.py",
    "test_sheets.py",
    "test_tuning.py",
    "test_reading.py",
    "test_format_1.py",
    "test_first_release.py",
    "test_playthroughs.py",
    "test_server.py",
]


def run(*words, cwd=ROOT):
    variables = os.environ | {"PYTHONPATH": str(ROOT)}
    command = list(map(str, words))
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=variables)
    assert done.returncode == 0, f"{shlex.join(command)}\n{done.stdout}\n{done.stderr}"
    return done


def gameworks(python, command, folder):
    return run(python, "-m", "gameworks", *shlex.split(command), cwd=folder)


def built(name, interpreter, resolution):
    folder, pins = HOME / name, HOME / f"{name}.txt"
    run(*UV, "venv", "--allow-existing", "--python", interpreter, folder)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    resolve = "compile", "pyproject.toml", "--extra", "all", "--resolution", resolution
    pins.write_text(run(*UV, "pip", *resolve, "--python", python).stdout)
    run(*UV, "pip", "install", "--exact", "--python", python, "--requirement", pins, *TEST_TOOLS)
    return python


@pytest.fixture(scope="module")
def lowest():
    return built("lowest", sys.executable, "lowest-direct")


@pytest.fixture(scope="module")
def newest():
    """uv finds or downloads the interpreter, unless micromamba is there to give it."""
    interpreter = NEWEST_PYTHON
    if shutil.which("micromamba"):
        interpreter = HOME / f"python-{NEWEST_PYTHON}"
        if not interpreter.exists():
            create = "micromamba", "create", "--yes", "--channel", "conda-forge"
            run(*create, "--prefix", interpreter, f"python={NEWEST_PYTHON}")
    python = built(f"newest-{NEWEST_PYTHON}", interpreter, "highest")
    assert run(python, "--version").stdout.startswith(f"Python {NEWEST_PYTHON}.")
    return python


@pytest.fixture(scope="module", params=["lowest", "newest"])
def python(request):
    return request.getfixturevalue(request.param)


def test_every_lower_bound_is_the_version_that_is_tested(lowest):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    wanted = [line for extra in Requirement(*extras["all"]).extras for line in extras[extra]]
    listed = json.loads(run(*UV, "pip", "list", "--format=json", "--python", lowest).stdout)
    installed = {package["name"]: Version(package["version"]) for package in listed}
    bounds = {
        Requirement(line).name: Version(re.search(r">=([\d.]+)", line)[1])
        for line in project["dependencies"] + wanted
    }
    assert {name: installed[name] for name in bounds} == bounds


@pytest.mark.parametrize("command", SAME_OUTPUT)
def test_a_command_prints_what_it_prints_here(python, command, cli, tmp_path, monkeypatch):
    there = gameworks(python, command, tmp_path)
    assert "Warning" not in there.stderr
    monkeypatch.chdir(tmp_path)
    assert there.stdout == cli(*shlex.split(command)).out != ""


@pytest.mark.parametrize("session", SESSIONS)
def test_a_session_of_commands_works(python, session, tmp_path):
    for command, printed in SESSIONS[session]:
        done = gameworks(python, command, tmp_path)
        assert printed in done.stdout + done.stderr
        assert "Warning" not in done.stderr


@pytest.mark.parametrize("name", TEST_FILES)
def test_the_tests_that_lean_on_libraries_pass(python, name):
    (file,) = (ROOT / "tests").rglob(name)
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", file)


@pytest.mark.parametrize("game", ["gigantomaskmarade", "mine.py"])
def test_a_run_stored_here_replays_and_resumes_there(python, game, tmp_path):
    def here(command):
        return gameworks(sys.executable, command, tmp_path).stdout

    def there(command):
        return gameworks(python, command, tmp_path).stdout

    here("new mine")
    here(f"simulate {game} --games 200 --seed 1 --out run")
    assert there("replay run 7") == here("replay run 7")
    there("resume run --games 300")
    there("verify run")
    here("verify run")
    assert here("show run --json") == here(f"simulate {game} --games 300 --seed 1 --json")
