"""The conversions that the extension module leaves to Python."""

import dataclasses
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from fractions import Fraction

from flang_verify.errors import InputError

refusal = InputError
day = date.fromisoformat


def plain(value: object) -> object:
    """A simpler value that stands for this one."""
    match value:
        case Enum():
            return value.value
        case date():
            return value.isoformat()
        case Decimal():
            return Decimal(value)
        case Fraction():
            return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"
        case tuple() if hasattr(value, "_fields"):
            return dict(zip(value._fields, value, strict=True))
        case tuple():
            return list(value)
        case Mapping():
            return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {it.name: getattr(value, it.name) for it in dataclasses.fields(value)}
    raise InputError(
        f"a value of type {type(value).__name__} cannot be given to a rule"
    )


def integer(digits: str) -> int:
    # Unlike `int`, it has no limit on digits.
    return int(Decimal(digits))


def fraction(text: str) -> Fraction:
    numerator, denominator = text.split("/")
    return Fraction(integer(numerator), integer(denominator))
