"""Kinds of move, and picks of several."""

import copy
import itertools

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.game import rules_of
from gameworks.engine.several import several_question
from gameworks.kit import (
    Bag,
    PerSeat,
    Pile,
    Seat,
    choose_move,
    choose_some,
    named,
    picks,
    picks_some,
)
from gameworks.policies.constraints.card_taking import card_taking_of
from tests.interactive.tables import table_for
from tests.wording import mentions


class Card(kit.Names):
    SUN = named()
    MOON = named()
    STAR = named()


class Move(kit.Names):
    BUY = picks(Card, "{seat} buys a {pick}.")
    REST = named(text="{seat} rests.")
    BID = picks(range(2, 5))
    ROB = picks(Seat, "{seat} robs {pick}.")


class Decision(kit.Names):
    TURN = picks(Move, optional=True)
    DISCARD = picks_some(Card, "{seat} discards {pick}.")
    SHOW = picks_some(Card, "{seat} shows {pick}.", out_of=4)
    PAY = picks_some(Card)
    RETURN = picks_some(Card)  # its name is a keyword
    INVITE = picks_some(Seat, "{seat} invites {pick}.")


class State(kit.State):
    deck: Pile[Card] = kit.pile(seen_by="nobody")
    hand: PerSeat[Pile[Card]] = kit.pile(seen_by="owner")
    purse: PerSeat[Bag[Card]]
    tired: bool
    move: int
    pick: int
    at_least: int
    at_most: int
    got: kit.Array[int] = kit.array(Card)


def note(state, things):
    for card in range(len(Card)):
        state.got[card] = things.count(card)
    state.score[state.seat] += sum(things)


async def play(state):
    for card in range(len(Card)):
        kit.add(card, state.deck, 6)
    kit.shuffle(state.deck)
    kit.deal(state.deck, state.hand, 4)
    state.at_least, state.at_most = 1, 2
    for seat in range(state.players):
        kit.begin_turn(state, seat)
        kit.gain(state.purse[seat], (2, 0, 1))
        hand = state.hand[seat]
        move, pick = await choose_move(
            state,
            seat,
            Decision.TURN,
            {
                Move.BUY: [card for card in range(len(Card)) if card not in hand],
                Move.REST: state.tired,
                Move.BID: [] if state.tired else range(3, 5),
                Move.ROB: [kit.next_seat(state, seat)],
            },
        )
        state.move, state.pick, state.tired = move, pick, not state.tired
        least, most = state.at_least, state.at_most
        if move == Move.ROB:
            shown = await choose_some(
                state, seat, Decision.SHOW, hand, at_least=least, at_most=most
            )
            note(state, shown)
        else:
            cards = await choose_some(
                state, seat, Decision.DISCARD, hand, at_least=least, at_most=most
            )
            for card in cards:
                kit.move(card, hand, state.deck)
            note(state, cards)
        for card in await choose_some(state, seat, Decision.PAY, state.purse[seat], count=2):
            kit.pay(state.purse[seat], card)
        await choose_some(state, seat, Decision.RETURN, [])
        state.score[seat] += len(await choose_some(state, seat, Decision.INVITE))
    kit.best_score_wins(state)


Action = kit.actions_for(Decision)


def robber(seen, legal, rng):
    if seen.decision == Decision.TURN:
        return Action.ROB + (seen.seat + 1) % seen.players
    if seen.decision == Decision.SHOW:
        return Action.show([max(card for card in range(len(Card)) if card in seen.hand[seen.seat])])
    return rng.choice(legal)


def rules(play=play, **more):
    return kit.Rules(
        name="fair", players=range(2, 4), state=State, decisions=Decision, play=play, **more
    )


GAME = rules(bots={"robber": robber})
HAND = ["sun", "sun", "moon", "star"]


def table(**fields):
    return gw.scenario(GAME, stop_at_forced=True, **{"hand": [HAND]} | fields)


def test_a_kind_with_no_option_is_not_offered():
    assert table().legal == ["bid_3", "bid_4", "rob_seat_1", "pass"]
    offered = table(tired=True, hand=[["moon"]]).legal
    assert offered == ["buy_sun", "buy_star", "rest", "rob_seat_1", "pass"]


