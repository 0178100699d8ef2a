import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import gameworks as gw
from gameworks.stats import fairness, intervals


@pytest.fixture(scope="module")
def run():
    return gw.simulate(gw.game("gigantomaskmarade"), "random", 200_000, seed=1)


@given(st.integers(1, 500), st.floats(0, 1))
@pytest.mark.quick
def test_a_proportion_has_wilsons_interval(games, share):
    hits = round(games * share)
    expected = stats.binomtest(hits, games).proportion_ci(method="wilson")
    assert intervals.proportion(hits, games, confidence=0.95)[1:] == pytest.approx(
        expected, abs=1e-12
    )


def test_folded_summaries_equal_those_of_the_table(run):
    table = run.table
    assert run.win_rates().share.tolist() == table.filter(like="win_").mean().tolist()
    quantiles = np.quantile(table.turns, [0.5, 0.9], method="inverted_cdf")
    assert run.lengths().value.tolist() == pytest.approx([table.turns.mean(), *quantiles])
    interval = stats.ttest_1samp(table.captures, 0).confidence_interval()
    assert run.counters().loc["captures"].tolist() == pytest.approx(
        [table.captures.mean(), *interval]
    )


def test_with_many_games_a_share_with_ties_has_the_interval_of_a_mean():
    run = gw.simulate("tic_tac_toe", games=5000, seed=1)
    interval = stats.ttest_1samp(run.table.win_0, 0).confidence_interval()
    ends = run.win_rates().loc[0, ["low", "high"]].tolist()
    assert ends == pytest.approx(list(interval), abs=1 / 5000)


@pytest.mark.parametrize("games", [20, 200, 5000])
@pytest.mark.parametrize(("wins", "ties"), [(0.5, 1), (2, 1), (3, 1), (3, 3), (6, 2), (2, 15)])
def test_the_interval_of_a_rare_win_covers_it_though_games_are_tied(games, wins, ties):
    shares, chances = np.array([0, 0.5, 1]), np.array([games - wins - ties, ties, wins]) / games
    runs = np.random.default_rng(1).multinomial(games, chances, 4000)
    distinct, times = np.unique(runs, axis=0, return_counts=True)
    for own in (shares, 1 - shares):
        _, low, high = np.array(
            [fairness.share_of(own, counts, confidence=0.95) for counts in distinct]
        ).T
        assert times @ ((low <= own @ chances) & (own @ chances <= high)) > 0.93 * len(runs)


@pytest.mark.quick
def test_a_tie_in_place_of_a_loss_never_lowers_the_interval():
    shares = np.array([0, 0.5, 1])
    highs = [
        fairness.share_of(shares, np.array([998 - ties, ties, 2]), confidence=0.95).high
        for ties in range(9)
    ]
    assert highs == sorted(highs)


@pytest.mark.parametrize("games", [1, 5, 10, 20, 35, 49, 200])
@pytest.mark.parametrize("level", [0.1, 0.5, 0.9])
def test_the_interval_of_a_quantile_covers_it_with_any_number_of_games(games, level):
    runs = np.random.default_rng(1).integers(0, 1000, (1000, games))
    _, low, high = np.array(
        [intervals.quantile(np.bincount(turns), level, confidence=0.95) for turns in runs]
    ).T
    true = 1000 * level - 1
    assert np.mean((low <= true) & (true <= high)) > 0.94


@pytest.mark.parametrize("games", [36, 500, 1_000_000])
@pytest.mark.quick
def test_the_ends_of_a_quantile_are_the_binomials_order_statistics(games):
    below, upto = stats.binom.ppf([0.025, 0.975], games, 0.9)
    assert intervals.quantile(np.r_[0, np.ones(games, int)], 0.9, confidence=0.95)[1:] == (
        below,
        upto + 1,
    )


