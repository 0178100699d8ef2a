"""Operators that mean something else in Numba than in Python.

They are corrected in a pipeline of our own, so that users' other Numba code is not affected.
"""

import operator
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numba.core import cgutils, compiler, ir, lowering, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import register_pass
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate

from gameworks.compiler.coverage import line_marks
from gameworks.compiler.native import lists
from gameworks.compiler.native.bytecode import Translation
from gameworks.compiler.native.diagnosis import TypeInference
from gameworks.compiler.native.indexing import check_values, write_field
from gameworks.compiler.native.marks import emit_mark
from gameworks.compiler.native.pitfall_sites import emit_pitfall_error
from gameworks.compiler.native.primitives import free_large_locals
from gameworks.compiler.native.records import WORD, FieldArrayType, RecordType
from gameworks.compiler.ownership import Owner, owner_of_file
from gameworks.compiler.sequences import sort_numbers
from gameworks.kit import pitfalls

EQUALITY = (operator.eq, operator.ne)
POWERS = (operator.pow, operator.ipow)
WRAPPING = {
    operator.add: operator.add,
    operator.iadd: operator.add,
    operator.sub: operator.sub,
    operator.isub: operator.sub,
    operator.mul: operator.mul,
    operator.imul: operator.mul,
}
PROPERTIES: dict[tuple[Any, str], Any] = {}
"""The compiled getter of each property that is read, by its owner's type and its name."""


def is_small_array(kind: Any) -> bool:
    return (
        isinstance(kind, types.Array)
        and isinstance(kind.dtype, types.Integer)
        and kind.dtype.signed
        and kind.dtype.bitwidth < 64
    )


