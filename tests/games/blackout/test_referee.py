"""A scenario for each clause of the rules."""

from collections import Counter

import pytest

import gameworks as gw
from gameworks.games.blackout.names import OBJECTS
from gameworks.games.blackout.tables import PROPERTY_CARDS
from tests.games.blackout.table import track

NEXT_TURN = (0, "watch")

# Components and set-up


def test_the_property_cards():
    for kind, name in enumerate(OBJECTS):
        tens = [10] * (name in ("cats", "rockets"))
        shown = [count for other, count in PROPERTY_CARDS if other == kind]
        assert shown == [1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, *tens]


@pytest.mark.parametrize("players", [3, 7])
def test_each_seat_is_dealt_six_cards_out_of_the_box(players):
    state = track("blue", players=players).state
    assert [sum(state.cards[seat]) for seat in range(players)] == [6] * players
    dealt = [card for place, card in enumerate(PROPERTY_CARDS) if place not in state.box]
    assert len(dealt) == 6 * players
    for kind in range(4):
        owned = sum(state.owned[seat][kind] for seat in range(players))
        assert owned == sum(count for other, count in dealt if other == kind)


def test_the_youngest_is_the_first_placer():
    state = track("blue", **{"people.ages": [40, 70, 8, 15]}).state
    assert state.placer == 2
    assert list(state.age_rank)[:4] == [2, 3, 0, 1]


@pytest.mark.parametrize(("ages", "possible"), [([], {0, 1, 2, 3}), ([30, 9, 50, 9], {1, 3})])
def test_lots_order_unknown_or_equal_ages(ages, possible):
    game = gw.game("blackout", 4, {"people.ages": ages})
    assert {gw.scenario(game, seed).placer for seed in range(30)} == possible


# A turn


def test_turns_go_round_the_table_and_the_pawn_round_the_loop():
    table, seen = track("start", "start", players=3, die=[5]), []
    for _ in range(4):
        seen.append((table.turn, table.roller, table.square))
        table.hold()
    assert seen == [(1, 0, 2), (2, 1, 1), (3, 2, 0), (4, 0, 2)]
    assert table.score == [0, 0, 0]


def test_on_a_wild_the_roller_picks_the_number_before_anybody_watches():
    table = track(*["start"] * 9, die=["wild"])
    assert table.asked == (0, "pips")
    assert table.legal == [f"pips_{pips}" for pips in range(1, 7)]
    assert table.choose("pips_6").square == 6
    assert table.hold().asked == (1, "pips")


def test_a_grab_is_a_tick_up_to_249_or_a_hold():
    assert track("blue").legal == [*(f"tick_{tick}" for tick in range(250)), "hold"]


def test_on_blue_the_slowest_gets_a_token():
    table = track("blue").choose(60, 249, 70, 50)
    assert (table.score, table.causes) == ([0, 1, 0, 0], {"slow": 1})


def test_on_blue_all_who_hold_get_a_token_and_the_slowest_grabber_none():
    assert track("blue").choose("hold", 249, "hold", 0).score == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("players", "edge", "loser"), [(4, 2, 1), (4, 0, 0), (6, 2, 1), (7, 2, 0), (4, 250, 1)]
)
def test_the_placer_has_an_edge_below_seven_players(players, edge, loser):
    table = track("blue", players=players, placer_edge=edge).choose(51, 50, *[9] * (players - 2))
    assert table.score.index(1) == loser


def test_the_placers_time_may_be_negative():
    losers = {track("blue", seed=seed).choose(0, 0, 0, 0).score.index(1) for seed in range(30)}
    assert losers == {1, 2, 3}


def test_equal_times_are_ordered_by_lot():
    game = track("blue").game
    losers = Counter(
        gw.scenario(game, seed).choose(52, 50, 50, 9).score.index(1) for seed in range(300)
    )
    assert set(losers) == {0, 1, 2}
    assert all(70 < count < 130 for count in losers.values())


