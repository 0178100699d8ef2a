"""`confidence` and `draws` reach every interval and every match of a result."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import gameworks as gw
from gameworks.engine.match import Match
from gameworks.stats import intervals
from tests.analysis.helpers import bazaar, lottery, quest

BOT = "learned:decisions=20000"
LEVEL = 0.8
QUESTIONS = {
    "simulate": lambda **given: gw.simulate("pig", precision=0.1, **given),
    "compare": lambda **given: gw.compare(
        "pig", {"goal": 50}, games=50, measures=["lead_changes"], **given
    ),
    "sweep": lambda **given: gw.sweep("pig", {"goal": [50, 60]}, games=50, rotate=True, **given),
    "tune": lambda **given: gw.tune("pig", {"goal": [50]}, "turns>1", games=20, **given),
    "tournament": lambda **given: gw.tournament("pig", ["hold", "hold:at=9"], 50, **given),
    "skill": lambda **given: gw.skill("pig", games=50, ladder=["hold:at=9", "hold"], **given),
    "actions": lambda **given: gw.action_values(
        gw.simulate("pig", None, 1, **given).position(0, 5), games=50, **given
    ),
    "cards": lambda **given: gw.card_impact(lottery(cards=True), games=50, **given),
    "matchups": lambda **given: gw.matchups(quest(), games=50, **given),
    "difficulty": lambda **given: gw.difficulty(gw.game("pig", 1), ["hold"], 50, **given),
    "report": lambda **given: gw.report("pig", games=100, strongest="hold", **given),
}
WITH_TRAINING = {
    "price": lambda **given: gw.price(bazaar(), "jewel", None, BOT, 50, **given),
    "choices": lambda **given: gw.choices(bazaar(), BOT, 50, **given),
    "balance": lambda **given: gw.balance(bazaar(wine_points=12), BOT, 200, **given),
    "combos": lambda **given: gw.combos(bazaar(), ["bread", "wine"], BOT, 50, **given),
    "strategies": lambda **given: gw.strategies(bazaar(), BOT, 50, **given),
    "exploit": lambda **given: gw.exploit("pig", decisions=20_000, games=50, **given),
    "train": lambda **given: gw.train("pig", decisions=20_000, **given),
    "thorough": lambda **given: gw.compare("pig", {"goal": 50}, BOT, 50, thorough=True, **given),
}


@pytest.mark.parametrize(
    "name", [*QUESTIONS, *(pytest.param(name, marks=pytest.mark.slow) for name in WITH_TRAINING)]
)
def test_every_interval_has_the_level_that_was_asked_for(name, monkeypatch):
    """Also when the result is shown later, and on another thread."""
    levels, tail = set(), intervals.tail

    def recording_tail(*arguments, confidence):
        levels.add(confidence)
        return tail(*arguments, confidence=confidence)

    monkeypatch.setattr(intervals, "tail", recording_tail)
    result = (QUESTIONS | WITH_TRAINING)[name](seed=1, confidence=LEVEL, workers=2)
    with ThreadPoolExecutor(1) as other_thread:
        shown = other_thread.submit(lambda: f"{result}{result._repr_html_()}{result.to_dict()}")
    assert levels == {LEVEL}
    assert "95% interval" not in shown.result()


def test_a_stored_run_is_read_at_the_level_that_the_reader_asks_for(tmp_path):
    assert "80% interval" in str(gw.simulate("pig", None, 50, 1, confidence=LEVEL, out=tmp_path))
    assert "95% interval" in str(gw.load(tmp_path))
    assert "90% interval" in str(gw.load(tmp_path, confidence=0.9))


def test_every_match_of_an_analysis_has_the_draws_that_were_asked_for(monkeypatch):
    counts, play = set(), Match.play

    def recording_play(match, *arguments, **keywords):
        counts.add(match.draws.count)
        return play(match, *arguments, **keywords)

    monkeypatch.setattr(Match, "play", recording_play)
    given = {"games": 20, "seed": 1, "draws": 10}
    gw.sweep("blackout", {"placer_edge": [1, 2]}, rotate=True, **given)
    gw.compare("blackout", gw.game("blackout", 3), **given)
    gw.tournament("blackout", ["human", "human:tactics=sharp"], **given)
    gw.card_impact("blackout", **given)
    assert counts == {10}
