import io
import re
from pathlib import Path

import pytest

import gameworks as gw
from tests.compiler.coroutines import written
from tests.wording import mentions

BOT = Path(__file__).parents[1] / "learning" / "format_1" / "pig.bot"


@pytest.fixture
def play(cli, monkeypatch):
    def run(words, *typed):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        done = cli("play", *words.split(), "--seed", 1, "--plain")
        assert done.code == 0, done.err
        return re.split("(?<!-)> ", done.out)

    return run


def test_a_game_is_played_to_its_end_by_numbers_and_names(play):
    screens = play("tic_tac_toe", "4", "Square_4", *"012345678")
    assert "[4] square 4" in screens[0] and "Seat 0 marks square 4." in screens[1]
    assert mentions(screens[2], "'square 4' ... choice")
    assert re.search(r"after \d turns.*undo", "".join(screens))


def test_undo_goes_back_to_the_same_position_and_the_same_dice(play):
    first, moved, back, again, _, nothing, *_ = play("pig", "roll", "undo", "roll", "u", "u")
    assert back.strip() in first and again == moved != first
    assert "nothing to undo" in nothing


def test_following_every_hint_gives_the_bots_own_game(play):
    told = str(gw.simulate("tic_tac_toe", "random", 1, seed=1).replay(0))
    own = re.findall(r"Seat 1 marks square (\d)", told)
    screens = play("tic_tac_toe --seat 1", *(word for move in own for word in ("hint", move)))
    assert re.findall(r"would choose: square (\d)", "".join(screens)) == own
    assert re.findall("Seat . marks square .", "".join(screens)) == re.findall(
        "Seat . marks square .", told
    )


def test_a_learned_bot_hints_with_its_chances(play):
    hint = play(f"pig --policy {BOT}", "hint")[1]
    assert re.search(r"would choose: roll \(\d+%\)", hint)


def test_a_seat_sees_its_own_card_and_the_others_only_at_the_end(play):
    table = gw.scenario("kuhn_poker", seed=1)
    (own,), (other,) = table.hand
    before, after = "".join(play("kuhn_poker", "1", "1", "1")).split("The whole game")
    assert f"Hand: {own.title()}" in before and "Hand: 1 unseen" in before
    assert other not in before.split("Turn 1.")[0].lower()
    assert f"Seat 1 draws {other}" in after


def test_a_sealed_pick_is_not_shown_unless_the_cards_are_open(play):
    assert "Seat 0 picks" in play("sushi_go --players 2 --seat 1 --open")[0]
    closed = play("sushi_go --players 2 --seat 1")[0]
    assert "Seat 0 picks" not in closed and "Hand: 10 unseen" in closed
    assert set(re.findall("First: (.*)", closed)) <= {"none"}


@pytest.mark.parametrize(
    ("words", "message"),
    [(["snakes_and_ladders"], "has no decisions"), (["pig", "--seat", 2], "--seat")],
)
def test_bad_arguments_are_named(cli, words, message):
    done = cli("play", *words)
    assert (done.code, message in done.err) == (2, True), done.err


BOASTS = """
async def play(state):
    dealt(state)
    for seat in (0, 1, 0, 1):
        begin_turn(state, seat)
        drawn = draw(state.deck, state.hand[seat])
        await choose(state, seat, Decision.FLAG, card=drawn, number=700 + seat)
    begin_turn(state, 0)
    win(state, 0)
"""


def test_the_subject_of_a_rivals_question_is_never_shown(play, tmp_path):
    screens = play(f"{written(tmp_path, BOASTS)} --players 2", "yes", "yes")
    assert "Number: 700" in screens[1] and "701" not in "".join(screens)
    assert [screen.count("Card: ") for screen in screens[:3]] == [1, 1, 0]


OWN_OBSERVE = """
from gameworks import kit


class Decision(kit.Names):
    KEEP = kit.picks(bool)


class State(kit.State):
    offer: kit.Hidden[int]


class Observation(kit.Observation):
    offer: int


async def play(state):
    for seat in (0, 1, 0):
        kit.begin_turn(state, seat)
        state.offer = 700 + state.turn
        await kit.choose(state, seat, Decision.KEEP)
    kit.win(state, 0)


def observe(state, seat, seen):
    seen.offer = state.offer if seat == state.seat else 0


GAME = kit.Rules(name="offers", players=range(2, 3), state=State, decisions=Decision, play=play,
                 observation=Observation, observe=observe)
"""


def test_what_a_games_own_observe_shows_to_a_rival_is_never_shown(play, tmp_path):
    (tmp_path / "offers.py").write_text(OWN_OBSERVE)
    told = "".join(play(str(tmp_path / "offers.py"), "yes"))
    assert "Offer: 703" in told and "702" not in told


def test_dice_are_kept_by_typing_their_faces(play):
    first, refused, kept, *_ = play("yahtzee --players 1 --policy random", "4 4", "1 1 4")
    assert "[1]  [1]  [2]  [4]  [6]" in first and "no choice" in refused
    assert "Seat 0 keeps 1, 1, 4." in kept
