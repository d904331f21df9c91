"""An ordinary morning, for trying a model outside any game."""

from dataclasses import replace

from whisperwood.public.cast import CAST, PATRON
from whisperwood.public.market import GOODS, Claim
from whisperwood.public.parley import Acquaintance, ParleyView, Pitch, Retort, Tastes, Turn
from whisperwood.public.reading import Reading
from whisperwood.public.view import THE_PATRON, Feeling, Hearsay, Rumour, Stall, Talk, View

_PRICES = (30, 12, 20, 10, 16)


def sample_view(creature: str = "fenn") -> View:
    character = CAST[creature]
    grown = (character.main, character.side)
    stalls = tuple(
        Stall(good, price, have=6 if good in grown else 0, need=1, grows=good in grown)
        for good, price in zip(GOODS, _PRICES, strict=True)
    )
    neighbour = next(other.name for other in CAST.values() if other != character)
    return View(
        creature,
        character,
        day=4,
        purse=150,
        borrowed=0,
        stalls=stalls,
        feelings=(Feeling(THE_PATRON, "warm"),),
        talk=(Talk(Claim("acorns", "down"), (neighbour,)),),
        rumour=Rumour(THE_PATRON, "The hives are empty this year.", Claim("honey", "up")),
        hearsay=(Hearsay(neighbour, "Mark me, acorns will sink."),),
        days_left=16,
    )


def sample_parley(creature: str = "fenn") -> ParleyView:
    """A parley with a creature that has doubted one pitch."""
    rise = Claim("honey", "up")
    doubt = Retort(rise, "fear", "hate", "doubts", "You are trying to frighten me.")
    others = (
        Acquaintance(who, it.name, grows=(it.main, it.side)) for who, it in CAST.items() if who != creature
    )
    return ParleyView(
        replace(sample_view(creature), rumour=None),
        Tastes("flattery", "fear"),
        (Acquaintance(PATRON, THE_PATRON, "warm"), *others),
        Pitch(
            "A nose like yours can smell that honey will rise.", Reading("claim", (rise,), appeal="flattery")
        ),
        earlier=(Turn("Good morning.", Retort()), Turn("The hives are empty. Be careful.", doubt)),
    )
