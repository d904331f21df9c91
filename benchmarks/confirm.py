"""The game's balance on a council of embedded models, beside the scripted minds on the same seeds.

python benchmarks/confirm.py pocket --out DIR [--schemer 16] [--silent 16] [--idle 4] [--whispers 8]

Games are played side by side, which is quicker. Replies are kept in DIR, so a stopped run carries on.
"""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from games import FIRST_SEED, NORMAL, SCRIPTED, interval, landings, quietest_trade, score
from side_by_side import SideBySide
from speech import share, speech, write_speech
from trials import whisper_gap

from whisperwood.bots.roster import new_bot
from whisperwood.councils.council import Council, Sitting
from whisperwood.councils.file import read_council
from whisperwood.engine.driver import deal_seats, play_day, seen_from_desk
from whisperwood.engine.game import Game
from whisperwood.minds.mind import Answer
from whisperwood.minds.model_mind import ModelMind
from whisperwood.public.view import View
from whisperwood.training.judging import buys_own_harvest, valid_and_legal
from whisperwood.world.opening import new_world


class Played:
    def __init__(self, seed: int, patron: str, council: Council) -> None:
        game, bot = Game(world := new_world(NORMAL, seed)), seen_from_desk(new_bot(patron, seed))
        self.patron, self.days, self.seats = patron, [], defaultdict(list)
        with closing(Sitting(council, deal_seats(council, seed))) as sitting:
            while not world.outcome:
                self.days.append(day := play_day(game, bot(world), sitting))
                for view, _ in game.asked:
                    if (answer := day.answers[view.creature]).status == "failed":
                        raise SystemExit(answer.problem)
                    self.seats[answer.model, view.creature].append((view, answer))
        self.won, self.fortune = world.outcome == "won", score(world, self.days)


def seats_of(model: str, games: list[Played]) -> list[list[tuple[View, Answer]]]:
    return [heard for game in games for (name, _), heard in game.seats.items() if name == model]


def confirm(council: Council, given: argparse.Namespace) -> None:
    def seeds(part: str) -> range:
        return range(given.first_seed, given.first_seed + getattr(given, part))

    wanted = [(seed, patron) for patron in ("schemer", "silent", "idle") for seed in seeds(patron)]
    with ThreadPoolExecutor(len(wanted) + given.whispers) as tables:
        gaps = tables.map(lambda seed: whisper_gap(seed, council), seeds("whispers"))
        games = list(tables.map(lambda match: Played(*match, council), wanted))
    print(json.dumps({"council": council.name, "whisper gaps": [round(gap, 2) for gap in gaps]}))
    for patron in dict.fromkeys(patron for _, patron in wanted):
        # Apart, since a Patron who runs a price up beforehand shrinks the legend that follows.
        own = [game for game in games if game.patron == patron]
        played = [game.days for game in own]
        found = {
            "patron": patron,
            "wins": share(game.won for game in own),
            "fortunes": [game.fortune for game in own],
            "days on which the quietest good trades": round(quietest_trade(played), 3),
            "legends that reach their size": share(hit for hits in landings(played).values() for hit in hits),
        }
        print(json.dumps(found), flush=True)
    paired = zip(*([it for it in games if it.patron == name] for name in ("schemer", "silent")), strict=False)
    if len(leads := [talker.fortune - silent.fortune for talker, silent in paired]) > 1:
        print(json.dumps({"schemer's lead over silent": f"{interval(leads):+.0f}"}, ensure_ascii=False))
    for model in (mind.name for mind in council.minds.values() if mind.slow):
        seats = seats_of(model, games)
        legal = share(valid_and_legal(view, answer) for heard in seats for view, answer in heard)
        own_harvest = share(buys_own_harvest(view, answer) for heard in seats for view, answer in heard)
        said = [[(view, answer.decision) for view, answer in heard] for heard in seats]
        write_speech(said, model, given.out)
        found = {"model": model, "valid and legal": legal, "buys its own harvest": own_harvest}
        print(json.dumps(found | speech(said)), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("council")
    parser.add_argument("--out", type=Path, required=True, help="where replies are kept")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    for part, seeds in {"schemer": 16, "silent": 16, "idle": 4, "whispers": 8}.items():
        parser.add_argument(f"--{part}", type=int, default=seeds, help="how many seeds")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    file = read_council(given.council)
    minds = {name: ModelMind(entry, SideBySide(entry, given.out)) for name, entry in file.models.items()}
    confirm(SCRIPTED, given)
    confirm(Council(file.name, minds, file.seats), given)


if __name__ == "__main__":
    main()