def test_a_quantile_that_few_games_cannot_bound_is_shown_and_written():
    run = gw.simulate("pig", games=10, seed=1)
    assert run.lengths().high.tolist()[-1] == np.inf
    assert "nan" not in str(run) and json.dumps(run.to_dict(), allow_nan=False)


def test_seats_get_verdicts(run):
    assert run.win_rates().verdict[[0, 1, 3]].tolist() == ["handicapped", "favoured", "fair"]
    assert set(run.win_rates(margin=0.05).verdict) == {"fair"}


@pytest.mark.parametrize("name", ["tic_tac_toe", "pig"])
@pytest.mark.parametrize("games", [1, 2, 3])
def test_a_handful_of_games_never_shows_that_seats_are_fair(name, games):
    for seed in range(10):
        run = gw.simulate(name, games=games, seed=seed)
        assert "fair" not in set(run.win_rates().verdict)
        assert "nan" not in str(run)


def test_truncated_games_are_counted_and_make_lengths_lower_bounds():
    run = gw.simulate(gw.game("pig", settings={"max_turns": 20}), games=5000, seed=1)
    cut = run.outcomes().share["truncated"]
    assert 0.1 < cut < 0.5
    assert run.win_rates().share.sum() == pytest.approx(1 - cut)
    assert run.lengths().lower_bound.tolist() == [True, False, True]


def test_seats_get_no_verdict_if_no_game_was_finished():
    run = gw.simulate(gw.game("pig", settings={"max_turns": 5}), "hold:at=0", 5000, seed=1)
    assert run.win_rates().verdict.isna().all()


def test_win_rates_by_a_trait(run):
    houses = run.table.filter(like="first_house").to_numpy()
    wins = run.table.filter(like="win_").to_numpy()
    rates = run.win_rates(by="first_house")
    assert rates.share.tolist() == pytest.approx([wins[houses == n].mean() for n in range(5)])
    wilson = intervals.proportion(wins[houses == 0].sum(), (houses == 0).sum(), confidence=0.95)
    assert rates.loc[0, ["low", "high"]].tolist() == pytest.approx(wilson[1:], abs=1e-5)


def test_precision_sizes_the_run():
    rates = gw.simulate("pig", precision=0.005, seed=1).win_rates()
    assert 0.004 < (rates.high - rates.low).max() / 2 <= 0.005


@pytest.mark.parametrize("rival", ["hold:at=0", "hold:at=2", "random"])
@pytest.mark.parametrize("precision", [0.05, 0.01, 0.002])
def test_precision_is_met_where_one_side_nearly_always_wins(rival, precision):
    rates = gw.simulate("pig", ["hold", rival], precision=precision, seed=1).win_rates()
    assert precision / 3 < max(*rates.high - rates.share, *rates.share - rates.low) <= precision


def test_events_and_scores_agree_with_the_rows(run):
    table, events, scores = run.table[:300], run.events(300), run.scores(300)
    assert (events.event == "capture").sum() == table.captures.sum()
    assert (events.component == "masque").sum() == table.fired_masque.sum()
    final = scores.groupby(["game", "seat"]).score.last().unstack()
    assert (final.to_numpy() == table.filter(like="score_")).all(axis=None)
    assert scores.groupby("game").turn.max().tolist() == table.turns.tolist()


def test_a_replay_tells_the_game_of_its_row(run):
    row, told = run.table.loc[17], str(run.replay(17))
    winner = row.filter(like="win_").astype(float).argmax()
    assert told.endswith(f"Seat {winner} wins after {row.turns} turns.")
    assert told.count("\nTurn ") == row.turns
    with pytest.raises(gw.InputError, match="0 to 199,999"):
        run.replay(200_000)


def test_a_table_too_large_for_memory_points_to_chunks(monkeypatch):
    monkeypatch.setattr("gameworks.runs.row_store.IN_MEMORY_BYTES", 0)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=1000))
    with pytest.raises(gw.GameworksError, match=r"run.chunks\(\)"):
        _ = gw.simulate("pig", games=1000, seed=1).table
