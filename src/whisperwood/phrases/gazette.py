"""The day's gazette. It only fills templates from public events, so it cannot give away a secret."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from whisperwood.phrases import catalogue, phrase
from whisperwood.public.events import Event, PublicDay

# A smaller move, in percent, is not news.
_NEWSWORTHY = 10
_FRONT_PAGE = ("exiled", "frozen", "fined", "inquiry", "ruined", "margin_call")


@dataclass(frozen=True, slots=True)
class Gazette:
    headline: str
    lines: tuple[str, ...]


def tell(event: Event, names: Mapping[str, str], language: str = "en", section: str = "event") -> str:
    """`names` gives each creature's name by its id."""
    who, other = (
        names.get(someone) or catalogue(language).get(f"account.{someone}", "")
        for someone in (event.who, event.other)
    )
    return phrase(
        f"{section}.{event.kind}", language, who=who, other=other, good=event.good, amount=event.amount
    )


def gazette(day: PublicDay, names: Mapping[str, str], language: str = "en") -> Gazette:
    front = [tell(e, names, language) for kind in _FRONT_PAGE for e in day.events if e.kind == kind]
    back = [tell(e, names, language) for e in day.events if e.kind not in (*_FRONT_PAGE, "took_side")]
    lines = [*front, *_price_news(day, language), *_camps(day, names, language), *back]
    if day.landed:
        return Gazette(_worded(day.landed.title, language), (_worded(day.landed.tale, language), *lines))
    return Gazette(lines[0] if lines else phrase("gazette.quiet", language), tuple(lines[1:]))


def _worded(text: Mapping[str, str], language: str) -> str:
    """A user's own legend may come in one language only."""
    return text.get(language) or next(iter(text.values()), "")


def _camps(day: PublicDay, names: Mapping[str, str], language: str) -> list[str]:
    """One line for each side in yesterday's quarrel, the larger first."""
    camps: dict[tuple[str, str], list[str]] = {}
    for event in day.events:
        if event.kind == "took_side":
            camps.setdefault((event.other, event.good), []).append(names[event.who])
    return [
        phrase(
            "gazette.camp" if others else "event.took_side",
            language,
            others=", ".join(others),
            who=last,
            other=names[leader],
            good=good,
        )
        for (leader, good), (*others, last) in sorted(camps.items(), key=lambda camp: -len(camp[1]))
    ]


def _price_news(day: PublicDay, language: str) -> list[str]:
    # Halves round up, as they do on the page.
    moves = {good: math.floor(100 * (it.price / it.before - 1) + 0.5) for good, it in day.quotes.items()}
    return [
        phrase(
            "gazette.rises" if percent > 0 else "gazette.falls",
            language,
            good=good,
            percent=abs(percent),
            price=day.quotes[good].price,
        )
        for good, percent in sorted(moves.items(), key=lambda move: -abs(move[1]))
        if abs(percent) >= _NEWSWORTHY
    ]