def is_text(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return any(map(is_text, kind))
    return isinstance(types.unliteral(getattr(kind, "dtype", kind)), types.UnicodeType)


def is_legal(action: int, legal: Any) -> bool:
    return bool(0 <= action < len(legal) and legal[action])


class IntegerMinMax:
    """`min` or `max`. Numba would compile a function of its own for each call on whole numbers."""

    def __init__(self, builtin: Any, wins: str) -> None:
        self.builtin, self.wins, extreme = builtin, wins, self

        class Template(AbstractTemplate):
            key = builtin

            def generic(self, args: Any, keywords: Any) -> Any:
                whole = all(isinstance(kind, types.Integer) and kind.signed for kind in args)
                return (
                    types.int64(*[types.int64] * len(args))
                    if whole and args[1:] and not keywords
                    else None
                )

            def get_impl_key(self, signature: Any) -> Any:
                return extreme

        self.template = Template
        lower_builtin(self, types.VarArg(types.int64))(self.emit)

    @cached_property
    def _numba_type_(self) -> Any:
        builtin_type = cpu_target.typing_context.resolve_value_type(self.builtin)
        return types.Function((self.template, *builtin_type.templates))

    def emit(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return reduce(lambda a, b: builder.select(builder.icmp_signed(self.wins, b, a), b, a), args)


MIN_MAX_OVERRIDES = {"min": IntegerMinMax(min, "<"), "max": IntegerMinMax(max, ">")}


class Lower(lowering.Lower):
    @cached_property
    def marks(self) -> dict[int, int]:
        code = self.func_ir.func_id.func.__code__
        return {} if owner_of_file(code.co_filename) is Owner.FRAMEWORK else line_marks(code)

    def lower_block(self, block: Any) -> None:
        self.marked: set[int] = set()
        super().lower_block(block)

    def mark_line(self, inst: Any) -> None:
        """Numba's own instructions, which free or merge variables, may bear any line."""
        line = inst.loc.line
        is_authors = isinstance(inst, ir.SetAttr | ir.SetItem | ir.StaticSetItem) or (
            isinstance(inst, ir.Assign) and not isinstance(inst.value, ir.Var)
        )
        if is_authors and line in self.marks and line not in self.marked:
            self.marked.add(line)
            emit_mark(self.builder, WORD(self.marks[line]))

    def lower_inst(self, inst: Any) -> None:
        self.builder.source = self.func_ir.func_id.func, inst.loc.line
        self.mark_line(inst)
        if isinstance(inst, ir.SetAttr) and isinstance(self.typeof(inst.target.name), RecordType):
            # Numba would turn the value into the field's type first, and lose a fraction unseen.
            names = inst.target.name, inst.value.name
            signature = types.none(*map(self.typeof, names))
            write_field(
                self.context, self.builder, signature, list(map(self.loadvar, names)), inst.attr
            )
        else:
            super().lower_inst(inst)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        context, builder = self.context, self.builder
        if expression.op == "build_list" and lists.is_list_of_numbers(context, result):
            items = [self.load_as(item, result.dtype) for item in expression.items]
            return lists.build_list(context, builder, result, items)
        if expression.op == "getattr":
            owner = self.typeof(expression.value.name)
            if getter := PROPERTIES.get((owner, expression.attr)):
                given = [self.loadvar(expression.value.name)]
                return getter.emit(context, builder, result(owner), given)
        callee: Any = self.typeof(expression.func.name) if expression.op == "call" else None
        is_append = getattr(callee, "typing_key", None) == "list.append" and expression.args
        if is_append and lists.is_list_of_numbers(context, kind := callee.this):
            item = self.load_as(expression.args[0], kind.dtype)
            lists.append(context, builder, kind, self.loadvar(expression.func.name), item)
            return context.get_dummy_value()
        if self.sorts_quickly(callee, expression):
            numbers = self.loadvar(expression.func.name)
            context.compile_internal(builder, sort_numbers, types.none(callee.this), [numbers])
            return context.get_dummy_value()
        return super().lower_expr(result, expression)

    def sorts_quickly(self, callee: Any, call: Any) -> bool:
        if not isinstance(callee, types.BoundFunction) or call.args or call.kws:
            return False
        items = callee.this
        is_one_dimensional = type(items) is types.List or (
            isinstance(items, types.Array) and items.ndim == 1
        )
        is_sort = callee.typing_key in ("array.sort", (types.List, "sort"))
        return (
            is_sort
            and is_one_dimensional
            and items.mutable
            and isinstance(items.dtype, types.Integer | types.BaseTuple)
        )

    def load_as(self, variable: Any, kind: Any) -> Any:
        name = variable.name
        return self.context.cast(self.builder, self.loadvar(name), self.typeof(name), kind)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        array, index_type = signature.args[:2]
        if isinstance(array, FieldArrayType) and isinstance(array.dtype, types.Integer):
            is_one_cell = array.ndim == 1 and isinstance(index_type, types.Integer)
            if not is_one_cell:
                given, kind = self.loadvar(value.name), self.typeof(value.name)
                check_values(self.context, self.builder, given, kind, array.dtype)
        return super().lower_setitem(target, index, value, signature)

    def lower_function_body(self) -> Any:
        entry = super().lower_function_body()
        free_large_locals(self.builder)
        return entry

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        context, builder = self.context, self.builder
        kinds = [
            types.unliteral(self.typeof(side.name)) for side in (expression.lhs, expression.rhs)
        ]
        left, right = kinds

        def values() -> list[Any]:
            sides = expression.lhs.name, expression.rhs.name
            return [
                context.cast(builder, self.loadvar(name), self.typeof(name), kind)
                for name, kind in zip(sides, kinds, strict=True)
            ]

        is_in = operation is operator.contains
        if is_in and getattr(left, "bits", None) and isinstance(right, types.Integer):
            signature = types.boolean(right, left)
            return context.compile_internal(builder, is_legal, signature, values()[::-1])
        has_number = any(isinstance(kind, types.Number | FieldArrayType) for kind in kinds)
        if (is_in or operation in EQUALITY) and has_number and any(map(is_text, kinds)):
            with builder.if_then(cgutils.true_bit):  # the code that follows still needs a block
                emit_pitfall_error(context, builder, pitfalls.TEXT)
        if operation in POWERS and all(isinstance(kind, types.Integer) for kind in kinds):
            self.refuse_negative_power(*map(self.as_word, values(), kinds))
        if operation in WRAPPING and is_small_array(result):
            self.refuse_wrapping(WRAPPING[operation], result, kinds, values())
        return super().lower_binop(result, expression, operation)

    def as_word(self, value: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, value, kind, types.int64)

    def refuse_negative_power(self, base: Any, exponent: Any) -> None:
        builder = self.builder
        is_fraction = builder.and_(
            builder.icmp_signed("<", exponent, WORD(0)),
            builder.icmp_unsigned(">", builder.add(base, WORD(1)), WORD(2)),  # not -1, 0 or 1
        )
        with cgutils.if_unlikely(builder, is_fraction):
            emit_pitfall_error(self.context, builder, pitfalls.POWER)

    def refuse_wrapping(self, operation: Any, result: Any, kinds: Any, values: Any) -> None:
        limit = 1 << result.dtype.bitwidth - 1

        def wraps(left: Any, right: Any) -> Any:
            exact = operation(left * np.int64(1), right)
            return ((exact < -limit) | (exact >= limit)).any()

        found = self.context.compile_internal(self.builder, wraps, types.boolean(*kinds), values)
        with cgutils.if_unlikely(self.builder, found):
            emit_pitfall_error(self.context, self.builder, pitfalls.WRAP)


@register_pass(mutates_CFG=True, analysis_only=False)
class Lowering(typed_passes.NativeLowering):
    _name = "gameworks_lowering"
    lowering_class = Lower


@register_pass(mutates_CFG=True, analysis_only=False)
class Rewrites(typed_passes.NopythonRewrites):
    """Arithmetic on small arrays is not fused, so that each step can be checked."""

    _name = "gameworks_rewrites"

    def run_pass(self, state: Any) -> Any:
        if any(is_small_array(call.return_type) for call in state.calltypes.values() if call):
            return False
        return super().run_pass(state)


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        ours = {
            typed_passes.NativeLowering: Lowering,
            typed_passes.NopythonRewrites: Rewrites,
            typed_passes.NopythonTypeInference: TypeInference,
            untyped_passes.TranslateByteCode: Translation,
        }
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [(ours.get(step, step), title) for step, title in manager.passes]
        manager.finalize()
        return [manager]
