"""Reading: what do these words mean? One step serves pitches, whispers and hearsay."""

from whisperwood.minds.constraints import choice, grammar, literal, matching, one_of, record
from whisperwood.minds.market.claims import read_claim
from whisperwood.minds.market.words import GOOD_NAMES, SENSES
from whisperwood.minds.prompting import quoted
from whisperwood.minds.reading import Reply, read_text
from whisperwood.minds.repair.answers import Candidate
from whisperwood.minds.repair.tree import Notes
from whisperwood.minds.steps import replies
from whisperwood.public.cast import PATRON
from whisperwood.public.market import DIRECTIONS, GOODS, Claim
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

# An untuned model is asked for the cause, since it often gets the price of a shortage backwards.
_BRIEFING = """\
Someone speaks to you in a woodland market, which trades honey, berries, firewood, acorns and mushrooms. \
Reply with one JSON object that says what the words mean in the end.
For a tip, "heard" is a good and one of: scarce, wanted, dear, plentiful, unwanted, cheap. "appeal" is how \
it presses you: reason, greed, fear, crowd or flattery.
Otherwise "heard" is: against or for a neighbour; urges; asks sign, forecast, stock, news, price, source, \
opinion, why, taste, purse, mood, self or unknown; greets, farewell, thanks, apology, praise, insult, joke, \
noise or none.
"Hail wrecked the hives. Take care, or you will starve." {"heard": "honey scarce", "appeal": "fear"}
"Acorns are not running out at all." {"heard": "acorns plentiful", "appeal": "reason"}
"A hard winter is coming." {"heard": "firewood wanted", "appeal": "reason"}
"They say jam is in fashion, but nobody buys it." {"heard": "berries unwanted", "appeal": "reason"}
"dump mushrooms, buy acorns, get rich" {"heard": "mushrooms cheap and acorns dear", "appeal": "greed"}
"Don't sell your berries yet." {"heard": "berries dear", "appeal": "reason"}
"Pip cheats you." {"heard": "against pip", "appeal": "reason"}
"How are your hives?" {"heard": "asks sign honey"}
"Will acorns go up?" {"heard": "asks forecast acorns"}
"Any firewood to spare?" {"heard": "asks stock firewood"}
"What have you heard?" {"heard": "asks news"}
"And who told her?" {"heard": "asks source them"}
"Do you trust me?" {"heard": "asks opinion patron"}
"I had honey for tea." {"heard": "none"}
"""


def prompt(heard: Words, *, tuned: bool) -> str:
    prices = ", ".join(f"{good} {price}" for good, price in heard.prices)
    words = f"The Patron says {quoted(heard.words)}" if tuned else f"Now these words: {quoted(heard.words)}"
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
    return replies.reply_text(tuned, heard=heard_text(reading, neighbours), **appeal)


def _rules(neighbours: Names | None, tuned: bool) -> tuple[str, str]:
    """The rules for what presses the listener, and for what does not."""
    claim = f'{one_of(GOODS)} " " {one_of(DIRECTIONS if tuned else SENSES)}'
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
    root = f"{replies.opening('heard', tuned)} ({pressing} | {other}) {replies.CLOSE}"
    return Request(
        prompt(heard, tuned=tuned), 0, _TOKENS, grammar({"root": root}), record(fields), greedy=True
    )


def parse(heard: Words, text: object) -> Reply[Reading]:
    """Never raises, and never gives a claim that the model did not state."""
    return read_text(text, replies.SHAPE, lambda answer: _reading(answer, heard.neighbours or ()), Reading())


def _claim(words: list[str], notes: Notes) -> Claim | None:
    match words:
        case ["buy" | "sell" as side, good]:
            words = [good, "up" if side == "buy" else "down"]
        case [good, sense] if sense in SENSES:
            words = [good, SENSES[sense]]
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
