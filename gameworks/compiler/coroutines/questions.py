"""The code for one `choose`, `choose_some` or `choose_move`: its legal actions, and its answer."""

import ast
import copy
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from gameworks.compiler.codegen import Comprehension, as_loops, parse_expression, parse_template
from gameworks.compiler.coroutines.binding import record_at_path
from gameworks.compiler.coroutines.routine import (
    MOVE_BITS,
    STATE,
    AwaitChoose,
    Routine,
    UnsupportedSyntaxError,
)
from gameworks.files.errors import InputError
from gameworks.kit import several
from gameworks.kit.bags.bag import Bag
from gameworks.kit.bits import legal_record
from gameworks.kit.decisions import ActionRange, allow, allow_if, choose_move, choose_some
from gameworks.kit.names import NONE, Names, NamesType
from gameworks.kit.primitives import local
from gameworks.kit.records import Record

Statements = list[ast.stmt]

NO_OPTIONS = (
    "There is nothing to choose from. Test for that first, or declare the decision with "
    "picks(..., if_any=True)."
)
PICKING = f"{STATE}.{several.FIELD}"


def fit_one_word(blocks: Sequence[ActionRange]) -> bool:
    return all(each.shift + each.high <= 64 and each.passing < 64 for each in blocks)


def _has_plain_test(options: Comprehension) -> bool:
    """Whether its item can be read even if its last `if` fails, and that test has one type."""
    match options.elt, options.generators[-1].ifs[-1:]:
        case ast.Name(), [ast.Call()]:
            return True
        case ast.Name(), [ast.Compare(ops=[operator])]:
            return not isinstance(operator, ast.Is | ast.IsNot)
    return False


