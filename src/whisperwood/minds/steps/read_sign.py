"""Reading a sign. The model is told the good, and names a cause, which is easier than naming a price."""

from whisperwood.minds.constraints import choice, one_of, record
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
You grow a good for a woodland market, and you see a sign. Reply with one JSON object that says whether it \
shows that the good will be scarce, wanted, plentiful, unwanted or usual.
You grow honey. You see "Wasps have robbed three skeps." {"heard": "honey scarce"}
You grow acorns. You see "The pigs came home too fat to run." {"heard": "acorns plentiful"}
You grow berries. You see "I picked my two baskets, as ever." {"heard": "berries usual"}
You grow firewood. You see "The geese flew south a month early." {"heard": "firewood wanted"}
You grow mushrooms. You see "The inn has crossed soup off its board." {"heard": "mushrooms unwanted"}
"""


def prompt(sign: Sign, *, tuned: bool) -> str:
    return f"{'' if tuned else _BRIEFING}You grow {sign.good}. You see {quoted(sign.words)}"


def reply_text(good: Good, cause: str, *, tuned: bool = True) -> str:
    return replies.reply_text(tuned, heard=f"{good} {cause}")


def request(sign: Sign, *, tuned: bool) -> Request:
    readings = [f"{sign.good} {cause}" for cause in CAUSES]
    schema = record({"heard": choice(readings)})
    asked = Request(prompt(sign, tuned=tuned), 0, _TOKENS, schema=schema, greedy=True)
    return replies.constrained(asked, "heard", one_of(readings), tuned=tuned)


def parse(sign: Sign | None, text: object) -> Reply[Meaning]:
    return read_text(text, replies.SHAPE, lambda it: replies.sole_value(it, "heard", _MEANINGS), "calm")
