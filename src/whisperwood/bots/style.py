"""What a scheming bot may do, and how boldly. `benchmarks/tune_bots.py` finds the numbers."""

from typing import Literal

from whisperwood.public.parley import Appeal
from whisperwood.support.files import Strict

Tactic = Literal["foresight", "tips", "bait", "bribes", "alliances", "loans", "shorts", "slurs", "scouting"]


class Style(Strict):
    tactics: frozenset[Tactic]
    appeal: Appeal | Literal["weakness"] | None = None  # with none it whispers, and never parleys
    heeds_heat: bool = True
    buys: bool = True  # on a foreseen rise

    lot: int = 18  # most units of one good in a day
    reach: float = 0.14  # how far from the caravan's valuation it trades
    lead: int = 1  # days before the foreseen window in which it builds a stake
    nerve: float = 0.9  # share of the way to an inquiry that it will let heat go
    first_sale: float = 0.5  # share of a stake offered on the day its legend lands

    tip_room: int = 2  # it tips only a card more days off than this
    least_ears: int = 2  # willing listeners that it wants before it baits
    load: int = 18  # units it takes on each day before a story
    load_days: int = 0  # days of that before the bait
    waves: int = 2  # days of whispering
    run: int = 3  # days from the first whisper to the top
    early_sale: float = 0.5  # share of the load sold the day before the top
    flip: int = 12  # units traded the other way at the top of a lie
    raids: bool = False  # baits prices down instead of up

    reserve: int = 600  # cash it will not lend
    term: int = 3
    usury: bool = False
    goodwill: int = -20  # it makes no pact that leaves a rival feeling worse than this
    top_hush: int = 0  # the most it pays for each kind of bribe
    top_cool: int = 0
    top_gift: int = 50
    top_rumour: int = 0
