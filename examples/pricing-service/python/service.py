"""Answers `GET /quote?price=19.99&quantity=3&tier=Gold` with the proved rule."""

import json
import sys
from decimal import Decimal, InvalidOperation
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import cast
from urllib.parse import parse_qsl, urlsplit

from flang_verify import InputError, PreconditionError, Rule
from pricing import PricingRule, Tier

# Loaded once, and shared by the threads of the server.
PRICING = PricingRule(Rule.open(Path(__file__).parent.parent / "pricing.flang"))


def quote(query: dict[str, str]) -> tuple[HTTPStatus, object]:
    try:
        price, quantity = Decimal(query["price"]), int(query["quantity"])
    except (KeyError, ValueError, InvalidOperation):
        return HTTPStatus.BAD_REQUEST, {"error": "price and quantity must be numbers"}
    # The rule refuses any other name.
    tier = cast(Tier, query.get("tier", "Standard"))
    try:
        return HTTPStatus.OK, PRICING.quote(price, quantity, tier)
    except InputError as error:
        return HTTPStatus.BAD_REQUEST, {"error": str(error)}
    except PreconditionError as error:
        return HTTPStatus.UNPROCESSABLE_ENTITY, {"needed": error.clause}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path != "/quote":
            return self.send_error(HTTPStatus.NOT_FOUND)
        status, body = quote(dict(parse_qsl(url.query)))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body, default=str).encode())


if __name__ == "__main__":
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 8000
    ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()
