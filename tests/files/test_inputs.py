"""No output takes the place of an input, or of another result."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import gameworks as gw
from gameworks.files.writing import write_file
from gameworks.kit import read_text
from tests.runs.samples import contents

TESTS = Path(__file__).parents[1]
EARLIER_REPORT = (TESTS / "reports/format_1/pig.json").read_text()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "cards mydeck.py --out mydeck.csv",
        "simulate mydeck.py --out ./mydeck.csv",
        "report mydeck.py --out mydeck.csv",
        "report pig --since before.json --out before.json",
        "train pig --start pig.bot --out pig.bot",
        "replay pig.position --turn 20 --out pig.position",
        "run study.toml",
    ],
)
def test_a_command_refuses_to_write_to_what_it_reads(cli, folder, command):
    cli("new", "mydeck", "--kind", "cards")
    write_file(Path("before.json"), EARLIER_REPORT)
    shutil.copy(TESTS / "learning/format_1/pig.bot", folder)
    shutil.copy(TESTS / "runs/positions/format_1/pig.position", folder)
    Path("study.toml").write_text('analysis = "cards"\ngame = "mydeck.py"\nout = "mydeck.csv"')
    before = contents(folder)
    outcome = cli(*command.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert "would replace" in outcome.err and "--out" in outcome.err
    assert contents(folder) == before


def test_a_new_games_sheet_is_the_users_own(cli):
    cli("new", "mydeck", "--kind", "cards")
    sheet = Path("mydeck.csv").read_text()
    cli("simulate", "pig", "--plain", "--games", 3, "--out", "mydeck.csv")
    assert Path("mydeck.old1.csv").read_text() == sheet


def test_a_program_that_writes_what_it_has_read_keeps_both(folder):
    write_file(Path("a.html"), "first")
    write_file(Path("a.html"), read_text("a.html", 100) + " and second")
    assert contents(folder) == {"a.html": b"first and second", "a.old1.html": b"first"}


def test_no_report_is_lost_to_the_default_name(cli, folder, monkeypatch):
    pages = iter(["first", "second", "third"])
    quick = SimpleNamespace(_as_file=lambda _: next(pages))
    monkeypatch.setattr(gw, "report", lambda *_, **__: quick)
    cli("report", "pig")
    assert "Wrote pig-report-2.html" in cli("report", "pig", "--since", "./pig-report.html").err
    assert contents(folder) == {"pig-report.html": b"first", "pig-report-2.html": b"second"}
    cli("report", "pig", "--set", "goal=50")
    assert Path("pig-report.html").read_text() == "third"
    assert Path("pig-report.old1.html").read_text() == "first"


def test_a_bot_that_trains_on_gets_another_default_name(cli, folder):
    before = Path(shutil.copy(TESTS / "learning/format_1/pig.bot", folder)).read_bytes()
    outcome = cli("train", "pig", "--start", "pig.bot", "--decisions", 10_000, "--workers", 1)
    assert "Wrote pig-2.bot" in outcome.err
    assert Path("pig.bot").read_bytes() == before != Path("pig-2.bot").read_bytes()


def test_a_replay_with_other_settings_gets_its_own_page(cli, folder):
    replay = ("replay", "pig", "--seed", 1, "--plain", "--html")
    cli(*replay)
    first = contents(folder)
    for _ in range(2):
        assert "Wrote pig-seed-1-game-0-2.html" in cli(*replay, "--set", "goal=30").err
    assert "Wrote pig-seed-1-game-0.html" in cli(*replay).err
    assert len(contents(folder)) == 2 and first.items() < contents(folder).items()
