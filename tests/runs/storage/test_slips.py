"""Runs that were stored while their rules' slips still played. Never write them again."""

import shutil
from pathlib import Path

import pytest

import gameworks as gw

KEPT = Path(__file__).parent / "slips"
RUNS = sorted(path.stem for path in KEPT.glob("*.py"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(KEPT, tmp_path / "copy") / "runs")


@pytest.mark.parametrize("name", RUNS)
def test_the_rows_and_summaries_open(cli, name):
    run = gw.load(name)
    assert run.table.to_csv().splitlines() == Path(f"{name}.csv").read_text().splitlines()
    assert run.win_rates().share.sum() == pytest.approx(1)
    assert "30 simulated games" in cli("show", name, "--out", "rows.csv").out
    assert len(Path("rows.csv").read_text().splitlines()) == 31
