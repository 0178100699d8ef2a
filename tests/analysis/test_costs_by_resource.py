"""Prices and advice in a game with a market, two sheets, and costs in several resources."""

from types import SimpleNamespace

import pytest

import gameworks as gw
from gameworks.analysis.prices.costs import are_offered
from gameworks.analysis.prices.pricing import _offers
from gameworks.analysis.prices.worth import _Trial
from gameworks.analysis.shared.card_lists import cards_to_judge
from gameworks.files.errors import InputError
from gameworks.reports.language import setting_name
from gameworks.stats.intervals import Estimate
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


def test_a_card_that_is_built_for_resources_counts_as_bought(tmp_path):
    assert are_offered(yard(tmp_path))


@pytest.mark.parametrize("typed", ["cost.stone", "cards.saw_mill.cost.stone"])
def test_one_resource_of_a_cost_can_be_varied(tmp_path, typed):
    number, offers = _offers(yard(tmp_path), ["saw_mill"], {typed: [0, 5]})
    costs = [offer.game.settings.cards.saw_mill.cost for offer in offers]
    assert (number, costs) == ("cost.stone", [(1, 0), (1, 5)])


@pytest.mark.parametrize("typed", ["cost", "price", "cost.gold"])
def test_a_whole_cost_or_an_unknown_resource_is_refused_with_the_choices(tmp_path, typed):
    with pytest.raises(InputError) as refusal:
        _offers(yard(tmp_path), ["hut"], {typed: [1, 2]})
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


@pytest.mark.parametrize(
    ("row", "forced", "verdict"),
    [
        ("kit.market(face_up=1)", 0, "undecided"),
        ("kit.market(face_up=1)", -0.05, "dead"),
        ("kit.pile()", 0, "dead"),
    ],
)
def test_a_markets_card_is_not_dead_just_for_being_out_of_reach(tmp_path, row, forced, verdict):
    def gain(better, worse, family_size):
        return Estimate(better - worse, better - worse - 0.01, better - worse + 0.01)

    trial = object.__new__(_Trial)
    trial._arena = SimpleNamespace(
        game=yard(tmp_path, RULES.replace("kit.market(face_up=1)", row)),
        gain=gain,
        even=0.5,
        metric=SimpleNamespace(absolute_margin=0.01, score_scale=1),
    )
    trial._results, trial._among = 0, 1
    trial._pick_rates = SimpleNamespace(rates={"hut": Estimate(0.02, 0.01, 0.03)})
    assert trial._of_a_rare_card("hut", without=0, forced=forced, had=0.1) == verdict
