"""What to change, and what has changed since."""

import json
import math
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import rules_of
from gameworks.reports.robustness import Claim
from gameworks.stats.intervals import Estimate
from tests.analysis.helpers import QUICK_LEARNER, bazaar, lottery, quest
from tests.wording import mentions

BRIEF = "learned:decisions=100000"
HERE = Path(__file__).parent
FIXTURES = HERE / "format_1"


def reported(game, games=20_000, strongest=BRIEF, **more):
    return gw.report(game, games=games, seed=1, strongest=strongest, **more)


def text_of(report, tmp_path):
    """What a reader sees of the page, but for its commands."""
    report.save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8").replace("<wbr>", "")
    return re.sub(r"(?s)<(script|style|pre)\b.*?</\1>|<[^>]*>", " ", page)


@pytest.fixture(scope="module")
def giant():
    return reported(quest())


@pytest.mark.slow
def test_a_planted_faction_comes_first_and_the_command_fixes_it(giant, cli):
    assert mentions(giant.finding, "hero giant is too strong")
    (change,) = giant.changes
    assert change["settings"] == {"might": 0} and "fresh games" in change["test"]
    assert str(giant).index("Change these") < str(giant).index("Findings")
    after_change = json.loads(cli(*shlex.split(change["command"])[1:], "--json").out)
    assert after_change["changes"] == []
    assert mentions(after_change["changes_summary"], "Nothing needs changing ... unfair faction")


@pytest.mark.slow
def test_findings_come_by_what_is_at_stake():
    def first(**settings):
        return reported(quest(**settings), 5000).finding

    assert "giant is too strong" in first(might=8, head_start=[1, 0])
    assert "first player has an advantage" in first(might=1, head_start=[8, 0])


@pytest.mark.slow
def test_teams_that_fare_differently_are_not_called_fair():
    report = reported(quest(together=True), 5000)
    assert "table with giant wins" in report.finding and "are fair" not in " ".join(report.findings)


def test_games_that_do_not_end_come_first_and_nothing_is_called_fair(tmp_path):
    report = reported(gw.game("pig", settings={"max_turns": 12}), 300, None)
    assert "do not end" in report.finding
    assert list(report.changes[0]["settings"]) == ["max_turns"]
    assert mentions(report.changes[0]["effect"], "Then 0.0% of games do not end")
    assert not re.search("are fair|typical game lasts \\d|advantage", " ".join(report.findings))


@pytest.mark.slow
def test_a_planted_card_comes_first_and_gets_an_edit_that_fixes_it(tmp_path):
    report = reported(bazaar(jewel_cost=1, jewel_points=6, rag_points=1), 8000, QUICK_LEARNER)
    assert report.finding.startswith("Jewel is too cheap.")
    ((key, value),) = report.changes[0]["settings"].items()
    mended = bazaar(jewel_cost=1, jewel_points=6).with_settings({key: value})
    again = gw.price(mended, "jewel", None, QUICK_LEARNER, 4000, 2)
    assert again.table.verdict[0] == "fair"
    text = text_of(report, tmp_path)
    assert "6 cards of 6 kinds" in text and "6 cards of 6 kinds" in " ".join(str(report).split())
    assert "Short Sword" in text and "400,000 decisions" in text
    assert not re.search("short_sword|lander|square|landing|cards\\.", text, re.I)


@pytest.mark.slow
def test_settings_bots_and_decisions_are_said_in_words(tmp_path):
    text = text_of(gw.report("gigantomaskmarade", games=300, seed=1), tmp_path)
    assert not re.search(r"\w=\w|\w_\w", text)
    for words in ("he last piece from a theft too", "Where to go with a roll", "trained for"):
        assert words in text


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        ((0.09, 0.08, 0.10), "holds"),
        ((0.04, 0.03, 0.05), "weaker"),
        ((0.012, 0.005, 0.02), "weaker"),
        ((0.03, -0.01, 0.07), "weaker"),
        ((0.06, -0.01, 0.13), "undecided"),
        ((0.0, -0.005, 0.005), "flips"),
    ],
)
@pytest.mark.quick
def test_a_finding_holds_only_if_its_size_does(found, verdict):
    assert Claim("", "", None, None, (0.01, math.inf), 0.1).verdict(Estimate(*found)) == verdict


