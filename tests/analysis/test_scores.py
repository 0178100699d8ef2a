"""Games that are played for the score: exact figures, and the sentences that tell them."""

import json
from dataclasses import replace

import numpy as np
import pytest

import gameworks as gw
from gameworks import kit
from gameworks.adapters import pettingzoo
from tests.analysis import wagers
from tests.analysis.wagers import FINES, WAGERS, Bet
from tests.wording import mentions


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    """These games are so short that compiling them would take longer than playing."""
    monkeypatch.setattr("gameworks.engine.match.compiling_is_on", lambda: False)


def on_one_line(result):
    return " ".join(str(result).split())


def figure(table, measure, **keys):
    rows = table[table.measure == measure]
    for key, value in keys.items():
        rows = rows[rows[key] == value]
    (row,) = rows.itertuples()
    return row


def test_random_kuhn_poker_gives_the_first_seat_an_eighth_of_a_chip():
    run = gw.simulate("kuhn_poker", games=3000, seed=1)
    first, second = run.mean_scores().itertuples()
    assert first.low < 0.125 < first.high
    assert first.mean == -second.mean == run.table.score_0.mean()
    assert (first.verdict, second.verdict) == ("favoured", "handicapped")
    assert run.win_rates().verdict.isna().all()
    assert on_one_line(run).index("chips per game") < on_one_line(run).index("win rate")
    assert run.to_dict()["score_margin"] == pytest.approx(0.02 * 2.125**0.5, rel=0.02)


def test_a_seat_that_wins_more_games_may_be_the_worse_one():
    run = gw.simulate(WAGERS, ["safe", "bold"], 500, seed=1)
    assert run.win_rates().share.idxmax() == 0
    assert run.mean_scores()["mean"].idxmax() == 1
    assert run.mean_scores().verdict.isna().all()


@pytest.mark.parametrize(("rules", "words"), [(WAGERS, "favoured"), (FINES, "handicapped")])
def test_a_head_start_is_judged_by_which_way_the_score_runs(rules, words):
    run = gw.simulate(gw.game(rules, 2, {"head_start": 4}), "safe", 400, seed=1)
    assert list(run.mean_scores()["mean"]) == [9, 5]
    assert run.mean_scores().verdict[0] == words
    even = gw.simulate(rules, "safe", 800, seed=1)
    assert list(even.mean_scores().verdict) == ["fair", "fair"]


def test_gaps_between_seats_have_the_intervals_of_the_rows():
    run = gw.simulate(gw.game(WAGERS, 3), games=400, seed=1)
    scores = run.table[["score_0", "score_1", "score_2"]].to_numpy()
    edges = scores[:, 1] - scores.mean(axis=1)
    total, squares = run._tally.weighted_scores([-1, 2, -1])
    assert (total / 3, squares / 9) == pytest.approx((edges.sum(), edges @ edges))


def test_one_seat_gets_a_mean_and_no_verdict():
    run = gw.simulate(gw.game(WAGERS, 1), "safe", 20, seed=1)
    assert "coins per game 95% interval 0 safe 5.000" in on_one_line(run)
    assert "fair" not in on_one_line(run)
    with pytest.raises(gw.InputError, match="for the win"):
        gw.simulate(replace(WAGERS, aim="win"), games=2).mean_scores()


def test_precision_is_in_the_unit_of_the_score():
    solo = gw.game(WAGERS, 1)
    (mean,) = gw.simulate(solo, "bold", seed=1, precision=1.5).mean_scores().itertuples()
    assert (mean.high - mean.low) / 2 == pytest.approx(1.5, rel=0.2)
    with pytest.raises(gw.InputError, match="coins above 0"):
        gw.simulate(solo, precision=0)


class Handed(wagers.State):
    hand: kit.PerSeat[kit.Int8] = kit.trait()


def deal_hands(state):
    wagers.setup(state)
    lucky = state.chance.below(2)
    state.hand[lucky], state.score[lucky] = 1, 6


def test_scores_by_trait():
    run = gw.simulate(replace(FINES, state=Handed, setup=deal_hands), "safe", 100, seed=1)
    table = run.mean_scores(by="hand")
    assert list(table["mean"]) == [5, 11]
    assert list(table.verdict) == ["favoured", "handicapped"]


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize(
    ("rules", "finding"),
    [
        (WAGERS, "bold is best ... more coins"),
        (FINES, "safe is best ... fewer fines"),
    ],
)
def test_a_tournament_ranks_by_score(rules, finding, players):
    result = gw.tournament(gw.game(rules, players), ["safe", "bold"], 300, seed=1)
    assert mentions(result.finding, finding)
    assert figure(result.table, "score", policy="safe").value == 5
    gain = figure(result.table, "edge", policy="bold")
    assert gain.low < 3 < gain.high


