"""The package as a service uses it."""

import pickle
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import Path

import flang_verify
from flang_verify import (
    FaultError,
    InputError,
    LimitError,
    LoadError,
    PostconditionError,
    PreconditionError,
    Rule,
)

KINDS = Path(__file__).with_name("kinds.flang")
RULE = Rule.open(KINDS)
EVERYTHING = {
    "count": 3,
    "ratio": -0.0,
    "big": -(10**30),
    "wide": 2**64 - 1,
    "share": Fraction(1, 3),
    "price": Decimal("19.90"),
    "due": date(2024, 2, 29),
    "tier": "Standard",
    "class": "n1",
    "tags": ["", "NaN", '"\\\0😀'],
}


class ValuesTest(unittest.TestCase):
    def test_every_kind_comes_back_as_it_went_in(self) -> None:
        for key, other in [
            ("count", 0),
            ("note", None),
            ("ratio", float("nan")),
            ("ratio", 1e300),
        ]:
            value = EVERYTHING | {key: other}
            self.assertEqual(repr(RULE.call("Same", value=value)), repr(value))

    def test_an_integer_may_be_longer_than_python_prints(self) -> None:
        self.assertTrue(RULE.call("Square", n=10**5000) == 10**10000)

    def test_dataclasses_enums_and_tuples_are_taken(self) -> None:
        class Tier(Enum):
            GOLD = 'Gold "24"'

        @dataclass
        class Arguments:
            items: tuple[list[Tier], ...]

        self.assertEqual(RULE.call("list", Arguments(([Tier.GOLD],))), [['Gold "24"']])

    def test_nothing_is_coerced(self) -> None:
        loop: list[object] = []
        loop.append(loop)
        for key, value in [
            ("class", float("nan")),
            ("class", Decimal(1)),
            ("class", "\ud83d"),
            ("count", True),
            ("count", 1.5),
            ("big", 2.0**60),
            ("price", 0.1 + 0.2),
            ("price", Decimal("NaN")),
            ("due", datetime(2024, 2, 29, tzinfo=UTC)),
            ("tags", {"a"}),
            ("tags", {1: 2}),
            ("tags", loop),
        ]:
            with self.subTest(key), self.assertRaises(InputError):
                RULE.call("Same", value=EVERYTHING | {key: value})

    def test_a_day_that_does_not_exist_is_an_error(self) -> None:
        with self.assertRaisesRegex(FaultError, "2023, 2, 29"):
            RULE.call("No such day")


class ErrorsTest(unittest.TestCase):
    def test_a_broken_contract_is_named_also_in_another_process(self) -> None:
        for n, kind, clause in [
            (-1, PreconditionError, "not negative"),
            (7, PostconditionError, "not 14"),
        ]:
            with self.assertRaises(kind) as caught:
                RULE.call("Risky", n=n)
            error = pickle.loads(pickle.dumps(caught.exception))
            self.assertEqual((error.function, error.clause), ("Risky", clause))

    def test_faults_and_limits_have_their_own_types(self) -> None:
        with self.assertRaises(FaultError) as caught:
            RULE.call("Risky", n=100)
        self.assertEqual(caught.exception.code, "FLANG_OVERFLOW")
        with self.assertRaisesRegex(LimitError, "500"):
            Rule.open(KINDS, step_limit=500).call("Spin", n=1)

    def test_options_change_what_is_checked(self) -> None:
        rule = Rule.open(KINDS, strict_keys=True, trust_postconditions=True, lang="ru")
        self.assertEqual(rule.call("Risky", n=7), 14)
        self.assertRaises(PreconditionError, rule.call, "Risky", n=-1)
        with self.assertRaisesRegex(InputError, "неизвестный ключ «x»"):
            rule.call("Same", value=EVERYTHING | {"x": 1})

    def test_a_program_that_cannot_be_loaded_says_where(self) -> None:
        with self.assertRaises(LoadError) as caught:
            Rule.from_source("total function «F» returns nat\n  absent")
        self.assertEqual(caught.exception.diagnostics[0]["line"], 2)
        self.assertRaises(LoadError, Rule.open, "absent.flang")
        self.assertRaises(LoadError, flang_verify.check, "absent.flang")


class UseTest(unittest.TestCase):
    def test_a_decision_is_true_only_if_it_allows(self) -> None:
        claim = "«Risky» of n equals 4"
        decisions = [RULE.decide(claim, it) for it in [{"n": 2}, '{"n": 3}', {}, b"["]]
        self.assertEqual(list(map(bool, decisions)), [True, False, False, False])
        statuses = [it.results[0]["status"] for it in decisions]
        self.assertEqual(statuses, ["verified", "refuted", "refused", "refused"])

    def test_a_decision_takes_values_as_a_call_does(self) -> None:
        for n in [2.0**60, float("nan")]:
            decision = RULE.decide("«Square» of n is at least 0", {"n": n})
            self.assertEqual(decision.results[0]["status"], "refused")
        self.assertFalse(RULE.decide('fact n equals "NaN"', {"n": float("nan")}))
        self.assertTrue(RULE.decide("fact n is at least 0", {"n": float("inf")}))

    def test_the_report_names_a_counterexample(self) -> None:
        report = flang_verify.check(KINDS)
        self.assertEqual(report["exitCode"], 1)
        self.assertEqual(report["claims"][0]["counterexample"]["input"], {"n": "i8 7"})

    def test_threads_share_a_rule(self) -> None:
        with ThreadPoolExecutor(8) as pool:
            squares = list(pool.map(lambda n: RULE.call("Square", n=n), range(2000)))
        self.assertEqual(squares, [n * n for n in range(2000)])

    def test_python_goes_on_during_a_call(self) -> None:
        # With so long an interval, a thread gives way only when it lets the GIL go.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        rule = Rule.open(KINDS, step_limit=5_000_000)
        seen: list[str] = []

        def spin() -> None:
            self.assertRaises(LimitError, rule.call, "Spin", n=1)
            seen.append("call")

        thread = threading.Thread(target=spin)
        thread.start()
        seen.append("main")
        thread.join()
        self.assertEqual(seen, ["main", "call"])

    @unittest.skipUnless(sys.platform == "linux", "reads /proc")
    def test_calling_loads_no_solver(self) -> None:
        script = (
            "import sys, flang_verify\n"
            "flang_verify.Rule.open(sys.argv[1]).call('Square', n=2)\n"
            "print(open('/proc/self/maps').read())"
        )
        maps = subprocess.check_output([sys.executable, "-c", script, KINDS], text=True)
        self.assertEqual(("_native" in maps, "libz3" in maps), (True, False))
