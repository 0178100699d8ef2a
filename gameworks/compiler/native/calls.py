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

from gameworks.compiler.desugar import desugared
from gameworks.compiler.fingerprint import fingerprint
from gameworks.compiler.native import (  # noqa: F401 (they register)
    amounts,
    atomics,
    indexing,
    looping,
    vectors,
    words,
)
from gameworks.compiler.native.compilation_units import CompilationUnit, compile_unit
from gameworks.compiler.native.constants import pinned_copy
from gameworks.compiler.native.operators import MIN_MAX_OVERRIDES
from gameworks.compiler.native.primitives import NATIVE
from gameworks.compiler.native.records import (
    FieldArrayType,
    RecordArrayType,
    RecordType,
    numba_type_of,
    typing_of,
)
from gameworks.compiler.native.unit_cache import cached_unit, store_unit, type_name, unit_name
from gameworks.compiler.references import is_own_function, methods, references
from gameworks.compiler.syntax_trees import compile_error
from gameworks.kit.names import NamesType
from gameworks.kit.primitives import local
from gameworks.kit.records import Record

_by_fingerprint: dict[tuple[FunctionType, str], "CompiledFunction"] = {}
_by_function: dict[FunctionType, "CompiledFunction"] = {}


class CompiledFunction:
    """A function as compiled code sees it: one unit for each set of argument types."""

    def __init__(self, function: FunctionType, digest: str) -> None:
        self.function, self.digest = function, digest
        self.units: dict[tuple[Any, ...], CompilationUnit] = {}
        self.compiling = False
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
        if arguments not in self.units:
            name = unit_name(self.function, self.digest, arguments, result)
            cached = cached_unit(name, arguments)
            self.units[arguments] = cached or self._compile(name, arguments, result)
        return self.units[arguments]

    def _compile(self, name: str, arguments: tuple[Any, ...], result: Any) -> CompilationUnit:
        if self.compiling:
            raise compile_error(self.function, "it calls itself. Write the repeat as a loop.")
        self.compiling = True
        try:
            frozen = freeze_function(desugared(self.function))
            unit = compile_unit(name, self.function, frozen, arguments, result)
        finally:
            self.compiling = False
        makes_a_local = any(value is local for value in references(self.function).values())
        if makes_a_local and holds_memory(unit.signature.return_type):
            reason = "a `local` record ends with its function. Make it in the caller."
            raise compile_error(self.function, reason)
        store_unit(unit)
        return unit

    def resolve(self, args: Any, keywords: Any) -> Any:
        python_signature = inspect.signature(self.function)
        arguments = fold_arguments(
            python_signature,
            args,
            keywords,
            lambda index, parameter, given: widen(given),
            lambda index, parameter, default: widen(typeof(default)),
            lambda index, parameter, rest: types.StarArgTuple(rest),
        )
        result = self.unit(arguments).signature.return_type
        return signature(result, *arguments).replace(pysig=python_signature)

    def emit(self, context: Any, builder: Any, sig: Any, args: Any) -> Any:
        unit = self.unit(tuple(sig.args))
        context.add_linking_libs([unit])
        unit_signature = unit.signature
        callee = ExternalFunctionDescriptor(
            unit.name, unit_signature.return_type, unit_signature.args
        )
        return context.call_internal(builder, callee, unit_signature, args)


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
    type_name.cache_clear()
    return compiled_function_for(function)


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
    for chain, value in references(function).items():
        holder = outside
        for name in chain[:-1]:
            if not isinstance(getattr(holder, name, None), ModuleType):
                setattr(holder, name, ModuleType(name))
            holder = getattr(holder, name)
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
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(freeze, value))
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
_forward(operator.ge, "__ge__", types.Type)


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
