"""What a Python user would write in a board game gives the same, compiled or plain."""

import enum
import itertools
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from gameworks import kit
from gameworks.compiler.entry_points import EntryPoint


class Bench(kit.Record):
    n: int
    line: kit.Array[kit.Int8] = kit.array(4)
    found: kit.Array[int] = kit.array(32)


class Point(NamedTuple):
    x: int
    y: int = 1

    def steps_to(self, other):
        return abs(self.x - other.x) + abs(self.y - other.y)

    @property
    def area(self):
        return self.x * self.y


@dataclass(frozen=True)
class Tile:
    cost: int
    points: int = 2

    def worth(self):
        return self.points - self.cost


class Colour(enum.IntEnum):
    RED = 0
    BLUE = 5


ROWS = range(1, 4)
ROADS = {0: [1], 1: [0, 2], 2: [1, 0, 3], 3: []}
PATHS = [[1], [0, 2], [4, 5, 6]]
JUMPS = {0: [(1, 2)], 2: [(0, 1), (2, 3)]}
LADDERS = {(0, 1): 5, (2, 2): 7}
COSTS = {"road": 2, "city": 5}
RECIPES = {0: {0: 1}, 2: {0: 2, 1: 3}}
CORNERS, SAFE = {(0, 0), (2, 2)}, {1, 2}
STEPS = [(0, 1), (1, 0), (-1, 0), (0, -1)]
TILES = [Tile(1), Tile(3, 9), Tile(5, 4)]


def note(bench, found):
    for place, value in enumerate(found):
        bench.found[place] = value
    return len(found)


def less_one(number):
    return number - 1


def scaled(number, *, by=2):
    return number * by


def tables(bench):
    n = bench.n
    found = [
        sum(row for row in ROWS) + 10 * (n in ROWS) + 100 * len(ROWS) + 1000 * ROWS[n],
        sum(ROADS[n]) + 10 * len(ROADS[n + 1]) + 100 * len(ROADS.get(9, [])),
        sum(PATHS[n]) + 100 * PATHS[-n][1] + 1000 * sum(len(path) for path in PATHS),
        sum(x * y for x, y in JUMPS[n]),
        LADDERS[n, n] + 10 * LADDERS.get((n, 0), 1) + 100 * ((n, 2) in LADDERS),
        COSTS["road"],
        RECIPES[n][1] + 10 * sum(key + amount for key, amount in RECIPES[n].items()),
        int((n, n) in CORNERS) + 10 * sum(SAFE),
        sum(colour for colour in Colour) + len(Colour),
    ]
    return note(bench, found)


def loops(bench):
    n, line = bench.n, bench.line
    first, *rest = line
    ordered = list(line)
    ordered.sort(key=lambda x: -x * n)
    x, y = tuple(part + 1 for part in (n, 5))
    found = [
        first + 10 * len(rest) + 100 * ordered[0] + 1000 * (x + y),
        next(item for item in reversed(line)),
        sum(a * b for a, b in itertools.product(ROWS, repeat=2)),
        sum(a * b for a, b in itertools.combinations(line, 2)),
        sum(a - 2 * b for a, b in itertools.permutations(range(3), 2)),
        sum(b - a for a, b in itertools.pairwise(line)),
        sum(place * item for place, item in enumerate(line, start=1)),
        sum(a * b for a, b in zip(line, rest, strict=False)),
        sum(map(less_one, line)) + 100 * len(list(filter(less_one, line))),
        sum(less for item in line if (less := less_one(item)) > 0),
        line.count(7) + 10 * line.index(7) + 100 * scaled(n, by=3),
    ]
    return note(bench, found)


def neighbours(x, y):
    if x < 0:
        return []
    return [(x + dx, y + dy) for dx, dy in STEPS if 0 <= x + dx < 3 and 0 <= y + dy < 3]


def flood(x, y, reached=None):
    if reached is None:
        reached = set()
    reached.add((x, y))
    for near in neighbours(x, y):
        if near not in reached:
            flood(near[0], near[1], reached)
    return reached


def depth(n):
    return max(depth(k) for k in range(n)) + 1 if n else 0


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def halved(times):
    return halved(times - 1) / 2 if times else 64.0


def searches(bench):
    queue, seen = deque([(0, 0)]), {(0, 0)}
    while queue:
        x, y = queue.popleft()
        for near in neighbours(x, y):
            if near not in seen and near[0] < bench.n:
                seen.add(near)
                queue.append(near)
    reached = flood(0, 0, set()) & flood(1, 1)
    best = None
    for place in range(4):
        if best is None or bench.line[place] > bench.line[best]:
            best = place
    gap = less if best is not None and (less := less_one(best + 5)) >= 0 else 0
    found = [len(seen), len(reached), gap, depth(bench.n + 2), int(is_even(7)), int(halved(3))]
    return note(bench, found)


def classes(bench):
    here = Point(bench.n)
    found = [here.steps_to(Point(x=5, y=3)), Point(3, 4).area, TILES[bench.n].worth()]
    return note(bench, [*found, Tile(bench.n).points])


def counts(bench):
    counted, tally, plain = Counter(bench.line), defaultdict(int), {}
    for place in range(4):
        tally[place % 2] += bench.line[place]
        plain[place // 3] = plain.get(place // 3, 0) + 1
    found = [counted[7], counted[9], counted.most_common(1)[0][0], tally[1], tally[5], len(tally)]
    kinds = {item % 2 for item in range(bench.n)} | {4}
    return note(bench, [*found, max(plain, key=plain.get), len(kinds - SAFE)])


def draws(bench):
    chance, items = kit.local(kit.Rng), [10 * n for n in range(6)]
    chance.shuffle(items)
    chance.shuffle(bench.line)
    chosen = [chance.choice(items), chance.choice((70, 80)), chance.choice(bench.line == 3)]
    return note(bench, [*items, *chosen, bench.line[chosen[2]]])


def results(function, compiled):
    bench = Bench()
    bench.n, bench.line[:] = 2, [1, 7, 7, 3]
    count = EntryPoint(function, Bench, compiled, "a test")(bench)
    return bench.found[:count].tolist()


@pytest.mark.parametrize(
    "function", [tables, loops, searches, classes, pytest.param(counts, marks=pytest.mark.slow)]
)
def test_compiled_code_agrees_with_python(function):
    assert results(function, True) == results(function, False) != []


def test_chance_shuffles_a_whole_list_and_picks_from_one():
    *items, of_list, of_tuple, _, flagged = found = results(draws, False)
    assert items != sorted(items) == [0, 10, 20, 30, 40, 50]
    assert (of_list in items, of_tuple in (70, 80), flagged) == (True, True, 3)
    assert results(draws, True) == found


def test_a_value_can_be_named_and_used_in_a_function_without_source():
    names = {"less_one": less_one, "note": note}
    source = "def named(b): return note(b, [p if b is not None and (p := less_one(5)) >= 0 else 0])"
    exec(source, names)
    assert results(names["named"], True) == [4]
