"""Resources, costs and bags."""

import copy
from collections import Counter

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.compiler.lint import lint_problems
from gameworks.engine.game import rules_of
from gameworks.kit import NONE, Array, Bag, PerSeat, Seat, bag, choose, picks
from tests.wording import mentions

Resource = kit.resources("wood", "stone", "coin")
WOOD, STONE, COIN = range(3)
HUT = kit.cost(Resource, "2 wood, 1 stone")


class Decision(kit.Names):
    GATHER = picks(Resource)
    ROB = picks(Seat, if_any=True)
    DISCARD = picks(Resource)


class State(kit.State):
    bank: Bag[Resource]
    sack: Bag[Resource] = bag(seen_by="nobody")
    hand: PerSeat[Bag[Resource]] = bag(seen_by="owner")
    tools: PerSeat[Bag[Resource]]
    stalls: Array[Bag[Resource]] = kit.array(2)


async def play(state):
    kit.gain(state.bank, (12, 12, 6))
    kit.gain(state.sack, HUT, 3)
    for turn in range(12):
        seat = turn % state.players
        kit.begin_turn(state, seat)
        hand = state.hand[seat]
        kit.gain(hand, await choose(state, seat, Decision.GATHER), 2, source=state.bank)
        kit.steal(state.sack, hand)
        rival = await choose(
            state, seat, Decision.ROB, [s for s in range(state.players) if state.hand[s]]
        )
        if rival != NONE and rival != seat:
            kit.steal(state.hand[rival], hand)
        if hand >= HUT and state.bank >= state.tools[seat].counts:
            state.tools[seat][WOOD] += 1
        if kit.can_pay(hand, HUT, wild=COIN, discount=state.tools[seat]):
            kit.pay(hand, HUT, to=state.stalls[0], wild=COIN, discount=state.tools[seat])
            state.score[seat] += 1
        state.score[seat] -= kit.shortfall(hand, state.tools[seat], turn, COIN, HUT) // 3
        while len(hand) > 4:
            kit.pay(hand, await choose(state, seat, Decision.DISCARD, hand))
        kit.gain(state.bank, state.stalls[0], source=state.stalls[0])
    kit.best_score_wins(state)


GAME = kit.Rules(name="huts", players=range(2, 5), state=State, decisions=Decision, play=play)
pytestmark = pytest.mark.filterwarnings("error")


def table(players=3, seed=0, **fields):
    return gw.scenario(gw.game(GAME, players), seed, **{"sack": "", **fields})


def known(scenario, viewer, seat):
    view = scenario.seen_by(viewer).hand[seat]
    return view.counts.tolist(), view.unknown


def redealt(scenario, seat, seed):
    state, rng = copy.copy(scenario.state), kit.Rng()
    rng.position = seed << 32
    rules_of(scenario.game).resample(state, seat, rng)
    return state


@pytest.mark.quick
@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("2 wood, 1 stone", (2, 1, 0)),
        ("2 Wood + Stone", (2, 1, 0)),
        ("2 wood 1 stone and 3 coins", (2, 1, 3)),
        ("wood x2; stone: 1", (2, 1, 0)),
        ("2x wood & coin 4", (2, 0, 4)),
        ("wood, wood\nstone", (2, 1, 0)),
        ("2wood", (2, 0, 0)),
        ("Free", (0, 0, 0)),
        ("", (0, 0, 0)),
    ],
)
def test_a_cost_is_read_as_people_write_it(text, amounts):
    assert kit.cost(Resource, text) == amounts


@pytest.mark.quick
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2 wod", "'wod' ... Did you mean 'wood'"),
        ("3", "each with its resource"),
        ("1.5 wood", "whole numbers"),
        ("1,500 wood", "whole numbers"),
        ("-1 wood", "whole numbers"),
        ("wood or stone", "whole numbers"),
        ("2 wood / 1 stone", "whole numbers"),
        ("wood 2 stone", "whole numbers"),
        ("40000 wood", "limit ... 32,767"),
    ],
)
def test_a_cost_that_is_in_doubt_is_refused(text, words):
    with pytest.raises(gw.InputError) as error:
        kit.cost(Resource, text)
    assert mentions(error.value, words)


@pytest.mark.quick
def test_a_discount_comes_first_and_wilds_make_up_the_rest():
    t = table(hand=["1 wood, 3 coins"], bank="")
    hand, bank = t.state.hand[0], t.state.bank
    assert not hand >= HUT
    assert kit.shortfall(hand, HUT) == 2
    assert kit.shortfall(hand, (2, 1, 2), wild=COIN) == 1
    kit.pay(hand, HUT, to=bank, wild=COIN, discount=(0, 5, 0))
    assert (t.hand[0], t.bank) == ({"coin": 2}, {"wood": 1, "coin": 1})


@pytest.mark.quick
def test_a_source_gives_no_more_than_it_has():
    t = table(bank="3 wood, 1 stone")
    assert kit.gain(t.state.hand[0], HUT, 2, source=t.state.bank) == 4
    assert kit.gain(t.state.hand[0], COIN, 50) == 50
    assert (t.hand[0], t.bank) == ({"wood": 3, "stone": 1, "coin": 50}, {})
    assert kit.steal(t.state.bank, t.state.hand[0]) == NONE


@pytest.mark.quick
@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda hand: kit.pay(hand, HUT), "too little ... can_pay"),
        (lambda hand: kit.gain(hand, NONE), "no resource ... NONE"),
        (lambda hand: kit.gain(hand, WOOD, -1), "below 0"),
        (lambda hand: kit.gain(hand, (1, 1)), "an amount for each resource"),
        (lambda hand: kit.gain(hand, "2 wood"), "kit.cost"),
        (lambda hand: hand.__setitem__(WOOD, -1), "less than 0"),
        (sum, "len(bag) is its total"),
    ],
)
def test_a_mistake_names_its_fix_and_changes_nothing(mistake, words):
    t = table(hand=["2 wood"])
    with pytest.raises(gw.InputError) as error:
        mistake(t.state.hand[0])
    assert mentions(error.value, words)
    assert t.hand[0] == {"wood": 2}


