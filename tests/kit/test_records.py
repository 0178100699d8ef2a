"""Records and bit sets, plain and compiled. These also guard our use of Numba's internals."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gameworks as gw
from gameworks import kit
from gameworks.compiler.entry_points import CompiledCodeError, EntryPoint
from gameworks.engine.python_policies import BatchRng
from gameworks.kit import Array, BitSet, Int8, Record, array
from gameworks.kit.bits import legal_record

pytestmark = pytest.mark.quick


class Bench(Record):
    first: int
    count: int
    small: Int8
    bits: BitSet
    line: Array[Int8] = array(4)
    grid: Array[Array[Int8]] = array(2, 3)
    sets: Array[BitSet] = array(2)
    listed: Array[int] = array(128)
    ranked: Array[int] = array(128)


def use_bits(bench):
    bench.bits.add_range(bench.first, bench.count)
    bench.bits.discard(64)
    bench.sets[-1].update(bench.bits)
    place = 0
    for member in bench.sets[1]:
        bench.listed[place], bench.ranked[place] = member, bench.bits[place]
        place += member in bench.bits
    return len(bench.bits)


@pytest.mark.parametrize("compiled", [True, False])
@given(st.sets(st.integers(0, 127)), st.integers(0, 127), st.integers(0, 128))
def test_a_bit_set_is_a_sorted_set(compiled, given_members, first, count):
    bench = Bench()
    bench.first, bench.count = first, min(count, 128 - first)
    for member in given_members:
        bench.bits.add(member)
    expected = sorted((given_members | set(range(first, first + bench.count))) - {64})
    assert EntryPoint(use_bits, Bench, compiled, "a test")(bench) == len(expected)
    assert bench.listed[: len(expected)].tolist() == expected
    assert bench.ranked[: len(expected)].tolist() == expected


def scaled(value, by=3):
    return value * by


def use_arrays(bench):
    bench.line[-1] = bench.grid[1][2] = 100
    bench.grid[0] = 7
    bench.line[:2] = 1
    total = bench.line[3] + bench.grid[1, 2] + bench.grid.sum() + np.argmax(bench.line)
    for value in bench.line:
        total += scaled(value) + scaled(by=2, value=value)
    return total


@pytest.mark.parametrize("compiled", [True, False])
def test_arrays_defaults_and_keywords(compiled):
    assert EntryPoint(use_arrays, Bench, compiled, "a test")(Bench()) == 200 + 121 + 3 + 5 * 102


def go_wrong(bench):
    way = bench.first
    if way == 0:
        bench.small = 128 + way
    elif way == 1:
        bench.line[0] = -128 - way
    elif way == 2:
        bench.line[2 + way] = 1
    elif way == 3:
        bench.grid[0][way] = 1
    elif way == 4:
        bench.sets[1 - way].add(1)
    elif way == 5:
        bench.bits.add(123 + way)
    return 1 // (way - 6)


@pytest.mark.parametrize("way", range(7))
def test_compiled_code_fails_where_plain_python_does(way):
    bench = Bench()
    bench.first = way
    with pytest.raises((OverflowError, IndexError, ZeroDivisionError)):
        EntryPoint(go_wrong, Bench, False, "a test")(bench)
    with pytest.raises(CompiledCodeError):
        EntryPoint(go_wrong, Bench, True, "a test")(bench)


def chatter(bench):
    print(bench.first)
    return 0


def test_what_is_not_compiled_says_why():
    with pytest.raises(gw.CompileError, match=r"cannot be compiled: .*print"):
        EntryPoint(chatter, Bench, True, "a test")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("name: str", "A field is an int"),
        ("coins: int = 3", "fields start at 0"),
        ("hand: kit.Array[int]", "an array"),
        ("turn: int", "already has.*'turn'"),
    ],
)
def test_a_faulty_field_says_how_to_write_it(body, message):
    with pytest.raises(gw.InputError, match=message):
        exec(f"class State(kit.State):\n    {body}", {"kit": kit})


def test_names_are_numbered_and_say_what_exists():
    actions = gw.game("gigantomaskmarade").actions
    assert actions[actions.SEAT + 2] == "seat_2"
    assert actions["roll"] == actions.ROLL == actions.roll
    with pytest.raises(AttributeError, match="Did you mean 'ROLL'"):
        _ = actions.ROL


def empty_while_looping(bench):
    total = 0
    for member in bench.bits:
        bench.bits.clear()
        bench.sets[0].add(member)
        total += member
    bench.sets[0].difference_update(bench.sets[1])
    return total


@pytest.mark.parametrize("compiled", [True, False])
def test_a_loop_runs_over_the_members_that_a_set_had_at_its_start(compiled):
    bench = Bench()
    for member in (0, 63, 64, 127):
        bench.bits.add(member)
    bench.sets[1].add_range(60, 4)
    assert EntryPoint(empty_while_looping, Bench, compiled, "a test")(bench) == 254
    assert list(bench.sets[0]) == [0, 64, 127]


def new_bench():
    return kit.local(Bench)


def use_a_local(bench):
    for _ in range(3):
        fresh = kit.local(Bench)
        fresh.count += 1
        bench.count += fresh.count
    return bench.count


@pytest.mark.parametrize("compiled", [True, False])
def test_a_local_record_starts_at_zero_each_time(compiled):
    assert EntryPoint(use_a_local, Bench, compiled, "a test")(Bench()) == 3


def test_a_local_record_cannot_be_returned():
    with pytest.raises(gw.CompileError, match="in the caller"):
        EntryPoint(lambda bench: new_bench().count, Bench, True, "a test")


@given(st.integers(1, 300), st.integers(0, 2**32))
def test_a_choice_over_arrays_is_each_games_own_choice(actions, seed):
    lots = np.random.default_rng(seed)
    legal = lots.random((20, actions)) < lots.random((20, 1))
    legal[np.arange(20), lots.integers(actions, size=20)] = True
    positions, alone = lots.integers(2**63, size=20), []
    for position, flags in zip(positions.tolist(), legal, strict=True):
        rng = kit.Rng()
        rng.position = position
        alone.append(rng.choice(flags))
    assert BatchRng(positions).choice(legal).tolist() == alone


@given(st.one_of(st.sets(st.integers(0, 63), min_size=1), st.integers(1, 64).map(range)))
def test_a_set_of_one_word_is_indexed_in_order_with_or_without_gaps(members):
    legal = legal_record(64)()
    for member in members:
        legal.add(member)
    assert [legal[rank] for rank in range(len(members))] == sorted(members)
    with pytest.raises(IndexError):
        legal[len(members)]
