import itertools
import json
import re

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine import catalog
from gameworks.engine.game import has_secrets, rules_of
from gameworks.interactive.server.screen import screen_of
from gameworks.interactive.server.table import RefusedError
from gameworks.kit.records import bytes_of
from gameworks.kit.streams import Rng
from gameworks.learning.ready_policy import ready_policy
from gameworks.policies.network.policy import plain_default
from gameworks.runs.playtests.log import PlaytestLog
from tests.interactive.tables import (
    APPLE,
    BASKET,
    MELON,
    PEAR,
    edit,
    orchard,
    pick,
    play_on,
    seed_with,
    table_for,
)
from tests.wording import mentions


@pytest.fixture
def game(tmp_path):
    return orchard(tmp_path)


def refusal(command, *arguments):
    with pytest.raises(RefusedError) as refused:
        command(*arguments)
    return str(refused.value)


def agree_to(table, kind):
    for device in table.devices:
        table.propose(device, table.step(device), kind)


@pytest.mark.quick
def test_a_pick_counts_once_and_only_from_the_seat_that_is_asked(tmp_path):
    table = table_for(tmp_path, "tic_tac_toe", (0, 1), policy="random")
    first, second = table.devices
    step = table.step(first)
    assert "not your move" in refusal(table.pick, second, table.step(second), [4])
    table.pick(first, step, [4])
    for actions in ([4], [], [9], [-1], [0, 1], [2**70]):
        assert "not legal" in refusal(table.pick, second, table.step(second), actions)
    pick(table, 0)
    assert "moved on" in refusal(table.pick, first, step, [5])
    assert gw.playtest(table.log.path).picks.action.tolist() == ["square_4", "square_0"]


def test_a_pick_of_several_is_one_move_and_is_judged_whole(tmp_path, game):
    seed = seed_with(game, lambda own, _: own == ["apple", "basket", "pear"])
    table = table_for(tmp_path, game, seed=seed)
    pick(table, BASKET)
    done, (device,) = table.session.game.actions["pass"], table.devices
    for actions in ([APPLE], [APPLE, APPLE, done], [MELON, done], [done, APPLE, done]):
        assert "not legal" in refusal(pick, table, *actions)
    table.give_hint(device, table.step(device))
    assert mentions(screen_of(table, device).status, "would choose: apple, pear.")
    pick(table, APPLE, PEAR, done)
    assert len(table.log.moves) == 3 and table.log.moves[-1].hinted
    assert mentions(" ".join(table.log.moves[-1].story), "Seat 0 swaps apple ... pear")


def test_an_undo_waits_for_everybody_and_gives_the_same_cards_again(tmp_path, game):
    table = table_for(tmp_path, game, (0, 1), players=3)
    first, second = table.devices
    assert "no move" in refusal(table.propose, first, table.step(first), "undo")
    before, old_step = screen_of(table, first).table, table.step(first)
    after = screen_of(play_on(table, 1), first).table
    asking = table.step(first)
    table.propose(first, asking, "undo")
    table.propose(first, asking, "undo")
    assert mentions(screen_of(table, second).status, "Player 0 asks to take back")
    table.decline(second, table.step(second))
    assert "no longer open" in refusal(table.agree, second, table.step(second))
    assert screen_of(table, first).table == after
    agree_to(table, "undo")
    assert screen_of(table, first).table == before
    assert "moved on" in refusal(table.pick, first, old_step, table.session.legal[:1])
    assert screen_of(play_on(table, 1), first).table == after
    assert PlaytestLog.read(table.log.path).moves == table.log.moves


def test_the_seed_is_shown_only_at_the_end_and_nothing_is_undone_then(tmp_path, game):
    table = table_for(tmp_path, game, seed=None)
    (device,), seed = table.devices, str(table.session.seed)
    assert len(seed) > 9
    while table.asked is not None:
        assert seed not in screen_of(table, device).as_json
        play_on(table, 1)
    assert seed in screen_of(table, device).status
    assert "no move" in refusal(table.propose, device, table.step(device), "undo")


def test_one_device_shows_no_table_between_two_people(tmp_path, game):
    table = table_for(tmp_path, game, (0, 1), one_device=True)
    (device,) = table.devices
    assert screen_of(table, device).table == ""
    table.take_over(device, table.step(device))
    while table.asked == 0:
        play_on(table, 1)
    assert screen_of(table, device).name == "Player 0"
    assert "not your move" in refusal(pick, table, table.session.legal[0])
    table.hand_over(device, table.step(device))
    cover = screen_of(table, device)
    assert cover.table == "" and mentions(cover.status, "Pass the device to Player 1")
    table.take_over(device, table.step(device))
    assert screen_of(table, device).name == "Player 1" and screen_of(table, device).is_asked


