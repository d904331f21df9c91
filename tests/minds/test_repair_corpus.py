import json
from dataclasses import asdict
from pathlib import Path

import pytest

from whisperwood import parse_reply

CORPUS = Path(__file__).parents[1] / "data" / "replies.jsonl"
CASES = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_reply_yields_its_labelled_orders_and_says_how(case):
    reply = parse_reply(case["raw"])
    assert [asdict(order) for order in reply.orders] == case["orders"]
    assert (reply.status == "clean") == (case["kind"] == "clean") == (not reply.repairs)
    if case["kind"] == "unsalvageable":
        assert reply.status == "dropped"
    if case["orders"]:
        assert reply.status != "dropped"


@pytest.mark.parametrize("case", [case for case in CASES if case["orders"]], ids=lambda case: case["id"])
def test_a_cut_anywhere_adds_no_order(case):
    whole = set(parse_reply(case["raw"]).orders)
    for end in range(len(case["raw"])):
        prefix = case["raw"][:end]
        assert set(parse_reply(prefix).orders) <= whole, prefix
