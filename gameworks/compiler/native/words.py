"""Comparing a word from a sheet or a `Literal` setting in compiled code. See kit/words.py."""

import operator
from typing import Any

from numba.core import errors, types
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature

from gameworks.compiler.native.records import ChoiceType
from gameworks.files.errors import InputError
from gameworks.kit.words import not_a_number, not_true_or_false, place_among


def _choice_first(left: Any, right: Any) -> tuple[Any, Any]:
    return (left, right) if isinstance(left, ChoiceType) else (right, left)


def _compare_with(operation: Any, symbol: str) -> None:
    @infer_global(operation)
    class Comparison(AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, keywords: Any) -> Any:
            choice, other = _choice_first(*args)
            if not isinstance(choice, ChoiceType):
                return None
            if isinstance(other, types.Number | types.Boolean):
                raise errors.TypingError(not_a_number(choice.labels))
            if isinstance(other, types.StringLiteral):
                try:
                    place_among(choice.labels, other.literal_value)
                except InputError as error:
                    raise errors.TypingError(str(error)) from None
            elif other != choice:
                return None
            return signature(types.boolean, *args)

    @lower_builtin(operation, ChoiceType, types.StringLiteral)
    @lower_builtin(operation, types.StringLiteral, ChoiceType)
    def _compare(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        choice, word = _choice_first(*sig.args)
        value = args[sig.args.index(choice)]
        wanted = place_among(choice.labels, word.literal_value)
        return builder.icmp_signed(symbol, value, value.type(wanted))

    @lower_builtin(operation, ChoiceType, ChoiceType)
    def _compare_cells(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.icmp_signed(symbol, *args)


def _refuse(operation: Any, reason: Any) -> None:
    @infer_global(operation)
    class Refusal(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> None:
            for kind in args:
                if isinstance(kind, ChoiceType):
                    raise errors.TypingError(reason(kind.labels))


_compare_with(operator.eq, "==")
_compare_with(operator.ne, "!=")
for _test in (bool, operator.truth, operator.not_):
    _refuse(_test, not_true_or_false)
for _name in ("lt", "le", "gt", "ge", "add", "iadd", "sub", "isub", "mul"):
    _refuse(getattr(operator, _name), not_a_number)
