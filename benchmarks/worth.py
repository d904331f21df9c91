"""What one morning's decision costs beside the scripted mind's, for each model tuned and untuned.

python benchmarks/worth.py pocket untuned [--mornings 30]

Each morning is from a scripted game of its own, with the whisperer as Patron. Both decisions are played on in
the same forks, which takes out far more luck than whole games can in the same time.
"""

import argparse
import random
from typing import NamedTuple

from games import FIRST_SEED, NORMAL, SCRIPTED, interval

from whisperwood.councils.council import Sitting
from whisperwood.councils.file import CouncilFile, read_council
from whisperwood.councils.seating import seat_council
from whisperwood.engine.driver import make_moves, turns
from whisperwood.engine.forks import worth_ahead
from whisperwood.engine.game import EndTurn, Game
from whisperwood.engine.patrons import new_patron
from whisperwood.minds.mind import Question
from whisperwood.public.cast import CREATURES
from whisperwood.training.data.filters import legal
from whisperwood.training.judging import buys_own_harvest
from whisperwood.world.opening import new_world

_LAST_DAY = 14


class Morning(NamedTuple):
    game: Game
    question: Question
    scripted_worth: float


def morning(seed: int) -> Morning:
    who, game = CREATURES[seed % len(CREATURES)], Game(new_world(NORMAL, seed))
    patron, sitting = new_patron("whisperer", seed, who), Sitting(SCRIPTED, SCRIPTED.deal(0))
    make_moves(game, turns(game.world, patron, random.Random(seed).randrange(_LAST_DAY)), sitting)
    make_moves(game, patron(game.world), sitting)
    game.step(EndTurn())
    (question,) = (it for it in game.pending if it.view.creature == who)
    return Morning(game, question, worth_ahead(game, who, {}))


def gains(file: CouncilFile, entry: str, mornings: list[Morning]) -> tuple[list[float], int]:
    """Pebbles over the scripted mind's on each morning, and the replies that broke a rule of sense."""
    found, faults = [], 0
    with seat_council(file.only(entry)) as council:
        for game, question, scripted_worth in mornings:
            view, answer = question.view, council.minds[entry].decide(question)
            if answer.status == "failed":
                raise SystemExit(f"{answer.model} gave no reply: {answer.problem}")
            found.append(worth_ahead(game, view.creature, {view.creature: answer}) - scripted_worth)
            faults += (
                answer.stand_in or buys_own_harvest(view, answer) or not legal(view, answer.decision.orders)
            )
    return found, faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tuned")
    parser.add_argument("untuned", help="a council with the same entry names")
    parser.add_argument("--mornings", type=int, default=30)
    given = parser.parse_args()
    files = read_council(given.tuned), read_council(given.untuned)
    mornings = [morning(seed) for seed in range(FIRST_SEED, FIRST_SEED + given.mornings)]
    print("| Entry | Tuned | Untuned | Difference | Unusable, illegal or buys its own harvest |")
    print("|---|---|---|---|---|")
    for entry in files[0].models:
        (tuned, our_faults), (untuned, their_faults) = (gains(file, entry, mornings) for file in files)
        gap = (one - other for one, other in zip(tuned, untuned, strict=True))
        figures = " | ".join(f"{interval(it):+.1f}" for it in (tuned, untuned, gap))
        print(f"| {entry} | {figures} | {our_faults}; {their_faults} |", flush=True)


if __name__ == "__main__":
    main()
