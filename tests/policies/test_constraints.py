from dataclasses import replace

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import rules_of
from gameworks.games import pig
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.constraints.policy import CardConstraints, ConstraintCompiler, PriorityRule
from gameworks.policies.lookup import resolve
from tests.analysis.helpers import bazaar


def bought(policy, games=300, rival="random", **more):
    events = gw.simulate(bazaar(), [policy, rival], games, 1, **more).events(games)
    own = events.query("event == 'decided' and seat == 0")
    return own.groupby("game").action.value_counts().unstack(fill_value=0)


def under(orders):
    game = bazaar()
    return ConstraintCompiler(game, resolve(game, "random")).constrained(orders)


@pytest.mark.parametrize(
    ("game", "ways"),
    [("dominion", ("buy", "gain")), ("sushi_go", ("pick", "second")), ("love_letter", ("play",))],
)
def test_buying_drafting_and_playing_count_as_taking(game, ways):
    assert card_taking_of(gw.game(game)).ways == ways


def test_a_game_can_say_which_decisions_take():
    rules = declared_rules(rules_of(gw.game("love_letter")))
    assert card_taking_of(gw.game(replace(rules, taking=["guess"]))).ways == ("guess",)
    with pytest.raises(gw.InputError, match="Did you mean 'play'"):
        card_taking_of(gw.game(replace(rules, taking=["plya"])))


def test_in_a_game_with_legal_and_apply_the_actions_name_their_cards():
    class Card(kit.Names):
        AXE = kit.named()
        BOW = kit.named()

    class Action(kit.Names):
        SELL = kit.named(2, of=Card)
        BUY = kit.named(2, of=Card)
        TAKE_BOW = kit.named()

    takes = card_taking_of(gw.game(replace(pig.GAME, actions=Action, components=Card)))
    assert takes.card_of.tolist() == [[-1, -1, 0, 1, 1]]


def test_a_banned_card_is_never_taken_and_a_forced_one_once():
    assert "wine" not in bought(under(CardConstraints(banned=("wine",))))
    assert bought(under(CardConstraints(priority_rules=(PriorityRule("rag", 1),)))).rag.min() == 1


def test_a_plan_keeps_count_in_each_game_whoever_else_plays():
    plan = "plan:take=Rag*2; bread*1,rest=random"
    in_python = gw.policy(lambda seen, legal, rng: rng.choice(legal), mode="python")
    for found in (bought(plan), bought(plan, rival=in_python), bought(plan, 10, compiled=False)):
        assert found.drop_duplicates().to_dict("records") == [{"bread": 1, "pass": 1, "rag": 2}]


def test_a_priority_rule_goes_by_what_the_seat_sees():
    assert (bought("plan:take=rag if turn>4; bread,rest=random").rag == 2).all()
    assert bought("plan:take=rag if owned[rag]<3,rest=random").rag.max() == 3
    # Against a rival that buys nothing, one rag puts it 2 behind.
    assert (bought("plan:take=rag if lead>-2,rest=random", rival="plan:rest=random").rag == 1).all()


def test_a_plan_with_a_bot_is_stored_and_replays(tmp_path):
    run = gw.simulate("love_letter", "plan:take=guard; priest", 20, 1, out=tmp_path / "run")
    assert (
        str(gw.load(tmp_path / "run").replay(3)).splitlines()[2:]
        == str(run.replay(3)).splitlines()[2:]
    )


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("plan:take=wein,rest=random", "Did you mean 'wine'"),
        ("plan:take=wine if coin<3,rest=random", "Did you mean 'coins'"),
        ("plan:take=wine*0,rest=random", "cannot read"),
        ("plan:take=wine, bread,rest=random", "cannot read"),
        ("plan:take=wine if coins<=3,rest=random", "cannot read"),
        (f"plan:take={'wine;' * 33},rest=random", "limit.* 32"),
        ("plan:take=wine,rest=random,mode=python", "runs in Python"),
    ],
)
def test_a_faulty_plan_is_refused(policy, message):
    with pytest.raises(gw.InputError, match=message):
        gw.simulate(bazaar(), policy, 1, 1)
