"""CPython's side of the benchmarks: `baselines.py FUNCTION ARGUMENT`.

It prints the seconds that the function took, and then its answer as JSON. The algorithms are
those of workloads.flang, written as one would in Python, with its loops and built-in methods.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass


def scrambled(count: int) -> list[int]:
    return [(n * n * 7919 + n * 31) % 10007 for n in range(1, count + 1)]


def recursion(size: int) -> int:
    return size if size < 2 else recursion(size - 1) + recursion(size - 2)


def one_pass(numbers: list[int], shift: int) -> int:
    shifted = [n * 3 + shift for n in numbers]
    large = [n for n in shifted if n > 10000]
    total = 0
    for n in large:
        total += n
    return total


def folds(size: int) -> int:
    numbers = scrambled(1000)
    return sum(one_pass(numbers, shift) for shift in range(1, size + 1))


@dataclass(slots=True)
class Payment:
    amount: int
    incoming: bool


@dataclass(slots=True)
class Account:
    balance: int
    accepted: int
    refused: int


def post(account: Account, payment: Payment) -> Account:
    if payment.incoming:
        balance = account.balance + payment.amount
        return Account(balance, account.accepted + 1, account.refused)
    if payment.amount <= account.balance:
        balance = account.balance - payment.amount
        return Account(balance, account.accepted + 1, account.refused)
    return Account(account.balance, account.accepted, account.refused + 1)


def records(size: int) -> dict[str, int]:
    payments = [Payment(n, n % 5 < 2) for n in scrambled(1000)]
    account = Account(0, 0, 0)
    for _ in range(size):
        for payment in payments:
            account = post(account, payment)
    return asdict(account)


def vowels(word: str) -> int:
    count = 0
    for letter in word:
        if letter in "aeiou":
            count += 1
    return count


def one_text(numbers: list[int], shift: int) -> int:
    words = [("invoice-" if n % 3 == 0 else "order-") + str(n + shift) for n in numbers]
    text = ", ".join(words)
    total = 0
    for word in text.split(", "):
        total += vowels(word) if word.startswith("order") else len(word)
    return total


def strings(size: int) -> int:
    numbers = scrambled(1000)
    return sum(one_text(numbers, shift) for shift in range(1, size + 1))


def sorting(size: int) -> list[int]:
    """In place, which spares Python the calls and the cells of a linked list."""
    items = scrambled(size)
    for end, new in enumerate(items):
        at = end
        while at > 0 and items[at - 1] > new:
            items[at] = items[at - 1]
            at -= 1
        items[at] = new
    return items


def load(path: str) -> object:
    with open(path, encoding="utf-8") as file:
        return json.load(file)


WORKLOADS: dict[str, Callable[[int], object]] = {
    work.__name__: work for work in (recursion, folds, records, strings, sorting)
}


def main(function: str, argument: str) -> None:
    started = time.perf_counter()
    if function == "load":
        answer = load(argument)
    else:
        answer = WORKLOADS[function](int(argument))
    print(time.perf_counter() - started)
    print(json.dumps(answer))


if __name__ == "__main__":
    main(*sys.argv[1:])
