"""Prices and advice in a game with a market, two sheets, and costs in several resources."""

import pytest

import gameworks as gw
from gameworks.analysis.choices.options import Numbers, options_of
from gameworks.analysis.findings.names import setting_name
from gameworks.analysis.prices.pricing import offers_for
from gameworks.analysis.shared.card_lists import cards_to_judge
from gameworks.files.errors import InputError
from tests.wording import mentions

RULES = """
from gameworks import kit

Good = kit.resources("wood", "stone")
Card = kit.cards("buildings.csv", cost=Good)
Goal = kit.cards("goals.csv", name="Goal")

class State(kit.State):
    goals: kit.Sheet[Goal]
    deck: kit.Pile = kit.pile(seen_by="nobody")
    row: kit.Market = kit.market(face_up=1)

class Decision(kit.Names):
    BUILD = kit.picks(Card)

async def play(state):
    card = await kit.choose(state, 0, Decision.BUILD)
    state.score[0] = state.cards[card].cost[0] + state.goals[0].points

GAME = kit.Rules(
    name="yard", players=range(1, 2), cards=Card, state=State, decisions=Decision, play=play
)
"""

pytestmark = pytest.mark.quick


def yard(folder, rules=RULES):
    (folder / "buildings.csv").write_text('Name,Cost\nHut,2 wood\nSaw Mill,"1 wood, 3 stone"\n')
    (folder / "goals.csv").write_text("Name,Points\nLong Wall,2\nHut,1\n")
    (folder / "yard.py").write_text(rules)
    return gw.game(folder / "yard.py")


def test_a_cost_in_several_resources_is_their_sum(tmp_path):
    game = yard(tmp_path)
    assert [Numbers(game).cost(*each.subject) for each in options_of(game)] == [2, 4]


@pytest.mark.parametrize("typed", ["cost.stone", "cards.saw_mill.cost.stone"])
def test_one_resource_of_a_cost_can_be_varied(tmp_path, typed):
    number, offers = offers_for(yard(tmp_path), ["saw_mill"], {typed: [0, 5]})
    costs = [offer.game.settings.cards.saw_mill.cost for offer in offers]
    assert (number, costs) == ("cost.stone", [(1, 0), (1, 5)])


@pytest.mark.parametrize("typed", ["cost", "price", "cost.gold"])
def test_a_whole_cost_or_an_unknown_resource_is_refused_with_the_choices(tmp_path, typed):
    with pytest.raises(InputError) as refusal:
        offers_for(yard(tmp_path), ["hut"], {typed: [1, 2]})
    assert mentions(refusal.value, "cost.wood, cost.stone ... --vary cost.wood=")


def test_two_cards_of_one_name_are_not_judged_as_one(tmp_path):
    both = RULES.replace("kit.picks(Card)", "kit.picks(Card)\n    BUILD_GOAL = kit.picks(Goal)")
    with pytest.raises(InputError) as refusal:
        cards_to_judge(yard(tmp_path, both))
    assert mentions(refusal.value, "Hut ... buildings.csv ... goals.csv ... rename")


def test_advice_names_the_card_and_the_resource_in_any_sheet(tmp_path):
    game = yard(tmp_path)
    assert setting_name(game, "cards.saw_mill.cost.stone") == "Saw Mill's cost in stone"
    assert setting_name(game, "goals.long_wall.points") == "Long Wall's points"
    assert setting_name(game, "goals.since_removed.points") == "“points”"
