"""Desugared Python gives the same, compiled or plain."""

import pytest

from gameworks import kit
from gameworks.compiler.entry_points import CompiledCodeError, EntryPoint
from gameworks.kit import Array, Names, Record, array, named


class Card(Names):
    ANT = named()
    BEE = named()
    CAT = named()


class Bench(Record):
    n: int
    line: Array[int] = array(4)
    sets: Array[kit.BitSet] = array(2)
    found: Array[int] = array(32)


def double(number):
    return 2 * number


def negated(number):
    return -number


WORTH = {Card.ANT: 5, Card.CAT: 9}
EFFECTS = {Card.ANT: double, Card.BEE: negated}
SMALL = frozenset({1, 2})


def common_idioms(bench):
    n, line = bench.n, bench.line
    found = [
        int(any(x > n for x in line)),
        int(all(x > n for x in line)),
        int(any([x == 7 for x in line])),  # noqa: C419
        sum(x * y for x in line if x > 1 for y in range(n)),
        sum((n for n in range(n)), 100),
        min(x + n for x in line),
        max((x for x in line if x > 99), default=-1),
        max(range(4), key=lambda place: (line[place], -place)),
        min(line, key=negated),
        max(n, 1, key=lambda x: -x),
        next((x for x in line if x > n), 0),
        sum(place * x for place, x in enumerate(line)),
        sum(a * b for a, b in zip(line, (1, 0, 1, 0))),  # noqa: B905
        sum(len(members) for members in bench.sets if members),
        int(n in (1, 2)) + int(n in {3, 4}) + int(n in SMALL) + int(n not in WORTH),
        WORTH[n] + WORTH.get(n - 1, 0),
        EFFECTS[n - 2](7) + EFFECTS[n - 1](1),
        len(Card) + sum(Card.all_but(Card.BEE)) + sum(Card.all_but(n)),
        sorted(x % 3 for x in line)[-1],
        sorted(range(4), key=lambda place: line[place], reverse=True)[1],
        int(2 * float(n > 1)),
        len([x for x in set(line[: n - 2])]),  # noqa: C416
        rest if (rest := double(n) - 1) > 2 else 0,
    ]
    for place, value in enumerate(found):
        bench.found[place] = value
    return len(found)


@pytest.mark.parametrize("compiled", [True, False])
def test_generators_keys_and_tables(compiled):
    bench = Bench()
    bench.n, bench.line[:] = 2, [1, 7, 7, 3]
    bench.sets[1].add_range(0, 3)
    count = EntryPoint(common_idioms, Bench, compiled, "a test")(bench)
    expected = [1, 0, 1, 17, 101, 3, -1, 1, 7, 1, 7, 30, 8, 3, 2, 9, 13, 6, 1, 2, 2, 0, 3]
    assert bench.found[:count].tolist() == expected


def lacking(bench):
    return WORTH[bench.n] if bench.n else max(x for x in bench.line if x)


@pytest.mark.parametrize("n", [0, 1])
def test_what_fails_in_plain_python_fails_compiled(n):
    bench = Bench()
    bench.n = n
    with pytest.raises((KeyError, ValueError)):
        lacking(bench)
    with pytest.raises(CompiledCodeError):
        EntryPoint(lacking, Bench, True, "a test")(bench)
