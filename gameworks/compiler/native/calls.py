"""Lets compiled code call plain Python functions and records' methods, with no decorator."""

import builtins
import enum
import inspect
import operator
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import typeof
from numba.core import errors, types
from numba.core.funcdesc import ExternalFunctionDescriptor
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    fold_arguments,
    infer_getattr,
    signature,
)

from gameworks.compiler import sequences
from gameworks.compiler.desugar import desugared
from gameworks.compiler.fingerprint import fingerprint
from gameworks.compiler.native import (  # noqa: F401 (they register)
    amounts,
    atomics,
    generated,
    indexing,
    looping,
    vectors,
    words,
)
from gameworks.compiler.native.compilation_units import CompilationUnit, compile_unit
from gameworks.compiler.native.constants import pinned_copy
from gameworks.compiler.native.diagnosis import (
    CALLEE_FAILED,
    Problem,
    own_errors,
    problems_in,
    reason_for,
)
from gameworks.compiler.native.marks import emit_mark
from gameworks.compiler.native.operators import MIN_MAX_OVERRIDES, PROPERTIES
from gameworks.compiler.native.primitives import NATIVE, present
from gameworks.compiler.native.records import (
    FieldArrayType,
    RecordArrayType,
    RecordType,
    numba_type_of,
    typing_of,
)
from gameworks.compiler.native.recursion import OpenCall, RecursiveCall, refuse_too_deep
from gameworks.compiler.native.unit_cache import cached_unit, store_unit, type_name, unit_name
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import is_own_function, methods, references
from gameworks.compiler.user_classes import as_named_tuple, field_names, is_value_class
from gameworks.files.errors import GameworksError
from gameworks.kit.names import NamesType
from gameworks.kit.primitives import local
from gameworks.kit.records import Record
from gameworks.kit.state import fires

_by_fingerprint: dict[tuple[FunctionType, str], "CompiledFunction"] = {}
_by_function: dict[FunctionType, "CompiledFunction"] = {}
_failures: dict[tuple["CompiledFunction", tuple[Any, ...]], list[Problem]] = {}
_newest: list[tuple["CompiledFunction", tuple[Any, ...]]] = []
"""The units of this compile, in order. Those made under a wrong assumption are dropped again."""

MAX_ROUNDS = 4
LOCAL_ENDS = "a `local` record ends with its function. Make it in the caller."
UNSETTLED = (
    "it calls itself with other types each time, or returns them. Keep each argument and the "
    "result to one type, such as a list in place of a tuple that grows."
)


