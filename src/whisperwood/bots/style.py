"""What a scheming bot may do, and how boldly. `benchmarks/tune_bots.py` finds the numbers."""

from typing import Literal

from whisperwood.public.reading import Appeal
from whisperwood.support.files import Strict

# With "craft" a bot minds the witnesses and its own record.
Tactic = Literal[
    "foresight",
    "tips",
    "bait",
    "bribes",
    "alliances",
    "loans",
    "shorts",
    "slurs",
    "scouting",
    "asking",
    "craft",
]


class Style(Strict):
    tactics: frozenset[Tactic]
    appeal: Appeal | Literal["weakness"] | None = None  # with None the bot only whispers, and never parleys
    heeds_heat: bool = True
    buys: bool = True  # whether it buys ahead of a foreseen rise

    lot: int = 18  # most units of one good in a day
    reach: float = 0.14  # how far its limit prices are from the caravan's valuation, as a share
    lead: int = 1  # how many days before a legend can land it starts to build a stake
    nerve: float = 0.9  # the most heat it accepts, as a share of the heat that opens an inquiry
    first_sale: float = 0.5  # share of a stake offered on the day its legend lands

    tip_room: int = 2  # it tips a legend only if that is more than this many days away
    least_ears: int = 2  # the fewest willing listeners for which it tells a lie
    load: int = 18  # units that it buys or shorts each day before telling a story
    load_days: int = 0  # days spent building that position before telling a lie
    waves: int = 2  # days of whispering
    run: int = 3  # days from the first whisper until it gets out
    early_sale: float = 0.5  # share of the position closed on the day before it gets out
    flip: int = 12  # units traded the other way as it gets out of a lie, to gain from the swing back

    # A story's promise is counted in the repute of the voices that would tell it.
    least_promise: int = 200  # with no story that promises this much, it waits
    witness_cost: float = 5  # the voices that one denial cancels
    tip_worth: float = 1.5  # on the promise of a tip on the card, which builds a record
    omen_worth: float = 0.6  # on that of a rise that a sign bears out, since the price will not swing back
    fall_worth: float = 0.45  # on that of a fall, which no creature's buying helps along

    reserve: int = 600  # cash it will not lend
    term: int = 3
    usury: bool = False
    goodwill: int = -20  # it makes no pact that leaves a rival feeling worse than this
    top_hush: int = 0  # the most it pays for each kind of bribe
    top_cool: int = 0
    top_gift: int = 50
    top_rumour: int = 0
    top_silence: int = 0
