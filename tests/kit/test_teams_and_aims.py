"""Declared teams, and an aim for each size of table."""

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.engine.game import aim_of, low_score_leads
from tests.wording import mentions

TEAMS = {3: [(0,), (1, 2)], 4: [(0, 2), (1, 3)]}


class Decision(kit.Names):
    STEP = kit.picks(range(4))


class State(kit.State):
    goal: int


async def race(state):
    """A step of 0 gives up."""
    state.goal, seat = 6, 0
    while True:
        kit.begin_turn(state, seat)
        step = await kit.choose(state, seat, Decision.STEP)
        if step == 0:
            kit.all_lose(state)
        elif state.score[seat] + step >= state.goal:
            kit.win(state, seat)
        state.score[seat] += step
        seat = kit.next_seat(state, seat)


async def one_step_each(state):
    for seat in range(state.players):
        state.score[seat] = await kit.choose(state, seat, Decision.STEP)
    kit.best_score_wins(state)


async def coin_toss(state):
    kit.win(state, state.team[state.chance.below(2)])


def fast(seen, legal, rng):
    return 3


def game(play, players, settings=None, **more):
    rules = kit.Rules(
        name="race", players=range(1, 5), state=State, decisions=Decision, play=play, **more
    )
    return gw.game(rules, players, settings)


def steps(*numbers):
    return [f"number_{number}" for number in numbers]


@pytest.mark.parametrize(("players", "winners"), [(2, [1]), (3, [1, 2]), (4, [1, 3])])
def test_a_seat_wins_for_its_team(players, winners):
    table = gw.scenario(game(race, players, teams=TEAMS), goal=3).choose(*steps(1, 3))
    assert (table.outcome, table.winners) == ("win", winners)


@pytest.mark.parametrize(
    ("scores", "outcome", "winners"),
    [((3, 2, 0, 2), "win", [1, 3]), ((3, 2, 1, 2), "tie", [0, 1, 2, 3])],
)
def test_a_team_adds_up_its_scores(scores, outcome, winners):
    table = gw.scenario(game(one_step_each, 4, teams=TEAMS)).choose(*steps(*scores))
    assert (table.outcome, table.winners) == (outcome, winners)


def test_every_seat_sees_the_teams():
    assert list(gw.scenario(game(race, 3, teams=TEAMS)).seen_by(2).team) == [0, 1, 1]


def test_results_are_by_team_and_a_small_team_is_not_favoured(tmp_path):
    toss = game(coin_toss, 3, teams=TEAMS)
    gw.simulate(toss, games=1500, seed=1, compiled=False, workers=1, out=tmp_path / "run")
    run = gw.load(tmp_path / "run")
    teams = run.win_rates(by="team", margin=0.08)
    assert teams["share"].tolist() == pytest.approx([0.5, 0.5], abs=0.04)
    assert {*teams["verdict"], *run.win_rates(margin=0.08)["verdict"]} == {"fair"}
    assert mentions(run, "Team of seats ... 1, 2 random ... A team is fair")


def test_each_size_of_table_has_its_aim():
    games = [game(race, players, aim={1: "turns", 2: "score"}) for players in (1, 2, 3)]
    assert list(map(aim_of, games)) == ["score", "score", "win"]
    assert list(map(low_score_leads, games)) == [True, False, False]
    assert gw.scenario(games[1]).choose(*steps(3, 1, 3)).score == [6, 1]


@pytest.mark.parametrize(
    ("taken", "settings", "score"),
    [((3, 1, 3), {}, 3), ((3, 0), {}, 9), ((1, 1), {"max_steps": 2}, 9)],
)
def test_turns_are_the_score_and_a_game_that_is_not_won_takes_the_most(taken, settings, score):
    solo = game(race, 1, {"max_turns": 9} | settings, aim="turns")
    assert gw.scenario(solo).choose(*steps(*taken)).score == [score]


@pytest.mark.slow
def test_a_sweep_and_a_report_take_tables_with_different_aims():
    swept = gw.sweep("yahtzee", {"players": [1, 2]}, games=200, seed=1, workers=1)
    assert mentions(swept, "Sweep. Yahtzee")
    assert set(swept.table["players"][swept.table["measure"] == "win_0"]) == {1, 2}
    solo = game(
        race, 1, {"max_turns": 9}, aim={1: "turns"}, bots={"fast": fast}, default_policy="fast"
    )
    report = gw.report(solo, games=200, seed=1, strongest="fast", workers=1)
    assert mentions(report, "The player scores 2.00 ... turns")


@pytest.mark.slow
def test_a_report_judges_the_teams():
    fixed = game(race, 3, teams=TEAMS, bots={"fast": fast}, default_policy="fast")
    report = gw.report(fixed, games=200, seed=1, strongest="fast", workers=1)
    assert mentions(
        report, "team of player 1 has an advantage ... 100.0% ... players 2 and 3 0.0% ... 50.0%"
    )


def test_search_plays_for_the_fewest_turns():
    solo = game(race, 1, {"max_turns": 9}, aim={1: "turns"})
    run = gw.simulate(solo, "search:budget=200", games=3, seed=1, compiled=False, workers=1)
    assert run.mean_scores()["mean"].tolist() == [2]
    assert mentions(run, "played for the fewest turns")
    assert mentions(run.replay(0), "Turns: 2")


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"aim": {1: "speed"}}, "not 'speed'"),
        ({"aim": {5: "score"}}, "5 players ... 1 to 4"),
        ({"teams": [(0, 2), (1, 3)]}, "for each number of players"),
        ({"teams": {4: [(0, 2), (1, 2)]}}, "exactly one team"),
        ({"teams": {4: 2}}, "exactly one team"),
    ],
)
def test_a_faulty_declaration_is_named(declared, cause):
    with pytest.raises(gw.InputError) as error:
        game(race, 4, **declared)
    assert mentions(error.value, cause)
