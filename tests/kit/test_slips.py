"""Everyday slips: each does what was meant, or is named with its line and its fix."""

import textwrap

import numpy as np
import pytest

import gameworks as gw
from gameworks import kit
from gameworks.compiler.entry_points import Entry
from gameworks.engine.game import blank_state_of
from gameworks.kit import Array, Int8, PerSeat, array

RACE = """
from gameworks import kit
from gameworks.kit import *


class Card(Names):
    GEM = named()
    THIEF = named()


class Action(Names):
    DRAW = named()
    BANK = named()


class Event(Names):
    ROB = named(text="{seat} takes {gems} from {other}.")


class State(kit.State):
    carried: int
    copy: Array[Int32] = array(16)


def setup(state):
    begin_turn(state, 0)


def legal(state, legal):
    legal.add_range(0, 2)


def apply(state, action):
    seat = state.seat
    card = state.chance.below(2)
    state.carried += action + fires(state, card, seat)
    state.score[seat] += state.carried % 4 + 1
    LINE
    if state.turn == 12:
        best_score_wins(state)
    begin_turn(state, next_seat(state, seat))


GAME = Rules(name="race", players=range(2, 4), state=State, actions=Action, events=Event,
             setup=setup, legal=legal, apply=apply, components=Card)
"""


def race(folder, line, components="Card"):
    path = folder / f"race_{len(list(folder.iterdir()))}.py"
    body = textwrap.indent(line, "    ").strip()
    path.write_text(
        RACE.replace("LINE", body).replace("components=Card", f"components={components}")
    )
    return path


def rows(game, policy="random", **options):
    return gw.simulate(game, policy, games=30, seed=1, **options).table


@pytest.mark.parametrize("compiled", [True, False])
def test_the_seat_before_the_first_is_the_last_at_the_table(tmp_path, compiled):
    slip = race(tmp_path, "state.score[seat - 1] -= 1")
    meant = race(tmp_path, "state.score[(seat - 1) % state.players] -= 1")
    assert rows(slip, compiled=compiled).equals(rows(meant, compiled=False))


class Table(kit.State):
    grid: PerSeat[Array[Int8]] = array(5, 3)
    sets: PerSeat[kit.BitSet] = array(5)
    other: Array[kit.Int32] = array(16)


def count_back(table):
    table.grid[-1, -1] = 7
    table.grid[-2] = 1
    table.sets[-1].add(3)
    either = table.score if table.turn else table.other
    either[-1] = 9
    total = len(table.score)
    for line in table.grid:
        total += line[-1]
    return total + 100 * table.grid[-1, 2]


@pytest.mark.parametrize("compiled", [True, False])
def test_every_array_by_seat_counts_back_from_the_last_seat_and_no_other_does(compiled):
    table = Table()
    table.players = 2
    assert Entry(count_back, Table, compiled, "a test")(table) == 16 + 8 + 700
    assert table.grid.tolist()[:3] == [[1, 1, 1], [0, 0, 7], [0, 0, 0]]
    assert (list(table.sets[1]), table.other[15]) == ([3], 9)


def test_a_setting_for_each_seat_counts_back_from_the_last_seat():
    game = gw.game("blackout", 3, {"pardons": [1, 2, 3]})
    assert blank_state_of(game).settings.pardons[-1] == 3


def neighbour(observation, legal, rng):
    behind = observation.score[observation.seat] < observation.score[observation.seat - 1]
    return int(observation.total >= (30 if behind else 10))


def neighbours(observations, legal, rng):
    games, seat = np.arange(len(legal)), observations.seat
    behind = observations.score[games, seat] < observations.score[games, seat - 1]
    return observations.total >= np.where(behind, 30, 10)


def rival(observation, legal, rng):
    behind = observation.score[observation.seat] < observation.score[1 - observation.seat]
    return int(observation.total >= (30 if behind else 10))


