"""Piles, and what each seat knows of them."""

import copy
import itertools
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import gameworks as gw
from gameworks import kit
from gameworks.engine.game import rules_of
from gameworks.kit import Names, PerSeat, Pile, named, pile


class Card(Names):
    ANT = named()
    BEE = named()
    CAT = named()
    DOG = named()


ANT, BEE, CAT, DOG = range(4)


class Decision(Names):
    WAIT = kit.picks(bool)


class State(kit.State):
    deck: Pile[Card] = pile(seen_by="nobody", room=12)
    table: Pile[Card] = pile(seen_by="all", room=12)
    own: PerSeat[Pile[Card]] = pile(seen_by="nobody", room=12)
    hand: PerSeat[Pile[Card]] = pile(seen_by="owner", room=12)


async def play(state):
    await kit.choose(state, 0, Decision.WAIT)


def rules(**more):
    return kit.Rules(
        name="piles", players=range(3, 4), state=State, decisions=Decision, play=play, **more
    )


RULES = rules()


def dealt(deck, seed=0, each=0, game=RULES):
    table = gw.scenario(game, seed)
    for card in deck:
        kit.add(card, table.state.deck)
    kit.shuffle(table.state.deck)
    kit.deal(table.state.deck, table.state.hand, each)
    return table


def known(table, seat, name, owner=None):
    view = getattr(table.seen_by(seat), name)
    view = view if owner is None else view[owner]
    return [card for card in range(4) for _ in range(view.count(card))]


def redrawn(table, seat, number):
    twin, rng = copy.copy(table), kit.Rng()
    rng.position = number * 1_000_003
    rules_of(table.game).resample(twin.state, seat, rng)
    return twin


def test_cards_are_drawn_from_the_top_and_put_on_top_or_at_the_bottom():
    table = gw.scenario(RULES, deck=["ant", "bee", "cat", "dog"])
    state = table.state
    assert kit.draw(state.deck, state.table, 2) == CAT
    assert kit.move_at(0, state.deck, state.table, bottom=True) == ANT
    kit.move(DOG, state.table, state.deck, bottom=True)
    assert (table.deck, table.table) == (["dog", "bee"], ["ant", "cat"])


def test_a_refill_is_shuffled_in_only_when_a_card_is_wanted():
    table = gw.scenario(RULES, deck=["ant"], table=["bee", "bee"])
    state = table.state
    kit.draw(state.deck, state.hand[0], refill=state.table)
    assert table.table == ["bee", "bee"]
    assert kit.draw_up_to(state.deck, state.hand[0], 5, refill=state.table) == 2
    assert table.hand[0] == ["ant", "bee", "bee"]


def test_a_hand_is_its_owners_until_it_is_shown():
    table = gw.scenario(RULES, hand=[["ant", "bee"]])
    assert [known(table, seat, "hand", 0) for seat in range(3)] == [[ANT, BEE], [], []]
    kit.reveal(table.state.hand[0], to=1)
    kit.reveal(table.state.hand[0], card=BEE)
    assert [known(table, seat, "hand", 0) for seat in range(3)] == [[ANT, BEE], [ANT, BEE], [BEE]]
    assert (len(table.seen_by(2).hand[0]), table.seen_by(2).unseen[ANT]) == (2, 1)


def test_a_card_that_is_seen_and_passed_on_stays_known_until_a_shuffle():
    table = gw.scenario(RULES, hand=[["ant"], ["bee"], ["cat"]], deck=["dog"])
    state = table.state
    kit.pass_on(state.hand)
    assert (table.hand, known(table, 0, "hand", 1)) == ([["cat"], ["ant"], ["bee"]], [ANT])
    kit.pass_on(state.hand, backwards=True)
    kit.swap(state.hand[0], state.hand[1])
    kit.move(ANT, state.hand[1], state.deck)
    assert [table.seen_by(seat).deck.top for seat in range(3)] == [ANT, ANT, -1]
    kit.shuffle(state.deck)
    assert known(table, 0, "deck") == []


@pytest.mark.parametrize("drawn", ["ant", "bee"])
def test_a_played_card_does_not_tell_which_of_two_it_was(drawn):
    table = gw.scenario(RULES, hand=[[], ["ant"]], deck=[drawn])
    kit.reveal(table.state.hand[1], to=0)
    kit.draw(table.state.deck, table.state.hand[1])
    kit.move(ANT, table.state.hand[1], table.state.table)
    assert known(table, 0, "hand", 1) == []


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_a_card_can_be_hidden_in_the_deck_at_a_secret_depth(depth):
    table = gw.scenario(RULES, deck=["ant", "bee"], table=["cat"])
    kit.insert(CAT, table.state.table, table.state.deck, depth, by=1)
    assert table.deck[-1 - depth] == "cat"
    assert (table.seen_by(0).deck.top, known(table, 0, "deck")) == (-1, [])
    assert {redrawn(table, 0, number).deck.index("cat") for number in range(30)} == {0, 1, 2}
    assert {redrawn(table, 1, number).deck.index("cat") for number in range(30)} == {2 - depth}


def test_private_decks_are_never_mixed():
    table = gw.scenario(RULES)
    for seat, cards in enumerate([(ANT, BEE), (CAT, DOG), (ANT, DOG)]):
        for card in cards:
            kit.add(card, table.state.own[seat])
        kit.shuffle(table.state.own[seat])
        kit.draw(table.state.own[seat], table.state.hand[seat])
    worlds = [redrawn(table, 0, number) for number in range(40)]
    assert {(*world.hand[1], *world.own[1]) for world in worlds} == {("cat", "dog"), ("dog", "cat")}


