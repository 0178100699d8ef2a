"""Code that reads and writes the words of a routine's frame, and of the next one."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from gameworks.compiler.codegen import parse_expression, parse_template
from gameworks.compiler.coroutines import kept_values
from gameworks.compiler.coroutines.program import CoroutineProgram
from gameworks.compiler.coroutines.routine import Routine
from gameworks.compiler.shapes import NUMBER, Shape, is_empty
from gameworks.kit.records import Field, Record, make_record

Statements = list[ast.stmt]


class FrameCode:
    def __init__(self, program: CoroutineProgram, routine: Routine) -> None:
        self.program, self.routine = program, routine
        self.slots, self.frame = program.slots(routine), make_record("Frame", Record, [])

    def word(self, slot: int, description: str = "") -> str:
        """Code for a word. `description` names it in an error message."""
        return self._field(Field("", "q", labels=(description,), role="kept", offset=8 * slot))

    def _numbers(self, slot: int, shape: Shape) -> str:
        length = self.routine.room * max(shape.width, 1)
        return self._field(Field("", "i", shape=(length,), offset=8 * (slot + 1)))

    def _field(self, wanted: Field) -> str:
        fields = self.frame._fields
        same = (name for name, each in fields.items() if replace(each, name="") == wanted)
        name = next(same, f"word_{len(fields)}")
        fields[name] = replace(wanted, name=name)
        setattr(self.frame, name, fields[name])
        return f"_frame_.{name}"

    def _call(self, function: Any, arguments: str, at: Any, **names: Any) -> ast.expr:
        callee = self.routine.name_generator.outside(function, at)
        return parse_expression(f"CALLEE({arguments})", at, CALLEE=callee, **names)

    def read(self, slot: int, shape: Shape, at: Any) -> ast.expr:
        if shape == NUMBER:
            return parse_expression(self.word(slot), at)
        if shape.container:
            arguments = f"{self.word(slot)}, {self._numbers(slot, shape)}"
            return self._call(kept_values.unpacking(shape), arguments, at)
        words = (self.word(slot + n) for n in range(max(shape.width, 1)))
        return self._call(kept_values.joining(shape), ", ".join(words), at)

    def write(self, slot: int, shape: Shape, value: Any, what: str, at: Any) -> Statements:
        target = self.word(slot, what)
        if shape.container:
            packing = kept_values.packing(shape, self.routine.room)
            arguments = f"VALUE, {self._numbers(slot, shape)}"
            value = self._call(packing, arguments, at, VALUE=self._typed(value, shape, at))
        elif shape != NUMBER:
            target = "".join(f"{self.word(slot + n, what)}, " for n in range(max(shape.width, 1)))
            value = self._call(kept_values.splitting(shape), "VALUE", at, VALUE=value)
        return parse_template(f"{target} = VALUE", at, VALUE=value)

    def load(self, names: Iterable[str], at: Any) -> Statements:
        lines: Statements = []
        for name in sorted(names):
            value = self.read(self.slots[name], self.routine.shape(name), at)
            lines += parse_template(f"{name} = VALUE", at, VALUE=value)
        return lines

    def store(self, name: str, value: Any, at: Any) -> Statements:
        what = "A value on this line" if name.endswith("_") else f"The local `{name}`"
        return self.write(self.slots[name], self.routine.shape(name), value, what, at)

    def blank(self, shape: Shape, at: Any) -> ast.expr:
        """A first value, so that each local has one type on every path."""
        if shape.container:
            return self.converted(parse_expression("[]", at), shape)
        if shape == NUMBER:
            return parse_expression("0", at)
        zeros = "0, " * max(shape.width, 1)
        return self._call(kept_values.joining(shape), zeros, at)

    def converted(self, value: ast.expr, shape: Shape) -> ast.expr:
        """A list or a set, of the same type as one that is read from the frame."""
        value = self._typed(value, shape, value)
        return self._call(kept_values.converting(shape), "VALUE", value, VALUE=value)

    def _typed(self, value: ast.expr, shape: Shape, at: Any) -> ast.expr:
        if isinstance(value, ast.IfExp):
            one, other = (self._typed(side, shape, at) for side in (value.body, value.orelse))
            return parse_expression(
                "ONE if TEST else OTHER", at, ONE=one, TEST=value.test, OTHER=other
            )
        if not is_empty(value, self.routine.resolve):
            return value
        blank = self.blank(shape.item, at)
        return parse_expression("[BLANK][:0]", at, BLANK=blank)
