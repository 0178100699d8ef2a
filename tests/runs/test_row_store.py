import pickle
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gameworks as gw
from gameworks.engine.match import Match
from gameworks.engine.rows import win_shares
from gameworks.runs import row_store


@pytest.fixture(scope="module")
def table():
    return gw.simulate("pig", "random", 5000, 7).table


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(row_store, "IN_MEMORY_BYTES", 1000)


@pytest.mark.usefixtures("little_memory")
def test_rows_that_went_to_a_file_are_not_played_again(table, monkeypatch):
    run = gw.simulate("pig", "random", 5000, 7)
    assert pickle.loads(pickle.dumps(run)).table.equals(table)
    monkeypatch.setattr(Match, "play", None)
    chunks = run.chunks()
    first = next(chunks)
    assert run.table.equals(table)
    assert pd.concat([first, *chunks]).equals(table)


@pytest.mark.usefixtures("little_memory")
def test_a_run_that_only_wants_summaries_holds_no_rows():
    gw.simulate("tic_tac_toe", "random", 10, 1)
    tracemalloc.start()
    run = gw.simulate("tic_tac_toe", "random", 1_000_000, 1)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < run.games


@pytest.mark.usefixtures("little_memory")
def test_with_no_room_on_the_disk_the_games_are_played_again_and_it_says_so(
    table, monkeypatch, capsys
):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    assert gw.simulate("pig", "random", 5000, 7).table.equals(table)
    assert "played again" in capsys.readouterr().err


def test_editing_a_table_changes_nothing_else(table):
    run = gw.simulate("pig", "random", 5000, 7)
    run.table.loc[:, ["game", "turns", "win_0"]] = 0
    assert pd.concat(run.chunks()).equals(table) and run.table.index.equals(table.index)


@given(st.lists(st.sampled_from([-(2**31), -32769, -129, -128, 0, 127, 128, 32768]), min_size=1))
@pytest.mark.quick
def test_packing_loses_nothing(numbers):
    rows = SimpleNamespace(values=np.array([numbers], np.int32))
    assert row_store.packed(rows).tolist() == [numbers]


@pytest.mark.quick
def test_many_wins_are_shared_as_few_are():
    winners = np.arange(40) % 8
    assert (win_shares(winners, 3) == np.tile(win_shares(winners[:8], 3), (5, 1))).all()
