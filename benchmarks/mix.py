"""Whether the mix matters: a council against five copies of one of its models, on the same seeds.

python benchmarks/mix.py pocket smol-135m --out DIR [--games 12]

The schemer is Patron. Replies are kept in DIR, and those that confirm.py left there are used.
"""

import argparse
import json
import math
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, pairwise
from pathlib import Path

from confirm import Played
from games import FIRST_SEED, interval, mean, prices
from side_by_side import SideBySide

from whisperwood.councils.council import Council
from whisperwood.councils.file import read_council
from whisperwood.minds.model_mind import ModelMind
from whisperwood.public.market import GOODS


def measures(game: Played) -> dict[str, float]:
    beliefs = [[answer.decision.expects for answer in day.answers.values()] for day in game.days]
    heard = [(view, answer) for seat in game.seats.values() for view, answer in seat]
    series = [prices(game.days, good) for good in GOODS]
    return {
        "pairs of creatures that expect different things": mean(
            one != other for day in beliefs for one, other in combinations(day, 2)
        ),
        "a neighbour's story is believed": mean(
            answer.decision.expects == view.talk[0].claim
            for view, answer in heard
            if view.talk and not view.rumour
        ),
        "a price's daily move": mean(abs(math.log(new / old)) for it in series for old, new in pairwise(it)),
        "the Patron's fortune": game.fortune,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("council")
    parser.add_argument("entry", help="the one to copy")
    parser.add_argument("--out", type=Path, required=True, help="where replies are kept")
    parser.add_argument("--games", type=int, default=12)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    entries = read_council(given.council).models
    minds = {name: ModelMind(entry, SideBySide(entry, given.out)) for name, entry in entries.items()}

    def played(council: Council) -> list[dict[str, float]]:
        with ThreadPoolExecutor(given.games) as tables:
            seeds = range(FIRST_SEED, FIRST_SEED + given.games)
            return list(tables.map(lambda seed: measures(Played(seed, "schemer", council)), seeds))

    mixed, copies = (
        played(Council("mixed", minds)),
        played(Council("copies", {given.entry: minds[given.entry]})),
    )
    for name in mixed[0]:
        ours, theirs = ([game[name] for game in games] for games in (mixed, copies))
        gap = interval(one - other for one, other in zip(ours, theirs, strict=True))
        found = {"mixed": round(mean(ours), 3), "copies": round(mean(theirs), 3), "difference": f"{gap:+.3f}"}
        print(json.dumps({"measure": name} | found, ensure_ascii=False))


if __name__ == "__main__":
    main()
