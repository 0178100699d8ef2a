"""The package works away from its checkout. Its dependencies are borrowed from the tests'."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gameworks as gw

ROOT = Path(__file__).parents[1]
PLAY = "simulate gigantomaskmarade --players 4 --games 1000 --policy greedy --seed 1 --json"


def run(*words, **more):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_wheel(source):
    run(sys.executable, "-m", "build", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    git = "git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"
    for words in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *words)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("packed", [as_wheel, pytest.param(as_git_url, marks=pytest.mark.slow)])
def test_an_installed_copy_plays(packed, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "gameworks", source / "gameworks")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    offline = "--no-deps", "--no-index", "--no-build-isolation"
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, packed(source))

    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    home = run(sys.executable, "-c", "import gameworks; print(gameworks.__file__)", **there)
    assert Path(home.strip()).is_relative_to(site)
    command = site / "bin" / "gameworks"
    expected = gw.simulate("gigantomaskmarade", "greedy", 1000, 1).to_dict()
    assert json.loads(run(command, *PLAY.split(), **there)) == expected
    sheets = [path.relative_to(ROOT) for path in ROOT.glob("gameworks/games/*/cards.csv")]
    assert sheets and all((site / sheet).exists() for sheet in sheets)
    run(command, "new", "mine", **there)
    run(command, "replay", "blackout", "--plain", "--html", "--out", "game.html", **there)
    assert "stepper" in (tmp_path / "game.html").read_text("utf-8")
