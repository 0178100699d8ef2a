"""What cannot be compiled is named all at once, and nothing else is."""

import re
import textwrap

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.compiler.entry_points import EntryPoint
from gameworks.compiler.lint import lint_problems
from gameworks.compiler.native.building import compile_or_refuse
from gameworks.compiler.native.calls import can_call
from gameworks.engine.game import layout_of, rules_of
from tests.compiler.coroutines import written

HEAD = """
import collections, copy, itertools, math, random
import numba
import numpy as np
from gameworks import kit

class Card(kit.Names):
    ANT = kit.named()
    BEE = kit.named()

class Bench(kit.State):
    total: int
    row: kit.Array[int] = kit.array(3)

class Pair(kit.Record):
    left: int

class Thing:
    def __init__(self): self.size = 2

WORDS, PRICES, ODD, LIST, KEYS = {"ant": 1}, {0: 2, 1: 4}, {1, 3}, [1, 2], (0, 1)
MIXED = {1: 2, "ant": 3}
DEBUG, THING, ANT, Point = False, Thing(), Card["ant"], collections.namedtuple("Point", "x y")

def down(n): return down(n - 1) if n else 0
def loose(**named): return 1
def count(n): yield n
def maybe(n, log=None):
    if log is not None: print(n)
    return n
def sized(items):
    if len(items) == 3: print(items)
    return 1
@numba.njit
def jitted(n): return n
"""

# What is written, a part of what the author is told, and that advice followed
REFUSED = [
    ("print(s.total)", "--plain", "kit.tell(s, 0, 0, s.total)"),
    ("s.totl = 1", "Did you mean 'total'", "s.total = 1"),
    ("rng = s.chance; rng.belw(3)", "Did you mean 'below'", "s.chance.below(3)"),
    ("s.total = LISST[0]", "Did you mean `LIST`", "s.total = LIST[0]"),
    ("s.total = Card.BEEE", "Did you mean `BEE`", "s.total = Card.BEE"),
    ("kit.winn(s, 0)", "Did you mean `win`", "kit.win(s, 0)"),
    ("kit.win(s)", "argument: 'seat'", "kit.win(s, seat=0)"),
    ("kit.tell(s, 0, n=1)", "tell(state, event, seat, a", "kit.tell(s, 0, kit.NONE, 1)"),
    ("a = f'{s.total:3}'", "formats text", "pass"),
    ("a = '%d' % s.total", "formats text", "pass"),
    ("a = '{}'.format(s.total)", "formats text", "pass"),
    ("s.total = MIXED[1]", "Use one kind", "s.total = PRICES[Card.ANT] + WORDS['ant']"),
    ("a = ODD", "Name ODD in the function", "s.total = len(ODD) + (s.total in ODD)"),
    ("ODD.add(2)", "field of the State", "s.row[0] = 1"),
    ("LIST.append(1)", "field of the State", "s.row[0] = 1"),
    ("LIST[0] = 1", "field of the State", "s.row[0] = 1"),
    ("global SEEN; SEEN = 1", "field of the State", "s.total = 1"),
    ("try: s.total = 1 // s.total\nexcept ZeroDivisionError: pass", "with `if`", "pass"),
    ("with np.errstate(): pass", "`with`", "pass"),
    ("class Own: pass", "kit.Record", "pass"),
    ("a = Thing()", "kit.local", "kit.local(Pair).left = 1"),
    ("import cmath", "top of the file", "s.total = int(math.sqrt(4))"),
    ("b = 1; del b", "`del`", "pass"),
    ("match KEYS:\n    case (0, 1): pass", "`elif`", "pass"),
    ("for card in Card: pass", "range(len(Card))", "for card in range(len(Card)): pass"),
    ("s.total = Card['ant']", "look it up once", "s.total = ANT"),
    ("s.total = Card(1)", "plain numbers", "s.total = 1"),
    ("a = random.choice([1, 2])", "state.chance", "s.total = [1, 2][s.chance.below(2)]"),
    ("a = itertools.cycle(KEYS)", "loops", "pass"),
    ("maybe(collections.Counter(KEYS))", "[0] * len(Card)", "counts = [0] * len(Card)"),
    ("a = copy.copy(s.row)", ".copy()", "s.total = s.row.copy()[0] + [1][:][0]"),
    ("a = math.comb(4, 2)", "`math.comb`", "pass"),
]
REFUSED_IN_THE_CALLEE = [("loose()", "`**`")]

