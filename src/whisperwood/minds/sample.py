"""An ordinary morning, for trying a model outside any game."""

from whisperwood.public.cast import CAST
from whisperwood.public.market import GOODS, Claim
from whisperwood.public.parley import ParleyView, Pitch, Retort, Tastes, Turn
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
    """A parley at its third and last turn, when the prompt is longest."""
    doubt = Retort(Claim("honey", "up"), "fear", "hate", "doubts", "You are trying to frighten me.")
    return ParleyView(
        creature,
        CAST[creature],
        day=4,
        tastes=Tastes("flattery", "fear"),
        feelings=(Feeling(THE_PATRON, "warm"),),
        prices=tuple(zip(GOODS, _PRICES, strict=True)),
        neighbours=tuple((who, other.name) for who, other in CAST.items() if who != creature),
        earlier=(Turn("Good morning.", Retort()), Turn("The hives are empty. Be careful.", doubt)),
        pitch=Pitch("A nose like yours can smell what that means.", Claim("honey", "up"), "flattery"),
    )
