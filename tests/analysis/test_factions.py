from dataclasses import replace
from itertools import product

import pytest

import gameworks as gw
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import rules_of
from tests.analysis.helpers import lottery, near, quest, row, wins_with_a_lead
from tests.wording import mentions


def party_wins(might):
    return sum(a + b + might >= 22 for a, b in product(range(1, 21), repeat=2)) / 400


@pytest.mark.parametrize("trait", ["hero", "kin"], ids=["assigned", "by lot"])
def test_each_against_each_has_its_exact_share(trait):
    found = gw.matchups(quest(), games=60_000, seed=1, trait=trait)
    giant = row(found.table, first="giant", second="monk")
    assert near(giant, wins_with_a_lead(6)) and giant.verdict == "stronger"
    assert near(row(found.table, first="monk", second="thief"), 0.5)
    assert row(found.table, first="monk", second="giant").value == pytest.approx(1 - giant.value)
    assert found.finding.startswith(f"The {trait} giant is too strong. Giant wins")
    assert ("was assigned" in str(found)) == (trait == "hero")
    assert found.plot().axes


def test_assigned_factions_go_round_the_seats():
    fixed = quest(hero="monk, giant", might=0, head_start=[8, 0])
    assert near(
        row(gw.matchups(fixed, games=60_000, seed=1).table, first="monk", second="giant"), 0.5
    )
    assert "with the seat" in gw.matchups(fixed, games=1000, seed=1, trait="kin").finding


def test_at_a_larger_table_a_pair_shares_out_its_own_wins():
    found = gw.matchups(quest(3), games=30_000, seed=1)
    shares = found.overall.set_index("faction").value
    expected = shares["giant"] / (shares["giant"] + shares["monk"])
    assert row(found.table, first="giant", second="monk").value == pytest.approx(expected)


def test_a_game_that_is_played_for_the_score_gives_the_lead():
    scored = gw.game(replace(declared_rules(rules_of(quest())), aim="score"))
    assert near(
        row(gw.matchups(scored, games=20_000, seed=1).table, first="giant", second="monk"), 6
    )


def test_a_learner_meets_every_faction_and_is_checked_by_a_second():
    found = gw.matchups(quest(), "learned:decisions=100000", games=6000, seed=1)
    assert row(found.overall, faction="giant").verdict == "favoured" and len(found.by_bot) == 2


def test_a_faction_is_typed_by_its_name():
    assert quest(hero=["Giant", "none"]).settings.hero == (1, -1)
    with pytest.raises(gw.InputError, match="Did you mean 'giant'"):
        quest(hero="gaint")


def test_difficulty_by_skill_players_and_team():
    found = gw.difficulty(quest(together=True), ["random", "keen"], games=30_000, seed=1)
    keen = found.table.query("policy == 'keen'")
    assert near(row(keen, players=2, team="monk + giant"), party_wins(6))
    assert near(row(keen, players=2, team="monk + thief"), party_wins(0))
    assert near(row(keen, players=1, team="thief"), 0.5)
    assert row(keen, players=2, team="monk + thief").verdict == "harder"
    assert (
        row(found.table, policy="random", players=2, team="all").high
        < row(keen, players=2, team="all").low
    )
    assert mentions(found.finding, "2 players ... of keen wins") and found.plot().axes


def test_a_co_operative_run_gives_the_tables_wins_by_faction_and_no_verdict_on_seats():
    run = gw.simulate(quest(together=True), games=30_000, seed=1)
    by_hero = run.win_rates("hero")
    assert by_hero.share["giant"] == pytest.approx(party_wins(6), abs=0.015)
    assert by_hero.verdict.tolist() == ["handicapped", "favoured", "handicapped"]
    assert run.win_rates().verdict.isna().all()


@pytest.mark.parametrize(
    ("ask", "game", "words"),
    [
        (gw.matchups, lottery(), "has no factions"),
        (gw.matchups, quest(together=True), "against another"),
        (gw.difficulty, quest(), "against one another"),
    ],
)
def test_a_question_with_no_meaning_says_so(ask, game, words):
    found = ask(game, games=500, seed=1)
    assert words in found.finding and found.table.empty and found.to_dict()["table"] == []
    found.plot()


def test_rotation_carries_policies_and_handicaps_and_credits_the_player():
    game = quest(might=0, head_start=[3, 0])
    found = gw.sweep(game, {"might": [0]}, games=40_000, seed=1, rotate=True)
    assert near(row(found.table, measure="win_0"), wins_with_a_lead(3))
    mixed = gw.sweep(quest(3), {"might": [0]}, ["keen", "random", "keen"], 30_000, 1, rotate=True)
    strivings = [row(mixed.table, measure=f"strivings_{n}").value for n in range(3)]
    assert strivings == pytest.approx([1, 0.5, 1], abs=0.02)
    assert mixed.verdicts.verdict.tolist() == ["favoured", "handicapped", "favoured"]
    assert "The players are surely" in mixed.finding


def test_rotation_takes_a_seats_luck_out():
    lucky = gw.sweep(lottery(), {"knob": [0.9]}, games=20_000, seed=1, rotate=True)
    assert near(row(lucky.table, measure="win_0"), 0.5)


@pytest.mark.parametrize(
    ("asked", "best"),
    [
        ({"maximise": "turns"}, 9),
        ({"minimise": "TURNS"}, 0),
        ({"maximise": "turns", "targets": "turns<7.5"}, 5),
    ],
)
def test_tune_pushes_a_measure_as_far_as_the_targets_allow(asked, best):
    found = gw.tune(lottery(), {"padding": (0, 9)}, games=50, seed=1, **asked)
    assert found.best == {"padding": best} and found.met
    assert mentions(found.finding, "every combination ... (10)") and found.plot().axes


def test_tune_says_how_much_of_the_space_it_tried():
    vary = {"padding": (0, 99), "dial": (0, 99)}
    found = gw.tune(lottery(), vary, minimise="turns", games=20, seed=1, trials=20)
    assert mentions(found.finding, "10,000 combinations ... 20 were ... 0.2%")
    with pytest.raises(gw.InputError, match="not both"):
        gw.tune(lottery(), vary, minimise="turns", maximise="tie")
