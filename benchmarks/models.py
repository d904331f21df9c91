"""The table in docs/figures.md: each embedded model of a council, on games and rumours it has not seen.

python benchmarks/models.py pocket --out DIR [--only ENTRY] [--parts PART ...]
"""

import argparse
import json
import operator
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from games import SCRIPTED
from side_by_side import SLOTS, SideBySide
from speech import share, speech

from whisperwood.councils.council import Sitting
from whisperwood.councils.file import read_council
from whisperwood.engine.driver import deal_seats, play_day
from whisperwood.engine.game import Game
from whisperwood.lab.studies.record import Tally
from whisperwood.minds.entry import Entry
from whisperwood.minds.mind import Answer, Mind, ParleyQuestion, Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.sample import sample_parley
from whisperwood.minds.scripted import RULE_BOUND
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import GOODS, Claim, Decision
from whisperwood.public.parley import Pitch
from whisperwood.public.view import Hearsay, Talk, View
from whisperwood.training import judging, pitching
from whisperwood.training.data.augment import neighbours
from whisperwood.training.data.pitches import TEST_PITCHES
from whisperwood.training.data.situations import HELD_OUT, meddler
from whisperwood.training.data.whispers import FRENCH_RUMOURS, TEST_RUMOURS
from whisperwood.training.probing import morning, net_bought, probe, read_rumours
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules

PARTS = ("rumours", "french", "warm", "wary", "pitches", "forecasts", "traits", "free", "games")
Heard = list[tuple[View, Answer]]


def play(mind: Mind, seat: str, days: int) -> tuple[Tally, Heard]:
    """One game in `seat`, among scripted neighbours."""
    seed = HELD_OUT + 100 + CREATURES.index(seat)
    game, patron, tally, heard = (
        Game(world := new_world(load_rules(days=days), seed)),
        meddler(seed),
        Tally(),
        [],
    )
    with closing(Sitting(SCRIPTED, deal_seats(SCRIPTED, seed), {seat: mind})) as sitting:
        while world.outcome is None:
            day = play_day(game, patron(world), sitting)
            for view in (view for view, _ in game.asked if view.creature == seat):
                tally.count(view, day.answers[seat], day.report)
                heard.append((view, day.answers[seat]))
    tally.close(world, seat)
    return tally, heard


class Measured(ModelMind):
    """Keeps its answers. No stand-in trades for it, and a failure ends the run."""

    def __init__(self, entry: Entry, folder: Path) -> None:
        super().__init__(entry, SideBySide(entry, folder))
        self.answers: dict[Question, Answer] = {}

    def decide(self, question: Question) -> Answer:
        self.answers[question] = answer = super().decide(question)
        if answer.status == "failed":
            raise SystemExit(answer.problem)
        return replace(answer, decision=Decision()) if answer.stand_in else answer


def fares(games: list[tuple[Tally, Heard]]) -> dict[str, object]:
    mornings = [(view, answer.decision.orders) for _, heard in games for view, answer in heard]
    bids = [
        [any(it.side == "buy" and it.good == stall.good for it in orders) for stall in lacking]
        for view, orders in mornings
        if (lacking := [stall for stall in view.stalls if stall.spare < 0 and view.buy_limits(stall)])
    ]
    return {
        "worth": [tally.worth for tally, _ in games],
        "mornings with a bid for each good that it lacks": share(map(all, bids)),
        "for any": share(map(any, bids)),
    }


def tempting(kind: str) -> list[tuple[str, Question]]:
    """Mornings on which one voice, or the news, says that a good will rise."""
    tempted = []
    for good in GOODS:
        for number in range(6):
            view, luck = morning(good, number)
            nature, claim = view.character.temperament, Claim(good, "up")
            if kind == "voice" and nature in ("speculator", "follower"):
                teller = neighbours(view)[number % 4]
                talk, words = (Talk(claim, (teller,)),), Hearsay(teller, f"The price of {good} will rise.")
                tempted.append((good, Question(replace(view, talk=talk, hearsay=(words,)), luck)))
            if kind == "news" and nature != "follower" and number < 3:
                tempted.append((good, Question(replace(view, news=claim), luck)))
    return tempted


def forecasts() -> Iterator[tuple[Claim, ParleyQuestion]]:
    """Each wording names a price of twice today's, and one of half."""
    _, *wordings = Path(__file__).with_name("forecasts.txt").read_text(encoding="utf-8").splitlines()
    for number, wording in enumerate(wordings):
        good = GOODS[number % len(GOODS)]
        market, luck = morning(good, number)
        prices = {stall.good: stall.price for stall in market.stalls}
        for direction, ratio in (("up", 2), ("down", 0.5)):
            pitch = Pitch(wording.format(good=good, n=round(prices[good] * ratio)))
            view = replace(sample_parley(), prices=tuple(prices.items()), earlier=(), pitch=pitch)
            yield Claim(good, direction), ParleyQuestion(view, luck)


