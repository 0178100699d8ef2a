"""The people here are simulated: they take a known time, and never play the best card."""

import shutil

import pytest

import gameworks as gw
from tests.interactive.tables import BASKET, FIXTURES, MELON, edit, orchard, table_for
from tests.wording import mentions

SECONDS, HESITATION, GAMES = 4, 200, 12


@pytest.fixture
def played(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setattr("gameworks.analysis.playtests.choices.MOST_SCREENED", 3)
    game = orchard(tmp_path)
    edit(game, "range(2, 4)", "range(2, 3)")
    for seed in range(GAMES):
        table = table_for(tmp_path, game, seed=seed)
        session = table.session
        while table.asked is not None:
            if session.game.decisions[session.state.decision] == "swap":
                action = session.game.actions["pass"]
            else:
                action = min(session.legal, key=lambda card: (card == MELON, card == BASKET))
            seconds = HESITATION if seed == 5 and len(session.moves) == 1 else SECONDS
            table.log.append(session.choose([action]).model_copy(update={"seconds": seconds}))
    table.add_note(table.devices[0], "<i>Too short</i>")
    return game, tmp_path / "playtests"


def report_on(game, folder):
    return gw.report(game, games=20, seed=1, strongest="greedy", playtests=folder, workers=1)


def test_people_are_set_beside_the_bot(played, tmp_path):
    game, folder = played
    logs = [gw.playtest(file) for file in sorted(folder.iterdir())]
    shutil.copytree(folder, folder / "copy")
    shutil.copy(FIXTURES / "love_letter-001.playtest", folder)
    (folder / "orchard-099.playtest").touch()
    report = report_on(game, folder)
    people = report.to_dict()["playtests"]
    assert (people["games"], people["finished"], people["not_compared"]) == (GAMES, GAMES, {})

    seconds = sum(log.picks.seconds.sum() for log in logs) / (3 * GAMES)
    assert people["times"]["seconds_per_turn"]["value"] == pytest.approx(seconds)
    assert mentions(" ".join(report.findings), f"at the {seconds:.1f} seconds that a turn took")
    assert "30 seconds a turn" not in str(report)
    longest = people["times"]["hesitations"][0]
    assert (longest["file"], longest["seconds"]) == ("orchard-006.playtest", HESITATION)

    melon = next(rate for rate in people["options"] if rate["action"] == "melon")
    assert (melon["people"], melon["bot"]) == (0, 1) and melon["difference"]["high"] < 0
    worst = people["costliest"][0]
    values = gw.playtest(folder / worst["file"]).position(worst["pick"]).action_values(games=100)
    assert worst["bots_action"] == "melon"
    assert worst["cost"]["value"] == pytest.approx(
        values.table.value["melon"] - values.table.value[worst["action"]], abs=0.15
    )

    assert [moment["text"] for moment in people["flagged"]] == ["<i>Too short</i>"]
    assert f"--playtests {folder}" in report.command
    report.save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "People beside the bot" in page and "&lt;i&gt;Too short" in page


@pytest.mark.slow
def test_times_and_notes_outlast_an_edit_to_the_rules(played):
    game, folder = played
    edit(game, "state.hand, 3)", "state.hand, 2)")
    people = report_on(game, folder).playtests
    assert set(people["not_compared"].values()) == {"earlier rules"}
    assert people["options"] == people["costliest"] == []
    assert people["times"]["decisions"][0]["median_seconds"] == SECONDS and people["flagged"]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("folder", "words"), [("nowhere", "no folder"), (FIXTURES, "no game of pig ... love_letter")]
)
def test_a_folder_without_the_games_logs_is_named(cli, folder, words):
    done = cli("report", "pig", "--playtests", folder, "--json")
    assert done.code == 2 and mentions(done.err, words)
