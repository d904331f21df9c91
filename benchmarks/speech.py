"""What each model makes of the lines that come up in play: answers, market talk and quarrels.

python benchmarks/speech.py OUT.jsonl [--council pocket] [--lines 100]

OUT gets every line beside its plain words, for a reader to label. The table counts the lines that were the
model's own. Each creature's hint is asked for too, since a wrong one would mislead the player.
"""

import argparse
import json
import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from games import FIRST_SEED, NORMAL

from whisperwood.bots.roster import new_bot
from whisperwood.councils.seating import open_council
from whisperwood.engine.driver import answer, pauses, seen_from_desk, turns
from whisperwood.engine.game import Game
from whisperwood.minds.mind import AnyQuestion, Question
from whisperwood.minds.points import line
from whisperwood.minds.scripted import SCRIPTED
from whisperwood.minds.steps.say import PLAIN
from whisperwood.minds.voices import market_points
from whisperwood.public.cast import CAST
from whisperwood.public.judgement import as_traded
from whisperwood.public.market import CLAIMS
from whisperwood.public.parley import ParleyView
from whisperwood.public.reading import APPEALS
from whisperwood.public.speech import Cue, Point, on_claim
from whisperwood.world.opening import new_world

_GAMES = 10


def cue_for(question: AnyQuestion) -> Cue:
    """What the scripted mind has to say to the question."""
    view, decision = question.view, SCRIPTED.decide(question).decision
    if isinstance(view, Cue):
        return view
    if isinstance(view, ParleyView):
        return Cue(view.creature, view.character, view.day, decision.told, view.pitch.words)
    return Cue(view.creature, view.character, view.day, market_points(as_traded(view, decision), decision))


def played_cues() -> Iterator[Cue]:
    for seed in range(FIRST_SEED, FIRST_SEED + _GAMES):
        game = Game(new_world(NORMAL, seed))
        for pending in pauses(game, turns(game.world, seen_from_desk(new_bot("schemer", seed)))):
            yield from (cue for cue in map(cue_for, pending) if cue.points)
            answer(game, {})


def hints() -> Iterator[Cue]:
    for at, (who, appeal) in enumerate(product(CAST, APPEALS)):
        yield Cue(who, CAST[who], 1, (on_claim("doubts", CLAIMS[at % len(CLAIMS)]), Point(f"hint.{appeal}")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--council", default="pocket")
    parser.add_argument("--lines", type=int, default=100)
    given = parser.parse_args()
    asked = {"line": random.Random(0).sample([*played_cues()], given.lines), "hint": [*hints()]}
    print("| Model | Kind | In its own words |\n|---|---|---|")
    with open_council(given.council) as council, given.out.open("w", encoding="utf-8") as out:
        for mind, (kind, cues) in product(council.minds.values(), asked.items()):
            own = 0
            for luck, cue in enumerate(cues):
                said = mind.decide(Question(cue, luck))
                if said.status == "failed":
                    raise SystemExit(f"{mind.name} gave no reply: {said.problem}")
                own += PLAIN not in said.repairs
                row = {"model": mind.name, "kind": kind, "plain": line(cue.points), "said": said.decision}
                print(json.dumps(row | {"raw": said.raw}), file=out)
            print(f"| {mind.name} | {kind} | {own} of {len(cues)} |", flush=True)


if __name__ == "__main__":
    main()
