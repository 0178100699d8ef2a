"""Format version 1, from an engine that seeded its turns otherwise. Never write `format_1/` again.

It holds 25 games of the sample race, in parts of 10. Beside it are the rows and the summary that
the same games gave in memory.
"""

import json
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gameworks as gw
from tests.runs.samples import contents, edit

STORED = Path(__file__).parent / "format_1"
ROWS = pd.read_csv(STORED / "rows.csv")


@pytest.mark.quick
def test_the_rows_open():
    before = contents(STORED / "run")
    for table in (
        gw.load(STORED / "run").table,
        pd.read_parquet(STORED / "run"),
        duckdb.read_parquet(str(STORED / "run/*.parquet")).order("game").df(),
    ):
        assert_frame_equal(table.astype(ROWS.dtypes), ROWS)
    assert contents(STORED / "run") == before


@pytest.mark.quick
def test_the_summaries_open():
    run, kept = gw.load(STORED / "run"), json.loads((STORED / "summary.json").read_text())
    assert (run.games, run.seed, run.policies) == (25, 1, ["random"] * 3)
    assert run.win_rates().share.tolist() == pytest.approx(kept["shares"])
    assert run.lengths().value.tolist() == pytest.approx(kept["lengths"])
    assert run.outcomes().games.tolist() == kept["outcomes"]
    assert run.counters().loc["rolls", "mean"] == pytest.approx(ROWS.rolls.mean())
    assert "Settings changed: goal=12; max_turns=13." in str(run)


def test_other_seeding_is_noticed(home):
    with pytest.raises(gw.InputError, match=r"game 0.*score_0.* 14.* 12"):
        gw.load(STORED / "run", game="race.py").replay(24)


def test_later_rules_do_not_replay_it(home):
    edit(home / "race.py", 'name="race",', 'name="race", version=2,')
    with pytest.raises(gw.InputError, match="from version 1 to 2"):
        gw.load(shutil.copytree(STORED / "run", "copy"), game="race.py").replay(0)
