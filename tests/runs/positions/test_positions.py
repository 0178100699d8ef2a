import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import gameworks as gw

FORMAT_1 = Path(__file__).with_name("format_1")
TABLES = [
    ("pig", "hold"),
    ("gigantomaskmarade", "greedy"),
    ("blackout", "human"),
    ("love_letter", "sensible"),
    ("sushi_go", "random"),
    ("dominion", "smithy"),
    ("snakes_and_ladders", "random"),
]


def position_of(name, policy=None, turn=4):
    return gw.simulate(name, policy, 20, 1).position(13, turn=turn)


def exact_pig(at=20, goal=100):
    """The chance of the seat to act, by its score, the other's and its total, under `hold`."""
    wins = np.full((goal, goal, at + 6), 0.5)
    own, other = np.indices((goal, goal))
    for _ in range(300):
        start = wins[:, :, 0].copy()
        for total in reversed(range(at + 6)):
            if total >= at:
                chance = 1 - start[other, np.minimum(own + total, goal - 1)]
            else:
                chance = (1 - start.T + wins[:, :, total + 2 : total + 7].sum(axis=2)) / 6
            wins[:, :, total] = np.where(own + total >= goal, 1, chance)
    return wins


@pytest.mark.parametrize("games", [20_000, pytest.param(2_000_000, marks=pytest.mark.slow)])
def test_the_chances_from_pig_positions_are_the_exact_ones(games):
    exact, run = exact_pig(), gw.simulate("pig", "hold", 20, 1)
    taken = [run.position(index, turn) for index, turn in ((13, 14), (2, 1), (5, 9))]
    by_hand = [gw.scenario("pig", score=[60, 85], total=9), gw.scenario("pig", seat=1, total=19)]
    for seed, each in enumerate([*taken, *by_hand]):
        table = gw.scenario(each)
        own, other = table.score[table.seat], table.score[1 - table.seat]
        rates = gw.simulate(each, "hold", games, seed, confidence=0.999).win_rates().loc[table.seat]
        assert rates.low < exact[own, other, table.total] < rates.high


def test_the_values_of_pigs_actions_are_the_exact_ones():
    exact, position = exact_pig(), gw.position(gw.scenario("pig", score=[60, 85], total=9))
    found = position.action_values("hold", 40_000, 1, confidence=0.999)
    roll, hold = exact[60, 85, 9], 1 - exact[85, 69, 0]
    assert found.table.low["roll"] < roll < found.table.high["roll"]
    assert found.table.gap_low["hold"] < hold - roll < found.table.gap_high["hold"]
    assert found.best == "roll" and found.finding.startswith("roll is best")
    assert found.plot() and json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.parametrize(("name", "policy"), TABLES)
def test_a_position_plays_the_same_saved_pickled_and_uncompiled(name, policy, tmp_path):
    position = position_of(name, policy).as_seen_by(1)
    position.save(tmp_path / "p.position")
    run = gw.simulate(position, policy, 200, 2)
    assert run.table.turns.min() >= position.turn >= 4 and run.table.score_0.nunique() > 1
    for same in (tmp_path / "p.position", pickle.loads(pickle.dumps(position))):
        assert gw.simulate(same, policy, 200, 2).table.equals(run.table)
    assert gw.simulate(position, policy, 1, 2, compiled=False).table.equals(run.table[:1])
    assert run.replay(3).turns[-1].number == run.table.turns[3]
    assert run.win_rates().verdict.isna().all() and "from a position" in str(run)


@pytest.mark.parametrize("name", dict(TABLES))
def test_a_position_in_format_1_gives_the_games_that_it_gave(name):
    played = json.loads((FORMAT_1 / "played.json").read_text())[name]
    table = gw.simulate(FORMAT_1 / f"{name}.position", played["policy"], 30, 1).table
    assert table[["turns", "decisions", "score_0"]].to_numpy().tolist() == played["rows"]


@pytest.mark.parametrize("name", ["pig", "snakes_and_ladders"])
def test_a_position_has_the_past_of_its_game_and_a_future_of_its_own(name):
    run = gw.simulate(name, None, 20, 1)
    past = run.scores(20).query("game == 13 and turn == 5").score.tolist()
    later = gw.simulate(run.position(13, turn=6), None, 300, 1).scores(300)
    after = later.query("turn == 6").groupby("seat").score
    assert after.nunique()[0] == 1 and after.first()[0] == past[0] and after.nunique()[1] > 2


def test_secrets_are_dealt_again_as_the_seat_sees_them():
    first = gw.policy(lambda seen, legal, rng: legal.argmax(axis=1), "batch")

    def chips(table, **seen):
        return gw.simulate(table, first, 3000, 1, **seen).mean_scores()["mean"][0]

    tables = {tuple(map(str, t.hand)): t for t in (gw.scenario("kuhn_poker", n) for n in range(40))}
    assert len(tables) == 6
    for own in {cards[0] for cards in tables}:
        both = [table for cards, table in tables.items() if cards[0] == own]
        as_they_lie = [chips(table) for table in both]
        assert set(as_they_lie) <= {-1, 1}
        seen = {chips(table, seen_by=0) for table in both}
        assert list(seen) == pytest.approx([np.mean(as_they_lie)], abs=0.08)