class Question:
    """`await choose(...)`. The action that was taken is in the variable `_value_`."""

    def __init__(
        self,
        node: AwaitChoose,
        routine: Routine,
        state: type[Record],
        decisions: type[Names],
        actions: Sequence[ActionRange],
    ) -> None:
        self.node, self.routine, self.state, self.decisions = node, routine, state, decisions
        decision = routine.resolve(node.decision)
        self.decision = decision if type(decision) is int and 0 <= decision < len(actions) else None
        # The decisions that it may ask. Usually that is one, known at compile time.
        self.blocks = actions if self.decision is None else [actions[self.decision]]
        # One word stays in a register, so an option is added without a branch.
        self.has_own_word = fit_one_word(self.blocks) and not fit_one_word(actions)
        self.check()

    def check(self) -> None:
        picks = None if self.decision is None else self.decisions._picks[self.decision]
        if picks and picks.several:
            raise self.error("this decision is declared with picks_some, so ask with choose_some.")
        if (picks and picks.has_moves) or isinstance(self.node.options, ast.Dict):
            raise self.error("for kinds of move, write `move, pick = await choose_move(...)`.")

    def asking(self) -> Statements:
        """What is done as the question is put."""
        return []

    def answering(self, stop: Statements) -> Statements:
        """What is done with an action before the rules go on. `stop` keeps the question open."""
        return []

    def answer(self) -> ast.expr:
        return self.or_pass(f"_value_ - {self.part('shift')}", NONE)

    @cached_property
    def options(self) -> Statements:
        return self.listing()

    def listing(self) -> Statements:
        shift, low, high, of_seats = map(self.part, ("shift", "low", "high", "of_seats"))
        allowing = partial(self.allowing, self.node.options, shift, low, high, of_seats)
        if not self.has_own_word:
            return allowing() + self.passing()
        template = "_word_ = LOCAL(WORD)\nOPTIONS\n_legal_.add_bits(_word_.words[0])"
        values = {"LOCAL": local, "WORD": legal_record(64), "OPTIONS": allowing("_word_")}
        return self.parse(template, **values) + self.passing()

    def error(self, reason: str) -> Exception:
        return UnsupportedSyntaxError(self.node, reason)

    def parse(self, template: str, at: Any = None, /, **values: Any) -> Statements:
        """Functions and classes among the values are given names in the generated code."""
        at, name = at or self.node, self.routine.name_generator.outside
        named = {key: name(each, at) if callable(each) else each for key, each in values.items()}
        return parse_template(template, at, **named)

    def part(self, name: str) -> str:
        """Code for an attribute of the decision's `ActionRange`."""
        values = tuple(int(getattr(block, name)) for block in self.blocks)
        return f"{values}[{STATE}.decision]" if len(set(values)) > 1 else str(values[0])

    def or_pass(self, picked: str, passed: int) -> ast.expr:
        if (passing := self.part("passing")) != str(NONE):
            picked = f"{passed} if _value_ == {passing} else {picked}"
        return parse_expression(picked, self.node)

    def passing(self) -> Statements:
        source = f"if {self.part('optional')} or len(_legal_) == 0:\n"
        if (passing := self.part("passing")) != str(NONE):
            source += f"    if {passing} != {NONE}: _legal_.add({passing}); return\n"
        return self.parse(f"{source}    raise REFUSAL({NO_OPTIONS!r})", REFUSAL=InputError)

    def allowing(
        self,
        options: ast.expr | None,
        shift: Any,
        low: Any,
        high: Any,
        of_seats: Any,
        legal: str = "_legal_",
    ) -> Statements:
        if str(of_seats) not in ("0", "False"):
            high = f"({STATE}.players if {of_seats} else {high})"
        holder = options and record_at_path(options, self.state)
        if holder and issubclass(holder, Bag):
            held = "[_kind_ for _kind_ in range(len(BAG.counts)) if BAG.counts[_kind_] > 0]"
            options = parse_expression(held, options, BAG=options)
        if isinstance(options, Comprehension) and _has_plain_test(options):
            unfiltered = copy.deepcopy(options)
            test, pick = unfiltered.generators[-1].ifs.pop(), unfiltered.elt
            line = f"ALLOW({legal}, BOOL(TEST), PICK, {shift}, {low}, {high})"
            body = self.parse(line, pick, ALLOW=allow_if, BOOL=bool, TEST=test, PICK=pick)
            return as_loops(unfiltered, body)
        line = f"ALLOW({legal}, PICK, {shift}, {low}, {high})"
        return self.for_each(
            options,
            lambda pick: self.parse(line, pick, ALLOW=allow, PICK=pick),
            self.parse(f"{legal}.add_range({shift} + {low}, {high} - {low})"),
        )

    def for_each(
        self, options: Any, body: Callable[[ast.expr], Statements], everything: Statements
    ) -> Statements:
        """Statements that run `body` for each option, and make no list."""
        if options is None or isinstance(self.routine.resolve(options), NamesType):
            return everything
        if isinstance(options, ast.IfExp):
            one, other = (
                self.for_each(o, body, everything) for o in (options.body, options.orelse)
            )
            template = "if TEST: ONE\nelse: OTHER"
            return parse_template(template, options, TEST=options.test, ONE=one, OTHER=other)
        if isinstance(options, Comprehension):
            return as_loops(options, body(options.elt))
        written = getattr(options, "elts", None)
        if written is not None and not any(isinstance(o, ast.Starred) for o in written):
            return [line for option in written for line in body(option)]
        each = body(parse_expression("_option_", options))
        return parse_template("for _option_ in OPTIONS: BODY", options, OPTIONS=options, BODY=each)


class MoveQuestion(Question):
    """`await choose_move(...)`. Its answer is one number: the kind, above the pick plus 1."""

    def check(self) -> None:
        picks = None if self.decision is None else self.decisions._picks[self.decision]
        if not picks or picks.several or not isinstance(picks.kind, NamesType):
            raise self.error(
                "name a decision here, as in Decision.TURN, that is declared as picks(Move), where "
                "Move is the class of Names that lists the kinds of move."
            )
        self.kinds, self.moves = picks.kind, self.blocks[0].kinds_of_move()

    def answer(self) -> ast.expr:
        # Each later kind adds a constant, so there is no branch to mispredict.
        offsets = [(kind << MOVE_BITS) + 1 - move.shift for kind, move in enumerate(self.moves)]
        steps = zip(self.moves[1:], offsets, offsets[1:], strict=False)
        terms = [f"(_value_ >= {m.first}) * {after - before}" for m, before, after in steps]
        return self.or_pass(" + ".join([f"_value_ + {offsets[0]}", *terms]), NONE << MOVE_BITS)

    def listing(self) -> Statements:
        given, statements = self.node.options, Statements()
        if not isinstance(given, ast.Dict):
            raise self.error("write the options in the call, as in {Move.BUY: [...], ...}.")
        for key, options in zip(given.keys, given.values, strict=True):
            kind = key and self.routine.resolve(key)
            owner = self.routine.resolve(key.value) if isinstance(key, ast.Attribute) else None
            is_of_others = isinstance(owner, NamesType) and owner is not self.kinds
            if type(kind) is not int or not 0 <= kind < len(self.moves) or is_of_others:
                example = f"{self.kinds.__name__}.{self.kinds[0].upper()}"
                raise self.error(f"each key of the options must be a kind of move, as {example}.")
            move = self.moves[kind]
            if move.low == NONE:
                statements += self.parse(f"if TEST: _legal_.add({move.first})", TEST=options)
            else:
                options = None if self.routine.resolve(options) is None else options  # type: ignore[assignment]
                statements += self.allowing(options, move.shift, move.low, move.high, move.of_seats)
        return statements + self.passing()


