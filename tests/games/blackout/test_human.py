"""Each formula of the error model, as it is played, against its closed form."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import gameworks as gw
from gameworks.games.blackout.bots import formulas
from gameworks.games.blackout.bots.habits import habits_of
from gameworks.games.blackout.bots.human import human
from gameworks.games.blackout.names import Action, Decision
from gameworks.games.blackout.people import Person
from gameworks.games.blackout.state import Observation
from gameworks.kit import Rng
from tests.games.blackout.table import track
from tests.wording import mentions

DRAWS = 4000


def habits(**parameters):
    return habits_of(Person.read(parameters), None)


def moment(decision, **fields):
    seen = Observation()
    seen.decision = Decision[decision]
    for name, value in fields.items():
        setattr(seen, name, value)
    return seen


def actions(seen, legal=(), **parameters):
    own, rng = habits(**parameters), Rng()
    flags = np.isin(list(Action), legal)
    return np.array([human(seen, flags, rng, own) for _ in range(DRAWS)])


def assert_chances(taken, chances):
    counts = Counter(Action[action] for action in taken)
    assert sum(chances.values()) == pytest.approx(1)
    assert set(counts) <= {name for name, chance in chances.items() if chance}
    for name, chance in chances.items():
        assert stats.binomtest(counts[name], DRAWS, chance).pvalue > 1e-4, name


def assert_times(taken, starts, mu=200, sigma=22, tau=45):
    """`starts` gives the chance of setting off at each moment. The rest of the time it holds."""
    ends = 10 * np.arange(1, 250)
    reaction = stats.exponnorm(tau / sigma, mu, sigma)
    expected = sum(chance * reaction.cdf(ends - start) for start, chance in starts.items())
    observed = np.cumsum(np.bincount(taken, minlength=251)) / DRAWS
    assert np.abs(observed[:249] - expected).max() < 2 / math.sqrt(DRAWS)
    assert stats.binomtest(int(sum(taken < 250)), DRAWS, min(sum(starts.values()), 1)).pvalue > 1e-4


@pytest.mark.parametrize(
    ("mu", "sigma", "tau"), [(200, 22, 45), (280, 45, 100), (0, 300, 5), (2000, 2, 900)]
)
def test_ticks_follow_the_ex_gaussian_and_stay_within_0_to_249(mu, sigma, tau):
    table = habits(rt_mu=mu, rt_sigma=sigma, rt_tau=tau).following.grabbed_by
    exact = stats.exponnorm(tau / sigma, 100 + mu, sigma).cdf(10 * np.arange(1, 250))
    assert list(table) == pytest.approx([*exact, 1], abs=1e-9)


@pytest.mark.parametrize(
    ("parameters", "exact"),
    [({"rt_sigma": 0}, stats.expon(200, 45)), ({"rt_tau": 0}, stats.norm(200, 22))],
)
def test_a_reaction_time_may_lack_either_part(parameters, exact):
    table = habits(**parameters).conducting.grabbed_by
    assert list(table)[:249] == pytest.approx(exact.cdf(10 * np.arange(1, 250)), abs=1e-7)


@pytest.mark.parametrize(("ms", "tick"), [(0, 0), (199.9, 19), (200, 20), (2500, 249)])
def test_a_time_is_rounded_down_to_its_tick(ms, tick):
    assert set(actions(moment("grab"), rt_mu=ms, rt_sigma=0, rt_tau=0)) == {tick}


def test_the_conductor_grabs_without_the_others_delay():
    assert_times(actions(moment("grab", seat=2, roller=2)), {0: 1})
    assert_times(actions(moment("grab", seat=1, roller=2)), {100: 1})
    assert_times(actions(moment("grab", seat=1, roller=2), lead_ms=300), {300: 1})


@pytest.mark.parametrize(
    ("squares", "starts"),
    [
        (("red", "blue", "red"), {400: 0.6 * 0.7, 900: 1 - 0.6 * 0.7}),
        (("blue", "blue", "red"), {400: 0.6 * 0.85, 900: 1 - 0.6 * 0.85}),
        (("blue", "blue", "blue"), {400: 0.6, 900: 0.4}),
        (("red", "red", "blue"), {400: 0.6 * 0.15}),
        (("blue", "red", "blue"), {400: 0.6 * 0.3}),
        (("red", "red", "red"), {400: 0}),
    ],
)
def test_watching_a_rolled_number(squares, starts):
    table = track(*squares, die=[2])
    assert_times(actions(table.seen_by(0), anticipation=0.6, miscount=0.3), starts)


def test_on_a_wild_the_roller_alone_counts_ahead_and_nobody_is_wrong():
    table = track("blue", "red", die=["wild"]).choose("pips_1")
    assert_times(actions(table.seen_by(0), anticipation=0, miscount=1, count_ms=300), {300: 1})
    assert_times(actions(table.seen_by(1), anticipation=1, move_ms=1200), {1200: 1})
    table = track("blue", "red", die=["wild"]).choose("pips_2")
    for seat in (0, 1):
        assert set(actions(table.seen_by(seat), anticipation=1, miscount=1)) == {Action.HOLD}


@pytest.mark.parametrize("cards", [0, 1, 6])
def test_answering(cards):
    taken = actions(moment("answer", cards_to_add=cards), omission=0.2, add_error=0.1, slip=0.3)
    adds_up = 0.9**cards
    chances = {"no_monkey": 0.2, "no_own_name": 0.8 * 0.2, "wrong_count": 0.64 * (1 - adds_up)}
    assert_chances(taken, chances | {"slip": 0.64 * adds_up * 0.3, "correct": 0.64 * adds_up * 0.7})


@pytest.mark.parametrize(("before", "nicknames"), [(0, 0), (1, 3), (4, 1)])
def test_questioning(before, nicknames):
    seen = moment("question", speakers=before + 1, asked_nicknames=nicknames)
    taken = actions(seen, track_error=0.1, name_error=0.2, slip=0.3)
    new, named = 0.9**before, 0.8 ** (1 + nicknames)
    chances = {"repeat": 1 - new, "wrong_name": new * (1 - named), "slip": new * named * 0.3}
    assert_chances(taken, chances | {"correct": new * named * 0.7})


@pytest.mark.parametrize(
    ("command", "wrong"),
    [("concert", 0.1), ("concert_feint", 0.3), ("bare", 0.6), ("bare_monkey", 0.6)],
)
def test_following(command, wrong):
    taken = actions(moment("follow", command=Action[command]), miss=0.1, imitation=0.3, impulse=0.6)
    assert_chances(taken, {"wrong": wrong, "correct": 1 - wrong})


@pytest.mark.parametrize(("items", "embellished"), [(0, 0), (6, 3), (9, 0), (10, 4), (199, 199)])
def test_reciting(items, embellished):
    wrong = 1 / (1 + math.exp((9 - items - embellished / 2) / 1.4))
    assert habits().forgets[2 * items + embellished] == pytest.approx(wrong, abs=1e-9)
    taken = actions(moment("recite", items=items, embellished=embellished))
    assert_chances(taken, {"wrong": wrong, "correct": 1 - wrong})


def test_casual_commands():
    chances = {"concert": 0.5, "concert_feint": 0.15, "bare": 0.2, "bare_monkey": 0.05}
    assert_chances(actions(moment("command")), chances | {"monkey": 0.1})


@pytest.mark.parametrize(
    ("decision", "legal"),
    [
        ("pips", [f"pips_{pips}" for pips in range(1, 7)]),
        ("ask", ["seat_0", "seat_3", "seat_6"]),
        ("name", ["seat_1", "seat_2"]),
        ("add", ["plain", "embellished"]),
    ],
)
def test_other_casual_choices_are_even(decision, legal):
    assert_chances(actions(moment(decision), legal), dict.fromkeys(legal, 1 / len(legal)))


def test_the_chance_of_losing_a_race_is_that_of_the_referees_games():
    profiles = ["child", "teen", "adult", "senior"]
    one_race = {"track": "red,red", "die": 1, "max_turns": 1, "placer_edge": 0}
    calls_monkey = gw.policy(
        lambda seen, legal, rng: np.full(len(legal), Action.MONKEY), mode="batch", name="monkey"
    )
    policies = [
        gw.mix(f"human:profile={name},lead_ms=0", command=calls_monkey) for name in profiles
    ]
    run = gw.simulate(gw.game("blackout", 4, one_race), policies, 100_000, seed=1)
    grabbed = np.array([formulas.grabbed_by(Person(profile=name), 0) for name in profiles])
    chances = formulas.comes_last(grabbed)
    assert chances.sum() == pytest.approx(1)
    assert stats.chisquare(run.table.filter(regex="^score_").sum(), 1e5 * chances).pvalue > 1e-3


def test_at_a_perfect_table_only_races_give_tokens():
    counters = gw.simulate("blackout", "perfect", 2000, seed=1).counters()["mean"]
    assert set(counters.index[counters > 0]) == {
        "tokens_slow",
        "tokens_slow_concert",
        "nicknames_taken",
    }


# Tactics


@pytest.mark.parametrize("players", [3, 5, 7])
@pytest.mark.parametrize("profile", ["child", "adult"])
def test_sharp_beats_casual_at_a_table_of_equals(players, profile):
    casual = f"human:profile={profile}"
    for seat in range(players):
        policies = [casual + ",tactics=sharp" * (other == seat) for other in range(players)]
        rates = gw.simulate(gw.game("blackout", players), policies, 10_000, seed=1).win_rates()
        assert rates.low[seat] > rates.high.drop(seat).max()


@pytest.mark.parametrize(
    ("strengths", "pips"),
    [
        ({"span": 3}, "pips_1"),
        ({"span": 30, "rt_mu": 800}, "pips_2"),
        ({"span": 3, "rt_mu": 800, "omission": 0, "slip": 0, "name_error": 0}, "pips_3"),
        ({"span": 3, "rt_mu": 800, "omission": 0.5}, "pips_4"),
    ],
)
def test_sharp_picks_the_square_that_suits_it(strengths, pips):
    table = track("blue", "green", "yellow:cats", "start", "blue", "green", die=["wild"])
    taken = actions(table.seen_by(0), tactics="sharp", **strengths)
    colours = {table.state.tables.colour[1 + action - Action.PIPS] for action in taken}
    assert colours == {table.state.tables.colour[int(pips[-1])]}


@pytest.mark.parametrize("decision", ["ask", "name"])
def test_sharp_picks_on_the_seat_with_the_fewest_tokens(decision):
    seen = moment(decision)
    seen.tokens[:5] = [0, 2, 3, 2, 1]
    taken = actions(seen, ["seat_1", "seat_2", "seat_3"], tactics="sharp")
    assert_chances(taken, {"seat_1": 0.5, "seat_3": 0.5})


def test_a_sharp_conductor_hurts_more_and_never_itself():
    concert = gw.game("blackout", 4, {"track": "red,red", "die": 1, "max_turns": 1})
    sharp = gw.simulate(concert, "human:tactics=sharp", 5000, seed=1).table
    casual = gw.simulate(concert, "human", 5000, seed=1).table
    assert sharp.score_0.sum() == 0 < casual.score_0.sum()
    assert sharp.score_1.mean() > 1.03 * casual.score_1.mean()
    unshakable = gw.simulate(concert, ["human:tactics=sharp", *["perfect"] * 3], 50, seed=1).table
    assert (unshakable.tokens_slow_concert == 1).all()


def test_search_chooses_tactics_on_top_of_a_humans_slips():
    policies = ["search:profile=child,budget=4", "perfect", "perfect"]
    events = gw.simulate(gw.game("blackout", 3), policies, 60, seed=1).events()
    follows = events.query("seat == 0 and decision == 'recite'")
    assert 0.1 < (follows.action == "wrong").mean() < 0.5


@pytest.mark.parametrize("policy", ["human", "search:budget=2", gw.mix("random", recite="human")])
def test_a_result_says_that_the_error_model_is_assumed(policy):
    note = "of human ... assum"
    assert mentions(gw.simulate("blackout", policy, 1, seed=1), note)
    assert not mentions(gw.simulate("blackout", "random", 1, seed=1), note)