@pytest.mark.quick
def test_one_device_follows_the_question_if_nothing_is_secret(tmp_path):
    table = table_for(tmp_path, "tic_tac_toe", (0, 1), policy="random", one_device=True)
    assert play_on(table).log.moves[-1].result


def test_the_next_game_has_the_edited_rules_and_sheet_and_the_same_names(tmp_path, game):
    table = play_on(table_for(tmp_path, game))
    first = table.log.path
    table.rename(table.devices[0], " Ana  B ")
    edit(game, "async def play(state):", "async def play(state)")
    assert mentions(refusal(agree_to, table, "new game"), "SyntaxError ... orchard.py ... line")
    assert table.log.path == first
    edit(game, "async def play(state)", "async def play(state):\n    state.score[0] = 700")
    edit(tmp_path / "orchard.csv", "Swap any", "Exchange any")
    edit(tmp_path / "orchard.csv", "Apple,10,1,", "Apple,10,1,Crisp.")
    agree_to(table, "new game")
    assert table.log.path.name == "orchard-002.playtest" and table.log.names[0] == "Ana B"
    assert table.log.moves[0].scores[0] >= 700  # the first pick may have added to it
    shown = screen_of(play_on(table), table.devices[0]).table
    assert "Swap any" not in shown and re.search(r"Crisp\.|Exchange any", shown)


def test_the_rules_are_loaded_again_only_after_an_edit_to_a_file_that_they_read(tmp_path, game):
    (bonus := tmp_path / "bonus.txt").write_text("5")
    edit(
        game,
        "Card = ",
        f"with open({str(bonus)!r}) as file:\n    BONUS = int(file.read())\nCard = ",
    )
    edit(game, "async def play(state):", "async def play(state):\n    state.score[0] = BONUS")
    table = table_for(tmp_path, game)

    def next_game():
        agree_to(table, "new game")
        return table.session.game

    assert next_game() is next_game()
    bonus.write_text("700")
    assert next_game() is next_game() and table.log.moves[0].scores[0] >= 700
    edit(tmp_path / "orchard.csv", "Apple,10,1,", "Apple,10,2,")
    assert next_game().settings.flat()["cards.apple.points"] == 2


class Card(kit.Names):
    SWORD = kit.named()
    SHIELD = kit.named()


class Decision(kit.Names):
    ATTACK = kit.picks(range(2), "{seat} attacks with {pick}.")
    BLOCK = kit.picks(Card, "{seat} shows {pick}.", optional=True)


class Raid(kit.State):
    deck: kit.Pile[Card] = kit.pile(seen_by="nobody", room=8)
    hand: kit.PerSeat[kit.Pile[Card]] = kit.pile(seen_by="owner", room=8)
    loot: kit.PerSeat[kit.Bag[Card]] = kit.bag()


async def raid(state):
    for card in range(len(Card)):
        kit.add(card, state.deck, copies=4)
    kit.shuffle(state.deck)
    kit.deal(state.deck, state.hand, 1)
    kit.begin_turn(state, 0)
    await kit.choose(state, 0, Decision.ATTACK)
    for seat in (1, 2):
        state.score[0] += 1
        shields = [card for card in state.hand[seat] if card == Card.SHIELD]
        await kit.choose(state, seat, Decision.BLOCK, shields)
    state.score[0] += 1
    for card in (Card.SWORD, Card.SHIELD, Card.SWORD):
        kit.gain(state.loot[0], card)
    await kit.choose(state, 0, Decision.ATTACK)
    kit.win(state, 0)


RAID = kit.Rules(name="raid", players=range(3, 4), state=Raid, decisions=Decision, play=raid)


def raided(folder, *hands):
    seed = seed_with(RAID, lambda *dealt: dealt == tuple([card] for card in hands))
    table = table_for(folder, RAID, (0, 1, 2), seed, "random")
    pick(table, table.session.legal[0])
    return table


@pytest.mark.quick
def test_nobody_is_told_who_is_asked_for_a_card_or_that_anybody_was(tmp_path):
    waits, ends = [], set()
    for hands in itertools.product(Card, repeat=2):
        table = raided(tmp_path, "sword", *hands)
        while table.asked != 0:
            screen = screen_of(table, table.devices[0])
            active = re.findall(r'gw-active.*?aria-label="(.*?)"', screen.table)
            waits.append((screen.status, *active))
            pick(table, table.session.game.actions["pass"])
        ends.add(screen_of(table, table.devices[0]).table)
    assert len(waits) == 4 and len(set(waits)) == len(ends) == 1
    assert "Player" not in waits[0][0] and waits[0][1:] == ("Player 0",)