@pytest.mark.parametrize(
    ("action", "tired", "answer"),
    [
        ("buy_star", True, (Move.BUY, Card.STAR)),
        ("rest", True, (Move.REST, kit.NONE)),
        ("bid_4", False, (Move.BID, 4)),
        ("rob_seat_1", False, (Move.ROB, 1)),
        ("pass", False, (kit.NONE, kit.NONE)),
    ],
)
def test_a_move_gives_its_kind_and_its_pick(action, tired, answer):
    after = table(tired=tired, hand=[["moon"]]).choose(action)
    assert (after.move, after.pick) == answer
    assert rules_of(after.game).blocks[Decision.TURN].move_of(after.game.actions[action]) == answer


def test_bots_name_the_actions_of_the_game():
    actions = gw.game(GAME).actions
    assert actions[Action.BUY + Card.MOON] == "buy_moon"
    assert actions[Action.BID + 3] == "bid_3"
    assert actions[Action.REST] == "rest"
    assert actions[Action.show([Card.STAR, Card.SUN])] == "show_sun_star"
    assert actions[Action.show([])] == "show_nothing"


def test_a_card_that_a_move_buys_counts_as_taken():
    taking = card_taking_of(gw.game(GAME))
    assert taking.ways == ("buy",)
    assert taking.cards[taking.card_of[Decision.TURN, Action.BUY + Card.STAR]] == "star"


def endings(scenario):
    """What each path through the open pick of several gives."""
    asked = scenario.asked
    for action in scenario.legal:
        after = copy.copy(scenario).choose(action)
        if after.asked == asked:
            yield from endings(after)
        else:
            yield tuple(card for card, count in enumerate(after.got.values()) for _ in range(count))


@pytest.mark.parametrize("move", ["pass", "rob_seat_1"])
@pytest.mark.parametrize(
    ("at_least", "at_most"), [(0, 9), (2, 2), (0, 1), (3, 4), (6, 6), (-1, -1)]
)
def test_each_set_is_picked_in_exactly_one_way(move, at_least, at_most):
    start = table(at_least=at_least, at_most=at_most).choose(move)
    cards = tuple(Card[name] for name in HAND)
    sizes = range(min(max(at_least, 0), 4), min(max(at_most, 0), 4) + 1)
    sets = {each for size in sizes for each in itertools.combinations(cards, size)}
    assert sorted(endings(start)) == sorted(sets)

    question = several_question(start.game, start.state)
    assert (question.options, question.at_least, question.at_most) == (cards, sizes[0], sizes[-1])
    for each in sets:
        after = copy.copy(start).choose(*question.actions(each[::-1]))
        assert list(after.got.values()) == [each.count(card) for card in range(len(Card))]


def test_a_list_is_the_whole_answer_even_after_a_forced_first_step():
    scenario = gw.scenario(GAME, hand=[["sun", "sun", "star"]], at_least=2).choose("pass")
    question = several_question(scenario.game, scenario.state)
    assert (question.options, question.at_least, question.taken) == ((0, 0, 2), 2, (0,))
    with pytest.raises(gw.IllegalActionError) as error:
        scenario.choose(["star"])
    assert mentions(error.value, "2 to 2 of ['sun', 'sun', 'star']")
    assert scenario.choose(["star", "sun"]).hand[0] == ["sun"]
    assert scenario.choose(["sun", "sun"]).purse[0] == {"star": 1}


def test_a_person_answers_the_whole_question_even_after_a_forced_first_step(tmp_path):
    session = table_for(tmp_path, __file__, people=(0, 1)).session
    while session.state.decision != Decision.PAY:  # two of sun, sun and star
        session.choose(*session.hint())
    question = several_question(session.game, session.state)
    assert [len(actions) for actions in session.hint()] == [3]
    session.choose(question.actions([Card.SUN, Card.STAR]))
    assert list(session.state.purse[0].counts) == [1, 0, 0]


def test_a_bag_and_the_seats_can_be_picked_from():
    scenario = table(at_least=0).choose("pass", "pass")
    assert several_question(scenario.game, scenario.state).options == (0, 0, 2)
    assert scenario.choose("sun", "star", "pass").purse[0] == {"sun": 1}
    assert scenario.choose("pass").legal == ["pass", "seat_0", "seat_1"]


def test_only_the_seat_that_picks_sees_what_it_has_picked():
    scenario = table().choose("pass", "moon")
    own, other = scenario.seen_by(0).picking, scenario.seen_by(1).picking
    assert (list(own.discard), own.at_least, own.at_most) == ([0, 1, 0], 1, 2)
    assert (list(other.discard), other.at_most) == ([0, 0, 0], 0)
    for seat, picked in (0, [0, 1, 0]), (1, [0, 0, 0]):
        state = copy.copy(scenario.state)
        rules_of(scenario.game).resample(state, seat, kit.Rng())
        assert list(state.picking.discard) == picked


