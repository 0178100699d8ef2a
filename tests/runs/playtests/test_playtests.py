"""The logs in format_1 were played by a script, with made-up times."""

import json
import shutil

import pytest

import gameworks as gw
from gameworks.runs.playtests.entries import Note
from gameworks.runs.playtests.log import PlaytestLog
from tests.interactive.tables import FIXTURES, edit, play_on, table_for
from tests.wording import mentions


@pytest.fixture
def log(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "orchard-001.playtest"


def test_format_1_opens_whole(log):
    played = gw.playtest(log)
    assert (played.seed, played.names) == (3, ["Zoë", "Player 1", "Bot 2"])
    assert played.picks.loc[8].tolist() == [7, 0, True, "swap", "melon", 3, 4.0]
    assert played.picks.by_person.sum() == 9 and len(played.picks) == 12
    assert played.notes.to_numpy().tolist() == [[4, 0, "Trop fort <b>"], [5, 1, ""]]
    assert played.story[0] == "  Seat 0 draws Apple, Melon, Basket."
    assert mentions(played, "Pick 7: Zoë, after 6 s ... Seat 2 wins ... undone ... Trop fort")


def test_format_1_replays_exactly(log):
    replay = gw.playtest(log).replay()
    assert replay.ending == "Seat 2 wins after 9 turns." and replay.turns[-1].scores == [3, 7, 10]
    assert mentions(replay, "Seat 0 swaps Melon, Basket")
    unfinished = gw.playtest("love_letter-001.playtest")
    assert mentions(unfinished.replay(), "Seat 0 plays the Baron ... truncated after 7 turns")
    assert "not finished" in str(unfinished)


def test_a_log_replays_without_its_bot(tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text("def bot(seen, legal, rng):\n    return rng.choice(legal)\n")
    table = play_on(table_for(tmp_path, "love_letter", policy=f"{bot}:bot", players=3))
    bot.unlink()
    replay, last = gw.playtest(table.log.path).replay(), table.log.moves[-1]
    assert (replay.ending, replay.turns[-1].scores) == (last.result.ending, last.scores)


def test_every_moment_opens_as_a_position(log):
    played = gw.playtest(log)
    for number, pick in played.picks.iterrows():
        at = played.position(number)
        assert (at.turn, at.seat, len(at.legal)) == (pick.turn, pick.seat, pick.options)
        assert pick.action in at.legal
    assert sorted(gw.scenario(played.position(4)).hand[0]) == ["basket", "melon", "pear"]
    assert [played.position(note=note).turn for note in (1, 2)] == [4, 5]
    with pytest.raises(gw.InputError, match="1 to 12"):
        played.position(13)


def test_a_game_from_a_position_replays_from_there(log, tmp_path):
    gw.playtest(log).position(7).save("late.position")
    table = play_on(table_for(tmp_path, "late.position"))
    played = gw.playtest(table.log.path)
    assert played.picks.turn[1] == 7 and played.replay().ending == table.log.moves[-1].result.ending


def test_replay_reads_a_log_and_saves_its_moments(log, cli):
    assert "Pick 2: Player 1" in cli("replay", log).out
    assert "Turn 4: seat 0" in cli("replay", log, "--pick", 4).out
    assert gw.position("orchard-001-pick-4.position").turn == 4
    assert cli("replay", log, "--note", 2, "--out", "felt.position").code == 0
    assert gw.position("felt.position").seat == 1
    assert cli("replay", log, "--html", "page.html").code == 0
    assert "swaps" in log.with_name("page.html").read_text("utf-8")
    assert mentions(cli("replay", log, "--seed", 1).err, "only the file")
    assert mentions(cli("replay", "pig", "--pick", 1).err, ".playtest")


def test_an_edit_to_the_rules_leaves_the_story_and_one_to_the_sheet_leaves_all(log):
    before = str(gw.playtest(log))
    edit(log.with_name("orchard.csv"), "Melon,4,6", "Melon,2,9")
    assert gw.playtest(log).replay().turns[-1].scores == [3, 7, 10]
    edit(log.with_name("orchard.py"), "+= state.cards", "-= state.cards")
    played = gw.playtest(log)
    assert str(played) == before and played.picks.seconds.sum() == 42
    with pytest.raises(gw.InputError, match="rules have changed"):
        played.position(1)


def test_a_log_that_no_longer_gives_its_game_is_refused(log):
    edit(log, '"seed": 3', '"seed": 4')
    with pytest.raises(gw.InputError, match="edited"):
        gw.playtest(log).replay()


@pytest.mark.quick
def test_a_crash_at_any_byte_of_an_entry_loses_only_that_entry(log):
    *whole, last = log.read_bytes().splitlines(keepends=True)
    moves = len(PlaytestLog.read(log).moves)
    for size in (*range(0, len(last), 37), len(last) - 1):
        log.write_bytes(b"".join(whole) + last[:size])
        PlaytestLog.read(log).append(Note(seat=0, text="after"))
        mended = PlaytestLog.read(log)
        assert len(mended.moves) == (moves if size == len(last) - 1 else moves - 1)
        assert mended.flags[-1].note.text == "after"


@pytest.mark.quick
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format_version": 1', '"format_version": 2', "format version 2 ... Upgrade"),
        ('"format_version": 1', '"format": 1', "no playtest"),
        ('"type": "rename", "seat": 0', '"type": "rename", "seat": 3', "Line 3 ... damaged"),
        ('"type": "undo"', '"type": undo', "Line 7 ... damaged"),
    ],
)
def test_a_damaged_log_names_its_line(log, old, new, words):
    edit(log, old, new)
    with pytest.raises(gw.InputError) as error:
        gw.playtest(log)
    assert mentions(error.value, words)


@pytest.mark.quick
def test_a_log_is_read_as_an_editor_saves_it(log):
    before = str(gw.playtest(log))
    lines = [json.dumps(json.loads(line), ensure_ascii=False) for line in log.open()]
    log.write_bytes("\r\n\r\n".join(lines).encode("utf-8-sig"))
    assert str(gw.playtest(log)) == before
