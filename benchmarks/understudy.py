"""Scripted stand-ins that slip as often as the models did, for questions that need hundreds of games.

An understudy starts from its model's teacher, and draws its slips from those counted in real games.
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from whisperwood.minds.council import Council
from whisperwood.minds.council_file import Entry, read_council
from whisperwood.minds.mind import Answer, Question
from whisperwood.minds.temperaments import NATURES, Belief, trade
from whisperwood.public.market import Claim, Decision, Order
from whisperwood.public.view import THE_PATRON, View
from whisperwood.training.quirks import Quirk, decide

POCKET_SLIPS = Path(__file__).with_name("pocket_slips.json")
# For each kind of choice, how often a model went each way.
Slips = dict[str, dict[str, int]]


def quirk_of(entry: Entry) -> Quirk:
    """An adapter that `train` did not make has no recipe, and is set beside the plain teacher."""
    recipe = entry.adapter and Path(entry.adapter, "recipe.json")
    return json.loads(recipe.read_bytes())["quirk"] if recipe and recipe.exists() else "none"


def _claims(view: View, taught: Belief | None) -> dict[str, Claim | None]:
    """What a creature might come to believe, the teacher's choice first."""
    claims = {"as taught": taught and taught.claim, "nothing": None}
    if view.talk:
        claims["the talk"] = view.talk[0].claim
    if view.rumour:
        claim = view.rumour.claim
        claims["the whisper"] = claim
        claims["its opposite"] = Claim(claim.good, "down" if claim.sign > 0 else "up")
    return claims


def _morning(view: View, taught: Belief | None) -> str:
    source = taught.source if taught else "nothing"
    facts = [f"{view.character.temperament} should believe {source}"]
    if view.talk and source in ("talk", "nothing"):
        facts.append(f"voices {min(3, len(view.talk[0].voices))}")
    if view.rumour and source in ("whisper", "nothing"):
        facts.append("from the Patron" if view.rumour.source == THE_PATRON else "from a neighbour")
    return ", ".join(facts)


def _errand(order: Order, belief: Claim | None) -> str:
    return f"percent of a {order.side}" + " on a belief" * bool(belief and belief.good == order.good)


def count_slips(heard: Iterable[tuple[View, Decision]], quirk: Quirk) -> Slips:
    slips: dict[str, Counter[str]] = defaultdict(Counter)
    for view, own in heard:
        taught, orders = decide(view, quirk)
        believed = next(
            (way for way, claim in _claims(view, taught).items() if claim == own.expects), "nothing"
        )
        slips[_morning(view, taught)][believed] += 1
        if believed == "as taught":
            placed = {(order.side, order.good): order.qty for order in own.orders}
            for order in orders:
                tenths = round(10 * placed.get((order.side, order.good), 0) / order.qty)
                slips[_errand(order, own.expects)][str(10 * tenths)] += 1
    return {choice: dict(ways.most_common()) for choice, ways in sorted(slips.items())}


class Understudy:
    slow = False

    def __init__(self, entry: Entry, slips: Slips) -> None:
        self.name, self._quirk, self._slips = f"understudy of {entry.shown_as}", quirk_of(entry), slips

    def decide(self, question: Question) -> Answer:
        view, dice = question.view, random.Random(question.luck)

        def draw(choice: str, unseen: str) -> str:
            ways = self._slips.get(choice) or {unseen: 1}
            return dice.choices(list(ways), list(ways.values()))[0]

        taught, orders = decide(view, self._quirk)
        claims = _claims(view, taught)
        claim = claims.get(draw(_morning(view, taught), "as taught"))
        if claim != claims["as taught"]:
            orders = trade(view, claim and Belief(claim, "talk", NATURES[view.character.temperament].bet))
        sized = [replace(o, qty=round(o.qty * int(draw(_errand(o, claim), "100")) / 100)) for o in orders]
        return Answer(Decision(tuple(order for order in sized if order.qty), claim), self.name)


def understudies(path: Path = POCKET_SLIPS) -> Council:
    """From the file that confirm.py writes. They take the seats that the models would."""
    counted = json.loads(path.read_text(encoding="utf-8"))
    file, slips = read_council(counted["council"]), counted["slips"]
    # A model has not sat in every seat, so there it borrows the others' slips.
    pooled: dict[str, Counter[str]] = defaultdict(Counter)
    for own in slips.values():
        for choice, ways in own.items():
            pooled[choice].update(ways)
    minds = {name: Understudy(entry, pooled | slips.get(name, {})) for name, entry in file.models.items()}
    return Council(f"understudies of {file.name}", minds, file.seats)
