"""How many of the game's signs each model of a council reads rightly, in one pass over the signs.

python benchmarks/tells.py [--council pocket] [--sample N] [--write]

"Plain" and "oblique" are signs of a rise or a fall, and "calm" those of nothing unusual. "All oblique" adds
the calm signs that are obliquely worded. --write updates the figures that the ending shows.
"""

import argparse
import json
import random
from collections.abc import Sequence
from dataclasses import asdict

from whisperwood.chronicle.tells import USUAL, Tells, tells
from whisperwood.councils.seating import open_council
from whisperwood.minds.mind import Mind, Question
from whisperwood.phrases.signs import Written, all_signs
from whisperwood.public.market import Meaning
from whisperwood.public.view import Sign


def reading(mind: Mind, sign: Written) -> Meaning | None:
    """None if the reply could not be understood, which counts as a misreading, as it does in the ending."""
    answer = mind.decide(Question(Sign(sign.good, sign.words, None), 0))
    if answer.status == "failed":
        raise SystemExit(f"{mind.name} gave no reply: {answer.problem}")
    return None if answer.stand_in else answer.decision


def share(right: int, of: int) -> str:
    return f"{right / of:.0%} of {of}" if of else "none asked"


def measure(mind: Mind, signs: Sequence[Written]) -> Tells:
    readings = [(sign.meaning, sign.oblique, reading(mind, sign)) for sign in signs]
    found, marks = tells(readings), [(read == meaning, oblique) for meaning, oblique, read in readings]
    overall, oblique = [right for right, _ in marks], [right for right, oblique in marks if oblique]
    shares = {"overall": share(sum(overall), len(overall)), "all oblique": share(sum(oblique), len(oblique))}
    shares |= {kind: share(score.right, score.of) for kind, score in found.items()}
    print(f"{mind.name}: " + ", ".join(f"{kind} {figure}" for kind, figure in shares.items()), flush=True)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--council", default="pocket")
    parser.add_argument("--sample", type=int, metavar="N", help="ask about N signs, the same for each model")
    parser.add_argument("--write", action="store_true")
    given, signs = parser.parse_args(), all_signs()
    if given.sample is not None and not 1 <= given.sample <= len(signs):
        parser.error(f"--sample is from 1 to {len(signs)}")
    if given.write and given.council != "pocket":
        parser.error("--write is for the pocket council, whose figures the ending shows")
    asked = random.Random(0).sample(signs, given.sample) if given.sample else signs
    with open_council(given.council) as council:
        usual = {mind.name: measure(mind, asked) for mind in council.minds.values() if mind.slow}
    if given.write:
        USUAL.write_text(json.dumps(usual, indent=2, default=asdict) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
