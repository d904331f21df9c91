"""Random changes to a morning from a played game, so that lessons cover cases that games seldom show."""

import random
from dataclasses import replace

from whisperwood.minds.market.words import SENSES
from whisperwood.public.cast import CAST, TEMPERAMENTS
from whisperwood.public.market import GOODS, Claim, Good
from whisperwood.public.view import THE_PATRON, Feeling, Hearsay, Regard, Rumour, Sign, Stall, Talk, View
from whisperwood.training.data.sentences import rows
from whisperwood.training.data.whispers import draw_whisper

_FELT: tuple[Regard, ...] = ("hostile", "wary", "unsure", "warm", "devoted")
_HOW_OFTEN = (2, 4, 3, 5, 2)


def widen(view: View, dice: random.Random) -> View:
    """Sometimes changes each of the temperament, the crops, the prices, the purse and the loan."""
    character = view.character
    if dice.random() < 0.05:
        character = character.model_copy(update={"temperament": dice.choice(TEMPERAMENTS)})
    shuffled: dict[Good, Good] = dict(zip(GOODS, GOODS, strict=True))
    if dice.random() < 0.05:
        shuffled = dict(zip(GOODS, dice.sample(GOODS, len(GOODS)), strict=True))
        character = character.model_copy(
            update={"main": shuffled[character.main], "side": shuffled[character.side]}
        )
    stalls = {
        shuffled[stall.good]: _stall(stall._replace(good=shuffled[stall.good]), dice) for stall in view.stalls
    }
    purse = dice.choices([view.purse, dice.randint(0, 120), dice.randint(250, 2200)], weights=(12, 1, 7))[0]
    borrowed = dice.randrange(50, 600, 10) if dice.random() < 0.15 else view.borrowed
    return replace(
        view,
        character=character,
        stalls=tuple(stalls[good] for good in GOODS),
        purse=purse + borrowed - view.borrowed,
        borrowed=borrowed,
    )


def _stall(stall: Stall, dice: random.Random) -> Stall:
    if dice.random() < 0.4:
        stall = stall._replace(price=round(8 * 15 ** dice.random()))  # log-uniform from 8 to 120
    if dice.random() < 0.28:
        need = dice.choice((1, 2, 2, 3, 4))
        stall = stall._replace(
            need=need, have=dice.choice((0, need, dice.randint(0, 12), dice.randint(0, 28)))
        )
    return stall


def neighbours(view: View) -> list[str]:
    return [other.name for other in CAST.values() if other.name != view.character.name]


def feel_anew(view: View, dice: random.Random, about: str = THE_PATRON) -> View:
    """Replaces its feelings with up to three random ones, usually including one for `about`."""
    others = [name for name in (*neighbours(view), THE_PATRON) if name != about]
    names = dice.sample(others, dice.choice((0, 0, 1, 1, 2)))
    if dice.random() < 0.75:
        names.insert(dice.randint(0, len(names)), about)
    return replace(view, feelings=tuple(Feeling(name, dice.choices(_FELT, _HOW_OFTEN)[0]) for name in names))


def varied(played: View, dice: random.Random) -> tuple[View, Claim | None]:
    """A played morning with random changes, and the claim of the whisper that half of them get.

    Its sign and its talk are drawn anew, since the game's own signs must be in no lesson.
    """
    view = feel_anew(widen(played, dice), dice)
    good = dice.choice((view.character.main, view.character.side))
    cause, words = dice.choice(rows(f"signs/{good}"))
    sign = Sign(good, words, None, dice.random() < 0.6).read_as(SENSES.get(cause, "calm"))
    tellers = dice.sample(neighbours(view), dice.choice((0, 1, 1, 2)))
    told, whisper = [draw_whisper(dice) for _ in tellers], draw_whisper(dice)
    rumour = Rumour(THE_PATRON, whisper.words, whisper.claim) if dice.random() < 0.5 else None
    view = replace(
        view,
        sign=sign if dice.random() < 0.8 else None,
        talk=tuple(Talk(it.claim, (name,)) for name, it in zip(tellers, told, strict=True)),
        hearsay=tuple(Hearsay(name, it.words) for name, it in zip(tellers, told, strict=True)),
        rumour=rumour,
        conviction=None,
        remarks=(),
        testimony=(),
    )
    return view, rumour.claim if rumour else None
