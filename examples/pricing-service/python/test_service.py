"""The service over HTTP, and the proof of the rule that it calls."""

import json
import threading
import unittest
from http.client import HTTPConnection
from http.server import ThreadingHTTPServer
from pathlib import Path

import flang_verify
from service import Handler


class ServiceTest(unittest.TestCase):
    def setUp(self) -> None:
        self.server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.addCleanup(self.server.shutdown)

    def get(self, query: str) -> tuple[int, dict[str, str]]:
        connection = HTTPConnection("127.0.0.1", self.server.server_port)
        connection.request("GET", f"/quote?{query}")
        with connection.getresponse() as response:
            return response.status, json.load(response)

    def test_the_rule_is_proved(self) -> None:
        rule = Path(__file__).parent.parent / "pricing.flang"
        report = flang_verify.check(rule, strict=True)
        self.assertEqual(
            (report["exitCode"], report["totals"]["claims"]["proved"]), (0, 3)
        )

    def test_a_gold_customer_gets_a_tenth_off(self) -> None:
        bill = {"net": "59.97", "discount": "6.00", "total": "53.97"}
        self.assertEqual(self.get("price=19.99&quantity=3&tier=Gold"), (200, bill))

    def test_a_broken_precondition_is_named(self) -> None:
        needed = {"needed": "a quantity that we ship"}
        self.assertEqual(self.get("price=19.99&quantity=0"), (422, needed))

    def test_bad_input_is_refused(self) -> None:
        for query in ["price=NaN", "price=0.001", "price=x", "price=1&tier=Tin"]:
            self.assertEqual(self.get(f"{query}&quantity=1")[0], 400, query)
