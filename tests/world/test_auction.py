"""The auction, against exchanges' published examples, a brute-force oracle and auction theory."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whisperwood import clear_auction

# Each line credits the exchange and the document that it comes from.
EXAMPLES = (Path(__file__).parents[1] / "data/auctions.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("book", [json.loads(line) for line in EXAMPLES], ids=lambda book: book["id"])
def test_the_exchanges_own_examples(book):
    clearing = clear_auction(book["bids"], book["asks"], book["reference"])
    assert (clearing.price, clearing.volume) == (book["price"], book["volume"])


def oracle(bids, asks, reference):
    """The exchange rule, tried at every whole price."""
    table = [
        (price, sum(q for p, q in bids if p >= price), sum(q for p, q in asks if p <= price))
        for price in range(42)
    ]
    volume = max(min(demand, supply) for _, demand, supply in table)
    if not volume:
        return None, 0
    table = [(price, demand - supply) for price, demand, supply in table if min(demand, supply) == volume]
    least = min(abs(surplus) for _, surplus in table)
    table = [(price, surplus) for price, surplus in table if abs(surplus) == least]
    if all(surplus > 0 for _, surplus in table):
        return table[-1][0], volume
    if all(surplus < 0 for _, surplus in table):
        return table[0][0], volume
    return min((price for price, _ in table), key=lambda price: abs(price - reference)), volume


orders = st.lists(st.tuples(st.integers(1, 40), st.integers(0, 6)), max_size=7)


@settings(max_examples=600)
@given(orders, orders, st.integers(1, 45))
def test_agrees_with_brute_force(bids, asks, reference):
    clearing = clear_auction(bids, asks, reference)
    assert (clearing.price, clearing.volume) == oracle(bids, asks, reference)


def efficiency(traders, shading, rounds):
    dice, won, possible = random.Random(traders), 0, 0
    for _ in range(rounds):
        values = sorted((dice.randrange(10**6) for _ in range(traders)), reverse=True)
        costs = sorted(dice.randrange(10**6) for _ in range(traders))
        clearing = clear_auction([(round(v * shading), 1) for v in values], [(c, 1) for c in costs], 500_000)
        gains = [value - cost for value, cost in zip(values, costs, strict=True)]
        won += sum(gains[: clearing.volume])
        possible += sum(gain for gain in gains if gain > 0)
    return won / possible


def test_truthful_quotes_win_the_whole_surplus():
    assert efficiency(6, shading=1, rounds=500) == 1


# Satterthwaite and Williams (1989), the buyer's bid double auction.
@pytest.mark.parametrize(("traders", "expected"), [(2, 0.925), (4, 0.983), (8, 0.996)])
def test_shaded_bids_lose_what_theory_says(traders, expected):
    found = efficiency(traders, traders / (traders + 1), rounds=8000)
    assert found == pytest.approx(expected, abs=(1 - expected) / 8)


def test_a_limit_too_high_to_count_up_to():
    clearing = clear_auction([(10**30, 5)], [(1, 5)], 10**20)
    assert (clearing.price, clearing.volume) == (10**20, 5)
