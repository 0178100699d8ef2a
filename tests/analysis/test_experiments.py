import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPTS = sorted((ROOT / "experiments").glob("*.py"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_an_experiment_runs_and_has_its_findings_in_the_docs(script, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [script.name, "--games", "300"])
    runpy.run_path(str(script), run_name="__main__")
    printed = capsys.readouterr().out
    assert any(letter.isdigit() for letter in printed)
    assert "nan" not in printed.split()
    assert f"experiments/{script.name}" in (ROOT / "docs/findings.md").read_text("utf-8")
