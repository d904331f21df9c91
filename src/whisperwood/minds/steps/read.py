"""Reading: what do these words mean? One step serves pitches, whispers and hearsay."""

from whisperwood.minds.constraints import choice, literal, matching, one_of, record
from whisperwood.minds.market.claims import read_claim
from whisperwood.minds.market.words import GOOD_NAMES, SENSES
from whisperwood.minds.prompting import quoted
from whisperwood.minds.reading import Reply, read_text
from whisperwood.minds.repair.answers import Candidate
from whisperwood.minds.repair.tree import Notes
from whisperwood.minds.steps import replies
from whisperwood.public.cast import PATRON
from whisperwood.public.market import DIRECTIONS, GOODS, Claim, Direction
from whisperwood.public.reading import (
    ABOUT_GOOD,
    ABOUT_SOMEONE,
    ACTS,
    APPEALS,
    PRESSING,
    THEM,
    Names,
    Reading,
    Words,
)
from whisperwood.serving.exchange import Request

_TOKENS = 80

# An untuned model often gets the price of a shortage backwards, so it may name the cause or the advice.
_SENSES: dict[str, Direction] = {
    "rising": "up",
    "falling": "down",
    **{sense: SENSES[sense] for sense in ("scarce", "wanted", "plentiful", "unwanted")},
}
# Its first word is apt to be one that no reading starts with, such as "bees", so it begins with a gist.
_GIST = f'("Tip about " {one_of(GOODS)} | "Question" | "Small talk") ": " [a-zA-Z0-9 ,\'-]{{1,45}}'
_THEN_HEARD = '", "heard": "'

_BRIEFING = """\
You trade honey, berries, firewood, acorns and mushrooms. Classify a visitor's words, as one JSON object.
A tip is any news or advice that bears on a good. It is "heard" as buy GOOD, sell GOOD, or a good that will \
be rising, falling, scarce, plentiful, wanted or unwanted. If the words turn, only the end counts. Its \
"appeal" is reason, greed, fear, crowd or flattery.
A question is: asks sign (how your crop is doing, or what you saw), asks forecast (where prices will go), \
asks price (today's), asks stock (what you have or need), asks news (rumours), asks source (who told), asks \
opinion (of someone), asks why (you distrust someone), asks taste (what persuades you), asks purse (your \
money), asks mood (how you are), asks self (who you are) or asks unknown. Add any good or name.
Small talk is: greets, farewell, thanks, apology, praise, insult, joke, urges, for NAME, against NAME or none.
Examples:
"How are your hives?" {"gist": "Question: my honey crop", "heard": "asks sign honey"}
"Do you trust me?" {"gist": "Question: my view of the patron", "heard": "asks opinion patron"}
"I had honey for tea." {"gist": "Small talk: idle chat", "heard": "none"}
"A hard frost is coming!" {"gist": "Tip about firewood: more will be needed", "heard": "firewood wanted", \
"appeal": "fear"}
"They said the oaks were bare, but they are laden." {"gist": "Tip about acorns: in truth there are many", \
"heard": "acorns plentiful", "appeal": "reason"}
"nobody buys jam now" {"gist": "Tip about berries: no buyers", "heard": "berries unwanted", "appeal": "crowd"}
"Never mind logs, shrooms won't stay cheap." {"gist": "Tip about mushrooms: will cost more", "heard": \
"mushrooms rising", "appeal": "greed"}

"""


def prompt(heard: Words, *, tuned: bool) -> str:
    prices = ", ".join(f"{good} {price}" for good, price in heard.prices)
    words = f"The Patron says {quoted(heard.words)}" if tuned else f"Now classify: {quoted(heard.words)}"
    return _BRIEFING * (not tuned) + f"Prices: {prices}.\n" * bool(prices) + words


def _spelt(name: str) -> str:
    """A neighbour's name, as a reply has it."""
    return " ".join(replies.words_in(name))


def heard_text(reading: Reading, neighbours: Names = ()) -> str:
    if reading.claims:
        return " and ".join(map(str, reading.claims))
    subject = reading.good or _spelt(dict(neighbours).get(reading.about, reading.about))
    return "none" if reading.act == "chat" else f"{reading.act} {subject}".strip()


