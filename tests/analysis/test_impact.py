from collections import Counter

import numpy as np
import pandas as pd
import pytest

import gameworks as gw
from gameworks.analysis.cards.forks import Forks
from gameworks.analysis.cards.impact import ImpactPlan
from gameworks.runs import pool
from gameworks.runs.arguments import match_of
from tests.analysis.helpers import JACKPOT_EFFECT, lottery
from tests.reference import FOLDER


@pytest.fixture(scope="module")
def impact():
    return gw.card_impact(lottery(cards=True), games=20_000, seed=1)


def effects(table):
    return table.filter(regex="_(effect|low|high)$")


def test_every_firing_weighs_the_same(impact):
    # A mean over games, which favours those with few firings, would be five times this.
    jackpot = impact.table.loc["jackpot"]
    assert jackpot.lander_effect == pytest.approx(JACKPOT_EFFECT, abs=0.007)
    assert jackpot.firings == pytest.approx(5 * 20_000, rel=0.03)
    assert jackpot.forks < jackpot.firings / 3
    assert impact.verdicts.verdict["jackpot"] == "helps"


def test_the_effect_on_the_game_is_with_minus_without(impact):
    delay = impact.table.loc["delay"]
    assert (delay.turns_effect, delay.lander_effect) == (2, 0)
    assert list(impact.verdicts.loc["delay", ["verdict", "length"]]) == ["negligible", "longer"]


def test_a_card_that_never_fired_has_no_data(impact):
    assert effects(impact.table).loc["unseen"].isna().all()
    assert impact.verdicts.verdict["unseen"] == "no data"
    assert impact.to_dict()["table"][-1]["lander_effect"] is None
    assert "No card fired" in gw.card_impact(lottery(), games=100, seed=1).finding


def test_lengths_that_truncation_cuts_short_are_marked():
    result = gw.card_impact("snakes_and_ladders", games=2000, seed=1)
    assert not result.table.cut_short.any()
    short = gw.game("snakes_and_ladders", 2, {"max_turns": 40})
    result = gw.card_impact(short, games=2000, seed=1)
    assert (
        result.table.truncated_high["ladder_80_100"] < 0 < result.table.truncated_low["snake_87_24"]
    )
    assert result.table.cut_short.all()
    assert "lower bound" in str(result)


@pytest.mark.parametrize("policy", ["random", "greedy"])
def test_the_placebo_scores_exactly_zero(policy):
    game = gw.game("gigantomaskmarade", 4, {"deck.de": 0})
    table = gw.card_impact(game, policy, games=1000, seed=1).table
    assert table.copies["blank"] == 3
    assert table.forks["blank"] > 300
    assert (effects(table).loc["blank"] == 0).all()
    assert effects(table).loc["de"].isna().all()


def test_one_copy_and_all_copies_are_the_comparisons_they_claim_to_be():
    game = gw.game("gigantomaskmarade", 3)
    bokado = gw.card_impact(game, "random", games=500, seed=2).table.loc["bokado"]
    for prefix, copies in (("", 2), ("one_", 1)):
        without = game.with_settings({"blanked": ["bokado"] * copies})
        change = gw.compare(without, game, "random", 500, 2).table.set_index("measure")
        assert bokado[f"{prefix}turns_low"] == change.low["turns"]
        assert bokado[f"{prefix}spread_effect"] == change.value["seat_spread"]


def check_against_the_reference(games):
    reference = pd.read_csv(FOLDER / "lander_effect.csv", index_col="card")
    table = gw.card_impact(gw.game("gigantomaskmarade", 4), "random", games, 1).table
    table = table.loc[reference.index]
    error = np.hypot((table.lander_high - table.lander_low) / 3.92, reference.standard_error)
    gaps = (table.lander_effect - reference.lander_effect).abs() / error
    print(f"lander_effect, {games:,} games: at most {gaps.max():.1f} standard errors off")
    assert len(gaps) == 13
    assert (gaps < 4).all()


def test_lander_effects_match_the_reference():
    check_against_the_reference(15_000)


@pytest.mark.slow
def test_lander_effects_match_the_reference_closely():
    check_against_the_reference(400_000)


def test_a_precision_is_reached():
    result = gw.card_impact("snakes_and_ladders", precision=0.02, seed=1)
    halves = (result.table.lander_high - result.table.lander_low) / 2
    assert halves.max() <= 0.02
    assert halves.median() > 0.01  # and no card got far more forks than it needed


def test_squares_are_measured_as_cards_are():
    table = gw.card_impact("blackout", games=200, seed=1).table
    assert {"blue", "yellow", "red", "green", "orange"} < set(table.index)
    assert table.lander_effect.notna().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"games": 10, "precision": 0.1}, "not both"),
        ({"precision": 5}, "between 0 and 1"),
        ({"precision": 1e-9}, "the limit is"),
        ({"precision": 1e-300}, "the limit is"),
        ({"games": 0}, "out of range"),
    ],
)
def test_bad_sizes_are_refused(arguments, message):
    with pytest.raises(gw.InputError, match=message):
        gw.card_impact(lottery(), **arguments)


@pytest.mark.quick
@pytest.mark.parametrize(("games", "is_sure"), [(1, False), (3, False), (10, True)])
def test_a_card_that_won_each_of_very_few_games_is_not_surely_a_help(games, is_sure):
    forks = Forks(unit=2, firings=games, differing=games, games=Counter({(1, 2): games}))
    value, low, _ = forks.effect()
    assert (value, low > 0) == (1, is_sure)


def test_the_chunker_is_told_of_each_cards_match(monkeypatch):
    told, chunker = [], pool.Chunker
    monkeypatch.setattr(pool, "Chunker", lambda *given: told.append(given[-1]) or chunker(*given))
    plan = ImpactPlan(match_of(lottery(cards=True), None, 1), 10)
    plan.run(pool.Pool(1))
    assert told[-1] == 1 + len(plan.blanked) > 1