def test_the_last_cards_of_a_deck_are_not_mixed_with_its_refill():
    table = dealt([ANT, BEE])
    state = table.state
    for card in (ANT, CAT, DOG, DOG):
        kit.add(card, state.table)
    kit.draw(state.deck, state.hand[1], 3, refill=state.table)
    kit.move(ANT, state.hand[1], state.table)
    assert all("bee" in redrawn(table, 0, number).hand[1] for number in range(30))


def test_a_resample_is_uniform_over_the_deals_that_fit_what_the_seat_has_seen():
    deck = [ANT, ANT, BEE, BEE, CAT, DOG, DOG]

    def played_on(table):
        state = table.state
        kit.draw(state.deck, state.hand[0])
        kit.draw(state.deck, state.hand[1], 2)
        kit.draw(state.deck, state.hand[2])
        kit.reveal(state.deck, to=0, top=1)
        kit.draw(state.deck, state.hand[2])
        return table

    def world(table):
        return *(tuple(sorted(hand)) for hand in table.hand), tuple(table.deck)

    real = played_on(dealt(deck, seed=3))
    fitting = Counter()
    for order in set(itertools.permutations(deck)):
        table = played_on(gw.scenario(RULES, deck=order))
        fitting[world(table)] += table.seen_by(0) == real.seen_by(0)
    fitting, draws = +fitting, 1500
    drawn = Counter(world(redrawn(real, 0, number)) for number in range(draws))
    assert drawn.keys() == fitting.keys() and len(fitting) > 10
    expected = [draws * fitting[each] / fitting.total() for each in drawn]
    assert chisquare(list(drawn.values()), expected).pvalue > 0.001


def test_a_seat_can_rule_worlds_out():
    game = rules(consistent=lambda state, seat: DOG not in state.hand[1])
    table = gw.scenario(game, hand=[[], ["ant"]], deck=["dog", "dog", "bee"])
    assert {redrawn(table, 0, number).hand[1][0] for number in range(40)} == {"ant", "bee"}


PILES = [("deck", None), ("table", None), ("own", 0), *(("hand", seat) for seat in range(3))]
STEPS = st.tuples(
    st.sampled_from(["draw", "move", "move", "move_all", "swap", "reveal", "shuffle", "pass_on"]),
    st.sampled_from(PILES),
    st.sampled_from(PILES),
    st.integers(0, 11),
)


def take(table, step, lot):
    """Does one step. Returns what seat 0 witnesses of it, beside its observation."""
    what, *places, number = step
    one, other = (
        getattr(table.state, name) if seat is None else getattr(table.state, name)[seat]
        for name, seat in places
    )
    if what == "draw":
        kit.draw_up_to(one, other, 1)
    elif what == "move" and one and places[0] != places[1]:
        card = one[lot % len(one)]  # a seat's own pick, so the two games may differ in it
        kit.move(card, one, other)
        return card if {("table", None), ("hand", 0)} & set(places) else None
    elif what in ("move_all", "swap") and places[0] != places[1]:
        getattr(kit, what)(one, other)
    elif what == "reveal":
        kit.reveal(one, to=number % 4 - 1)
    elif what == "shuffle":
        kit.shuffle(one)
    elif what == "pass_on":
        kit.pass_on(table.state.hand)
    return None


def everything(table):
    return [table.deck, table.table, *table.own, *table.hand]


@settings(max_examples=150)
@given(st.lists(STEPS, max_size=10), st.integers(0, 999), st.integers(0, 999))
def test_what_a_seat_knows_is_true_and_follows_from_what_it_has_witnessed(steps, seed, lot):
    table = dealt([ANT, ANT, ANT, BEE, BEE, CAT, CAT, DOG], seed, each=2)
    twin = redrawn(table, 0, lot)
    for step in steps:
        witnessed = take(table, step, step[-1]), take(twin, step, lot)
        shown = [(each.hand[0], each.table) for each in (table, twin)]
        saw_a_pile = step[0] == "reveal" and table.seen_by(0) != twin.seen_by(0)
        if witnessed[0] != witnessed[1] or shown[0] != shown[1] or saw_a_pile:
            twin = redrawn(table, 0, lot)  # the seat can tell them apart, so start anew
        # The two games look the same to the seat, so they must give it the same worlds.
        assert table.seen_by(0) == twin.seen_by(0)
        world = redrawn(table, 0, seed)
        assert everything(world) == everything(redrawn(twin, 0, seed))
        assert world.seen_by(0) == table.seen_by(0)
        assert sorted(itertools.chain(*everything(world))) == sorted(
            itertools.chain(*everything(table))
        )
        for seat in range(3):
            assert not Counter(known(table, 0, "hand", seat)) - Counter(table.state.hand[seat])


def test_a_per_seat_field_has_an_entry_for_each_player():
    table = gw.scenario(gw.game("love_letter", players=3))
    assert (len(table.state.hand), len(table.seen_by(0).protected)) == (3, 3)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ('hand: kit.Pile = kit.pile(seen_by="owner")', "must be a PerSeat"),
        ("hand: int = kit.pile()", "type Pile"),
        ('hand: kit.Pile = kit.pile(seen_by="me")', "Unknown seen_by"),
        ("hand: kit.Pile = kit.pile(room=10**6)", "the limit is 2,048"),
        ("bid: int = kit.sealed()", "sealed field"),
        ("bids: kit.Array[kit.PerSeat[int]] = kit.array(2)", "PerSeat.*outside"),
    ],
)
def test_a_faulty_field_says_how_to_write_it(field, message):
    with pytest.raises(gw.InputError, match=message):
        exec(f"class State(kit.State):\n    {field}", {"kit": kit})