@pytest.mark.quick
def test_only_the_thief_and_the_victim_see_what_is_stolen():
    t = table()
    kit.gain(t.state.hand[0], (2, 2, 0))
    stolen = kit.steal(t.state.hand[0], t.state.hand[1])
    real = [t.state.hand[seat].counts.tolist() for seat in range(2)]
    for viewer in range(2):
        assert [known(t, viewer, seat) for seat in range(2)] == [(each, 0) for each in real]
    assert [known(t, 2, seat) for seat in range(2)] == [([1, 1, 0], 1), ([0, 0, 0], 1)]
    assert len(t.seen_by(2).hand[0]) == 3
    kit.pay(t.state.hand[1], stolen)
    assert known(t, 2, 1) == ([0, 0, 0], 0)


@pytest.mark.quick
def test_all_know_what_is_stolen_from_a_bag_that_they_know_to_hold_one_kind():
    t = table()
    kit.gain(t.state.hand[0], STONE, 3)
    kit.steal(t.state.hand[0], t.state.hand[1])
    assert known(t, 2, 1) == ([0, 1, 0], 0)


@pytest.mark.quick
def test_a_new_deal_does_not_depend_on_what_was_really_stolen():
    deals = {}
    for seed in range(8):
        t = table(4, seed)
        kit.gain(t.state.hand[0], (2, 2, 0))
        stolen = kit.steal(t.state.hand[0], t.state.hand[1])
        deals[stolen] = [[copy.copy(h) for h in redealt(t, 2, n).hand] for n in range(20)]
    assert deals[WOOD] == deals[STONE]
    assert {tuple(hands[1].counts) for hands in deals[WOOD]} == {(1, 0, 0), (0, 1, 0)}
    assert all(hands[0][WOOD] + hands[1][WOOD] == 2 for hands in deals[WOOD])


@pytest.mark.quick
def test_the_options_of_a_bag_are_the_resources_that_it_holds():
    assert table(hand=["7 coins, 3 stone"], bank="").choose("wood").legal == ["stone", "coin"]


@pytest.mark.quick
def test_a_loop_over_a_bag_is_refused_before_compiling():
    def add_up(state):
        return sum(state.bank) + sum(1 for _ in state.hand[0]) * len(state.tools[0].kinds())

    problems = lint_problems(add_up, rules_of(gw.game(GAME)).state, lambda callee: True)
    assert [mentions(reason, "len(bag) is its total") for *_, reason in problems] == [True] * 2


@pytest.mark.quick
def test_a_scenario_can_fix_what_is_stolen():
    t = table(hand=["", "30 wood, 1 coin"]).choose("stone").roll("coin").choose("seat_1")
    assert t.hand[:2] == [{"stone": 2, "coin": 1}, {"wood": 30}]
    with pytest.raises(gw.InputError, match="No coin"):
        kit.steal(t.roll("coin").state.hand[1], t.state.bank)


@pytest.mark.quick
def test_each_token_is_as_likely_to_be_stolen():
    t, stolen = table(), Counter()
    for _ in range(600):
        t.hand = ["3 wood, 1 coin"]
        stolen[kit.steal(t.state.hand[0], t.state.bank)] += 1
    assert stolen.keys() == {WOOD, COIN}
    assert stolen[COIN] == pytest.approx(150, abs=45)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"__annotations__": {"x": Bag}}, "Bag[Resource]"),
        ({"__annotations__": {"x": int}, "x": bag()}, "Bag[Resource]"),
        ({"__annotations__": {"x": Bag[Resource]}, "x": bag("owner")}, "PerSeat"),
        ({"__annotations__": {"x": Bag[Resource]}, "x": kit.pile()}, "bag(seen_by"),
    ],
)
def test_a_faulty_declaration_is_refused(fields, words):
    with pytest.raises(gw.InputError) as error:
        type("State", (kit.State,), fields)
    assert mentions(error.value, words)


@pytest.mark.slow
def test_compiled_and_plain_code_play_the_same_games():
    game = gw.game(GAME, 3)
    plain, compiled = (
        gw.simulate(game, games=30, seed=1, workers=1, compiled=each).table
        for each in (False, True)
    )
    assert plain.equals(compiled)
    assert plain["score_0"].max() > 1


@pytest.mark.quick
def test_a_replay_tells_each_move_in_one_line():
    replay = str(gw.simulate(gw.game(GAME, 3), games=1, seed=1, compiled=False).replay(0))
    assert "The bank gets 12 wood, 12 stone and 6 coin." in replay
    for line in (
        "Seat 0 takes 2 ... from the bank.",
        "takes 1 ... at random from seat",
        "pays ... to the stalls (0).",
        "gains 1 wood (tools).",
    ):
        assert any(mentions(each, line) for each in replay.splitlines()), line


@pytest.mark.quick
def test_a_position_keeps_what_each_seat_knows():
    t = table()
    kit.gain(t.state.hand[0], (2, 2, 0))
    kit.steal(t.state.hand[0], t.state.hand[1])
    resumed = gw.scenario(t._position())
    assert resumed.hand == t.hand
    assert known(resumed, 2, 0) == ([1, 1, 0], 1)


@pytest.mark.slow
def test_check_finds_no_leak():
    assert gw.check(GAME, games=200).ok
