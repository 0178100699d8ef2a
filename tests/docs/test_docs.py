"""The code in the docs and the notebooks runs, and prints what they show."""

import os
import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from gameworks.games.blackout.people import BY_PROFILE
from tests.docs import BLOCK, PAGES, ROOT, with_fresh_output

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
SLOW_PAGES = (
    "analyses",
    "balance",
    "card-game",
    "design-questions",
    "legal-and-apply",
    "own-game",
    "report",
)


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=pytest.mark.slow if page.stem in SLOW_PAGES else [])
        for page in filter(blocks, PAGES)
    ],
)
def test_a_pages_code_prints_what_the_page_shows(page, tmp_path):
    text = page.read_text("utf-8")
    assert with_fresh_output(text, tmp_path) == text, "`make outputs` rewrites it."


@pytest.mark.parametrize(
    ("shown", "fresh"),
    [("", "1\n\n2\n"), ("1\n\n3\n", "1\n\n2\n"), ("0\n\n...\n", "1\n\n...\n")],
)
def test_stale_output_is_noticed(shown, fresh, tmp_path):
    page = "```python\nprint(1, 2, sep=2 * chr(10))\n```\n\n```output\n{}```\n"
    assert with_fresh_output(page.format(shown), tmp_path) == page.format(fresh)


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\ngameworks list chess\n```\n", "failed"),
        ("```output\n1\n```\n", "follow its code"),
        ("```python\n# test_it.py\ndef test_it(): assert False, 'wrong'\n```\n", "wrong"),
    ],
)
def test_a_failing_command_or_unchecked_output_is_noticed(page, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        with_fresh_output(page, tmp_path)


@pytest.mark.quick
def test_the_how_to_builds_the_example():
    parts = [
        code
        for _, name, code, _ in blocks(ROOT / "docs/how-to/own-game.md")
        if name == "high_card.py"
    ]
    assert "\n\n".join(parts) == (ROOT / "examples/high_card.py").read_text("utf-8")


@pytest.mark.quick
def test_the_tutorial_builds_the_board_game_of_new(cli, tmp_path):
    cli("new", tmp_path / "valley", "--kind", "board")
    page = blocks(ROOT / "docs/tutorials/board-game.md")
    for file in tmp_path.glob("valley*"):
        parts = [code for _, name, code, _ in page if name == file.name]
        assert parts
        assert file.read_text("utf-8").split('"""\n\n', 1)[-1] == "\n\n".join(parts)


def test_the_profiles_in_the_docs_are_those_that_play():
    page = (ROOT / "docs/reference/games/blackout.md").read_text("utf-8")
    for name, values in BY_PROFILE.items():
        assert f"| `{name}` | {' | '.join(map(str, values))} |" in page


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8").lower(), re.M)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.quick
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def plots(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_holds_its_plots(path, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    notebook = nbformat.read(path, 4)
    stored = plots(notebook)
    assert '"stderr"' not in path.read_text("utf-8")  # warnings would show a machine's paths
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert plots(notebook) == stored >= 2
