"""At each step of a replay, the table agrees with the words."""

import re
from collections import Counter

import pytest

import gameworks as gw
from gameworks.engine import match
from gameworks.engine.replay import replay
from gameworks.reports.stepper import Stepper
from gameworks.runs.arguments import match_of
from tests.view.tables import cards, zone


def steps(name, policy=None, players=None, settings=None):
    """Each line, with the table before it and the table at it."""
    told = replay(match_of(gw.game(name, players, settings), policy, 1, compiled=False), 0)
    stepper, before, first = Stepper("", told), None, 0
    for stop, table in zip(stepper.stops, stepper.tables(), strict=True):
        for step in stepper.story[first : stop + 1]:
            yield step.line.text, before or table, table
        before, first = table, stop + 1


def check(name, claims, **more):
    """Each claim is a pattern, and a test of the table at every line that has it."""
    tested = set()
    for line, before, table in steps(name, **more):
        for pattern, holds in claims.items():
            if found := re.fullmatch(pattern, line):
                parts = [int(part) if part.isdigit() else part for part in found.groups()]
                assert holds(before, table, *parts), line
                tested.add(pattern)
    assert tested == set(claims)


def listed(text):
    parts = (part.partition(" ×") for part in text.split(", "))
    return Counter({card: int(count or 1) for card, _, count in parts})


def gained(before, table, title, seat=None):
    return Counter(cards(table, title, seat)) - Counter(cards(before, title, seat))


def draws(before, table, seat, drawn):
    return gained(before, table, "hand", seat) == listed(drawn)


def stands_on(table, seat):
    places = table.boards[0].places
    return [each.tag for each in places if any(piece.seat == seat for piece in each.pieces)]


def test_love_letter():
    claims = {
        r"Seat (\d) draws (.+)\.": draws,
        r"Seat (\d) plays the (\w+)\.": lambda before, table, seat, card: (
            gained(before, table, "played", seat) == {card: 1}
            and len(cards(table, "hand", seat)) == 1
        ),
        r"Seat (\d) is out, holding the (\w+)\.": lambda _, table, seat, card: (
            card in cards(table, "played", seat) and not cards(table, "hand", seat)
        ),
        r"Seat (\d) wins round \d+ with the (\w+)\.": lambda before, table, seat, card: (
            cards(table, "hand", seat) == [card]
            and table.seats[seat].score == before.seats[seat].score + 1
        ),
        r"All the cards are shuffled.*": lambda _, table: zone(table, "deck").size == 16,
    }
    check("love_letter", claims, players=3)


def test_dominion():
    claims = {
        r"Seat (\d) draws ([^(]+)\.": draws,
        r"Seat \d plays ((?!nothing).+)\.": lambda _, table, card: card in cards(table, "in play"),
        r"Seat (\d) buys ((?!nothing).+)\.": lambda before, table, seat, card: (
            gained(table, before, "supply") == gained(before, table, "discard", seat) == {card: 1}
            and cards(table, "hand", seat) == cards(before, "hand", seat)
        ),
        r"Seat \d has \$(\d+) to spend\.": lambda _, table, coins: (
            zone(table, "coins").things[0].text == str(coins)
        ),
        r"Seat (\d)'s discard is shuffled.*": lambda _, table, seat: (
            not cards(table, "discard", seat)
        ),
    }
    check("dominion", claims, settings={"max_turns": 50})


def test_sushi_go():
    claims = {
        r"To seat (\d)'s laid: (.+)\.": lambda _, table, seat, laid: (
            listed(laid) <= Counter(cards(table, "laid", seat))
        ),
        r"Seat (\d) scores \d for maki \(rolls: (\d+)\)\.": lambda _, table, seat, rolls: (
            rolls == sum(int(each[-1]) for each in cards(table, "laid", seat) if "Maki" in each)
        ),
    }
    check("sushi_go", claims)


def test_catan():
    def is_built(_, table, seat, building, site):
        place = next(each for each in table.boards[0].places if each.title == site)
        return [(each.seat, each.label.removesuffix("s")) for each in place.pieces] == [
            (seat, building)
        ]

    claims = {
        r"Seat (\d) builds a (\w+) (?:at|on) (.+)\.": is_built,
        r"The dice show (\d), (\d)\.": lambda _, table, *faces: (
            cards(table, "dice") == list(map(str, faces))
        ),
        r"Seat (\d) takes (\d) (\w+) from the bank\.": lambda _, table, seat, count, kind: (
            cards(table, "hand", seat).count(kind) >= count
        ),
    }
    check("catan", claims, settings={"max_turns": 25})


def test_splendor():
    def on_offer(table):
        return [
            thing.label for each in table.zones if each.kind == "market" for thing in each.things
        ]

    claims = {
        r"Seat \d buys (Card \d+)\.": lambda before, table, card: (
            card in on_offer(before) and card not in on_offer(table)
        ),
        r"Seat (\d) reserves (Card \d+)\.": lambda _, table, seat, card: (
            card in cards(table, "reserved", seat)
        ),
        r"Seat (\d) pays (\d) (\w+).*": lambda before, table, seat, count, kind: (
            gained(table, before, "gems", seat)[kind] == count
        ),
        r"Now on offer: (.+)\.": lambda _, table, card: card in on_offer(table),
    }
    check("splendor", claims, settings={"max_turns": 40})


def is_there(_, table, seat, place):
    return str(place) in stands_on(table, seat)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("gigantomaskmarade", r"Seat (\d) (?:lands on|is sent to|starts in .*) square (\d+)\."),
        ("snakes_and_ladders", r"Seat (\d) (?:rolls .* on|climbs .* to|slides .* to) (\d+)\."),
        ("connect_four", r"Seat (\d) drops a disc to (\w+)\."),
    ],
)
def test_a_piece_stands_where_the_line_says(name, pattern):
    check(name, {pattern: is_there})


@pytest.mark.quick
def test_a_mark_is_there_at_its_line():
    def is_marked(before, table, seat, square):
        labels = [each.boards[0].places[square].label for each in (before, table)]
        return labels == ["", "XO"[seat]]

    check("tic_tac_toe", {r"Seat (\d) marks square (\d)\.": is_marked})


@pytest.mark.quick
def test_a_game_too_long_for_a_state_at_each_line_is_still_told(monkeypatch):
    played = match_of("pig", None, 1, compiled=False)
    whole = replay(played, 0)
    monkeypatch.setattr(match, "DETAILED_LOG_BYTES", 2000)
    coarse = replay(played, 0)
    assert not coarse.moments.is_detailed and str(coarse) == str(whole)


@pytest.mark.quick
def test_a_replay_names_the_settings_that_were_changed(cli):
    told = cli("replay", "pig", "--set", "goal=10", "--seed", 1, "--plain").out
    assert told.splitlines()[2] == "Settings: goal=10"


def test_a_replay_is_played_by_a_sensible_bot_unless_it_is_a_game_of_a_run(cli):
    def seats(*index):
        return cli("replay", "kuhn_poker", *index, "--seed", 1, "--plain").out.splitlines()[1]

    assert "learned" in seats() and "random" in seats(0)