TAKEN = [
    "if DEBUG: print(s.nothing)",
    "s.total = down(3)",
    "if s.total and DEBUG: print(nothing)",
    "a = DEBUG and print(1)",
    "a = print(1) if DEBUG else 0",
    "quiet = True\nif not quiet: print(1)",
    "maybe(1); maybe(1, None)",
    "sized(KEYS)",
    "kit.tell(s, 0, *KEYS)",
    "def unused(): print(1)",
    "def twice(n): return 2 * n\ns.total = twice(1)",
    "a = f'{s.total}'",
    "a = {1: 2}; b = {n: n for n in KEYS}; c = {1, 2}",
    "try: s.total = 1 // s.total\nexcept Exception: pass",
    "for n in count(1): s.total = n",
    "global DEBUG; s.total = DEBUG",
    "match s.total:\n    case Card.ANT: s.total = 2",
    "a: nothing = THING.size + Point(1, 2).x + len('ant'.upper()) + jitted(1)",
    "a = np.int64(np.zeros(2).sum()) + int(random.random())",
    "s.total = max(KEYS, key=lambda key: PRICES[key]) + any(key in ODD for key in KEYS)",
    "if s.total > 9: raise ValueError('too many')",
    "if not DEBUG: return 0\nprint(1)",
    "return 0\nprint(1)",
]


@pytest.fixture
def loaded(tmp_path):
    def load(*lines):
        path = tmp_path / f"rule_{len(list(tmp_path.iterdir()))}.py"
        body = textwrap.indent("\n".join([*lines, "return 0"]), "    ")
        path.write_text(f"{HEAD}\ndef rule(s):\n{body}\n")
        names = {"__name__": path.stem}
        exec(compile(path.read_text(), path, "exec"), names)
        return names["rule"], names["Bench"]

    return load


def by_numba_alone(rule, record):
    compile_or_refuse(rule, record, "a test", [])


def told(error):
    """Each reason, with the line that is shown for it."""
    return re.findall(r"cannot be compiled: (.*)\n.*line \d+\n +(.*)", str(error.value))


@pytest.mark.quick
def test_all_is_named_at_once_before_the_compile(loaded, capsys):
    with pytest.raises(gw.CompileError) as refused:
        EntryPoint(*loaded(*(source for source, _, _ in REFUSED)), True, "a test")
    assert "Compiling" not in capsys.readouterr().err
    for (source, advice, _), (reason, line) in zip(REFUSED, told(refused), strict=True):
        assert (line, advice in reason) == (source.splitlines()[0], True), reason


@pytest.mark.parametrize(("source", "advice"), REFUSED_IN_THE_CALLEE)
@pytest.mark.quick
def test_the_functions_that_are_called_are_read_too(loaded, source, advice):
    ((_, _, reason),) = lint_problems(*loaded(source), can_call)
    assert advice in reason


@pytest.mark.quick
def test_a_misspelt_name_leaves_its_module_as_it_was(loaded):
    before = dict(vars(kit))
    with pytest.raises(gw.CompileError):
        EntryPoint(*loaded("kit.winn(s, 0)", "kit.win(s, 0)"), True, "a test")
    assert vars(kit) == before


def test_the_advice_works(loaded):
    rule, record = loaded(*(fixed for _, _, fixed in REFUSED))
    state = record()
    state.players = 1
    assert EntryPoint(rule, record, True, "a test")(state) == 0


@pytest.mark.parametrize("source", TAKEN)
@pytest.mark.quick
def test_what_numba_takes_is_not_refused(loaded, source):
    assert not lint_problems(*loaded(source), can_call)


