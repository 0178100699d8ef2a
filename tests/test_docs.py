"""The code in the docs and the notebooks runs.

A block whose first line is `# name.ext` is saved as that file. Other Python runs in one namespace
for each page, and so does each `gameworks` command. Numbers of games are cut down.
"""

import os
import re
import shlex
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from gameworks.games.blackout.people import BY_PROFILE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
BLOCK = re.compile(r"^```(\w+)\n(?:# (\w+\.\w+)\n)?(.*?)^```", re.M | re.S)
TAKES_LONG = ("simulate", "report", "cards", "compare", "sweep", "tune", "tournament", "skill")
FEW = 300


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


def fewer_games(code):
    return re.sub(r"\b(games ?= ?)\d+(_\d+)+", rf"\g<1>{FEW}", code)


def commands(code):
    for line in code.splitlines():
        words = shlex.split(re.sub(r" --(games|precision) \S+", "", line), comments=True)
        if words[:1] == ["gameworks"] and "--scheduler" not in words:
            yield words[1:] + ["--games", FEW] * (words[1] in TAKES_LONG)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_a_pages_code_runs(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "bots", None)
    del sys.modules["bots"]  # and again afterwards
    namespace = {}
    for language, name, code in blocks(page):
        if name:
            with Path(name).open("a", encoding="utf-8") as file:
                file.write(fewer_games(code))
        elif language == "python":
            exec(fewer_games(code), namespace)
        elif language == "sh":
            for words in commands(code):
                done = cli(*words)
                assert done.code == 0, (words, done.out, done.err)


def test_the_how_to_builds_the_example():
    parts = [
        code for _, name, code in blocks(ROOT / "docs/how-to/own-game.md") if name == "high_card.py"
    ]
    assert "\n\n".join(parts) == (ROOT / "examples/high_card.py").read_text("utf-8")


def test_the_profiles_in_the_docs_are_those_that_play():
    page = (ROOT / "docs/reference/games/blackout.md").read_text("utf-8")
    for name, values in BY_PROFILE.items():
        assert f"| `{name}` | {' | '.join(map(str, values))} |" in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()


def plots(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_holds_its_plots(path, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    notebook = nbformat.read(path, 4)
    stored = plots(notebook)
    assert '"stderr"' not in path.read_text("utf-8")  # warnings would show a machine's paths
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert plots(notebook) == stored >= 2
