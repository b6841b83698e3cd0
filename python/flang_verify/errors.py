"""Why a rule could not be loaded, or a call has no result."""

import json
from typing import Any


class FlangError(Exception):
    """`code`, such as `FLANG_TYPE`, is the same in every language."""

    kind: str
    code: str
    file: str | None = None
    line: int | None = None
    column: int | None = None


class LoadError(FlangError):
    """The program cannot be read, or does not type-check."""

    kind = "load"
    diagnostics: list[dict[str, Any]]


class InputError(FlangError, ValueError):
    """There is no such function, or an argument is missing, unknown or of another type."""

    kind = "input"
    code = "FLANG_TYPE"


class ContractError(FlangError):
    """The `requires`, `ensures` or `assert` named `clause` does not hold."""

    clause: str
    function: str | None


class PreconditionError(ContractError):
    """`function` is the one that was called, or one that it calls."""


class PostconditionError(ContractError):
    """The rule is wrong on this input, and its result is withheld."""


class FaultError(FlangError):
    """The program stopped, as on an overflow."""


class LimitError(FlangError):
    """Steps, depth or memory ran out."""


_CLASSES = {
    "load": LoadError,
    "input": InputError,
    "precondition": PreconditionError,
    "postcondition": PostconditionError,
    "assertion": ContractError,
    "fault": FaultError,
    "limit": LimitError,
}


def from_json(text: str) -> FlangError:
    """The exception for an `error` of `flang run --batch`."""
    details = json.loads(text)
    error: FlangError = _CLASSES[details["kind"]](details.pop("message"))
    vars(error).update(details)
    return error
