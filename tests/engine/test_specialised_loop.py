"""The loop of long runs plays the games of the usual one, with every check in force."""

import pytest

import gameworks as gw
from gameworks.engine import catalog, specialised_loop
from gameworks.engine.game import rules_of
from gameworks.runs.arguments import match_of

QUICK = ("pig", "kuhn_poker")
LIMIT = 20


def holds_at_the_limit(observation, legal, rng):
    return int(observation.total >= LIMIT or not legal[0])


def always_the_corner(observation, legal, rng):
    return 0


def soon_specialised(monkeypatch, game, policy):
    """A match that is specialised as soon as it has played once."""
    match = match_of(gw.game(game), policy, 1)
    match.lineup  # noqa: B018
    monkeypatch.setattr(match._specialised, "entry", None)
    monkeypatch.setattr(specialised_loop, "LOOKS_IN_CACHE_AFTER", 0)
    monkeypatch.setattr(specialised_loop, "COMPILES_AFTER", 0)
    return match


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[] if n in QUICK else pytest.mark.slow) for n in catalog.built_in()],
)
def test_it_gives_the_same_rows(monkeypatch, name):
    match = soon_specialised(monkeypatch, name, rules_of(gw.game(name)).default_policy)
    usual = match.play(range(5000)).table()
    assert match._specialised.entry
    assert match.play(range(5000)).table().equals(usual)


def test_games_are_still_replayed_in_full(monkeypatch):
    match = soon_specialised(monkeypatch, "pig", "hold")
    before = match.play_logged(range(5)).entries
    match.play(range(5))
    assert match._specialised.entry
    assert len(before) and (match.play_logged(range(5)).entries == before).all()


def test_an_illegal_action_is_still_refused(monkeypatch):
    match = soon_specialised(monkeypatch, "tic_tac_toe", gw.policy(always_the_corner, "compiled"))
    match._specialised.add_time(0)
    assert match._specialised.entry
    with pytest.raises(gw.IllegalActionError, match="always_the_corner"):
        match.play(range(5))


def test_a_policy_that_was_redefined_since_it_was_seated_is_not_compiled_in(monkeypatch):
    match = soon_specialised(monkeypatch, "pig", gw.policy(holds_at_the_limit, "compiled"))
    monkeypatch.setitem(globals(), "LIMIT", 5)
    first = match.play(range(200)).table()
    assert match.play(range(200)).table().equals(first)
    assert first.equals(gw.simulate("pig", "hold:at=20", 200, 1).table)


def test_a_short_run_compiles_nothing_more():
    match = match_of(gw.game("leduc_poker"), gw.policy(lambda _, legal, __: legal.argmax()), 1)
    match.play(range(100))
    assert match._specialised.entry is None


def test_unlike_policies_have_none():
    match = match_of(gw.game("pig"), ["hold", "random"], 1)
    match.play(range(5))
    assert match._specialised is None