@pytest.mark.parametrize(
    ("rules", "good", "bad"),
    [(WAGERS, "bold", "safe"), (FINES, "safe", "bold")],
)
def test_skill_is_measured_in_the_score(rules, good, bad):
    result = gw.skill(gw.game(rules, 1), good, 600, seed=1, ladder=[bad, good])
    assert mentions(result.finding, f"Skill counts. {good.title()} scores ... and {bad}")
    cost = figure(result.table, "cost")
    assert cost.low < 1.5 < cost.high
    assert list(result.verdicts.verdict) == ["stronger", "matters"]


@pytest.mark.parametrize(("rules", "verb"), [(WAGERS, "helps"), (FINES, "hurts")])
@pytest.mark.quick
def test_a_card_is_worth_the_score_that_it_gives(rules, verb):
    result = gw.card_impact(rules, games=100, seed=1)
    assert list(result.table.lander_effect) == [3, 0]
    assert mentions(result.finding, f"Bonus ... 3.00 {rules.score_name} more")
    assert result.verdicts.verdict.iloc[0] == verb
    assert "score_spread" in on_one_line(result)


@pytest.mark.quick
def test_a_comparison_leads_with_scores():
    result = gw.compare(WAGERS, {"head_start": 4}, "safe", 100, seed=1)
    assert mentions(
        result.finding,
        "head_start=4 ... seat 0 ... score rises by 4.000 coins ... spread rises by 4.000 coins"
        " ... ties falls by 100.0",
    )
    noisy = gw.compare(gw.game(WAGERS, 3), {"head_start": 9}, games=400, seed=1)
    spread, sides = figure(noisy.table, "score_spread"), noisy.sides
    before, after = (figure(sides, "score_spread", side=s).value for s in ("before", "after"))
    assert spread.value == pytest.approx(after - before)
    assert spread.low < 9 < spread.high


@pytest.mark.quick
def test_a_sweep_and_a_search_for_settings_go_by_the_score():
    result = gw.sweep(WAGERS, {"head_start": [0, 2]}, "safe", 800, seed=1)
    assert mentions(
        result.finding,
        "spread ... 0.000 coins (head_start=0) ... 2.000 coins (head_start=2) ... 2.0 turns"
        " ... fair in 1 ... unfair in 1 of 2",
    )
    vary = {"head_start": [-1, 0, 1]}
    assert gw.tune(WAGERS, vary, ["score_spread<0.5"], "safe", 10, 1).best == {"head_start": 0}
    with pytest.raises(gw.InputError, match="score_spread"):
        gw.tune(WAGERS, vary, ["seat_spread<2%"])


def test_a_report_finds_the_head_start_and_its_remedy():
    rules = replace(FINES, players=range(2, 3), ladder=["bold", "safe"])
    report = gw.report(gw.game(rules, 2, {"head_start": 1}), "safe", 300, seed=1)
    assert mentions(report.finding, "second player has an advantage ... scores ... fines")
    (change,) = report.changes
    assert change["settings"] == {"head_start": 0}
    assert mentions(change["effect"], "Then the second player scores")
    for word in ("win share", "share of the wins (%)", "an even share", "A point is"):
        assert word.lower() not in report._page.lower()


def test_a_stored_run_says_the_same_without_its_game(tmp_path):
    run = gw.simulate(FINES, games=50, seed=1, out=tmp_path)
    assert str(gw.load(tmp_path)) == str(run) == str(gw.simulate(FINES, games=50, seed=1))
    assert "fewest fines" in on_one_line(run)
    with pytest.raises(gw.InputError, match=r"played for.*changed"):
        gw.simulate(replace(FINES, aim="win"), games=60, out=tmp_path)
    gw.simulate(replace(FINES, aim="win"), games=5, out=tmp_path / "win")
    manifest = json.loads((tmp_path / "win" / "_manifest.json").read_text())
    assert list(manifest["columns"]) == ["players", "counters", "traits"]


@pytest.mark.parametrize(("rules", "reward"), [(WAGERS, 5), (FINES, -5)])
def test_an_agent_is_rewarded_with_its_score(rules, reward):
    table = pettingzoo.env(rules, compiled=False)
    table.reset(seed=1)
    for _ in range(2):
        table.step(np.int64(Bet.SAFE))
    assert table.rewards == {"player_0": reward, "player_1": reward}