def test_a_false_grab_costs_a_token_and_then_the_square_is_played():
    table = track("green").choose("hold", 80, 90, "hold")
    assert (table.score, table.causes) == ([0, 1, 1, 0], {"false_grab": 2})
    assert table.asked == (0, "recite")


def test_when_all_grab_falsely_the_slowest_gets_no_monkey_and_so_no_token():
    assert track("start").choose(10, 20, 40, 30).score == [1, 1, 0, 1]


def test_a_false_grab_that_ends_the_game_leaves_the_square_unplayed():
    table = track("orange", token_limit=1).choose("hold", 80, "hold", "hold")
    assert (table.outcome, table.winners) == ("tie", [0, 2, 3])
    assert table.nicknames == [0, 0, 0, 0]


def test_the_seat_with_the_most_tokens_places_the_monkeys_the_youngest_among_equals():
    ages = {"people.ages": [5, 30, 20, 40]}
    assert track("blue", **ages).choose(1, "hold", "hold", "hold").placer == 2


def test_the_placer_changes_only_at_the_end_of_the_turn():
    table = track("red").choose("hold", "hold", 5, "hold").choose("monkey")
    assert table.placer == 0
    assert table.choose(51, 9, 50, 9).score == [0, 0, 2, 0]
    assert table.placer == 2


@pytest.mark.parametrize(
    ("square", "actions", "taken"),
    [
        ("blue", [], False),
        ("green", ["wrong"], False),
        ("yellow:cats", ["no_monkey"], False),
        ("yellow:cats", ["slip"], True),
        ("yellow:cats", ["correct", "seat_1", "correct", "no_monkey"], True),
        ("red", ["bare", "wrong", "correct", "correct"], False),
        ("red", ["bare_monkey", "wrong", "correct", "correct"], True),
        ("red", ["monkey", "hold", "hold", "hold", "hold"], False),
        ("red", ["monkey", 5, "hold", "hold", "hold"], True),
    ],
)
def test_the_placer_changes_only_if_a_monkey_was_taken(square, actions, taken):
    table = track(square, start_tokens=[0, 0, 0, 3]).hold().choose(*actions)
    assert table.turn == 2
    assert table.placer == (3 if taken else 0)


# Yellow


def test_the_roller_speaks_first():
    table = track("start", "yellow:bears").hold().hold()
    assert table.asked == (1, "answer")
    assert table.legal == ["correct", "no_monkey", "no_own_name", "wrong_count", "slip"]
    assert table.seen_by(1).cards_to_add == table.cards[1]["bears"]


@pytest.mark.parametrize("error", ["no_monkey", "no_own_name", "wrong_count", "slip"])
def test_a_wrong_answer_is_a_token_and_ends_the_round(error):
    table = track("yellow:cats").hold().choose(error)
    assert (table.score, table.causes, table.asked) == ([1, 0, 0, 0], {error: 1}, NEXT_TURN)


def test_a_speaker_asks_a_seat_that_has_not_spoken():
    table = track("yellow:cats").hold().choose("correct")
    assert (table.asked, table.legal) == ((0, "ask"), ["seat_1", "seat_2", "seat_3"])
    assert table.choose("seat_2", "correct").asked == (2, "answer")
    assert table.choose("correct").legal == ["seat_1", "seat_3"]


def test_the_first_speaker_cannot_repeat():
    table = track("yellow:cats").hold().choose("correct", "seat_2")
    assert (table.asked, table.legal) == ((0, "question"), ["correct", "slip", "wrong_name"])


@pytest.mark.parametrize("error", ["wrong_name", "repeat", "slip"])
def test_a_wrong_question_is_a_token_for_the_one_who_asks(error):
    table = track("yellow:cats").hold().choose("correct", "seat_2", "correct")
    table.choose("correct", "seat_3", error)
    assert (table.score, table.causes, table.asked) == ([0, 0, 1, 0], {error: 1}, NEXT_TURN)


