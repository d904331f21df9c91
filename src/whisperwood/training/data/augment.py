"""Random changes to a morning from a played game, so that lessons cover cases that games seldom show."""

import random
from dataclasses import replace

from whisperwood.public.cast import CAST, TEMPERAMENTS
from whisperwood.public.market import GOODS, Good
from whisperwood.public.view import THE_PATRON, Feeling, Regard, Stall, View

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


def with_a_little_spare(view: View, good: Good, dice: random.Random) -> View:
    """Gives it a small surplus of `good`, so that a rumour can make it either buy or sell."""
    spare = dice.randint(1, 9)
    stalls = (
        stall._replace(have=stall.need + spare) if stall.good == good else stall for stall in view.stalls
    )
    return replace(view, stalls=tuple(stalls))


def at_a_small_market(played: View, who: str, dice: random.Random) -> View:
    """`who` with only one or two goods to deal in, which makes a short lesson."""
    character, stalls = CAST[who], []
    for stall in sorted(dice.sample(played.stalls, dice.choice((1, 1, 2))), key=played.stalls.index):
        grows = stall.good in (character.main, character.side)
        have = dice.randint(3, 14) if grows else dice.choice((0, 0, 0, 1, 2, 4, 7, 9, 13, 16))
        stalls.append(stall._replace(have=have, need=2, grows=grows))
    feelings = dice.choice(
        [(), (), *((Feeling(THE_PATRON, it),) for it in ("warm", "warm", "unsure", "wary"))]
    )
    return View(who, character, played.day, dice.randint(350, 1500), 0, tuple(stalls), feelings)


def neighbours(view: View) -> list[str]:
    return [other.name for other in CAST.values() if other.name != view.character.name]


def feel_anew(view: View, dice: random.Random, about: str = THE_PATRON) -> View:
    """Replaces its feelings with up to three random ones, usually including one for `about`."""
    others = [name for name in (*neighbours(view), THE_PATRON) if name != about]
    names = dice.sample(others, dice.choice((0, 0, 1, 1, 2)))
    if dice.random() < 0.75:
        names.insert(dice.randint(0, len(names)), about)
    return replace(view, feelings=tuple(Feeling(name, dice.choices(_FELT, _HOW_OFTEN)[0]) for name in names))