class SeveralQuestion(Question):
    """`await choose_some(...)`. Its answer is a list."""

    def check(self) -> None:
        picks = None if self.decision is None else self.decisions._picks[self.decision]
        if not (picks and picks.several):
            raise self.error(
                "name a decision here, as in Decision.DISCARD, that is declared with picks_some."
            )
        self.block = self.blocks[0]
        self.picked = f"{PICKING}.{several.picked_field(self.decisions[self.decision])}"

    def asking(self) -> Statements:
        bounds = {"LEAST": self.node.at_least or 0, "MOST": self.node.at_most or several.ANY_NUMBER}
        return self.parse(f"BOUND({PICKING}, LEAST, MOST)", BOUND=several.set_bounds, **bounds)

    def answering(self, stop: Statements) -> Statements:
        closing = self.parse(f"{PICKING}.at_least = {PICKING}.at_most = 0")
        if self.block.sets:
            return closing
        template = f"""
            if _value_ != {self.block.passing}:
                {self.picked}[_value_ - {self.block.shift}] += 1
                STOP
        """
        return self.parse(template, STOP=stop) + closing

    def answer(self) -> ast.expr:
        sets, name = self.block.sets, self.routine.name_generator.outside
        function, given = (sets.things_function(), "_value_") if sets else (None, self.picked)
        return parse_expression(
            f"TAKE({given})", self.node, TAKE=name(function or several.take_things, self.node)
        )

    def listing(self) -> Statements:
        block, options = self.block, self.node.options
        low, size = (block.sets.low, block.sets.high) if block.sets else (block.low, block.high)
        high = f"{STATE}.players" if block.of_seats else size
        offered = self.routine.name_generator.local(self.node, "offered").id

        def tallying(thing: Any, copies: Any = 1) -> Statements:
            line = f"TALLY({offered}, THING, COPIES, {low}, {high})"
            return self.parse(line, TALLY=several.tally, THING=thing, COPIES=copies)

        def for_things(things: str, copies: Any = 1, **values: Any) -> Statements:
            body = tallying(parse_expression("_thing_", self.node), copies)
            return self.parse(f"for _thing_ in range({things}): BODY", BODY=body, **values)

        record = several.counts_record(size)
        statements = self.parse(f"{offered} = LOCAL(COUNTS).counts", LOCAL=local, COUNTS=record)
        holder = options and record_at_path(options, self.state)
        if holder and "counts" in holder._fields:  # dice, or a bag
            copies = parse_expression("HOLDER.counts[_thing_]", self.node, HOLDER=options)
            statements += for_things("len(HOLDER.counts)", copies, HOLDER=options)
        else:
            statements += self.for_each(options, tallying, for_things(f"{low}, {high}"))
        if block.sets:
            line, function = f"{offered}, {PICKING}", block.sets.allowing_function()
        else:
            line = f"{offered}, {self.picked}, {PICKING}, {block.shift}, {block.passing}"
            function = several.allow_next_things  # type: ignore[assignment]
        return statements + self.parse(f"ALLOW(_legal_, {line})", ALLOW=function)


class FaultyQuestion(Question):
    """Stands for a question that was refused, so that the rest of the rules can be read."""

    def check(self) -> None:
        pass

    def listing(self) -> Statements:
        return []


def question_for(node: AwaitChoose, *context: Any) -> Question:
    kinds: dict[Any, type[Question]] = {choose_move: MoveQuestion, choose_some: SeveralQuestion}
    return kinds.get(node.function, Question)(node, *context)
