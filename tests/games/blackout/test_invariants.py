"""What holds in any game, on any track, and what the game declares to the analyses."""

import copy

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gameworks as gw
from gameworks.engine.game import components_of
from gameworks.games.blackout.game import GAME
from gameworks.games.blackout.settings import SQUARES
from gameworks.games.blackout.state import resample
from gameworks.kit import Rng
from tests.wording import mentions

POLICIES = ["random", "human", "human:profile=child", "human:tactics=sharp", "perfect"]


@st.composite
def games(draw):
    players, limit = draw(st.integers(3, 7)), draw(st.integers(1, 9))

    def by_seat(most):
        return st.just(0) | st.lists(st.integers(0, most), min_size=players, max_size=players)

    chosen = {
        "track": st.lists(st.sampled_from(SQUARES), min_size=2, max_size=256),
        "die": st.lists(st.integers(1, 20) | st.just("wild"), min_size=1, max_size=20),
        "nicknames": st.integers(0, 100),
        "placer_edge": st.integers(0, 250),
        "max_turns": st.integers(1, 60),
        "start_tokens": by_seat(limit - 1),
        "pardons": by_seat(3),
    }
    return gw.game(
        "blackout", players, draw(st.fixed_dictionaries(chosen)) | {"token_limit": limit}
    )


@given(games(), st.sampled_from(POLICIES), st.integers(0, 999))
def test_every_row_adds_up(game, policy, seed):
    table, rules = gw.simulate(game, policy, 200, seed).table, game.settings
    scores, wins = table.filter(regex="^score_").values, table.filter(regex="^win_").values
    head_start = sum(rules.start_tokens) * game.players // len(rules.start_tokens)
    assert (scores.sum(axis=1) == table.filter(regex="^tokens_").sum(axis=1) + head_start).all()
    ended = (table.outcome != "truncated").values
    assert (scores.max() <= rules.token_limit) and (table.turns <= rules.max_turns).all()
    assert ((scores.max(axis=1) == rules.token_limit) == ended).all()
    fewest = (scores == scores.min(axis=1, keepdims=True)) & ended[:, None]
    assert ((wins > 0) == fewest).all()
    assert ((table.outcome == "tie") == (fewest.sum(axis=1) > 1)).all()
    assert (table.nicknames_taken <= rules.nicknames).all()


@settings(max_examples=15)
@given(games(), st.sampled_from(POLICIES[:-1]), st.integers(0, 999))
def test_plain_python_plays_the_same_games(game, policy, seed):
    plain = gw.simulate(game, policy, 2, seed, compiled=False)
    pd.testing.assert_frame_equal(plain.table, gw.simulate(game, policy, 2, seed).table)


@settings(max_examples=15)
@given(games(), st.randoms(use_true_random=False))
def test_resampling_keeps_what_is_seen_and_forgets_what_is_hidden(game, random):
    table = gw.scenario(game, stop_at_forced=True)
    for _ in range(40):
        if table.state.over:
            break
        seat, world, other_world = table.state.seat, copy.copy(table), copy.copy(table)
        other_world.state.movers ^= 1
        other_world.state.grab_ticks[0] += 1
        resample(world.state, seat, Rng())
        resample(other_world.state, seat, Rng())
        assert world.state == other_world.state
        assert world.seen_by(seat) == table.seen_by(seat)
        table.choose(random.choice(table.legal))


@settings(max_examples=15)
@given(games(), st.sampled_from(POLICIES), st.integers(0, 999))
def test_a_replay_tells_of_every_token(game, policy, seed):
    run = gw.simulate(game, policy, 1, seed)
    story = str(run.replay(0))
    tokens = run.table.filter(regex="^tokens_").values.sum()
    assert story.count("Blackout!") - story.count("uses up a pardon") == tokens


def test_replays_say_who_grabbed_too_early_and_who_forgot_what():
    holiday = {"track": "blue,green:holiday", "die": 1, "max_turns": 1}
    hasty = "human:anticipation=1,miscount=1,span=2,span_spread=0.01"
    policies = ["perfect", "perfect", hasty]
    run = gw.simulate(gw.game("blackout", 3, holiday), policies, 1, seed=1)
    (turn,) = run.replay(0).turns[1:]
    assert any(mentions(line, "Seat 2 ... too early ... Blackout!") for line in turn.lines)
    forgotten = next(line for line in turn.lines if line.startswith("Seat 2 forgets "))
    item = forgotten.removeprefix("Seat 2 forgets ").removesuffix(". Blackout!")
    assert any(f"adds {item}" in line for line in turn.lines)


@pytest.mark.parametrize(
    ("name", "copies", "counter"),
    [
        ("blue", 6, "tokens_slow"),
        ("yellow", 4, "tokens_no_monkey"),
        ("red", 4, "tokens_false_switch"),
        ("green", 4, "tokens_forgot"),
        ("orange", 3, "nicknames_taken"),
        ("nicknames", 8, "nicknames_taken"),
    ],
)
def test_a_component_does_nothing_when_blanked_or_muted(name, copies, counter):
    def total(changes):
        return gw.simulate(game.with_settings(changes), games=200, seed=1).table[counter].sum()

    game = gw.game("blackout")
    (component,) = (each for each in components_of(game) if each.name == name)
    (thinned,) = (
        c for c in components_of(game.with_settings(component.one_blanked)) if c.name == name
    )
    assert (component.copies, thinned.copies) == (copies, copies - 1)
    assert total({}) > 0
    assert total(component.blanked) == total({"muted": name}) == 0


def test_the_drawing_has_a_spot_for_each_square_that_is_landed_on():
    run = gw.simulate("blackout", games=20, seed=1)
    landings = run.events().query("event == @GAME.drawing.landing")
    assert set(landings.square) == set(range(len(GAME.drawing.layout(run.game.settings).spots)))
    told = run.replay(0)
    after_first_turn = told.moments.state(told.turns[1].end)
    assert GAME.drawing.scene(after_first_turn).pawns == [landings.square.iloc[0]]
