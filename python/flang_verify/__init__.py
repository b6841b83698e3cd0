"""Call rules written in flang or Burxt, decide facts with them, and prove them."""

from flang_verify._command import check
from flang_verify._rule import Decision, Options, Rule
from flang_verify.errors import (
    ContractError,
    FaultError,
    FlangError,
    InputError,
    LimitError,
    LoadError,
    PostconditionError,
    PreconditionError,
)

__all__ = [
    "ContractError",
    "Decision",
    "FaultError",
    "FlangError",
    "InputError",
    "LimitError",
    "LoadError",
    "Options",
    "PostconditionError",
    "PreconditionError",
    "Rule",
    "check",
]
