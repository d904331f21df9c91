"""The habits that tell the pocket models apart, and how often they identify a model. Use an idle machine.

python benchmarks/tells.py [--games 3] [--write]

--write updates the figures that the ending shows.
"""

import argparse
import json
from dataclasses import asdict, astuple
from itertools import permutations

import numpy as np
from games import FIRST_SEED, schemers_game

from whisperwood.chronicle.tells import USUAL, Tells, tells
from whisperwood.councils.council import Council
from whisperwood.councils.seating import open_council


def habits(council: Council, seed: int) -> dict[str, Tells]:
    *_, mornings = schemers_game(council, seed)
    models = sorted({answer.model for _, answer in mornings})
    return tells({model: [it for it in mornings if it[1].model == model] for model in models})


def named_rightly(figures: np.ndarray) -> list[bool]:
    """Each game's seats are matched to the models by the figures of the other games."""
    hits = []
    for at, game in enumerate(figures):
        others = np.delete(figures, at, axis=0)
        usual, spread = others.mean(axis=0), others.std(axis=0).mean(axis=0) + 1e-9
        best = min(
            permutations(range(len(game))), key=lambda it: (((game - usual[[*it]]) / spread) ** 2).sum()
        )
        hits += [seat == model for seat, model in enumerate(best)]
    return hits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    with open_council("pocket") as council:
        games = [habits(council, FIRST_SEED + number) for number in range(given.games)]
    figures = np.array([[astuple(it) for it in game.values()] for game in games])
    usual = {
        model: asdict(Tells(*row)) for model, row in zip(games[0], figures.mean(axis=0).round(2), strict=True)
    }
    hits = named_rightly(figures)
    print(json.dumps(usual, indent=2), f"\n{sum(hits)} seats of {len(hits)} are named rightly.")
    if given.write:
        USUAL.write_text(json.dumps(usual, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
