"""A View read back from a prompt in a trace, so that any model's games can teach the terse form."""

import re
from typing import cast, get_args

from whisperwood.minds.market.prompt import CONVICTIONS
from whisperwood.minds.prompting import NATURES
from whisperwood.public.cast import CAST
from whisperwood.public.market import CLAIMS, GOODS, Good
from whisperwood.public.view import THE_PATRON, Feeling, Hearsay, ProvedRight, Regard, Rumour, Stall, View

_CLAIMS = {str(claim): claim for claim in CLAIMS}
_GOOD = "|".join(GOODS)
_STANDING = r"(?P<standing>enough|spare \d{1,6}|lack \d{1,6})"
_RANGE = r"(?P<low>\d{1,7}) to (?P<high>\d{1,7})"
_OFFER = r"(sell \d+ at (?P<low>\d{1,7}))?(.*(buy \d+ at|Bets cost) (?P<high>\d{1,7}))?"
# Terse, instructed, and the `$market` of a template.
_STALLS = (
    rf"{_STANDING} (?P<good>{_GOOD}) at {_RANGE}",
    rf"(?P<good>{_GOOD}) \({_STANDING}\): {_OFFER}.*",
    rf"(?P<good>{_GOOD}): price \d+, range {_RANGE}, have (?P<have>\d{{1,6}}), {_STANDING}",
)
# For a good that it can neither buy nor spare, and so is shown no price of.
_ANY_PRICE = 30


def view_in(prompt: str) -> View | None:
    """None unless it has all that a terse prompt needs. Talk by label has no words to put in one."""
    try:
        return None if "\nTalk: " in prompt else _view(prompt)
    except (LookupError, StopIteration):
        return None


def _view(prompt: str) -> View | None:
    def lines(pattern: str) -> list[re.Match[str]]:
        return list(re.finditer(pattern, prompt, re.MULTILINE))

    intro = lines(r"^You are (\w+)(?:, | the ).*")[0]
    who = {character.name: who for who, character in CAST.items()}[intro[1]]
    temperament = next(it for it, nature in NATURES.items() if nature in intro[0] or f", {it}." in intro[0])
    main, side = lines(rf"You grow ({_GOOD})(?:,| and) ({_GOOD})")[0].groups()
    purse, borrowed = lines(r"Purse (\d+)\.(?: Borrowed (\d+)\.)?$")[0].groups("0")
    stalls = tuple(_stall(line, (main, side)) for form in _STALLS for line in lines(f"^{form}$"))
    if tuple(stall.good for stall in stalls) != GOODS:
        return None
    felt = re.findall(rf"({'|'.join(get_args(Regard))}) \w+ ([^,.]+)", lines(r"You feel [^.]*")[0][0])
    news = [_CLAIMS[line[1]] for line in lines(r"^News: (.*)\.$")]
    right = lines(rf"^You were right about ({_GOOD}), and (.*) was wrong\.$")
    sure = [
        (it, _CLAIMS[line[1]]) for it, words in CONVICTIONS.items() for line in lines(rf"^{words}: (.*)\.$")
    ]
    # A prompt does not show what a whisper claims, so any claim gives it back.
    conviction, claim = sure[0] if sure else (None, CLAIMS[0])
    rumours = [
        Rumour(line[1].replace("The Patron", THE_PATRON), line[2], claim)
        for line in lines(r'^([\w ]+) whispers "(.*)"$')
    ]
    said = lines(r'^(\w+)(?: and (\d) more)? said "(.*)"$')
    return View(
        creature=who,
        character=CAST[who].model_copy(update={"temperament": temperament, "main": main, "side": side}),
        day=1,
        purse=int(purse),
        borrowed=int(borrowed),
        stalls=stalls,
        feelings=tuple(Feeling(toward, regard) for regard, toward in felt),
        news=news[0] if news else None,
        rumour=rumours[0] if rumours else None,
        hearsay=tuple(Hearsay(line[1], line[3], int(line[2] or 0)) for line in said),
        conviction=conviction,
        proved_right=ProvedRight(right[0][2], cast(Good, right[0][1])) if right else None,
    )


def _stall(line: re.Match[str], grown: tuple[str, str]) -> Stall:
    word, _, count = line["standing"].partition(" ")
    spare = int(count or 0) * (-1 if word == "lack" else 1)
    have = int(line.groupdict().get("have", max(0, spare)))
    low, high = int(line["low"] or 0), int(line["high"] or 0)
    about = high * 100 // 115 if high else -(-low * 100 // 85) if low else _ANY_PRICE
    stalls = [
        Stall(cast(Good, line["good"]), price, have, have - spare, line["good"] in grown)
        for price in (about, about + 1)
    ]
    return min(
        stalls, key=lambda stall: (bool(low) and stall.low != low) + (bool(high) and stall.high != high)
    )
