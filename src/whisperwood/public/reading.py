"""What words can be taken to mean."""

from dataclasses import dataclass
from typing import Literal, get_args

from whisperwood.public.market import Claim, Good

Appeal = Literal["reason", "greed", "fear", "crowd", "flattery"]
# These press the listener to believe something. "urges" presses the last claim again.
Pressing = Literal["claim", "against", "urges"]
AboutGood = Literal["asks sign", "asks forecast", "asks stock", "asks news", "asks price"]
AboutSomeone = Literal["asks source", "asks opinion", "asks why"]
AboutItself = Literal["asks taste", "asks purse", "asks mood", "asks self", "asks unknown"]
SmallTalk = Literal["greets", "farewell", "thanks", "apology", "praise", "insult", "joke", "chat", "noise"]
Act = Literal[Pressing, "for", AboutGood, AboutSomeone, AboutItself, SmallTalk]

APPEALS: tuple[Appeal, ...] = get_args(Appeal)
ACTS: tuple[Act, ...] = get_args(Act)
PRESSING: tuple[Act, ...] = get_args(Pressing)
ABOUT_GOOD: tuple[Act, ...] = get_args(AboutGood)
ABOUT_SOMEONE: tuple[Act, ...] = get_args(AboutSomeone)

# The subject of a question such as "And who told her?": whoever was last spoken of.
THEM = "them"

# The id and the name of each creature.
Names = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Reading:
    """A "claim" has one or two `claims`. Other acts may be about a `good`, or about someone.

    `about` is a creature's id, "patron" or THEM.
    """

    act: Act = "chat"
    claims: tuple[Claim, ...] = ()
    good: Good | None = None
    about: str = ""
    appeal: Appeal = "reason"


@dataclass(frozen=True, slots=True)
class Words:
    """Words to be read. It holds no secret, so a reading may be shown before the words are said.

    Only a scripted mind is given the `label`. `neighbours` is None outside a parley, where all that matters
    is one claim or none. `prices` are there only if the words name a number.
    """

    words: str
    label: Reading = Reading()
    prices: tuple[tuple[Good, int], ...] = ()
    neighbours: Names | None = None