@pytest.mark.quick
def test_gains_in_a_row_are_one_line_and_ones_own_are_beside_the_question(tmp_path):
    table = raided(tmp_path, "sword", "sword", "sword")
    assert "Seat 0 gains 2 sword and 1 shield." in [line.text for line in table.session.news(0)]
    side = screen_of(table, table.devices[0]).table.partition("gw-side")[2]
    assert "Your loot 2 sword1 shield" in side.striptags()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("turn //= 0", "ZeroDivisionError"), ("while turn: turn = 3", "does not end")],
)
def test_a_fault_in_the_rules_ends_the_game_with_its_line(
    tmp_path, game, monkeypatch, fault, cause
):
    monkeypatch.setattr("gameworks.interactive.time_limit.MAX_SECONDS", 1)
    line = "        kit.begin_turn(state, seat)\n"
    edit(game, line, f"{line}        if turn == 3:\n            {fault}\n")
    table = play_on(table_for(tmp_path, game))
    status = screen_of(table, table.devices[0]).status
    assert mentions(status, f"{cause} ... orchard.py ... line 31 ... {fault}")
    played = gw.playtest(table.log.path)
    assert cause in str(played) and played.position(1).turn == 1
    agree_to(table, "new game")
    assert table.asked == 0


def test_a_fault_in_what_a_seat_sees_is_shown_with_its_line(tmp_path, game):
    edit(
        game,
        "GAME = ",
        "def observe(state, seat, seen):\n    seen.turn //= 3 - state.turn\n\n\nGAME = ",
    )
    edit(game, "play=play,", "play=play, observe=observe,")
    table = table_for(tmp_path, game, (0, 1))
    while "fault" not in (status := screen_of(table, table.devices[0]).status):
        play_on(table, 1)
    assert mentions(status, "New game ... ZeroDivisionError ... orchard.py")


def test_a_move_that_cannot_be_written_does_not_count(tmp_path, game, monkeypatch):
    table = table_for(tmp_path, game)
    before, content = screen_of(table, table.devices[0]), table.log.path.read_bytes()

    def fail(file):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("gameworks.runs.playtests.log.flush_to_drive", fail)
        assert mentions(refusal(play_on, table, 1), "did not count ... No space")
    assert (screen_of(table, table.devices[0]), table.log.path.read_bytes()) == (before, content)
    assert gw.playtest(play_on(table).log.path).replay().ending == table.log.moves[-1].result.ending


@pytest.mark.quick
def test_notes_and_names_are_checked_and_a_note_sent_twice_is_kept_once(tmp_path):
    table = table_for(tmp_path, "pig", policy="hold")
    (device,) = table.devices
    table.add_note(device, "Too slow")
    table.add_note(device, "Too slow")
    assert gw.playtest(table.log.path).notes.text.tolist() == ["Too slow"]
    assert "2,000 characters" in refusal(table.add_note, device, "x" * 2001)
    assert "1 to 30" in refusal(table.rename, device, " ")
    assert "Another seat" in refusal(table.rename, device, "Bot 1")


def test_in_blackout_a_person_takes_the_free_choices_alone(tmp_path):
    table = play_on(table_for(tmp_path, "blackout", policy="human", players=3), 12)
    own = gw.playtest(table.log.path).picks.query("seat == 0")
    is_free = own.decision.isin(rules_of(table.session.game).free_choices)
    assert (own.by_person == is_free).all() and is_free.any() and not is_free.all()


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name == "love_letter" else [pytest.mark.slow])
        for name in catalog.built_in()
    ],
)
def test_a_screen_is_the_same_after_all_that_its_seat_cannot_see_is_dealt_again(tmp_path, name):
    game = gw.game(name)
    if not (has_secrets(game) and rules_of(game).resample):
        pytest.skip("It has no secrets.")
    table, rng, changed = table_for(tmp_path, name, (0, 1), policy=plain_default(game)), Rng(), 0
    for move in range(12):
        if play_on(table, 1, move).asked is None:
            break
        for device in table.devices:
            state, before = table.session.state, screen_of(table, device)
            real = bytes(bytes_of(state))
            rules_of(game).resample(state, device.seat, rng)
            changed += real != bytes(bytes_of(state))
            assert json.loads(screen_of(table, device).as_json) == json.loads(before.as_json)
            bytes_of(state)[:] = real
    assert changed


@pytest.mark.slow
def test_the_usual_bot_is_the_best_that_needs_no_training(tmp_path, game, monkeypatch):
    monkeypatch.setattr("gameworks.learning.bot_cache.run_training", None)
    assert ready_policy(gw.game(game)).name == "greedy"
    assert ready_policy(gw.game("pig")).name == "learned"
    search = ready_policy(gw.game("tic_tac_toe", settings={"max_turns": 99}))
    assert search.name.startswith("search:budget=1024")