@pytest.mark.parametrize(("answer", "tokens"), [("correct", [0, 0, 0]), ("slip", [0, 0, 1])])
def test_the_speaker_who_takes_the_last_monkey_only_answers(answer, tokens):
    table = track("yellow:cats", players=3).hold().choose("correct", "seat_2", "correct", answer)
    assert (table.score, table.asked) == (tokens, NEXT_TURN)


# Red


def test_the_roller_conducts_and_every_command_is_legal_from_the_start():
    table = track("start", "red").hold().hold()
    assert table.asked == (1, "command")
    assert table.legal == ["concert", "concert_feint", "bare", "bare_monkey", "monkey"]


@pytest.mark.parametrize("conductor", range(4))
def test_every_other_seat_follows_and_the_concert_goes_on(conductor):
    table = track(*["start"] * conductor, "red")
    for _ in range(conductor + 1):
        table.hold()
    table.choose("concert")
    for seat in sorted({0, 1, 2, 3} - {conductor}):
        assert (table.asked, table.legal) == ((seat, "follow"), ["correct", "wrong"])
        table.choose("correct")
    assert table.asked == (conductor, "command")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("concert", "missed_switch"),
        ("concert_feint", "copied_gesture"),
        ("bare", "false_switch"),
        ("bare_monkey", "false_monkey"),
    ],
)
def test_all_who_follow_wrongly_get_a_token_and_the_round_ends(command, cause):
    table = track("red").hold().choose(command, "wrong", "correct", "wrong")
    assert (table.score, table.causes, table.asked) == ([0, 1, 0, 1], {cause: 2}, NEXT_TURN)


def test_the_conductor_too_must_get_a_monkey():
    table = track("red").hold().choose("monkey")
    assert table.asked == (0, "grab")
    table.choose(90, 30, 30, 30)
    assert (table.score, table.causes) == ([1, 0, 0, 0], {"slow_concert": 1})
    assert table.asked == NEXT_TURN


def test_a_concert_ends_with_no_token_after_200_commands():
    table = track("red", players=3).hold().choose(*["bare", "correct", "correct"] * 199)
    assert table.asked == (0, "command")
    table.choose("bare", "correct", "correct")
    assert (table.score, table.asked) == ([0, 0, 0], NEXT_TURN)


# Green


def test_the_list_passes_to_the_right_round_and_round():
    table, reciters = track("start", "green:fair", players=3).hold().hold(), []
    for item in ["plain", "embellished", "embellished", "plain", "plain"]:
        reciters.append(table.asked)
        assert table.choose("correct").legal == ["plain", "embellished"]
        table.choose(item)
    assert reciters == [(seat, "recite") for seat in (1, 0, 2, 1, 0)]
    assert (table.seen_by(2).items, table.seen_by(2).embellished) == (5, 2)


def test_even_the_opening_words_can_be_forgotten():
    table = track("green").hold().choose("wrong")
    assert (table.score, table.causes, table.asked) == ([1, 0, 0, 0], {"forgot": 1}, NEXT_TURN)


def test_each_list_starts_empty():
    table = track("green", "green").hold().choose("correct", "embellished", "wrong").hold()
    assert (table.seen_by(1).items, table.seen_by(1).embellished) == (0, 0)


def test_a_list_ends_with_no_token_at_200_items():
    table = track("green").hold().choose(*["correct", "plain"] * 199)
    assert table.asked == (1, "recite")
    table.choose("correct", "plain")
    assert (table.score, table.asked) == ([0, 0, 0, 0], NEXT_TURN)


# Orange


def oranges(**settings):
    return track(*["orange"] * 8, players=3, **settings)


def test_a_first_landing_takes_a_nickname_and_a_later_one_names_another_seat():
    table = oranges().hold().hold().hold()
    assert table.nicknames == [1, 1, 1]
    assert (table.hold().asked, table.legal) == ((0, "name"), ["seat_1", "seat_2"])
    assert table.choose("seat_2").nicknames == [1, 1, 2]
    assert table.nicknames_taken == 4