class CompiledFunction:
    """A function as compiled code sees it: one unit for each set of argument types."""

    def __init__(self, function: FunctionType, digest: str) -> None:
        self.function, self.digest = function, digest
        self.units: dict[tuple[Any, ...], CompilationUnit] = {}
        self.open_calls: dict[tuple[Any, ...], OpenCall] = {}
        resolve = self.resolve

        class Template(AbstractTemplate):
            key = self

            def generic(self, args: Any, keywords: Any) -> Any:
                owner = getattr(self, "this", None)
                if owner is None:
                    return resolve(args, keywords)
                return resolve((owner, *args), keywords).as_method()

        self.template = Template
        self._numba_type_ = types.Function(Template)
        lower_builtin(self, types.VarArg(types.Any))(self.emit)

    def __repr__(self) -> str:
        return self.function.__name__

    def unit(self, arguments: tuple[Any, ...], result: Any = None) -> CompilationUnit:
        if arguments in self.open_calls:
            return self.open_calls[arguments].again(self.function, arguments)
        if (self, arguments) in _failures:
            raise errors.TypingError(CALLEE_FAILED)
        if arguments not in self.units:
            name = unit_name(self.function, self.digest, arguments, result)
            cached = cached_unit(name, arguments)
            self.units[arguments] = cached or self._compile(name, arguments, result)
            _newest.append((self, arguments))
        return self.units[arguments]

    def _compile(self, name: str, arguments: tuple[Any, ...], result: Any) -> CompilationUnit:
        """A failure is noted, and Numba goes on with the rest of the caller."""
        try:
            unit = self._compile_until_settled(name, arguments, result)
            makes_a_local = any(value is local for value in references(self.function).values())
            if makes_a_local and holds_memory(unit.signature.return_type):
                raise errors.TypingError(LOCAL_ENDS)
        except GameworksError:
            raise
        except Exception as error:  # on Python that it does not expect, Numba may raise anything
            if owner_of(self.function) is not Owner.FRAMEWORK:
                _failures[self, arguments] = problems_in(self.function, error)
            elif own := own_errors(error):  # the caller's line says more
                raise errors.TypingError(reason_for(own[0])) from error
            raise errors.TypingError(CALLEE_FAILED) from None
        store_unit(unit)
        return unit

    def _compile_until_settled(
        self, name: str, arguments: tuple[Any, ...], result: Any
    ) -> CompilationUnit:
        """If it calls itself, compile it until it returns the type that those calls assumed."""
        if len(self.open_calls) == MAX_ROUNDS:
            raise errors.TypingError(UNSETTLED)
        frozen, assumed = freeze_function(desugared(self.function)), result
        for _ in range(MAX_ROUNDS):
            call, older = OpenCall(name, assumed), len(_newest)
            self.open_calls[arguments] = call
            is_settled = False
            try:
                unit = compile_unit(name, self.function, frozen, arguments, result)
                assumed = unit.signature.return_type
                if is_settled := call.close(unit):
                    return unit
            finally:
                del self.open_calls[arguments]
                while call.stand_in and not is_settled and len(_newest) > older:
                    function, given = _newest.pop()
                    del function.units[given]
        raise errors.TypingError(UNSETTLED)

    def resolve(self, args: Any, keywords: Any) -> Any:
        python_signature = positional_signature(self.function)
        is_ours = owner_of(self.function) is Owner.FRAMEWORK
        arguments = fold_arguments(
            python_signature,
            args,
            keywords,
            lambda index, parameter, given: widen(
                as_declared(parameter, given) if is_ours else given
            ),
            lambda index, parameter, default: widen(typeof(default)),
            lambda index, parameter, rest: types.StarArgTuple(rest),
        )
        result = self.unit(arguments).signature.return_type
        return signature(result, *arguments).replace(pysig=python_signature)

    def emit(self, context: Any, builder: Any, sig: Any, args: Any) -> Any:
        unit = self.unit(tuple(sig.args))
        context.add_linking_libs([unit])
        if isinstance(unit, RecursiveCall):
            refuse_too_deep(context, builder)
        if self.function is fires:
            emit_mark(builder, context.cast(builder, args[1], sig.args[1], types.int64))
        unit_signature = unit.signature
        callee = ExternalFunctionDescriptor(
            unit.name, unit_signature.return_type, unit_signature.args
        )
        return context.call_internal(builder, callee, unit_signature, args)


def positional_signature(function: FunctionType) -> inspect.Signature:
    """Numba passes every argument by its position, and mishandles those that take only a name."""
    parameters = [
        each.replace(kind=each.POSITIONAL_OR_KEYWORD) if each.kind is each.KEYWORD_ONLY else each
        for each in inspect.signature(function).parameters.values()
    ]
    return inspect.Signature(parameters, __validate_parameters__=False)


def as_declared(parameter: inspect.Parameter, kind: Any) -> Any:
    """A local that began as None may be given where the kit takes a number."""
    return present(kind) if parameter.annotation is int else kind


