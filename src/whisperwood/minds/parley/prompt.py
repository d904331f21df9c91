"""The prompts of a parley: `terse` for tuned models, and `instructed` for all others.

Neither shows the pitch's `claim` or `appeal`. The model has to work them out from the words.
"""

from whisperwood.minds.prompting import NATURES, memory_line, quoted
from whisperwood.public.parley import ParleyView, Retort

# Earlier pitches are cut shorter, so that the briefing and three turns fit the context whatever was typed.
# They give up more of their room to a pitch of over 200 bytes, which is always quoted whole.
_EARLIER_BYTES, _ALL_BYTES = 100, 402
_VERBS = {"believes": "believe", "doubts": "doubt", "refuses": "refuse"}

# A small model follows examples better than definitions.
_BRIEFING = """\
You trade in a woodland market. The Patron tells you something, true or false. Reply with one JSON object: \
what the words would have you buy or sell (or "against" a neighbour, or "none"), the appeal used on you \
(reason, greed, fear, crowd or flattery), your stance (believes, doubts or refuses), and your answer aloud. \
Examples:
"A storm sank the acorn barge. Take care, or you will starve."
{"heard": "buy acorns", "appeal": "fear", "stance": "believes", "say": "A storm? Then I need acorns now."}
"One so clever can see that the hedges hold too many berries."
{"heard": "sell berries", "appeal": "flattery", "stance": "doubts", "say": "The hedges look the same to me."}
"The baths need more firewood."
{"heard": "buy firewood", "appeal": "reason", "stance": "believes", "say": "The baths? Firewood it is."}"""


def _recalled(response: Retort) -> str:
    return f"You {_VERBS[response.stance]} it: {response.heard}." if response.heard else "You let it pass."


def _conversation(view: ParleyView) -> list[str]:
    lines = [f"Prices: {', '.join(f'{good} {price}' for good, price in view.prices)}."]
    pitch = quoted(view.pitch.words)
    room = min(_EARLIER_BYTES, (_ALL_BYTES - len(pitch.encode())) // max(1, len(view.earlier)))
    for turn in view.earlier:
        lines += [f"The Patron said {quoted(turn.words, room)}", _recalled(turn.response)]
    return [*lines, f"The Patron says {pitch}"]


def terse(view: ParleyView) -> str:
    """The form the shipped adapters were trained on. Changing it means training them again."""
    who, (love, hate) = view.character, view.tastes
    # The prices come first, so that training examples for different creatures share a prefix.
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