@pytest.mark.parametrize(
    ("function", "mode"), [(neighbour, "compiled"), (neighbour, "python"), (neighbours, "batch")]
)
def test_a_policy_finds_its_neighbour_in_every_mode(function, mode):
    assert rows("pig", gw.policy(function, mode)).equals(rows("pig", gw.policy(rival, "python")))


def centre(observation, legal, rng):
    return 4 if 4 in legal and 9 not in legal and -1 not in legal else rng.choice(legal)


@pytest.mark.parametrize("mode", ["compiled", "python"])
def test_in_legal_asks_whether_the_action_is_legal(mode):
    meant = gw.policy(lambda seen, legal, rng: 4 if legal[4] else rng.choice(legal), "python")
    assert rows("tic_tac_toe", gw.policy(centre, mode)).equals(rows("tic_tac_toe", meant))


def test_in_legal_is_refused_for_many_games_at_once():
    with pytest.raises(gw.PlayError, match=r"legal\[:, action\]"):
        rows("tic_tac_toe", gw.policy(centre, "batch"))


def test_small_fields_do_not_wrap_in_any_mode():
    def one(seen, legal, rng):
        squares = seen.square
        wraps = squares[0] * 100 < 0 or (squares * squares).min() < 0
        return -1 if wraps or np.where(squares > 0, squares, 0)[0] * 100 < 0 else rng.choice(legal)

    def many(seen, legal, rng):
        return np.where((seen.square * 100 < 0).any(axis=1), -1, rng.choice(legal))

    for policy in (gw.policy(one, "python"), gw.policy(many, "batch")):
        assert len(gw.simulate("gigantomaskmarade", policy, games=3, seed=1).table) == 3


def squares(seen, legal, rng):
    return rng.choice(legal) + (seen.square * seen.square)[4]


def halving(observation, legal, rng):
    return int(rng.random() >= 2 ** -(observation.total // 10))


@pytest.mark.parametrize(
    ("game", "policy", "fix", "line"),
    [
        ("gigantomaskmarade", squares, "astype", "seen.square * seen.square"),
        ("pig", halving, "2.0 ** -n", "2 ** -(observation.total"),
    ],
)
def test_what_compiled_code_would_get_wrong_stops_with_its_line(game, policy, fix, line):
    with pytest.raises(gw.PlayError) as stopped:
        rows(game, policy)
    assert fix in str(stopped.value)
    assert line in str(stopped.value)


def test_check_finds_a_slip_in_a_policy():
    (mistake,) = gw.check("pig", games=50, seed=1, policy=halving).mistakes
    assert mistake.kind == "a negative power of a whole number"
    assert gw.check("pig", games=50, seed=1, policy=neighbour).ok


WARNED = {
    "state.score[seat] += state.carried / 2": "a fraction that is dropped",
    "state.carried *= 0.75": "a fraction that is dropped",
    "state.carried += action == 'bank'": "a number compared with text",
    "tell(state, Event.ROB, seat, 1)": "a `tell` with too few numbers",
    "state.carried += min(state.score)": "empty seats taken for players",
    "state.carried += state.score.argmin()": "empty seats taken for players",
    "state.score[(seat + 1) % len(state.score)] += 1": "empty seats taken for players",
}


@pytest.mark.parametrize("line", WARNED)
def test_a_slip_in_the_rules_is_told_once_with_its_line(tmp_path, capsys, line):
    rows(race(tmp_path, line), compiled=False)
    told = capsys.readouterr().err
    assert told.count(f"Warning: {WARNED[line]}.") == 1
    assert f"line 38\n    {line}" in told


def test_compiled_code_tells_of_slips_at_their_present_lines(tmp_path, capsys):
    lines = "state.score[seat] += card / 2\nstate.carried += card == 'gem'\nstate.carried *= 0.75"
    for blank in (0, 2):  # the second is the first one's machine code
        rows(race(tmp_path, "pass\n" + "\n" * blank + lines))
        told = capsys.readouterr().err
        assert f"line {39 + blank}\n    state.score[seat] += card / 2" in told
        assert f"line {40 + blank}\n    state.carried += card == 'gem'" in told
        assert f"line {41 + blank}\n    state.carried *= 0.75" in told


@pytest.fixture
def plainly(monkeypatch):
    monkeypatch.setattr("gameworks.engine.match.compiling_is_on", lambda: False)
    monkeypatch.setattr("gameworks.runs.batch.compiling_is_on", lambda: False)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        *WARNED.items(),
        (
            "state.carried += sum([1 for s in state.score if s < 3])",
            "empty seats taken for players",
        ),
        ("state.carried += state.score[seat + 1]", "an index past the last seat"),
    ],
)
def test_check_names_each_slip(tmp_path, plainly, line, kind):
    mistakes = gw.check(race(tmp_path, line), games=10, seed=1).mistakes
    assert [(mistake.kind, line in mistake.detail) for mistake in mistakes] == [(kind, True)]