def test_a_position_goes_wherever_a_game_does(tmp_path):
    position = position_of("gigantomaskmarade", "greedy", 10)
    assert gw.compare(position, {"pieces_to_win": 7}, games=200, seed=1).table.value.any()
    assert "unlike" not in str(gw.sweep(position, {"aie_aie_loss": [1, 2]}, games=100, seed=1))
    assert "muted" in str(gw.card_impact(position, games=100, seed=1))
    assert "from turn 10 of game 13" in str(gw.tournament(position, ["greedy", "random"], 50, 1))
    assert gw.Batch(position, 3, 1).seat.tolist() == [position.seat] * 3
    assert gw.scenario(position).legal == position.legal

    run = gw.simulate(position, "greedy", 100, 1, seen_by=2, out=tmp_path)
    stored = gw.load(tmp_path)
    assert (str(stored), str(stored.replay(5))) == (str(run), str(run.replay(5)))
    assert stored.position(5, 12).turn == 13  # turn 12 asks nothing
    with pytest.raises(gw.InputError, match="another position"):
        gw.simulate(position, "greedy", 200, 1, out=tmp_path)


def test_a_report_on_a_position_gives_the_seats_no_verdict():
    report = gw.report(position_of("pig", turn=14), games=300, seed=1, strongest="hold")
    assert "from a position" in " ".join(report.findings) and not report.changes
    assert report.command.startswith("gw.report(position")


def test_the_commands_save_a_position_and_play_on_from_it(cli, home):
    assert not cli("replay", "race.py", 3, "--seed", 1, "--turn", 4, "--out", "p.position").code
    first = cli("simulate", "p.position", "--games", 100, "--seed", 1, "--seen-by", 0).out
    assert "turn 4 of game 3 of seed 1" in first
    assert "walk" in cli("actions", "p.position", "--games", 100).out
    assert "whole game" in cli("actions", "pig").err
    assert "--turn" in cli("replay", "pig", "--out", "q.position").err
    moved = shutil.move(home, home.with_name("moved"))
    assert cli("simulate", Path(moved, "p.position"), "--games", 100, "--seed", 1).out == first


def test_a_position_of_other_rules_is_refused(home):
    position_of("race.py").save("p.position")
    with pytest.raises(gw.InputError, match="race, not of pig"):
        gw.position("p.position", "pig")
    rules, text = home / "race.py", (home / "race.py").read_text()
    rules.write_text(f"{text}\n# only a comment\n")
    assert gw.position("p.position").turn == 4
    for old, new in (("below(2)", "below(1 + 2)"), ("rolls", "throws")):
        rules.write_text(text.replace(old, new))
        with pytest.raises(gw.InputError, match=r"rules of race.*changed.*p\.position"):
            gw.position("p.position")
    rules.unlink()
    with pytest.raises(gw.InputError, match=r"race\.py, which is gone"):
        gw.position("p.position")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"players": 2', '"players": 3', "damaged or edited"),
        ("{", "[", "is no position"),
        ('"format_version": 1', '"format_version": 3', "Upgrade Gameworks"),
    ],
)
@pytest.mark.quick
def test_a_damaged_or_newer_file_is_refused(old, new, complaint, tmp_path):
    file = tmp_path / "p.position"
    file.write_text((FORMAT_1 / "pig.position").read_text().replace(old, new, 1))
    with pytest.raises(gw.InputError, match=complaint):
        gw.simulate(file)


@pytest.mark.parametrize(
    ("ask", "complaint"),
    [
        (lambda: position_of("pig", turn=500), "game 13.*500.*out of range"),
        (lambda: gw.simulate("pig", seen_by=0), "pig.*whole game"),
        (lambda: gw.simulate(position_of("pig"), seen_by=2), "seen_by is 2"),
        (lambda: gw.sweep(position_of("pig"), {"players": [3]}), "has 2 players"),
        (lambda: gw.simulate(gw.scenario("pig", total=100)), "no decision"),
        (lambda: gw.card_impact(position_of("snakes_and_ladders")), "not lead"),
        (lambda: gw.action_values(position_of("pig"), seen_by=0), "Seat 1 is to act"),
    ],
)
def test_what_a_position_cannot_do_is_explained(ask, complaint):
    with pytest.raises(gw.InputError, match=complaint):
        ask()


def test_a_replays_curve_has_the_exact_chances_and_marks_the_largest_swing():
    from gameworks.analysis.chances import chances_in
    from gameworks.runs.pool import Pool

    run, exact = gw.simulate("pig", "hold", 20, 1), exact_pig()
    with Pool() as pool:
        curve = chances_in(run._match_for_replay(13), 13, 100_000, pool)
    scores = [turn.scores for turn in run.replay(13).turns[:-1]]
    first = [
        exact[a, b, 0] if turn % 2 == 0 else 1 - exact[b, a, 0]
        for turn, (a, b) in enumerate(scores)
    ]
    first.append(run.table.win_0[13])
    assert curve.shares[:, 0].tolist() == pytest.approx(first, abs=0.04)
    assert 1 + abs(np.diff(first)).argmax() in [swing.point for swing in curve.turning_points]