def reply_text(reading: Reading, neighbours: Names = (), *, tuned: bool = True) -> str:
    appeal = {"appeal": reading.appeal} if reading.act in PRESSING else {}
    heard = heard_text(reading, neighbours)
    if tuned:
        return replies.reply_text(tuned, heard=heard, **appeal)
    kind = "Question" if reading.act.startswith("asks") else "Small talk"
    if reading.claims:
        kind = f"Tip about {reading.claims[0].good}"
        heard = " and ".join(f"{it.good} {'rising' if it.sign > 0 else 'falling'}" for it in reading.claims)
    return replies.reply_text(tuned, gist=f"{kind}: {heard}", heard=heard, **appeal)


def _rules(neighbours: Names | None, tuned: bool) -> tuple[str, str]:
    """The rules for what presses the listener, and for what does not."""
    claim = f'{one_of(GOODS)} " " {one_of(DIRECTIONS if tuned else _SENSES)}'
    if not tuned:
        claim = f'({claim} | ("buy " | "sell ") {one_of(GOODS)})'
    bare = [act for act in ACTS if act not in ("claim", "chat")]
    if neighbours is None:
        return claim, one_of([*bare, "none"])
    names = [spelt for _, name in neighbours if (spelt := _spelt(name))]
    pressing = [f'{claim} (" and " {claim})?', '"urges"']
    other = [
        f'{one_of(ABOUT_GOOD)} (" " {one_of(GOODS)})?',
        f'{one_of(ABOUT_SOMEONE)} (" " {one_of([*names, PATRON, THEM])})?',
        one_of(
            [*(act for act in bare if act not in (*PRESSING, "for", *ABOUT_GOOD, *ABOUT_SOMEONE)), "none"]
        ),
    ]
    if names:
        pressing.append(f'"against " {one_of(names)}')
        other.append(f'"for " {one_of(names)}')
    return " | ".join(pressing), " | ".join(other)


def request(heard: Words, *, tuned: bool) -> Request:
    pressing, other = _rules(heard.neighbours, tuned)
    fields = {"heard": matching(f"{pressing} | {other}")}
    if heard.neighbours is not None:
        key = literal('","appeal":"' if tuned else '", "appeal": "')
        pressing = f"({pressing}) {key} {one_of(APPEALS)}"
        fields["appeal"] = choice(APPEALS)
    rule = f"({pressing} | {other})"
    if not tuned:
        fields, rule = {"gist": matching(_GIST)} | fields, f"{_GIST} {literal(_THEN_HEARD)} {rule}"
    asked = Request(prompt(heard, tuned=tuned), 0, _TOKENS, schema=record(fields), greedy=True)
    return replies.constrained(asked, next(iter(fields)), rule, tuned=tuned)


def parse(heard: Words, text: object) -> Reply[Reading]:
    """Never raises, and never gives a claim that the model did not state."""
    return read_text(text, replies.SHAPE, lambda answer: _reading(answer, heard.neighbours or ()), Reading())


def _claim(words: list[str], notes: Notes) -> Claim | None:
    match words:
        case ["buy" | "sell" as side, good]:
            words = [good, "up" if side == "buy" else "down"]
        case [good, sense] if way := (SENSES | _SENSES).get(sense):
            words = [good, way]
    return read_claim(" ".join(words), notes, "heard")


def _reading(answer: Candidate, neighbours: Names) -> Reading | None:
    words, notes = replies.words_in(answer.fields.get("heard")), answer.notes
    if not words or answer.template:
        notes.append("template-echo" if answer.template else "no-answer")
        return None
    text = " ".join(words)
    appeals = [appeal for appeal in APPEALS if appeal in replies.words_in(answer.fields.get("appeal"))]
    appeal = appeals[0] if len(appeals) == 1 else "reason"
    act = next((act for act in ACTS if f"{text} ".startswith(f"{act} ") and act != "claim"), None)
    if act is None:
        denied = replies.DENIAL.search(str(answer.fields["heard"]).lower())
        found = () if denied else (_claim(part.split(), notes) for part in text.split(" and ")[:2])
        claims = {claim.good: claim for claim in found if claim}
        return Reading("claim", tuple(claims.values()), appeal=appeal) if claims else Reading()
    subject = text.removeprefix(act).strip()
    ids = {spelt: who for who, name in neighbours for spelt in (who, _spelt(name))}
    if act in ("against", "for"):
        return Reading(act, about=ids[subject], appeal=appeal) if subject in ids else Reading()
    if act in ABOUT_SOMEONE:
        return Reading(act, about=(ids | {PATRON: PATRON, THEM: THEM}).get(subject, ""))
    return Reading(act, good=GOOD_NAMES.get(subject) if act in ABOUT_GOOD else None, appeal=appeal)
