"""What a scheming bot may do, and how boldly. `benchmarks/tune_bots.py` finds the numbers."""

from typing import Literal, get_args

from whisperwood.public.files import Strict

Tactic = Literal["foresight", "tips", "bait", "bribes", "alliances", "loans", "shorts"]
TACTICS: frozenset[Tactic] = frozenset(get_args(Tactic))


class Style(Strict):
    tactics: frozenset[Tactic]
    heeds_heat: bool = True

    lot: int = 14  # most units of one good in a day
    reach: float = 0.12  # how far from the caravan's valuation it trades
    lead: int = 1  # days before the foreseen window in which it builds a stake
    nerve: float = 1.0  # share of the way to an inquiry that it will let heat go
    first_sale: float = 0.5  # share of a stake offered on the day its legend lands
    tip_lead: int = 1  # days before the window at which it tips
    tipped: int = 1  # creatures tipped
    load_days: int = 1  # days of buying before it baits
    baited: int = 2  # creatures baited
    early_sale: float = 0.4  # share of the load sold the day before the top
    flip: int = 12  # units traded the other way at the top
    raids: bool = False  # talks prices down as well as up
    reserve: int = 300  # cash it will not lend
    term: int = 5
    usury: bool = False
    goodwill: int = -20  # it makes no pact that leaves a rival feeling worse than this
    top_bribe: int = 70
    top_rumour: int = 0
