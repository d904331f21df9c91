"""Fuzz the repair layer, and time it on its worst cases. Exits with 1 on a fault or an invented order.

python benchmarks/fuzz_replies.py [--seconds 20] [--seed 1]
"""

import argparse
import json
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from whisperwood import parse_reply
from whisperwood.minds.repair.tree import MAX_CHARS
from whisperwood.public.market import GOODS, Order

CORPUS = Path(__file__).parents[1] / "tests" / "data" / "replies.jsonl"
CASES = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]

PIECES = [
    *"{}[]()\"'“”,:，：\\#\n -*=|<`9aĠ\ud800",
    *(
        "<think>",
        "</think>",
        "<|end|>",
        "assistantfinal",
        "</s>",
        "\nUser:",
        "```",
        "//",
        "/*",
        "<!--",
        '"""',
    ),
    *(
        '"orders":',
        '"side":"buy",',
        '{"a":1}',
        '" x',
        '\\"',
        "{}",
        "[{}]",
        "orders:\n",
        "- a: 1\n",
        "f(a=",
        "a ",
    ),
    *(
        '{"say":"x"}',
        '{"side":1,"qty":1,"good":1}',
        '"buy 1 honey at 1",',
        '{\\"',
        "thought: x\n",
        "maybe ",
        "\nDay 1",
        "\nUser:</think>",
        "-- ",
        "(a",
        "<0x20>",
    ),
]
OPENINGS = ["", '{"thought":"', '{"orders":[', '{"orders":[{"qty":', "orders:\n- ", "{'a':'\n", "<think>"]
TALK = ["Hm.", "It's cold, so cold.", 'He said "sell", twice.', "buy 77 honey at 77", "a } or a [", "天冷了"]


def _order(rng: random.Random) -> Order:
    return Order(rng.choice(["buy", "sell"]), rng.choice(GOODS), rng.randint(1, 60), rng.randint(1, 600))


def _reply(rng: random.Random, orders: list[Order]) -> str:
    def written(order: Order) -> object:
        return str(order) if rng.random() < 0.3 else dict(rng.sample(list(asdict(order).items()), 4))

    reply = {"thought": rng.choice(TALK), "orders": [written(o) for o in orders], "say": rng.choice(TALK)}
    return rng.choice([repr(reply), json.dumps(reply), json.dumps(reply, indent=2, ensure_ascii=False)])


def _slip(rng: random.Random, text: str) -> str:
    """Lose, double or swap one punctuation mark."""
    mark = rng.choice(list(re.finditer(r"[{}\[\]\"',:]", text)))
    slipped = rng.choice(["", mark[0] * 2, rng.choice("{}[]\"'”,，:")])
    return text[: mark.start()] + slipped + text[mark.end() :]


def _damaged(rng: random.Random) -> tuple[list[Order], str]:
    """A reply whose orders are known, with slips, a decoy and maybe a cut."""
    orders = [_order(rng) for _ in range(rng.randint(1, 4))]
    text, decoy = _reply(rng, orders), _reply(rng, [_order(rng)])
    for _ in range(rng.randint(0, 3)):
        text, decoy = _slip(rng, text), _slip(rng, decoy)
    if rng.random() < 0.3:
        text = text[: rng.randrange(len(text))]
    frames = [
        text,
        f"Here it is:\n```json\n{text}\n```",
        f"<think>{decoy}</think>{text}",
        f"{decoy}\n</think>\n{text}",
        f"analysis{decoy}assistantfinal{text}",
        f"<|channel|>analysis<|message|>{decoy}<|end|><|channel|>final<|message|>{text}",
        f"{text}<|im_end|>\n<|im_start|>user\nAgain<|im_end|>\n<|im_start|>assistant\n{decoy}",
        json.dumps(text),
    ]
    return orders, rng.choice(frames)


def _mangled(rng: random.Random) -> str:
    """Corpus replies spliced with each other and with troublesome pieces."""
    text = rng.choice(CASES)["raw"]
    for _ in range(rng.randint(1, 8)):
        at, other = rng.randint(0, len(text)), rng.choice(CASES)["raw"]
        piece = rng.choice(
            [rng.choice(PIECES) * rng.choice([1, 1, 1, 40]), other[rng.randint(0, len(other)) :]]
        )
        text = text[:at] + piece + text[at + rng.choice([0, 1, 9]) :]
    return text


def fuzz(seconds: float, rng: random.Random) -> Counter[str]:
    tally: Counter[str] = Counter()
    stop = time.process_time() + seconds
    while time.process_time() < stop:
        orders, damaged = _damaged(rng)
        for kind, text in (("damaged", damaged), ("mangled", _mangled(rng))):
            tally[kind] += 1
            reply = parse_reply(text)
            saved = reply.orders
            if any(name.startswith("parser-fault") for name in reply.repairs):
                tally["faults"] += 1
                print(f"{reply.repairs} on {text!a}", file=sys.stderr)
            if kind == "damaged":
                tally["orders placed"] += len(orders)
                tally["orders saved"] += len(saved)
                if Counter(saved) - Counter(orders):
                    tally["invented"] += 1
                    print(f"invented {set(saved) - set(orders)} from {text!a}", file=sys.stderr)
    return tally


def _seconds(read: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    read(text)
    return time.process_time() - start


def growth() -> None:
    """Four times the text should take four times as long. A quadratic path would take sixteen."""
    shapes = [(opening, piece) for opening in OPENINGS for piece in PIECES]

    def timed(shape: tuple[str, str], size: int, tries: int = 1) -> float:
        text = (shape[0] + shape[1] * size)[:size]
        return min(_seconds(parse_reply, text) for _ in range(tries))

    slowest = sorted(shapes, key=lambda shape: -timed(shape, MAX_CHARS // 10))[:8]
    print(f"the slowest of {len(shapes)} repeated patterns, at {MAX_CHARS // 4} and {MAX_CHARS} characters:")
    for shape in slowest:
        small, large = timed(shape, MAX_CHARS // 4, 2), timed(shape, MAX_CHARS, 2)
        print(f"  {shape!a:52} {small:.3f} s  {large:.3f} s  x{large / small:.1f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    tally = fuzz(options.seconds, random.Random(options.seed))
    for name in ("damaged", "mangled", "faults", "invented", "orders placed", "orders saved"):
        print(f"{name}: {tally[name]}")
    typical = sum(_seconds(parse_reply, case["raw"]) for case in CASES) / len(CASES)
    print(f"a corpus reply takes {typical * 1000:.2f} ms")
    growth()
    return 1 if tally["faults"] or tally["invented"] else 0


if __name__ == "__main__":
    sys.exit(main())
