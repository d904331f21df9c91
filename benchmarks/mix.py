"""Whether the mix matters: a council against five copies of one of its models, on the same seeds.

python benchmarks/mix.py pocket smol-135m [--games 12]
"""

import argparse
import math
from itertools import combinations, pairwise

from games import FIRST_SEED, interval, mean, prices, schemers_game, score

from whisperwood.councils.council import Council
from whisperwood.councils.seating import open_council
from whisperwood.public.market import GOODS


def measures(council: Council, seed: int) -> dict[str, float]:
    world, days, mornings = schemers_game(council, seed)
    beliefs = [[answer.decision.expects for answer in day.answers.values()] for day in days]
    series = [prices(days, good) for good in GOODS]
    return {
        "Pairs of creatures that expect different things": mean(
            one != other for day in beliefs for one, other in combinations(day, 2)
        ),
        "A neighbour's story is believed": mean(
            answer.decision.expects == asked.view.talk[0].claim
            for asked, answer in mornings
            if asked.view.talk and not asked.view.rumour
        ),
        "A price's daily move": mean(abs(math.log(new / old)) for it in series for old, new in pairwise(it)),
        "The Patron's fortune": score(world, days),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("council")
    parser.add_argument("entry", help="the one to copy")
    parser.add_argument("--games", type=int, default=12)
    given = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + given.games)
    with open_council(given.council) as council:
        of_copies = Council("copies", {given.entry: council.minds[given.entry]})
        mixed, copies = ([measures(it, seed) for seed in seeds] for it in (council, of_copies))
    print("| | Mixed | Copies | Difference |\n|---|---|---|---|")
    for name in mixed[0]:
        ours, theirs = ([game[name] for game in games] for games in (mixed, copies))
        gap = interval(one - other for one, other in zip(ours, theirs, strict=True))
        print(f"| {name} | {mean(ours):.3f} | {mean(theirs):.3f} | {gap:+.3f} |")


if __name__ == "__main__":
    main()