@pytest.mark.parametrize("kind", ["result", "dict", "old.html", "old.json"])
@pytest.mark.slow
def test_it_says_what_has_changed_since(giant, kind, tmp_path):
    earlier = {"result": giant, "dict": giant.to_dict()}.get(kind, tmp_path / kind)
    if "." in kind:
        giant.save(earlier)
    report = reported(quest(might=0), 2000, since=earlier)
    assert mentions(report.since[0], "might ... 6 to 0")
    assert mentions(report.since[1], "no longer ... giant is too strong")
    assert "Hero giant: games won" in text_of(report, tmp_path)
    assert report.to_dict()["since"] == report.since


@pytest.mark.slow
def test_another_seed_alone_changes_nothing(giant):
    again = gw.report(quest(), games=20_000, seed=2, strongest=BRIEF, since=giant)
    assert mentions(again.since[0], "no setting") and mentions(again.since[-1], "no main figure")
    assert not [each for each in again.since if each.startswith(("New", "No longer"))]


DICE = """
from gameworks import kit

class Tables(kit.Record):
    bonus: int

class State(kit.State):
    tables: kit.Link[Tables]

def prepare(settings, players):
    tables = Tables()
    tables.bonus = int(kit.read_text("bonus.txt", 10))
    return tables

def setup(state):
    for seat in range(state.players):
        state.score[seat] = state.chance.below(6) + seat * state.tables.bonus
    kit.best_score_wins(state)

GAME = kit.Rules(name="dice", players=range(2, 3), state=State, setup=setup, prepare=prepare)
"""


def test_it_says_when_the_rules_have_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def after(name, code, bonus, since):
        Path(name).write_text(code)
        Path("bonus.txt").write_text(bonus)
        return gw.report(name, games=100, seed=1, since=since)

    after("first.py", DICE, "0", None).save("old.html")
    assert after("noted.py", "# a note" + DICE, "0", "old.html").since[0].startswith("No setting")
    for name, code, bonus in (("data.py", DICE, "1"), ("die.py", DICE.replace("(6)", "(8)"), "0")):
        assert mentions(after(name, code, bonus, "old.html").since[0], "rules have changed")


@pytest.mark.parametrize(
    "file",
    [
        "format_1/pig.json",
        "format_1/before_versions.json",
        "format_2/pig.json",
        "format_3/pig.json",
    ],
)
def test_stored_data_still_opens(file):
    report = gw.report(
        gw.game("pig", 2, {"goal": 20}), "hold", games=100, seed=1, since=HERE / file
    )
    assert ("whether the rules" in report.since[1]) == file.startswith("format_1")
    assert report.since[0] == "“goal” went from 50 to 20." and "surely changed" in report.since[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("topic,players\n", "no report"),
        ("[1]", "no report"),
        ('{"game": "lottery"}', "no report"),
        ('{"format_version": 4}', "Upgrade Gameworks"),
        (None, "report on pig"),
    ],
)
@pytest.mark.quick
def test_other_data_is_refused_before_any_game_is_played(content, message, tmp_path):
    (tmp_path / "old").write_text(content or (FIXTURES / "pig.json").read_text("utf-8"), "utf-8")
    with pytest.raises(gw.InputError, match=message):
        gw.report(lottery(), games=10**9, since=tmp_path / "old")


def test_a_game_that_no_bot_can_learn_still_gets_its_report():
    rules = replace(
        declared_rules(rules_of(lottery())),
        free_choices=["guess"],
        default_policy="careful:mode=python",
        ladder=[],
        tactics=[],
    )
    report = gw.report(gw.game(rules), games=50, seed=1)
    assert mentions(report, "be trained ... compiled policies")
