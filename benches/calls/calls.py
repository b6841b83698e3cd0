"""Times calls of the example pricing rule from Python. It needs the wheel installed."""

import resource
import statistics
import sys
import timeit
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from flang_verify import Rule

TARGET = 100_000
CENT = Decimal("0.01")
RATES = [Decimal("0.10"), Decimal("0.05"), Decimal(0)]


def by_hand(price: Decimal, quantity: int, tier: str) -> dict[str, Decimal]:
    if not (0 < price <= 1_000_000 and 1 <= quantity <= 10_000):
        raise ValueError("not a sale")
    net = price * quantity
    rate = RATES[0 if tier == "Gold" else 1 if quantity >= 10 else 2]
    discount = (net * rate).quantize(CENT)
    return {"net": net, "discount": discount, "total": net - discount}


def per_second(call: Callable[[], object]) -> float:
    return 100_000 / statistics.median(timeit.repeat(call, number=100_000, repeat=7))


def peak_kib() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // 1024 if sys.platform == "darwin" else peak


def main() -> int:
    rule = Rule.open(
        Path(__file__).parents[2] / "examples/pricing-service/pricing.flang"
    )
    price = Decimal("19.99")

    def call() -> object:
        return rule.call("Quote", price=price, quantity=3, tier="Gold")

    assert call() == by_hand(price, 3, "Gold")
    ours, theirs = per_second(call), per_second(lambda: by_hand(price, 3, "Gold"))
    before = peak_kib()
    timeit.timeit(call, number=1_000_000)
    growth = peak_kib() - before
    print(f"Python: {ours:,.0f} calls a second; by hand {theirs:,.0f}")
    print(f"peak memory {before} KiB, and {growth} KiB more after a million calls")
    return int(ours < TARGET or growth > 1024)


if __name__ == "__main__":
    sys.exit(main())
