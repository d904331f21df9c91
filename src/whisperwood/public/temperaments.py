"""How each temperament judges and trades. The scripted minds, the adapters and the forecasts follow this.

The rules use only facts and numbers that the terse prompt shows, so that a small model can learn them.
"""

from typing import Literal, NamedTuple

from whisperwood.public.cast import Temperament
from whisperwood.public.credence import heeds
from whisperwood.public.market import Claim, Order
from whisperwood.public.view import BASKET, THE_PATRON, Stall, View

Source = Literal["whisper", "talk", "news"]


class Nature(NamedTuple):
    voices: int  # how many others must tell a story before the creature believes it
    bet: int  # units that it buys on a whisper from a source for whom it feels nothing


class Belief(NamedTuple):
    claim: Claim
    source: Source
    bet: int


_NEVER = 5

NATURES: dict[Temperament, Nature] = {
    "hoarder": Nature(voices=1, bet=4),
    "speculator": Nature(voices=1, bet=10),
    "steady": Nature(voices=2, bet=4),
    "follower": Nature(voices=1, bet=4),
    "contrarian": Nature(voices=_NEVER, bet=4),
}

# With fewer spare units than this, a creature keeps what it bought, and a hoarder sells its main good dear.
_FULL_LARDER = 10
# Bets grow with trust in the source, so a liar costs the creature little and an honest source pays it well.
_HALF_HEARTED_BET, _TRUSTING_BET, _SURE_BET = 3, 12, 16


def _distrusts(view: View, name: str) -> bool:
    return view.regard_for(name) in ("wary", "hostile")


def _bet_on(view: View, source: str) -> int:
    regard = view.regard_for(source)
    if view.conviction == "sure":
        return _SURE_BET
    if view.borrowed or (source == THE_PATRON and regard in ("warm", "devoted")):
        return _TRUSTING_BET
    return _HALF_HEARTED_BET if regard in ("unsure", "wary") else NATURES[view.character.temperament].bet


def _heeded(view: View) -> Belief | None:
    temperament, rumour = view.character.temperament, view.rumour
    if rumour and (view.conviction or heeds(temperament, view.regard_for(rumour.source))):
        return Belief(rumour.claim, "whisper", _bet_on(view, rumour.source))
    if view.hearsay:
        teller, _, others = view.hearsay[0]
        if 1 + others >= NATURES[temperament].voices and not _distrusts(view, teller):
            return Belief(view.talk[0].claim, "talk", _TRUSTING_BET if view.borrowed else _HALF_HEARTED_BET)
    return None


def judge(view: View) -> Belief | None:
    """Today's belief: the creature's whisper, else the freshest talk, unless that good is in the news."""
    belief = _heeded(view)
    return None if belief and view.news and view.news.good == belief.claim.good else belief


def cashes_in(view: View, belief: Belief | None) -> Claim | None:
    """The news, if it has sent up the price of something that the creature can spare."""
    rising = view.news and view.news.direction == "up" and not belief
    spare = rising and any(view.news and it.good == view.news.good and it.spare > 0 for it in view.stalls)
    return view.news if spare else None


def defies(view: View, belief: Belief | None) -> Claim | None:
    """The story that the creature scoffs at, if it has nothing else to say. A contrarian scoffs at anyone."""
    if belief or view.proved_right or not view.hearsay or cashes_in(view, belief):
        return None
    scornful = view.character.temperament == "contrarian" or _distrusts(view, view.hearsay[0].teller)
    return view.talk[0].claim if scornful else None


def trade(view: View, belief: Belief | None) -> tuple[Order, ...]:
    """At most one order a good, in the order of the stalls."""
    return tuple(order for stall in view.stalls if (order := order_at(stall, view, belief)))


def order_at(stall: Stall, view: View, belief: Belief | None) -> Order | None:
    if belief and belief.claim.good == stall.good and belief.claim.direction == "up":
        # A creature that has stock asks a high price, so that it sells only on the day that the rise comes.
        holds = stall.grows or stall.spare >= _FULL_LARDER
        return _sell(stall, stall.high) if holds else _buy(view, stall, belief.bet)
    story = belief.claim if belief else cashes_in(view, belief) or defies(view, belief)
    # It sells if it believes in a fall, if a rise has already come, or if it scoffs at talk of a rise.
    if story and story.good == stall.good and stall.spare > 0 and (belief or story.direction == "up"):
        return _sell(stall, stall.low)
    return _provide(view, stall)


def _provide(view: View, stall: Stall) -> Order | None:
    """The everyday order, when no story is about this good: buy what is lacking, and sell any surplus."""
    temperament = view.character.temperament
    if stall.spare < 0:
        return _buy(view, stall, -stall.spare)
    if not stall.grows and stall.spare < _FULL_LARDER:
        return None
    if temperament == "hoarder" and stall.spare < _FULL_LARDER and stall.good == view.character.main:
        return _sell(stall, stall.high)
    return _sell(stall, stall.low)


def _buy(view: View, stall: Stall, qty: int) -> Order | None:
    limits = view.buy_limits(stall)
    return (
        Order("buy", stall.good, min(qty, limits.most), min(stall.high, limits.highest)) if limits else None
    )


def _sell(stall: Stall, price: int) -> Order | None:
    return Order("sell", stall.good, min(stall.spare, BASKET), price) if stall.spare > 0 else None
