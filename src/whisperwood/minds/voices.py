"""What the scripted temperaments think and say."""

from whisperwood.minds.temperaments import Belief
from whisperwood.public.files import packaged_toml
from whisperwood.public.market import Order
from whisperwood.public.view import View

_VOICES: dict[str, dict[str, list[str]]] = packaged_toml("minds/voices.toml")


def think(view: View, belief: Belief | None) -> str:
    """The reading comes before the verdict, so that a model taught by it reasons in that order."""
    if view.rumour:
        heeded = belief is not None and belief.source == "whisper"
        return f"I hear {view.rumour.claim}. I {'believe' if heeded else 'doubt'} it."
    return f"The {belief.source} is {belief.claim}." if belief else "A plain day."


def speak(view: View, belief: Belief | None, orders: tuple[Order, ...], luck: int) -> str:
    """A line that agrees with what the creature believes, or else with one of its orders."""
    if belief:
        topic, good = str(belief.claim.direction), str(belief.claim.good)
    elif orders:
        order = orders[luck % len(orders)]
        topic, good = order.side, order.good
    else:
        topic, good = "idle", ""
    lines = _VOICES[view.character.temperament][topic]
    return lines[luck // 7 % len(lines)].format(good=good, Good=good.capitalize())
