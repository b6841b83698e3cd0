"""A program that is loaded once, and called many times."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from os import PathLike
from typing import Any, Literal, Self, TypedDict, Unpack

from flang_verify import _native


class Options(TypedDict, total=False):
    """The keywords of `Rule.open` and `Rule.from_source`."""

    lang: Literal["ru", "en"]
    strict_keys: bool
    trust_postconditions: bool
    step_limit: int
    depth_limit: int
    memory_limit: int


@dataclass(frozen=True)
class Decision:
    """The answer on one snapshot of facts. It is true if it is `allowed`."""

    allowed: bool
    json: str
    """The line that `flang facts` prints, with its steps and hashes."""

    @property
    def results(self) -> list[dict[str, Any]]:
        """For each claim: `claim`, `holds`, `status`, `why` and `steps`."""
        return list(json.loads(self.json, parse_float=Decimal)["results"])

    def __bool__(self) -> bool:
        return self.allowed


class Rule:
    """A program that type-checks. Threads may share it, and call it at the same time.

    Nothing is proved here: every contract is checked as a function runs.
    """

    __slots__ = ("_native",)

    def __init__(self, native: _native.Rule) -> None:
        if not isinstance(native, _native.Rule):
            raise TypeError("use Rule.open(path) or Rule.from_source(text)")
        self._native = native

    @classmethod
    def open(cls, path: str | PathLike[str], **options: Unpack[Options]) -> Self:
        """Reads a `.flang` or `.bx` file, and whatever it imports."""
        return cls(_native.Rule.open(path, _encoded(options)))

    @classmethod
    def from_source(
        cls,
        source: str | bytes,
        *,
        path: str = "main.flang",
        files: Mapping[str, str | bytes] | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Imports find only `files` and the library. The disk is not touched."""
        sent = [(name, _bytes(text)) for name, text in (files or {}).items()]
        return cls(_native.Rule.load(path, _bytes(source), sent, _encoded(options)))

    def call(self, function: str, arguments: object = None, /, **named: object) -> Any:
        """The arguments are keywords, or one mapping or dataclass of them."""
        if arguments is not None and named:
            raise TypeError(
                "give the arguments as one mapping or as keywords, not both"
            )
        return self._native.call(function, named if arguments is None else arguments)

    def decide(self, claims: str | Sequence[str], facts: object) -> Decision:
        """Decides as `flang facts` does. `facts` is a mapping, a dataclass or JSON text."""
        listed = [claims] if isinstance(claims, str) else list(claims)
        if isinstance(facts, str | bytes):
            return Decision(*self._native.decide_text(listed, _bytes(facts)))
        return Decision(*self._native.decide(listed, facts))


def _bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def _encoded(options: Options) -> str:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown options: {', '.join(sorted(unknown))}")
    return json.dumps({_camel(name): value for name, value in options.items()})


def _camel(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))
