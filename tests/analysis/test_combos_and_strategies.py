from dataclasses import replace

import numpy as np
import pytest

import gameworks as gw
from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.combinations.interaction import screen
from gameworks.analysis.shared.bot_table import BotTable
from gameworks.analysis.strategies.distilling import choices_of, distilled
from gameworks.analysis.strategies.search import equilibrium_mix
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import rules_of
from gameworks.engine.interval_options import DEFAULT_OPTIONS
from gameworks.policies.constraints.plan import rules_as_spec
from gameworks.runs.pool import Pool
from tests.analysis.helpers import QUICK_LEARNER, bazaar, row


def bot_table(policy, pool):
    game = bazaar()
    return BotTable(game, Retrainer.of(game, policy).bot, 1, pool, DEFAULT_OPTIONS)


@pytest.mark.slow
def test_a_planted_pair_combines_and_cards_that_only_add_up_do_not():
    found = gw.combos(bazaar(), policy=QUICK_LEARNER, games=12_000, seed=1)
    top = found.table.iloc[0]
    assert (top["first"], top["second"], top.verdict) == ("short_sword", "shield", "combine")
    assert top.games == 12_000 and top.adapted_low > 0
    assert found.finding.startswith("Short Sword and Shield combine")
    assert len(found.table) == 15 and found.table.value[1] < top.value / 4
    assert row(found.table, first="bread", second="wine").verdict == "independent"
    assert found.plot().axes


def test_two_cards_that_compete_for_a_pick_do_not_clash():
    """Either is the best buy on most rolls, so a seat that lacks one would just take the other."""
    game, both = bazaar(bread_points=2, wine_cost=1), "plan:take=wine; bread,rest=random"
    pair = row(gw.combos(game, ["bread", "wine"], both, games=50_000, seed=1).table)
    assert pair.verdict == "independent"
    scored = gw.game(replace(declared_rules(rules_of(game)), aim="score"), 2, game.settings.flat())
    assert row(
        gw.combos(scored, ["bread", "wine"], both, games=500, seed=1).table
    ).value == pytest.approx(0)


def test_the_screen_ranks_the_planted_pair_first():
    with Pool() as pool:
        cards = ["bread", "wine", "short_sword", "shield", "jewel"]
        rough = screen(bot_table(QUICK_LEARNER, pool), cards, [], range(60_000))
    assert max(rough, key=rough.get) == ("short_sword", "shield")


def test_one_card_is_no_pair():
    with pytest.raises(gw.InputError, match="takes 2 to 60 cards"):
        gw.combos(bazaar(), ["wine"])


def test_a_list_is_recovered_from_its_games():
    priorities = "jewel; shield*1; wine if turn>4; bread"
    with Pool() as pool:
        choices = choices_of(bot_table(f"plan:take={priorities},rest=random", pool), 400)
    found, _ = distilled(choices)
    assert choices.follow(found)[1].mean() > 0.99, rules_as_spec(found)


@pytest.mark.slow
def test_plans_come_as_words_and_policies_and_keep_the_bots_strength():
    game = bazaar()
    found = gw.strategies(game, QUICK_LEARNER, games=3000, seed=1)
    best = found.table.iloc[0]
    assert "Jewel" in best.words and "Rag" not in best.words and best.strength_kept > 0.9
    assert found.table.mix.sum() == pytest.approx(1)
    assert len(found.duels) == len(found.table) * (len(found.table) - 1) > 0
    typed, given = (
        gw.simulate(game, each, 200, 1).table for each in (best.policy, found.policies["A"])
    )
    assert typed.equals(given)
    assert found.plot().axes and best.words in " ".join(str(found).split())


@pytest.mark.slow
def test_a_plan_that_nothing_beats_is_dominant():
    found = gw.strategies(bazaar(rag_points=9), QUICK_LEARNER, games=20_000, seed=1)
    assert (found.dominant, found.table.words[0]) == ("A", "Rag")
    assert "It is dominant." in found.finding


@pytest.mark.parametrize(
    ("wins", "mix"),
    [
        ([[0.5, 0.9, 0.1], [0.1, 0.5, 0.9], [0.9, 0.1, 0.5]], [1 / 3] * 3),
        ([[0.5, 0.6, 0.3], [0.4, 0.5, 0.6], [0.7, 0.4, 0.5]], [0.25, 0.5, 0.25]),
        ([[0.5, 0.4], [0.6, 0.5]], [0, 1]),
    ],
)
def test_the_mix_is_the_one_that_cannot_be_beaten(wins, mix):
    assert equilibrium_mix(np.array(wins)[:, :, None]) == pytest.approx(mix)
