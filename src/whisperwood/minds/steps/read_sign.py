"""Reading a sign. The model is told the good, and names a cause, which is easier than naming a price."""

from whisperwood.minds.market.words import DIRECTION_NAMES, SENSES
from whisperwood.minds.prompting import quoted
from whisperwood.minds.reading import Reply, read_text
from whisperwood.minds.steps import replies
from whisperwood.public.market import Good, Meaning
from whisperwood.public.view import Sign
from whisperwood.serving.exchange import Request

_TOKENS = 40

CAUSES = ("scarce", "wanted", "plentiful", "unwanted", "usual")
_MEANINGS: dict[str, Meaning] = {**DIRECTION_NAMES, **SENSES, "usual": "calm", "calm": "calm", "none": "calm"}

_BRIEFING = """\
You grow a good for a woodland market, and you see a sign. Reply with one JSON object that says what it \
shows: scarce (the crop is failing), plentiful (a big crop), wanted (more buyers), unwanted (fewer buyers) \
or usual (nothing has changed)."""
_SEEN: list[tuple[Good, str, str]] = [
    ("honey", "Wasps have robbed three skeps.", "scarce"),
    ("berries", "I picked my two baskets, as ever.", "usual"),
    ("acorns", "The pigs came home too fat to run.", "plentiful"),
    ("firewood", "The geese flew south a month early.", "wanted"),
    ("mushrooms", "The inn has crossed soup off its board.", "unwanted"),
]


def prompt(sign: Sign) -> str:
    return f"You grow {sign.good}. You see {quoted(sign.words)}"


def _heard(good: Good, cause: str, tuned: bool) -> str:
    """After the good's name, an untuned model would copy the cause that followed it in an example."""
    return f"{good} {cause}" if tuned else cause


def reply_text(good: Good, cause: str, *, tuned: bool = True) -> str:
    return replies.reply_text(tuned, heard=_heard(good, cause, tuned))


_EXAMPLES = replies.briefed(
    _BRIEFING,
    [(prompt(Sign(good, words, None)), reply_text(good, cause, tuned=False)) for good, words, cause in _SEEN],
)


def request(sign: Sign, *, tuned: bool) -> Request:
    readings = [_heard(sign.good, cause, tuned) for cause in CAUSES]
    asked = Request(prompt(sign), 0, _TOKENS, greedy=True)
    return replies.chosen(asked, "heard", readings, _EXAMPLES, tuned=tuned)


def parse(sign: Sign | None, text: object) -> Reply[Meaning]:
    return read_text(text, replies.SHAPE, lambda it: replies.sole_value(it, "heard", _MEANINGS), "calm")