def test_a_first_landing_takes_a_nickname_even_after_being_given_one():
    table = track("orange", "start", "start", "orange", "orange", players=3)
    table.hold().hold().hold().hold().choose("seat_1").hold()
    assert table.nicknames == [1, 2, 0]


def test_with_no_nickname_card_left_nothing_happens():
    table = oranges(nicknames=2).hold().hold().hold().hold()
    assert (table.nicknames, table.asked) == ([1, 1, 0], NEXT_TURN)


# The end


def test_the_seventh_token_ends_the_game_and_the_fewest_win():
    table = track("blue", "blue", start_tokens=[5, 2, 1, 3]).choose("hold", 1, 1, 1)
    assert table.outcome is None
    table.choose("hold", 1, 1, 1)
    assert (table.outcome, table.winners) == ("win", [2])


def test_tokens_earned_together_are_all_handed_out_before_the_end():
    table = track("red", start_tokens=[1, 6, 0, 2]).hold()
    table.choose("bare", "wrong", "wrong", "correct")
    assert (table.score, table.outcome, table.winners) == ([1, 7, 1, 2], "tie", [0, 2])


def test_a_game_is_truncated_after_max_turns():
    table = track("start", max_turns=2).hold()
    assert table.outcome is None
    assert (table.hold().outcome, table.winners, table.turn) == ("truncated", [], 2)


def test_a_pardon_lets_a_seat_off_one_token():
    table = track("blue", "blue", pardons=[0, 1, 0, 0]).choose(1, "hold", "hold", 1)
    assert (table.score, table.causes) == ([0, 0, 1, 0], {"slow": 1})
    assert table.choose(1, "hold", 1, 1).score == [0, 1, 1, 0]


# Secrecy


@pytest.mark.parametrize(
    ("square", "before", "one_way", "another"),
    [
        ("blue", [], [3, 100, 7], ["hold", 0, "hold"]),
        ("start", [], [3, 100, 7], ["hold", "hold", "hold"]),
        ("red", [*["hold"] * 4, "monkey"], [3, 100, 7], ["hold", 0, "hold"]),
        ("red", [*["hold"] * 4, "bare_monkey"], ["wrong", "wrong"], ["correct", "correct"]),
    ],
)
def test_seats_that_act_together_see_nothing_of_each_other(square, before, one_way, another):
    first = track(square).choose(*before)
    second = gw.scenario(first.game).choose(*before)
    for one, other in zip(one_way, another, strict=True):
        first.choose(one)
        second.choose(other)
        assert (first.asked, first.legal) == (second.asked, second.legal)
        assert all(first.seen_by(seat) == second.seen_by(seat) for seat in range(4))


# Settings


def test_settings_are_read_as_people_type_them():
    typed = {"track": "Start, BLUE, yellow: Cats ,green:holiday", "die": "2, Wild, 20"}
    settings = gw.game("blackout", 3, typed).settings
    assert settings.track == ("start", "blue", "yellow:cats", "green:holiday")
    assert settings.die == (2, "wild", 20)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"track": "blue"}, "2 to 256 squares, not 1"),
        ({"track": ["blue"] * 257}, "2 to 256 squares, not 257"),
        ({"track": "start,bleu"}, "Did you mean 'blue'"),
        ({"track": "start,yellow"}, "Did you mean 'yellow:"),
        ({"track": "start,red:cats"}, "Unknown square"),
        ({"die": []}, "1 to 20 faces, not 0"),
        ({"die": [1] * 21}, "1 to 20 faces, not 21"),
        ({"die": [0]}, "from 1 to 20, or wild"),
        ({"die": "21"}, "from 1 to 20, or wild"),
        ({"people.ages": [8, 40]}, "Give none, or 4"),
        ({"start_tokens": 7}, "not below token_limit"),
        ({"pardons": [1, 2]}, "one for each"),
        ({"token_limit": 0}, "out of range"),
    ],
)
def test_a_bad_setting_is_explained(settings, message):
    with pytest.raises(gw.InputError, match=message):
        gw.game("blackout", 4, settings)
