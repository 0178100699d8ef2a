"""Nothing that a seat is shown or told differs between two games that it cannot tell apart."""

from dataclasses import replace

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.catalog import built_in
from gameworks.engine.game import has_secrets
from gameworks.engine.story.secrecy import is_sealing
from gameworks.kit import PerSeat, Pile, choose, picks, pile
from tests.view.tables import Played, cards


@pytest.mark.parametrize("name", sorted(built_in()))
def test_another_deal_gives_the_same_table_and_story(name):
    game = gw.game(name)
    if not has_secrets(game):
        first = Played(game)
        assert set(first.told(None)) <= set(first.told(0))
        return
    compared = 0
    for step, real in enumerate(Played(game).at_random(40)):
        seat = step % game.players
        if real.state.over or (is_sealing(real.state) and seat != real.state.seat):
            continue
        one, other = real.twin(), real.redealt(seat, step)
        assert one.table(seat) == other.table(seat)
        if shared := [action for action in one.legal if action in other.legal]:
            one.act(shared[-1]), other.act(shared[-1])
            goes_on_alike = (
                one.state.seat == other.state.seat and one.state.over == other.state.over
            )
            # An event that the rules make public is something that the seat can tell.
            if (
                goes_on_alike
                and one.observed(seat) == other.observed(seat)
                and not differ_in_public(one, other)
            ):
                assert one.html(seat) == other.html(seat)
                compared += 1
    assert compared


def differ_in_public(one, other):
    events = (
        [entry for entry in each.moments.entries.tolist() if entry[2] in each.rules.public_events]
        for each in (one, other)
    )
    return next(events) != next(events)


class Card(kit.Names):
    ANT = kit.named()
    BEE = kit.named()
    COW = kit.named()


class Decision(kit.Names):
    BURY = picks(Card, "{seat} buries {pick}.")
    SHOW = picks(Card, "{seat} shows {pick}.")
    MAY_SHOW = picks(Card, "{seat} shows {pick}.", optional=True)
    GUESS = picks(Card, "{seat} guesses {pick}.")
    DUMP = kit.picks_some(Card, "{seat} dumps {pick}.")


class Event(kit.Names):
    BURIED = kit.named(text="{seat} has buried the {card}.")


class State(kit.State):
    deck: Pile[Card] = pile(seen_by="nobody", room=30)
    hand: PerSeat[Pile[Card]] = pile(seen_by="owner", room=30)
    grave: Pile[Card] = pile(seen_by="nobody", room=30)
    shown: Pile[Card] = pile(seen_by="all", room=30)
    cup: PerSeat[kit.Dice] = kit.dice(2, seen_by="owner")


def bury(state, seat, card):
    kit.move(card, state.hand[seat], state.grave)
    kit.tell(state, Event.BURIED, seat, card)


def holds(state, seat):
    return [card for card in range(len(Card)) if card in state.hand[seat]]


async def play(state):
    for card in range(len(Card)):
        kit.add(card, state.deck, copies=10)
    kit.shuffle(state.deck)
    kit.deal(state.deck, state.hand, 12)
    kit.begin_turn(state, 1)
    kit.roll(state.cup[1])
    bury(state, 1, await choose(state, 1, Decision.BURY, holds(state, 1)))
    for card in await kit.choose_some(state, 1, Decision.DUMP, state.hand[1], count=1):
        kit.move(card, state.hand[1], state.grave)
    await choose(state, 1, Decision.MAY_SHOW, state.hand[1])
    await choose(state, 1, Decision.GUESS)
    kit.move(await choose(state, 1, Decision.SHOW, state.hand[1]), state.hand[1], state.shown)
    kit.win(state, 1)


GRAVES = kit.Rules(
    name="graves", players=range(2, 3), state=State, decisions=Decision, play=play, events=Event
)


@pytest.mark.quick
def test_a_card_that_stays_face_down_is_not_named():
    table = Played(GRAVES)
    assert "Seat 1 draws 12 cards." in table.told(0) and "Seat 1 rolls in secret." in table.told(0)
    assert cards(table.table(0), "cup", 1) == ["?", "?"] != cards(table.table(1), "cup", 1)
    for actions in (["ant"], ["bee", "pass"]):
        assert table.act(*actions).told(0) == ["From seat 1's hand to grave: a card."]
        assert actions[0] in table.told(1)[0]
    assert table.act("pass").told(0) == [] != table.told(1)
    assert table.act("cow").told(0) == ["Seat 1 guesses cow."]
    assert table.act("ant").told(0) == ["Seat 1 shows ant."]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("hints", "hearers"),
    [({}, []), ({"private_events": [Event.BURIED]}, [1]), ({"public_events": [0]}, [0, 1])],
)
def test_an_event_is_told_to_those_whom_the_rules_name(hints, hearers):
    table = Played(replace(GRAVES, **hints)).act("ant")
    line = "Seat 1 has buried the ant."
    assert [seat for seat in (None, 0, 1) if line in table.told(seat)] == [None, *hearers]


class Bidding(kit.Names):
    BID = picks(range(5), "{seat} bids {pick}.")


class Bids(kit.State):
    bid: kit.Hidden[PerSeat[int]]
    made: int


def note(state, seat, bid):
    state.bid[seat] = bid
    state.made += 1


async def auction(state):
    for seat in (1, 0):
        kit.begin_turn(state, seat)
        note(state, seat, await choose(state, seat, Bidding.BID))
    kit.win(state, 0)


AUCTION = kit.Rules(
    name="auction", players=range(2, 3), state=Bids, decisions=Bidding, play=auction
)


@pytest.mark.quick
def test_a_pick_that_may_be_kept_in_a_hidden_field_is_told_only_if_the_rules_say_so():
    low, high = (Played(AUCTION).act(bid) for bid in ("number_0", "number_4"))
    assert low.html(0) == high.html(0) and "Made: 0 → 1." in low.told(0)
    declared = Played(replace(AUCTION, public_decisions=[Bidding.BID])).act("number_4")
    assert "Seat 1 bids 4." in declared.told(0)


@pytest.mark.quick
def test_a_drawing_is_given_only_the_observation():
    drawing = kit.Drawing(
        lambda _: kit.Layout([kit.Spot(0, 0)]), lambda state: kit.Scene(labels={0: state.bid[1]})
    )
    table = Played(replace(AUCTION, drawing=drawing)).act("number_4")
    labels = [table.table(seat).boards[0].places[0].label for seat in (None, 0)]
    assert labels == ["4", ""]


@pytest.mark.quick
def test_a_sealed_pick_is_shown_only_when_all_have_picked():
    first = Played("sushi_go", players=2)
    one, other = (first.twin().act(action) for action in first.legal[:2])
    assert one.html(1) == other.html(1) and one.told(0) != other.told(0)
    card = one.told(0)[0].removeprefix("Seat 0 picks ")
    assert f"To seat 0's laid: {card}" in one.act(one.legal[0]).told(1)
