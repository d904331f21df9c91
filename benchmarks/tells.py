"""What tells the pocket models apart in whole games, and how often that names them. Wants an idle machine.

python benchmarks/tells.py --games 5 --out DIR [--write]

DIR gets each model's speech, to read. --write updates the figures that the ending shows.
"""

import argparse
import json
from collections import defaultdict
from contextlib import closing
from dataclasses import asdict, astuple
from itertools import permutations
from pathlib import Path

import numpy as np
from games import FIRST_SEED, NORMAL
from speech import share, speech, write_speech

from whisperwood.bots.roster import new_bot
from whisperwood.chronicle.tells import USUAL, Tells, tells
from whisperwood.councils.council import Sitting
from whisperwood.councils.seating import open_council
from whisperwood.engine.driver import deal_seats, play_day, seen_from_desk
from whisperwood.engine.game import Game
from whisperwood.world.opening import new_world


def play(council, seed: int) -> dict:
    """Each model's mornings, with the schemer as Patron."""
    game, patron = Game(world := new_world(NORMAL, seed)), seen_from_desk(new_bot("schemer", seed))
    mornings = defaultdict(list)
    with closing(Sitting(council, deal_seats(council, seed))) as sitting:
        while not world.outcome:
            day = play_day(game, patron(world), sitting)
            for question in game.asked:
                answer = day.answers[question.view.creature]
                mornings[answer.model].append((question, answer))
    return dict(sorted(mornings.items()))


def named_rightly(figures: np.ndarray) -> list[int]:
    """Each game's seats are matched to the models by the figures of the other games."""
    hits = []
    for at, game in enumerate(figures):
        others = np.delete(figures, at, axis=0)
        usual, spread = others.mean(axis=0), others.std(axis=0).mean(axis=0) + 1e-9
        best = min(
            permutations(range(len(game))), key=lambda it: (((game - usual[[*it]]) / spread) ** 2).sum()
        )
        hits += [seat == model for seat, model in enumerate(best)]
    return share(hits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    with open_council("pocket") as council:
        games = [play(council, FIRST_SEED + number) for number in range(given.games)]
    figures = np.array([[astuple(it) for it in tells(game).values()] for game in games])
    usual = {
        model: asdict(Tells(*row)) for model, row in zip(games[0], figures.mean(axis=0).round(2), strict=True)
    }
    for model, own in usual.items():
        said = [[(question.view, answer.decision) for question, answer in game[model]] for game in games]
        write_speech(said, model, given.out)
        print(json.dumps({"model": model} | own | speech(said)))
    print(json.dumps({"seats named rightly": named_rightly(figures)}))
    if given.write:
        USUAL.write_text(json.dumps(usual, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
