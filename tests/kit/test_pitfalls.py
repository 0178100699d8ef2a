"""Common pitfalls: each does what was meant, or stops with its line and its fix."""

import textwrap

import numpy as np
import pytest

import gameworks as gw
from gameworks import kit
from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine.game import blank_state_of
from gameworks.kit import Array, Int8, PerSeat, array

RACE = """
import random

import numpy as np

from gameworks import kit
from gameworks.kit import *

PRICE = 3, 5


def at(array, place):
    return array[place]


def before(number):
    return number - 1


class Bids(Record):
    of: PerSeat[int] = array(3)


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
    seen: BitSet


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
LINE = RACE.splitlines().index("    LINE") + 1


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
    as_written = race(tmp_path, "state.score[seat - 1] -= 1")
    meant = race(tmp_path, "state.score[(seat - 1) % state.players] -= 1")
    assert rows(as_written, compiled=compiled).equals(rows(meant, compiled=False))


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
def test_every_array_by_seat_is_as_long_as_the_table_and_no_other_is(compiled):
    table = Table()
    table.players = 2
    assert EntryPoint(count_back, Table, compiled, "a test")(table) == 2 + 8 + 700
    assert table.grid.tolist() == [[1, 1, 1], [0, 0, 7]]
    assert (list(table.sets[1]), table.other[15]) == ([3], 9)


def test_a_setting_for_each_seat_counts_back_from_the_last_seat():
    game = gw.game("blackout", 3, {"pardons": [1, 2, 3]})
    assert list(blank_state_of(game).settings.pardons) == [1, 2, 3]


class Market(kit.Record):
    bids: PerSeat[int] = array(5)


class Auction(kit.State):
    markets: Array[Market] = array(2)
    tables: kit.Link[Market]
    side: Array[int] = kit.trait()


def measure(state):
    for seat in range(state.players):
        state.markets[1].bids[seat] = -1 - seat
    state.score[0] = max(state.markets[1].bids)
    state.score[1] = len(state.tables.bids) + 10 * len(state.side)
    kit.best_score_wins(state)


AUCTION = kit.Rules(
    name="auction", players=range(2, 6), state=Auction, setup=measure, prepare=lambda *_: Market()
)


@pytest.mark.parametrize("compiled", [True, False])
def test_so_are_traits_and_arrays_in_other_records(compiled):
    row = rows(gw.game(AUCTION, 3), compiled=compiled).iloc[0]
    assert (row.score_0, row.score_1) == (-1, 33)


def table_size(observation, legal, rng):
    return rng.choice(legal) if len(observation.pieces) == observation.players else -1


def table_sizes(observations, legal, rng):
    assert observations.pieces.shape[1] == observations.settings.start_pieces.shape[0] == 3
    return rng.choice(legal)


@pytest.mark.parametrize(("function", "mode"), [(table_size, "python"), (table_sizes, "batch")])
def test_policies_see_no_empty_seats(function, mode):
    game = gw.game("gigantomaskmarade", 3)
    assert len(gw.simulate(game, gw.policy(function, mode), games=2, seed=1).table) == 2


@pytest.mark.parametrize("compiled", [True, False])
def test_the_best_of_scores_below_zero_is_one_of_them(tmp_path, compiled):
    line = "state.score[seat] -= 9\nif state.turn == 12:\n    win(state, state.score.argmax())"
    line += "\n    assert max(state.score) < 0"
    table = rows(race(tmp_path, line), compiled=compiled)
    assert table.win_0.equals((table.score_0 >= table.score_1).astype(table.win_0.dtype))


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


@pytest.mark.slow
def test_check_finds_a_pitfall_in_a_policy():
    (mistake,) = gw.check("pig", games=50, seed=1, policy=halving).mistakes
    assert mistake.kind == "a negative power of a whole number"
    assert gw.check("pig", games=50, seed=1, policy=neighbour).ok


PITFALLS = {
    "state.score[seat] += 0.5": "double every score",
    "state.carried *= 0.75": "a fraction",
    "state.score[:] = 0.5": "a fraction",
    "state.copy[:2] = (1.0, 2.5)": "a fraction",
    "state.copy[:2] = state.copy[:2] + 0.5": "a fraction",
    "state.copy[:2] = 1 << 40": "OverflowError",
    "state.carried += action == 'bank'": "compared with text",
    "state.carried += card in ('gem', 'thief')": "compared with text",
    "tell(state, Event.ROB, seat, 1)": "too few numbers",
    "state.carried += state.score[seat + 1]": "out of bounds",
    "state.carried += len(local(Bids).of)": "PerSeat in a local",
    "state.carried += random.randrange(2)": "seed does not fix",
    "state.carried += np.random.randint(2)": "seed does not fix",
    "win(state, state.players)": "no seat",
    "win(state, NONE)": "no seat",
    "best_score_wins(state, lowest=True)": "low_score_leads=True",
    "state.score[NONE] += 1": "NONE used as an index",
    "state.carried += state.copy[card if action else NONE]": "NONE used as an index",
    "best = -1; state.carried += state.score[best]": "NONE used as an index",
    "state.carried += state.seen.add(NONE) is None": "numbers from 0 up",
}
COMPILED_PITFALLS = [
    "state.score[seat] += 0.5",
    "state.score[:] = 0.5",
    "state.copy[:2] = state.copy[:2] + 0.5",
    "state.carried += state.score[seat + 1]",
    "state.carried += state.copy[card if action else NONE]",
]


@pytest.mark.parametrize(
    ("line", "compiled"),
    [*((line, False) for line in PITFALLS), *((line, True) for line in COMPILED_PITFALLS)],
)
def test_a_pitfall_stops_the_game_at_its_line(tmp_path, line, compiled):
    with pytest.raises(gw.GameworksError, match=f"(?i){PITFALLS[line]}") as stopped:
        rows(race(tmp_path, line), compiled=compiled)
    assert f"line {LINE}\n    {line}" in str(stopped.value)


def test_compiled_code_stops_at_the_present_line_of_a_pitfall(tmp_path):
    line = "state.carried += PRICE[card if action else NONE]"
    for blank in (0, 2):  # the second is the first one's machine code
        with pytest.raises(gw.PlayError, match="NONE used as an index") as stopped:
            rows(race(tmp_path, "pass\n" + "\n" * blank + line))
        assert f"line {LINE + 1 + blank}\n    {line}" in str(stopped.value)


def test_high_scores_cannot_win_where_low_ones_lead(tmp_path):
    path = race(tmp_path, "pass", "Card, low_score_leads=True")
    with pytest.raises(gw.PlayError, match="lowest=True"):
        rows(path, compiled=False)


@pytest.mark.parametrize(
    ("ending", "outcome", "wins"),
    [
        ("win(state, 1); best_score_wins(state)", "win", (0, 1)),
        ("win(state, 1); win(state, 0)", "tie", (0.5, 0.5)),
        ("win(state, 0); all_lose(state)", "loss", (0, 0)),
        ("all_lose(state); win(state, 0)", "loss", (0, 0)),
        ("all_lose(state); best_score_wins(state)", "loss", (0, 0)),
        ("while begin_turn(state, 0): pass\nbest_score_wins(state)", "truncated", (0, 0)),
        ("while begin_turn(state, 0): pass\nwin(state, 0)", "truncated", (0, 0)),
        ("while begin_turn(state, 0): pass\nall_lose(state)", "truncated", (0, 0)),
    ],
)
@pytest.mark.quick
def test_an_ending_that_follows_another(tmp_path, ending, outcome, wins):
    game = gw.game(race(tmp_path, ending), settings={"max_turns": 5})
    row = rows(game, compiled=False).iloc[0]
    assert (row.outcome, (row.win_0, row.win_1)) == (outcome, wins)


@pytest.fixture
def plainly(monkeypatch):
    monkeypatch.setattr("gameworks.engine.match.compiling_is_on", lambda: False)
    monkeypatch.setattr("gameworks.runs.batch.compiling_is_on", lambda: False)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("state.score[seat] += 0.5", "a fraction in a field of whole numbers"),
        ("state.carried += action == 'bank'", "a number compared with text"),
        ("state.carried += state.score[seat + 1]", "an index out of range"),
    ],
)
@pytest.mark.quick
def test_check_names_a_pitfall(tmp_path, plainly, line, kind):
    mistakes = gw.check(race(tmp_path, line), games=10, seed=1).mistakes
    assert [(mistake.kind, line in mistake.detail) for mistake in mistakes] == [(kind, True)]


RIGHT = """
state.copy[: state.players] = state.score
state.carried += max(state.score) + min(state.score[: state.players])
state.score[seat] += 2 * state.carried / 2 - state.carried
tell(state, Event.ROB, seat, 1, b=0)
left = seat - 1
state.carried += state.score[left] + PRICE[-1] + at(state.score, seat - 1) + PRICE[before(card)]
for step in (-1, 0):
    state.carried += PRICE[step]