@pytest.mark.slow
@pytest.mark.parametrize("source", TAKEN)
def test_numba_takes_it(loaded, source):
    by_numba_alone(*loaded(source))


@pytest.mark.slow
@pytest.mark.parametrize("source", [case[0] for case in (*REFUSED, *REFUSED_IN_THE_CALLEE)])
def test_numba_refuses_it_too(loaded, source):
    with pytest.raises((gw.CompileError, AttributeError, TypeError, AssertionError)):
        by_numba_alone(*loaded(source))


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("a = []; b = a.append", "a list holds"),
        ("Point(1, 2).x = 3", "kit.Record"),
        ("s.total = late; late = 1", "`late` holds"),
        ("a = 1\nif s.total: a = KEYS\ns.total = a", "two types"),
    ],
)
def test_what_is_left_to_numba_gets_a_plain_message(loaded, source, reason):
    with pytest.raises(gw.CompileError, match=reason):
        EntryPoint(*loaded(source), True, "a test")


def test_type_errors_are_named_together_and_with_the_others(tmp_path):
    source = """
    def loud(state): print(state.turn)
    def two_faults(state):
        state.trace = state.score[0.5]
        state.trace = len(state.turn)
    async def later(state):
        await choose(state, 0, Decision.FLAG)
        state.trace = [1] - 1
    async def play(state):
        loud(state)
        two_faults(state)
        await later(state)
    """
    with pytest.raises(gw.CompileError) as refused:
        layout_of(gw.game(written(tmp_path, source))).advance(True)
    faults = ["print(", "[0.5]", "len(", "[1] - 1"]
    assert all(fault in line for fault, (_, line) in zip(faults, told(refused), strict=True))


def test_a_play_that_awaits_nothing_of_its_own_is_linted(tmp_path):
    source = """
    async def play(state):
        print(await choose(state, 0, Decision.FLAG))
    """
    rules = rules_of(gw.game(written(tmp_path, source)))
    ((_, _, reason),) = lint_problems(rules.setup, rules.state, can_call)
    assert "--plain" in reason


def test_faults_are_found_in_every_routine_and_in_together(tmp_path):
    source = """
    def helper(table): return table.hand[0].cout(1)
    async def pick(state, seat):
        state.sign[seat] = await choose(state, seat, Decision.CARD)
        state.score[seat] += 1
        draw(state.deck, state.hand[seat])
    async def play(state):
        await together(state, pick)
        state.trace = state.trce + helper(state)
    """
    layout = layout_of(gw.game(written(tmp_path, source)))
    with pytest.raises(gw.CompileError) as refused:
        layout.advance(True)
    advice = ["'count'", "after `together`", "after `together`", "'trace'"]
    lines = ["def helper", "state.score", "draw(", "state.trace"]
    for (reason, line), fix, start in zip(told(refused), advice, lines, strict=True):
        assert fix in reason
        assert line.startswith(start)
    assert not re.search(r"\b_[a-z]", "".join(reason for reason, _ in told(refused)))


def test_a_list_of_fractions_that_outlasts_a_decision_is_refused(tmp_path):
    source = """
    async def play(state):
        both = [0.5, 1.0]
        await choose(state, 0, Decision.FLAG)
        win(state, int(both[0]))
    """
    with pytest.raises(gw.CompileError, match=r"(?s)`await`.*whole numbers.*both ="):
        layout_of(gw.game(written(tmp_path, source))).advance(True)


def test_the_refusals_of_coroutines_come_with_the_others(tmp_path):
    source = """
    PRICES = {0: 1}
    def typed_wrongly(state): return len(state.turn)
    async def other(state): note(state, typed_wrongly(state))
    async def play(state):
        await other(state)
        print(PRICES[0], any(card for card in state.table))
        choose(state, 0, Decision.FLAG)
        state.trce = await choose(state, 0, Decision.CARD, {card for card in state.table})
    """
    with pytest.raises(gw.CompileError) as refused:
        gw.game(written(tmp_path, source))
    for (reason, _), fix in zip(
        told(refused), ["len(int64)", "`print`", "put `await`", "'trace'"], strict=True
    ):
        assert fix in reason
