"""One set of defaults learns games of every kind. This one's fields are bare numbers."""

import pytest

import gameworks as gw
from gameworks import kit
from tests.analysis.wagers import FINES, WAGERS


class Call(kit.Names):
    NOUGHT = kit.named()
    TEN = kit.named()
    TWENTY = kit.named()


class Settings(kit.Settings):
    together: bool = kit.setting(False, "All win if nobody errs, and else all lose.")


class State(kit.State):
    settings: Settings
    shown: int


def show(state, seat):
    state.shown = 10 * state.chance.below(3)
    kit.begin_turn(state, seat)


def setup(state):
    show(state, 0)


def legal(state, legal):
    for action in range(3):
        legal.add(action)


def apply(state, action):
    state.score[state.seat] += 10 * action == state.shown
    if state.seat + 1 < state.players:
        show(state, state.seat + 1)
        return
    right = 0
    for seat in range(state.players):
        right += state.score[seat]
    if not state.settings.together:
        kit.best_score_wins(state)
    elif right == state.players:
        for seat in range(state.players):
            kit.win(state, seat, team=True)
    else:
        kit.all_lose(state)


ECHO = kit.Rules(
    name="echo",
    players=range(1, 17),
    state=State,
    settings=Settings,
    actions=Call,
    setup=setup,
    legal=legal,
    apply=apply,
)


def mean_score(game, decisions):
    bot = gw.train(game, decisions=decisions, seed=1)
    return gw.simulate(game, bot, games=1000, seed=2).table["score_0"].mean()


@pytest.mark.parametrize(
    ("players", "together"),
    [(1, True), (3, True), (2, False), pytest.param(16, False, marks=pytest.mark.slow)],
)
def test_solo_cooperative_and_large_tables(players, together):
    assert mean_score(gw.game(ECHO, players, {"together": together}), 300_000) > 0.93


@pytest.mark.slow
def test_a_bot_trains_and_plays_at_the_largest_table():
    assert 0 < mean_score(gw.game(ECHO, 16), 10_000) <= 1


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "best"), [(WAGERS, 8), (FINES, 5)])
def test_games_for_the_score_high_or_low(rules, best):
    assert mean_score(gw.game(rules, 2), 300_000) == pytest.approx(best, abs=0.8)
