"""Numbers as users type them: on flags, in study files and in settings."""

import re
from decimal import Decimal
from functools import cache
from typing import Annotated, Any

import pydantic

from gameworks.files.errors import InputError

IN_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")
POINT_OR_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.000")
THOUSANDS_IN_A_LIST = re.compile(r"(?<![\w.])[1-9]\d{0,2}(,\d{3})*,0\d\d(?![\w.])")


def read_number(value: Any) -> Decimal | None:
    """None unless it is a finite number."""
    try:
        return None if isinstance(value, bool) else Decimal(_number().validate_python(value))
    except pydantic.ValidationError:
        return None


def read_whole(value: Any) -> Decimal | None:
    """Takes 1000000, 1e6, 1_000_000 and 1,000,000. Check its range before making it an int."""
    if isinstance(value, str):
        value = value.strip()
        if POINT_OR_THOUSANDS.fullmatch(value):
            raise InputError(
                f"{value} could mean {value[:-4]} or {value.replace('.', '')}. "
                "Write the one that you mean."
            )
        if IN_THOUSANDS.fullmatch(value):
            value = value.replace(",", "")
    number = read_number(value)
    return number if number is not None and number == number.to_integral_value() else None


def refuse_thousands(listed: str) -> None:
    """Where commas separate the values, 1,000 would be a 1 and a 0."""
    if found := THOUSANDS_IN_A_LIST.search(listed):
        raise InputError(
            f"{found[0]} could be one number or several, as commas separate values here. "
            f"For one, write {found[0].replace(',', '')}; for several, leave out the leading zeros."
        )


@cache
def _number() -> pydantic.TypeAdapter[Decimal | float]:
    # A Decimal keeps every digit of a seed. The float is for such numbers as a Fraction.
    either = Annotated[Decimal | pydantic.FiniteFloat, pydantic.Field(union_mode="left_to_right")]
    return pydantic.TypeAdapter(either)
