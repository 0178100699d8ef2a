"""Analyses refuse rules that a short check finds faulty."""

import inspect

import pytest

import gameworks as gw
from gameworks.checks import first
from tests.analysis.helpers import bazaar, lottery, quest

PEEKING = """
from gameworks import kit

class Card(kit.Names):
    CARD = kit.named(4)

class Decision(kit.Names):
    GUESS = kit.picks(Card)

class State(kit.State):
    deck: kit.Pile[Card] = kit.pile(seen_by="nobody")

async def play(state):
    for card in range(len(Card)):
        kit.add(card, state.deck)
    kit.shuffle(state.deck)
    kit.begin_turn(state, 0)
    guess = await kit.choose(state, 0, Decision.GUESS, OPTIONS)
    kit.win(state, 0 if guess == state.deck[-1] else 1)

GAME = kit.Rules(name="peeking", players=range(2, 3), state=State, decisions=Decision, play=play)
"""
ANALYSES = [
    *("report", "price", "combos", "strategies", "difficulty", "matchups", "tune", "skill"),
    *("sweep", "card_impact", "exploit", "train", "tournament", "compare", "action_values"),
]


@pytest.fixture
def peeking(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    kept = {}
    monkeypatch.setattr(first.code_cache, "read", kept.get)
    monkeypatch.setattr(first.code_cache, "write", kept.__setitem__)

    def write(options):
        (tmp_path / "peeking.py").write_text(PEEKING.replace("OPTIONS", options))
        return tmp_path / "peeking.py"

    return write


@pytest.mark.parametrize("name", ANALYSES)
@pytest.mark.quick
def test_no_analysis_reports_on_rules_that_leak(peeking, name):
    analysis = getattr(gw, name)
    keyword = next(iter(inspect.signature(analysis).parameters))
    with pytest.raises(gw.InputError, match="legal actions depend"):
        analysis(**{keyword: peeking("[state.deck[-1]]")})


@pytest.mark.quick
def test_the_command_line_gives_the_mistake(peeking, cli):
    outcome = cli("report", peeking("[state.deck[-1]]"))
    assert outcome.code == 2
    assert "gameworks replay" in outcome.err


@pytest.mark.quick
def test_a_pass_is_kept_until_the_rules_change(peeking, monkeypatch):
    monkeypatch.setattr(first, "GAMES", 5)
    checks = []
    run = first.PlayerCountChecks.run
    monkeypatch.setattr(first.PlayerCountChecks, "run", lambda *a: checks.append(a) or run(*a))
    for options in ("range(4)", "range(4) ", "range(3)"):
        first.refuse_faulty_rules(gw.game(peeking(options)))
    assert len(checks) == 2


@pytest.mark.quick
def test_no_pass_is_kept_for_rules_that_cannot_be_read_whole(peeking, monkeypatch):
    written = []
    monkeypatch.setattr(first, "GAMES", 5)
    monkeypatch.setattr(first.code_cache, "write", lambda name, _: written.append(name))
    path = peeking("range(4 + LOCK.locked())")
    path.write_text(f"import threading\nLOCK = threading.Lock()\n{path.read_text()}")
    first.refuse_faulty_rules(gw.game(path))
    assert not [name for name in written if name.startswith("checked_")]


@pytest.mark.parametrize("game", [bazaar, lottery, quest])
def test_an_analysis_goes_on_with_sound_rules(game):
    assert gw.compare(game(), {"max_turns": 50}, "random", games=20, seed=1).games == 20