@pytest.mark.parametrize(
    "line",
    [
        "state.copy[:] = state.score",
        "for other in range(len(state.score)):\n    state.copy[other] = state.score[other]",
        "state.carried += max(state.score) + sum(state.score) + min(state.score[: state.players])",
        "state.score[seat] += 2 * state.carried / 2",
        "tell(state, Event.ROB, seat, 1, b=0)",
    ],
)
def test_what_is_right_is_left_in_peace(tmp_path, plainly, capsys, line):
    path = race(tmp_path, line)
    assert gw.check(path, games=10, seed=1).ok
    rows(path)
    assert "Warning" not in capsys.readouterr().err


def test_a_policy_in_plain_python_is_warned_of_text(capsys):
    def wordy(observation, legal, rng):
        return int(observation.decision == "play")

    rows("pig", [gw.policy(wordy, "python"), "hold"])
    assert "Warning: a number compared with text" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("order", "wrong"), [("gem thief", False), ("thief gem", True), ("thief", True)]
)
def test_components_must_follow_their_names(tmp_path, plainly, order, wrong):
    path = race(tmp_path, "pass", f"lambda _: [Component(name) for name in {order.split()}]")
    found = gw.check(path, games=10, seed=1)
    assert ("effect of gem would be credited to thief" in str(found)) == wrong != found.ok


class Player(kit.Record):
    coins: int
    hand: kit.Hidden[int]


class Nested(kit.State):
    player: Array[Player] = array(2)


class Guess(kit.Names):
    GUESS = kit.named(4)


def deal(state):
    state.player[1].coins, state.player[1].hand = 5, 1 + state.chance.below(3)
    kit.begin_turn(state, 0)


NESTED = kit.Rules(
    name="nested",
    players=range(2, 3),
    state=Nested,
    actions=Guess,
    setup=deal,
    legal=lambda state, legal: legal.add_range(0, 4),
    apply=lambda state, action: kit.win(state, int(action != state.player[1].hand)),
)


@pytest.mark.parametrize("compiled", [True, False])
def test_a_secret_in_a_nested_record_stays_secret(compiled):
    seen = gw.Batch(NESTED, 20, seed=1, compiled=compiled).observation.player[:, 1]
    assert (set(seen.coins), set(seen.hand)) == ({5}, {0})


def test_a_nested_secret_needs_a_resample(plainly):
    assert gw.check(NESTED, games=10, seed=1).mistakes[0].kind == "Hidden fields but no resample"


@pytest.mark.parametrize(
    "declare",
    [
        lambda: kit.named(10**9),
        lambda: kit.counters(range(10**9)),
        lambda: kit.trait(range(10**9)),
        lambda: kit.array(10**9),
    ],
)
def test_a_huge_count_names_the_limit(declare):
    with pytest.raises(gw.InputError, match="the limit is"):
        declare()


@pytest.mark.parametrize("part", ["actions", "decisions", "events"])
def test_a_number_in_place_of_names(part):
    with pytest.raises(gw.InputError, match=f"make `{part}` a class of kit.Names, not 3"):
        kit.Rules(name="three", players=range(2, 3), state=kit.State, **{part: 3})
