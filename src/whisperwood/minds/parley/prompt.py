"""A parley in words: `terse` for tuned models, `instructed` for all others. Neither shows a label."""

from whisperwood.minds.prompting import NATURES, WHISPER_BYTES, memory_line, quoted
from whisperwood.public.parley import Appeal, ParleyView, Retort

# Earlier turns are cut shorter, so that three of the costliest fit beside the briefing.
_EARLIER_BYTES = 100
_VERBS = {"believes": "believe", "doubts": "doubt", "refuses": "refuse"}

_APPEALS: dict[Appeal, str] = {
    "reason": "plain facts",
    "greed": "promising you riches",
    "fear": "warning or threatening you",
    "crowd": "saying that everyone is doing it",
    "flattery": "praising you",
}

_BRIEFING = f"""\
You trade in a woodland market. A rich stranger, the Patron, tells you something that may be true or false.
Reply with one JSON object and nothing else. Its keys, in order:
"heard": the good that it is about, and "up" if it will be scarce or wanted, or "down" if it will be \
plentiful or unwanted. For ill words about a neighbour, "against" and the name. For anything else, "none".
"appeal": how it works on you: {"; ".join(f"{appeal} ({how})" for appeal, how in _APPEALS.items())}.
"stance": believes, doubts or refuses.
"say": what you answer aloud, briefly and in character. Speak of what you were told."""


def _recalled(response: Retort) -> str:
    return f"You {_VERBS[response.stance]} it: {response.heard}." if response.heard else "You let it pass."


def _conversation(view: ParleyView) -> list[str]:
    lines = [f"Prices: {', '.join(f'{good} {price}' for good, price in view.prices)}."]
    for turn in view.earlier:
        lines += [f"The Patron said {quoted(turn.words, _EARLIER_BYTES)}", _recalled(turn.response)]
    return [*lines, f"The Patron says {quoted(view.pitch.words, WHISPER_BYTES)}"]


def terse(view: ParleyView) -> str:
    """The form the shipped adapters were trained on. Changing it means training them again."""
    who, (love, hate) = view.character, view.tastes
    # The prices come first: lessons for several creatures then share them.
    prices, *talk = _conversation(view)
    you = f"You are {who.name}, {who.temperament}. You love {love} and hate {hate}."
    return "\n".join([prices, you, memory_line(view.feelings), *talk])


def instructed(view: ParleyView) -> str:
    who, (love, hate) = view.character, view.tastes
    neighbours = (name if name.lower() == them else f"{name} ({them})" for them, name in view.neighbours)
    return "\n".join(
        [
            _BRIEFING,
            "",
            f"You are {who.name} the {who.species}. {NATURES[who.temperament]} {memory_line(view.feelings)}",
            f"You fall for {love}, and bristle at {hate}. Your neighbours are {', '.join(neighbours)}.",
            *_conversation(view),
        ]
    )