def test_a_pick_of_several_is_one_line_of_a_replay():
    run = gw.simulate(GAME, "random", games=12, seed=1, compiled=False, workers=1)
    turns = [turn for game in range(12) for turn in run.replay(game).turns[1:]]
    for turn in turns:
        lines = [line for line in turn.lines if " discards " in line or " shows " in line]
        assert len(lines) == 1
    text = "\n".join(line for turn in turns for line in turn.lines)
    for line in "robs seat 1.", "rests.", "(bid).", " ×2", "invites seat 0, seat 1.", "nothing.":
        assert line in text
    assert " passes." in text


@pytest.mark.slow
def test_compiled_games_are_the_same():
    plain, compiled = (
        gw.simulate(GAME, ["robber", "random"], games=40, seed=1, compiled=each, workers=1).table
        for each in (False, True)
    )
    assert plain.equals(compiled)


@pytest.mark.slow
def test_check_finds_nothing():
    assert gw.check(GAME).ok


async def discards_after_a_move(state):
    kit.add(Card.MOON, state.hand[0], 2)
    kit.add(Card.STAR, state.hand[0])
    cards = await choose_some(state, 0, Decision.DISCARD, state.hand[0])
    await choose_move(state, 0, Decision.TURN, {Move.BUY: cards})
    note(state, cards)
    kit.all_lose(state)


def test_the_picks_can_be_kept_across_a_later_question():
    scenario = gw.scenario(rules(discards_after_a_move)).choose(["moon", "moon"])
    assert scenario.legal == ["buy_moon", "pass"]
    assert scenario.choose("pass").got == {"sun": 0, "moon": 2, "star": 0}


async def shows_a_rival_its_secret(state):
    cards = await choose_some(state, 0, Decision.DISCARD, state.hand[0])
    await choose_some(state, 1, Decision.INVITE)
    note(state, cards)


async def some_with_choose(state):
    await kit.choose(state, 0, Decision.DISCARD)


async def move_with_choose(state):
    await kit.choose(state, 0, Decision.TURN, {Move.REST: True})


async def one_with_choose_some(state):
    await choose_some(state, 0, Decision.TURN)


async def key_of_another_class(state):
    await choose_move(state, 0, Decision.TURN, {Card.SUN: True})


async def options_not_written_out(state):
    await choose_move(state, 0, Decision.TURN, [Move.REST])


async def count_and_bound(state):
    await choose_some(state, 0, Decision.DISCARD, count=1, at_most=2)


async def forgotten_await(state):
    choose_some(state, 0, Decision.DISCARD)


async def too_many_on_offer(state):
    await choose_some(state, 0, Decision.SHOW, [Card.SUN] * 5)


async def crossed_bounds(state):
    await choose_some(state, 0, Decision.DISCARD, at_least=2, at_most=1)


async def no_such_option(state):
    await choose_some(state, 0, Decision.INVITE, [2])


@pytest.mark.parametrize(
    ("play", "cause"),
    [
        (shows_a_rival_its_secret, "`cards` comes from a pick"),
        (some_with_choose, "ask with choose_some"),
        (move_with_choose, "await choose_move"),
        (one_with_choose_some, "declared with picks_some"),
        (key_of_another_class, "kind of move ... Move.BUY"),
        (options_not_written_out, "in the call"),
        (count_and_bound, "count=, or else"),
        (forgotten_await, "put `await`"),
        (too_many_on_offer, "out_of=4"),
        (crossed_bounds, "at_least is more"),
        (no_such_option, "not among"),
    ],
)
def test_a_mistake_is_named(play, cause):
    with pytest.raises((gw.CompileError, gw.InputError)) as error:
        _ = gw.scenario(rules(play)).legal
    assert mentions(error.value, cause)


def test_a_faulty_declaration_is_named():
    class Nested(kit.Names):
        DISCARD = picks_some(Card)

    for declare, cause in [
        (lambda: picks(Nested), "second question"),
        (lambda: picks_some(Move), "plain Names"),
        (lambda: picks_some(range(1, 7), out_of=8), "2,048 sets"),
    ]:
        with pytest.raises(gw.InputError) as error:
            declare()
        assert mentions(error.value, cause)
