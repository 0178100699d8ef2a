import copy
import gc
import weakref

import numpy as np
import pytest

import gameworks as gw
from gameworks.compiler.entry_points import CompiledCodeError, EntryPoint
from gameworks.kit.annotations import Array, Int32, Link, Pointer
from gameworks.kit.primitives import call, copy_record
from gameworks.kit.records import Code, Record, new_records


class Item(Record):
    value: int


class Holder(Record):
    link: Link[Item]
    item: Pointer[Item]
    items: Pointer[Array[Item]]
    numbers: Pointer[Array[Int32]]
    other_numbers: Pointer[Array[Int32]]
    entry: Pointer[Code]


def item(value):
    made = Item()
    made.value = value
    return made


def doubled(given):
    return 2 * given.value


def follow(holder):
    if holder.item is None:
        holder.item = holder.items[1]
    holder.other_numbers = holder.numbers
    holder.numbers = None
    holder.item.value += holder.other_numbers[2] + len(holder.numbers)
    return call(holder.entry, holder.item)


def by_copy_record(holder):
    twin = new_records(Holder, 3)[2]
    copy_record(twin, holder)
    return twin


@pytest.mark.parametrize("copied", [lambda holder: holder, copy.copy, by_copy_record])
def test_targets_live_exactly_as_long_as_the_record_or_its_copy(copied):
    holder, linked, pointed = Holder(), item(3), item(4)
    numbers, entry = np.arange(5, dtype=np.int32), EntryPoint(doubled, Item, False, "a test")
    holder.link, holder.item, holder.numbers, holder.entry = linked, pointed, numbers, entry
    watched = list(map(weakref.ref, (linked._memory.obj, pointed._memory.obj, numbers, entry)))
    holder = copied(holder)
    del linked, pointed, numbers, entry
    assert all(each() is not None for each in watched)
    assert (holder.link.value, holder.numbers[4], call(holder.entry, holder.item)) == (3, 4, 8)
    del holder
    assert all(each() is None for each in watched)


def test_a_pointer_lets_go_of_its_old_target():
    holder, numbers = Holder(), np.zeros(5, np.int32)
    holder.numbers, watched = numbers, weakref.ref(numbers)
    del numbers
    holder.numbers = np.ones(2, np.int32)
    assert watched() is None


def test_a_state_keeps_its_tables_after_its_game_is_gone():
    state = copy.copy(gw.scenario(gw.game("snakes_and_ladders")).state)
    watched = weakref.ref(state.tables._memory.obj)
    gc.collect()
    assert watched() is not None


@pytest.mark.parametrize("compiled", [False, True])
def test_pointers_are_read_and_set_alike_in_plain_and_compiled_code(compiled):
    holder, run = Holder(), EntryPoint(follow, Holder, compiled, "a test")
    holder.items, holder.numbers = new_records(Item, 2), np.array([0, 0, 7], np.int32)
    holder.entry = EntryPoint(doubled, Item, compiled, "a test")
    numbers = holder.numbers
    assert run(holder) == 14
    assert (holder.item.value, holder.items[1].value, len(holder.numbers)) == (7, 7, 0)
    assert list(holder.other_numbers) == list(numbers)
    with pytest.raises(CompiledCodeError if compiled else IndexError):
        run(holder)


def test_a_pointer_refuses_a_target_of_another_type():
    with pytest.raises(TypeError, match="int32"):
        Holder().numbers = np.zeros(3)
    with pytest.raises(TypeError, match="Item"):
        Holder().item = Holder()
