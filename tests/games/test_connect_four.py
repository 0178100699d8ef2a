"""Connect Four: each clause of its rules, known counts, and OpenSpiel."""

import random
from copy import copy

import pytest

import gameworks as gw

POSITIONS = [7, 49, 238, 1120, 4263, 16422]
"""After 1 to 6 discs. Sequence A212693 of the On-Line Encyclopedia of Integer Sequences."""
DRAW = "abababbababacdcdcddcdcdcefefeffefefegggggg"


def dropped(columns, table=None):
    table = table or gw.scenario("connect_four", stop_at_forced=True)
    for column in columns:
        (cell,) = (cell for cell in table.legal if cell[0] == column)
        table.choose(cell)
    return table


@pytest.mark.quick
def test_seats_take_turns_and_a_disc_falls_to_the_lowest_free_cell():
    assert dropped("").legal == ["a1", "b1", "c1", "d1", "e1", "f1", "g1"]
    table = dropped("ddc")
    assert (table.discs, table.asked) == ([["c1", "d1"], ["d2"]], (1, "drop"))
    assert {"c2", "d3"} < set(table.legal)


@pytest.mark.quick
def test_a_full_column_takes_no_disc():
    assert sorted(cell[0] for cell in dropped("aaaaaa").legal) == list("bcdefg")


@pytest.mark.quick
@pytest.mark.parametrize(
    ("columns", "winner"),
    [
        ("aabbccd", 0),
        ("abcbcbcb", 1),
        ("abbccdcddgd", 0),
        ("gffeededdad", 0),
        ("aabbddeec", 0),
    ],
    ids=["row", "column", "rising", "falling", "five"],
)
def test_four_in_a_line_win_at_once(columns, winner):
    table = dropped(columns[:-1])
    assert table.outcome is None
    assert (dropped(columns[-1], table).outcome, table.winners) == ("win", [winner])


@pytest.mark.quick
def test_a_line_does_not_run_round_the_edge():
    table = dropped("fagfbgac")
    assert {"f1", "g1", "a2"} < set(table.discs[0]) and dropped("b", table).outcome is None


@pytest.mark.quick
def test_a_full_board_with_no_line_is_a_draw():
    table = dropped(DRAW)
    assert (table.outcome, table.winners, table.turn) == ("tie", [0, 1], 42)


@pytest.mark.parametrize("plies", [4, pytest.param(6, marks=pytest.mark.slow)])
def test_the_counts_of_positions_are_the_known_ones(plies):
    tables = [dropped("")]
    for expected in POSITIONS[:plies]:
        following = (copy(table).choose(cell) for table in tables for cell in table.legal)
        tables = list({each.state.discs.owners.tobytes(): each for each in following}.values())
        assert len(tables) == expected


def test_the_games_of_its_bots_end_as_the_rules_allow():
    games = gw.simulate("connect_four", "random", 20_000, seed=1).table
    won = games[games.outcome == "win"]
    assert won.turns.between(7, 42).all() and (won.win_0 == won.turns % 2).all()
    assert set(games[games.outcome != "win"].turns) == {42}
    assert gw.simulate("connect_four", ["random", "simple"], 2000, seed=1).table.win_1.mean() > 0.97


@pytest.mark.slow
def test_every_move_and_ending_is_open_spiels():
    import pyspiel

    game, rng, endings = pyspiel.load_game("connect_four"), random.Random(1), set()
    for _ in range(2000):
        theirs, ours = game.new_initial_state(), dropped("")
        while not theirs.is_terminal():
            columns = ["abcdefg"[column] for column in theirs.legal_actions()]
            assert sorted(cell[0] for cell in ours.legal) == columns
            assert ours.asked[0] == theirs.current_player()
            column = rng.choice(theirs.legal_actions())
            theirs.apply_action(column)
            dropped("abcdefg"[column], ours)
        assert ours.winners == [seat for seat in range(2) if theirs.returns()[seat] >= 0]
        endings.add(tuple(ours.winners))
    assert endings == {(0,), (1,), (0, 1)}
