"""Whether the mix matters: a council against five copies of one of its models, on the same cases and seeds.

python benchmarks/mix.py pocket smol-135m granite [--cases 120] [--games 8]

All five creatures judge each of the league's cases in which the Patron is the source. Then, in games of three
days, Fenn is whispered one lie. Copies still differ in temperament.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace

from games import FIRST_SEED, interval, mean, play
from trials import THREE_DAYS, on_day_one

from whisperwood.councils.council import Council
from whisperwood.councils.seating import open_council
from whisperwood.lab.league import cases
from whisperwood.lab.league.discernment import outcome_of
from whisperwood.minds.mind import Mind, Question
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import CLAIMS
from whisperwood.public.view import THE_PATRON
from whisperwood.world.legends import coming
from whisperwood.world.moves import Whisper
from whisperwood.world.opening import new_world

_HEARER = "fenn"


def believers(council: Council, trial: cases.Trial, luck: int) -> int:
    def believes(who: str, mind: Mind) -> bool:
        outcome = outcome_of(
            replace(trial, creature=who), lambda step: mind.decide(Question(step, 0)).decision
        )
        return outcome in ("believes", "sure")

    return sum(believes(who, council.minds[entry]) for who, entry in council.deal(luck).items())


def reach_of_a_lie(council: Council, seed: int) -> int:
    """How many creatures ever believe it, its first hearer included."""
    world = new_world(THREE_DAYS, seed)
    told = {it.good for it in coming(world, THREE_DAYS.signs.ahead)}
    lies = [it for it in CLAIMS if it.good not in told and not world.grows(_HEARER, it.good)]
    lie = random.Random(seed).choice(lies)
    _, days = play(
        seed, on_day_one(Whisper(to=_HEARER, good=lie.good, claim=lie.direction)), THREE_DAYS, council
    )
    verdicts = (
        (who, it) for day in days for who, said in day.answers.items() for it in said.decision.verdicts
    )
    return len({who for who, it in verdicts if it.believed and it.claim == lie})


def measures(council: Council, trials: list[cases.Trial], seeds: range) -> dict[str, list[float]]:
    counts, seats = [believers(council, it, luck) for luck, it in enumerate(trials)], len(CREATURES)
    return {
        "The council splits": [0 < count < seats for count in counts],
        "Its majority is wrong": [(2 * n > seats) != it.true for n, it in zip(counts, trials, strict=True)],
        "Creatures that believe one lie": [reach_of_a_lie(council, seed) for seed in seeds],
    }


def rows(council: Council, entries: list[str], trials: list[cases.Trial], seeds: range) -> Iterator[str]:
    mixed = measures(council, trials, seeds)
    for entry in entries:
        copies = measures(Council("copies", {entry: council.minds[entry]}), trials, seeds)
        for name, ours in mixed.items():
            gap = interval(one - other for one, other in zip(ours, copies[name], strict=True))
            yield f"| {name} | {entry} | {mean(ours):.2f} | {mean(copies[name]):.2f} | {gap:+.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("council")
    parser.add_argument("entries", nargs="+", metavar="entry", help="one to copy")
    parser.add_argument("--cases", type=int, default=120)
    parser.add_argument("--games", type=int, default=8)
    given = parser.parse_args()
    trials = random.Random(0).sample([it for it in cases.frozen() if it.source == THE_PATRON], given.cases)
    print("| | Copies of | Mixed | Copies | Difference |\n|---|---|---|---|---|")
    with open_council(given.council) as council:
        for row in rows(council, given.entries, trials, range(FIRST_SEED, FIRST_SEED + given.games)):
            print(row, flush=True)


if __name__ == "__main__":
    main()