counts = {NONE: 1, 0: 2}
nobody = NONE
state.carried = (state.carried + counts[nobody]) % 7
"""


def test_what_is_right_plays(tmp_path):
    path = race(tmp_path, RIGHT)
    assert rows(path).equals(rows(path, compiled=False))


def test_a_replay_refuses_a_short_tell_that_the_source_did_not_show(tmp_path):
    run = gw.simulate(race(tmp_path, "tell(state, 0 * card, seat, 1)"), games=1, compiled=False)
    with pytest.raises(gw.InputError, match=r"Nothing fills \{other\}"):
        run.replay(0)


def is_roll(action):
    return action == "roll"


def wordy(observation, legal, rng):
    return int(any(is_roll(action) for action in kit.members(legal)))


def test_a_policy_in_plain_python_cannot_compare_a_number_with_text():
    with pytest.raises(gw.InputError, match="compared with text"):
        rows("pig", [gw.policy(wordy, "python"), "hold"])


@pytest.mark.parametrize("order", ["thief gem", "thief"])
def test_components_must_follow_their_names(tmp_path, order):
    listing = "lambda _: [Component(name) for name in {}]"
    assert gw.game(race(tmp_path, "pass", listing.format(["gem", "thief"]))).name == "race"
    with pytest.raises(gw.InputError, match=r"of gem.*to thief"):
        gw.game(race(tmp_path, "pass", listing.format(order.split())))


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
    with pytest.raises(gw.InputError, match=f"`{part}`.*kit.Names, not 3"):
        kit.Rules(name="three", players=range(2, 3), state=kit.State, **{part: 3})
