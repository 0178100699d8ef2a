import shutil
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.policies import mcts
from tests.analysis.wagers import FINES, WAGERS

BOT = Path(__file__).parents[1] / "learning" / "format_1" / "pig.bot"


def second_seat(policy, games=600):
    return gw.simulate("tic_tac_toe", ["mcts:budget=2048", policy], games, seed=1).table


def test_it_loses_less_with_a_larger_budget():
    losses = [(second_seat(f"mcts:budget={n}", 150)["win_0"] == 1).mean() for n in (16, 128, 2048)]
    assert losses[0] > losses[1] > losses[2] < 0.02


def test_it_is_the_same_in_plain_python_and_with_any_workers():
    def rows(games, **options):
        return gw.simulate("tic_tac_toe", "mcts:budget=24", games, 1, **options).table

    assert rows(2, compiled=False).equals(rows(2))
    assert rows(500, workers=1).equals(rows(500, workers=3))


def test_a_full_tree_stops_growing(monkeypatch):
    monkeypatch.setattr(mcts, "MAX_TREE_BYTES", 8 * 1024 + 2000)
    run = gw.simulate("tic_tac_toe", ["mcts:budget=256", "random"], 200, seed=1)
    assert run.win_rates().share[0] > 0.85


@pytest.mark.quick
def test_it_plays_for_the_score_high_or_low():
    def scores(rules):
        run = gw.simulate(gw.game(rules, 1), "mcts:budget=400", 4, seed=1, compiled=False)
        return run.table["score_0"]

    assert (scores(WAGERS) != 2 + 3).all() and (scores(FINES) == 2 + 3).all()


def test_a_guide_makes_a_small_budget_strong_and_is_kept_with_a_stored_run(tmp_path):
    guide = shutil.copy(BOT, tmp_path)
    guided = [f"mcts:budget=16,guide={guide}", "hold"]
    run = gw.simulate("pig", guided, 400, seed=1, out=tmp_path / "run")
    alone = gw.simulate("pig", ["mcts:budget=16", "hold"], 400, seed=1)
    assert run.win_rates().share[0] > alone.win_rates().share[0] + 0.1
    Path(guide).unlink()
    assert f"after {run.table['turns'][3]} turns" in str(gw.load(tmp_path / "run").replay(3))


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("mcts:guide=hold", ".bot file or learned"),
        ("mcts:budgte=3", "Did you mean 'budget'"),
        ("mcts:budget=1", "Policy mcts"),
    ],
)
@pytest.mark.quick
def test_a_bad_parameter_is_named(policy, message):
    with pytest.raises(gw.InputError, match=message):
        gw.simulate("pig", policy, 1)
