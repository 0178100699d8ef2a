"""Compiled lists, sets, dicts and arrays behave as Python's do, and give their memory back."""

import ctypes

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gameworks import kit
from gameworks.compiler.entry_points import CompiledCodeError, EntryPoint
from gameworks.compiler.native import block_pool

ROOM = 300


class Numbers(kit.Record):
    count: int
    fails: bool
    given: kit.Array[int] = kit.array(ROOM)
    results: kit.Array[int] = kit.array(12)


def digest(items):
    total = 0
    for item in items:
        total = (31 * total + item) % 1_000_003
    return total


def use_lists(numbers):
    items = [numbers.given[index] for index in range(numbers.count)]
    out = numbers.results
    out[0] = digest(sorted(items))
    out[1] = len(set(items))
    out[2] = list(numbers.given).count(3)
    out[3] = list(numbers.given).index(0)
    rows = [[item, item + 1] for item in items]  # more lists at once than the pool has blocks
    out[4] = digest([row[1] for row in rows])
    pairs = [(item, index) for index, item in enumerate(items)]
    out[5] = digest([item * index for item, index in pairs])
    shorter = items[:]
    while len(shorter) > 2:  # Numba shrinks the list's room, and then it must grow again
        shorter.pop()
    for item in items:
        shorter.append(item)
    out[6] = digest(shorter)
    counts = {0: 0}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    out[7] = len(counts)
    out[8] = np.arange(numbers.count).sum()
    if numbers.fails:
        raise ValueError
    numbers.given[: numbers.count].sort()
    return 0


@pytest.fixture(scope="module")
def compiled():
    return EntryPoint(use_lists, Numbers, True, "a test")


def filled(items):
    numbers = Numbers()
    numbers.count = len(items)
    numbers.given[: len(items)] = items
    return numbers


def free_blocks():
    count, address = 0, int(block_pool._of_thread.blocks[0, 0])
    while address:
        count, address = count + 1, ctypes.c_uint64.from_address(address).value
    return count


@given(st.lists(st.integers(-50, 50), max_size=20))
@example(list(range(55, 0, -1)))  # the most that a block has room for
@example(list(range(56)))
@example([index * 37 % 211 for index in range(ROOM - 1)])
def test_compiled_code_gives_what_python_gives_and_frees_every_block(compiled, items):
    ours, pythons = filled(items), filled(items)
    compiled(ours)
    use_lists(pythons)
    assert ours == pythons
    assert free_blocks() == block_pool.BLOCKS


def test_a_failure_loses_no_block(compiled):
    numbers = filled([1, 2, 3])
    numbers.fails = True
    with pytest.raises(CompiledCodeError):
        compiled(numbers)
    assert free_blocks() == block_pool.BLOCKS