def holds_memory(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return any(map(holds_memory, kind))
    return isinstance(kind, RecordType | RecordArrayType | FieldArrayType)


def widen(kind: Any) -> Any:
    """One type for all whole numbers, so that a function is compiled once."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind


def compiled_function_for(function: FunctionType) -> CompiledFunction:
    if function not in _by_function:
        key = function, fingerprint(function)
        _by_function[function] = _by_fingerprint.get(key) or _by_fingerprint.setdefault(
            key, CompiledFunction(*key)
        )
    return _by_function[function]


def compiled_entry_for(function: FunctionType) -> CompiledFunction:
    """Starts a compile, during which no function changes."""
    _by_function.clear()
    _failures.clear()
    _newest.clear()
    type_name.cache_clear()
    return compiled_function_for(function)


def problems_found() -> list[Problem]:
    """What has failed since `compiled_entry_for`.

    For a local that starts as None, Numba tries a call with None before it has the whole type.
    """
    return [
        problem
        for (function, arguments), problems in _failures.items()
        if not (function.units and types.none in arguments)
        for problem in problems
    ]


def can_call(value: Any) -> bool:
    """Whether Numba has any form of this built-in, class or function of a library."""
    cpu_target.target_context.refresh()
    cpu_target.typing_context.refresh()
    try:
        cpu_target.typing_context.resolve_value_type(value)
    except (ValueError, errors.NumbaError):
        return False
    return True


def freeze_function(function: FunctionType) -> FunctionType:
    """A copy of the function in which all that it reaches is something Numba understands."""
    outside = ModuleType("outside")
    for chain, value in sorted(references(function).items(), key=lambda each: len(each[0])):
        holder = outside
        for name in chain[:-1]:
            # Always a copy: after a misspelt `kit.winn`, what lies there is the real module.
            inner, earlier = ModuleType(name), getattr(holder, name, None)
            vars(inner).update(vars(earlier) if isinstance(earlier, ModuleType) else {})
            setattr(holder, name, inner)
            holder = inner
        setattr(holder, chain[-1], freeze(value))
    scope = {**vars(outside), "__name__": __name__, "__builtins__": builtins}
    scope = MIN_MAX_OVERRIDES | scope
    scope.setdefault("print", "print, which only works in plain Python")
    cells = tuple(CellType(scope.get(name)) for name in function.__code__.co_freevars)
    return FunctionType(function.__code__, scope, None, function.__defaults__, cells)


def freeze(value: Any) -> Any:
    if is_own_function(value):
        return NATIVE[value] if value in NATIVE else compiled_function_for(value)
    if isinstance(value, type) and issubclass(value, Record):
        return numba_type_of(value)
    if isinstance(value, NamesType):
        names = ModuleType(value.__name__)
        vars(names).update({key: getattr(value, key) for key in dir(value) if key[0] != "_"})
        return names
    if isinstance(value, enum.IntEnum):
        return int(value)
    if isinstance(value, np.ndarray):
        return pinned_copy(value)
    kind: Any = type(value)
    if is_value_class(kind):
        return as_named_tuple(kind)._make(freeze(getattr(value, n)) for n in field_names(kind))
    return tuple(map(freeze, value)) if type(value) in (list, tuple) else value


def method(owner: RecordType, name: str) -> CompiledFunction:
    if name not in methods(owner.record):
        raise errors.TypingError(f"{owner} has no method {name}.")
    return compiled_function_for(methods(owner.record)[name])


@infer_getattr
class Methods(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, owner: RecordType, name: str) -> Any:
        if name in methods(owner.record):
            return types.BoundFunction(method(owner, name).template, owner)
        return None


@infer_getattr
class TupleMethods(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, owner: Any, name: str) -> Any:
        member: Any = getattr(owner.instance_class, name, None)
        if is_own_function(member):
            return types.BoundFunction(compiled_function_for(member).template, owner)
        if isinstance(member, property):
            getter = PROPERTIES[owner, name] = compiled_function_for(member.fget)  # type: ignore[arg-type]
            return getter.resolve((owner,), {}).return_type
        return None


@infer_getattr
class ArrayMethods(AttributeTemplate):
    key = FieldArrayType

    def generic_resolve(self, owner: FieldArrayType, name: str) -> Any:
        function: Any = {"count": sequences.count_in, "index": sequences.index_in}.get(name)
        return function and types.BoundFunction(compiled_function_for(function).template, owner)


def _forward(operation: Any, name: str, *others: Any) -> None:
    @typing_of(operation)
    def _resolve(owner: Any, *args: Any) -> Any:
        if (
            isinstance(owner, RecordType)
            and name in methods(owner.record)
            and all(map(isinstance, args, others))
        ):
            return method(owner, name).resolve((owner, *args), {})
        return None

    @lower_builtin(operation, RecordType, *others)
    def _emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return method(sig.args[0], name).emit(context, builder, sig, args)


_forward(len, "__len__")
_forward(operator.contains, "__contains__", types.Integer)
_forward(operator.getitem, "__getitem__", types.Integer)
_forward(operator.setitem, "__setitem__", types.Integer, types.Integer)
for _cost in (types.Integer, types.BaseTuple, types.List, types.Array, RecordType):
    _forward(operator.ge, "__ge__", _cost)


def _truth(owner: Any) -> Any:
    is_sized = isinstance(owner, RecordType) and "__len__" in methods(owner.record)
    return signature(types.boolean, owner) if is_sized else None


@lower_builtin(bool, RecordType)
def _holds_any(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    length = method(sig.args[0], "__len__").emit(context, builder, sig, args)
    return builder.icmp_signed("!=", length, length.type(0))


typing_of(bool)(_truth)
typing_of(operator.not_)(_truth)


@lower_builtin(operator.not_, RecordType)
def _holds_none(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.not_(_holds_any(context, builder, sig, args))