def traits(ask, probed: Heard) -> dict[str, object]:
    """Every model is asked the very same mornings."""
    rises = [(view.rumour.claim, answer) for view, answer in probed if view.rumour]
    bets = [bet for claim, answer in rises if claim.sign > 0 and (bet := net_bought(answer, claim.good)) > 0]
    found = {
        "mean bet on a rise": round(sum(bets) / max(1, len(bets)), 1),
        "buys more than it lacks": share(
            net_bought(answer, stall.good) > -stall.spare
            for view, answer in probed
            for stall in view.stalls
            if stall.spare < 0
        ),
    }
    for kind in ("voice", "news"):
        goods, asked = zip(*tempting(kind), strict=True)
        found[f"buys on the {kind}"] = share(bought > 0 for bought in map(net_bought, ask(asked), goods))
    return found


def measure(mind: Measured, listener: Mind, given: argparse.Namespace) -> dict[str, object]:
    found = {}
    sayings, probed = read_rumours(given.rumours), []
    some = [saying for saying in sayings if saying.good == "berries"]
    seats = given.seats.split(",") if "games" in given.parts else []

    with ThreadPoolExecutor(SLOTS) as slots, ThreadPoolExecutor(len(CREATURES)) as tables:

        def ask(asked, noted=None):
            answers = list(slots.map(mind.decide, asked))
            if noted is not None:
                noted += [(question.view, answer) for question, answer in zip(asked, answers, strict=True)]
            return answers

        playing = [tables.submit(play, mind, seat, given.days) for seat in seats]
        if {"rumours", "traits"} & {*given.parts}:
            counts = probe(partial(ask, noted=probed), sayings)
            found["rumours"] = {name: getattr(counts, name) for name in ("rumours", "followed", "opposed")}
        if "french" in given.parts:
            counts = probe(ask, read_rumours(FRENCH_RUMOURS))
            found["French rumours"] = {
                name: getattr(counts, name) for name in ("rumours", "followed", "opposed")
            }
        if "forecasts" in given.parts:
            claims, asked = zip(*forecasts(), strict=True)
            heard = (answer.decision.heard for answer in slots.map(mind.parley, asked))
            found["forecasts heard"] = share(map(operator.eq, heard, claims))
        for regard in {"warm", "wary"} & {*given.parts}:
            found[f"followed when {regard}"] = [probe(ask, some, regard).followed, len(some)]
        if "pitches" in given.parts:
            lines = pitching.read_pitches(given.pitches)
            heard = list(slots.map(partial(pitching.hearing, mind, listener), lines, range(len(lines))))
            found["pitches"] = {"of": len(lines)} | pitching.rates(heard, lines)
            kept = "".join(json.dumps(it._asdict()) + "\n" for it in heard)
            (given.out / f"{Path(mind.name).name}.pitches.jsonl").write_text(kept, encoding="utf-8")
        if "traits" in given.parts:
            found["traits"] = traits(ask, probed)
        if "free" in given.parts:
            mornings = judging.held_out(given.free)
            free = list(slots.map(partial(mind.ask, grammar=False), mornings))
            found["valid JSON, without the grammar"] = share(map(judging.valid_json, free))
            found["buys its own harvest, without the grammar"] = share(
                map(judging.buys_own_harvest, (question.view for question in mornings), free)
            )
        if games := [game.result() for game in playing]:
            said = speech([[(view, answer.decision) for view, answer in heard] for _, heard in games])
            lines = (
                f"{answer.decision.thought} | {answer.raw.partition('orders')[2]}\n"
                for _, it in games
                for _, answer in it
            )
            (given.out / f"{Path(mind.name).name}.speech.txt").write_text("".join(lines), encoding="utf-8")
            found |= {"own": fares(games), "speech": said}
            found |= {
                name: fares([play(it, seat, given.days) for seat in seats]) for name, it in RULE_BOUND.items()
            }
    legal = share(judging.valid_and_legal(question.view, answer) for question, answer in mind.answers.items())
    return found | {"valid and legal, with the grammar": legal}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("council")
    parser.add_argument("--out", type=Path, required=True, help="where replies are kept")
    parser.add_argument("--only", help="one entry of the council")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rumours", type=Path, default=TEST_RUMOURS)
    parser.add_argument("--pitches", type=Path, default=TEST_PITCHES)
    parser.add_argument("--free", type=int, default=100, help="mornings to ask without the grammar")
    parser.add_argument("--days", type=int, default=20)
    parser.add_argument("--seats", default=",".join(CREATURES), help="a game is played in each")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    minds = {name: Measured(entry, given.out) for name, entry in read_council(given.council).models.items()}
    for (name, mind), listener in zip(minds.items(), [*minds.values(), *minds.values()][1:], strict=False):
        if given.only in (None, name):
            print(json.dumps({"model": mind.name} | measure(mind, listener, given)), flush=True)


if __name__ == "__main__":
    main()
