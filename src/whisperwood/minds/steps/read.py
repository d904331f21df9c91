"""Reading: what do these words mean? One step serves pitches, whispers and hearsay."""

from whisperwood.minds.constraints import CLOSING, choice, literal, matching, one_of, record, told_apart
from whisperwood.minds.market.claims import read_claim
from whisperwood.minds.market.words import GOOD_NAMES, SENSES
from whisperwood.minds.prompting import quoted
from whisperwood.minds.reading import Reply, read_text
from whisperwood.minds.repair.answers import Candidate
from whisperwood.minds.repair.tree import Notes
from whisperwood.minds.steps import intents, replies
from whisperwood.public.cast import PATRON
from whisperwood.public.market import CLAIMS, DIRECTIONS, GOODS, Claim
from whisperwood.public.reading import (
    ABOUT_GOOD,
    ABOUT_SOMEONE,
    ACTS,
    APPEALS,
    PRESSING,
    THEM,
    Act,
    Names,
    Reading,
    Words,
)
from whisperwood.serving.exchange import Request

_TOKENS = 48
# With all the examples, this many tokens are left for the words.
_SPARE_TOKENS = 55
_FIELDS = {True: "heard", False: "intent"}
_TIP_NAMES = {"up": "price_rise", "down": "price_fall"}
# All that a whisper or a neighbour's line can be taken for.
_OF_HEARSAY = [*(Reading("claim", (it,)) for it in CLAIMS), *(Reading(act) for act in ACTS if act != "claim")]


def prompt(heard: Words, *, tuned: bool) -> str:
    prices = ", ".join(f"{good} {price}" for good, price in heard.prices)
    words = f"{'The Patron says' if tuned else 'Message:'} {quoted(heard.words)}"
    return f"Prices: {prices}.\n" * bool(prices) + words


def labelled(heard: str, appeal: str = "", *, tuned: bool) -> str:
    fields = {_FIELDS[tuned]: heard} | ({"appeal": appeal} if appeal else {})
    return replies.reply_text(tuned, **fields)


_EXAMPLES = replies.briefed(
    intents.BRIEFING,
    [
        (prompt(Words(words), tuned=False), labelled(*reply, tuned=False))
        for words, *reply in intents.EXAMPLES
    ],
)


def _spelt(name: str) -> str:
    """A neighbour's name, as a reply has it."""
    return " ".join(replies.words_in(name))


def _named(act: Act, tuned: bool) -> str:
    return intents.NAMES[act] if not tuned else "none" if act == "chat" else act


def heard_text(reading: Reading, neighbours: Names = (), *, tuned: bool = True) -> str:
    if reading.claims:
        claims = (str(it) if tuned else f"{_TIP_NAMES[it.direction]} {it.good}" for it in reading.claims)
        return " and ".join(claims)
    subject = reading.good or _spelt(dict(neighbours).get(reading.about, reading.about))
    return f"{_named(reading.act, tuned)} {subject}".strip()


def reply_text(reading: Reading, neighbours: Names = (), *, tuned: bool = True) -> str:
    appeal = reading.appeal if reading.act in PRESSING else ""
    return labelled(heard_text(reading, neighbours, tuned=tuned), appeal, tuned=tuned)


def _rules(neighbours: Names | None, tuned: bool) -> tuple[str, str]:
    """The rules for what presses the listener, and for what does not."""

    def any_of(*acts: Act) -> str:
        return one_of([_named(act, tuned) for act in acts])

    parts = (GOODS, DIRECTIONS) if tuned else (intents.TIPS, GOODS)
    claim = ' " " '.join(map(one_of, parts))
    bare: list[Act] = [act for act in ACTS if act not in ("claim", "chat")]
    if neighbours is None:
        return claim, any_of(*bare, "chat")
    names = [spelt for _, name in neighbours if (spelt := _spelt(name))]
    pressing = [f'{claim} (" and " {claim})?', literal(_named("urges", tuned))]
    other = [
        f'{any_of(*ABOUT_GOOD)} (" " {one_of(GOODS)})?',
        f'{any_of(*ABOUT_SOMEONE)} (" " {one_of([*names, PATRON, THEM])})?',
        any_of(*(act for act in bare if act not in (*PRESSING, "for", *ABOUT_GOOD, *ABOUT_SOMEONE)), "chat"),
    ]
    if names:
        pressing.append(f'"{_named("against", tuned)} " {one_of(names)}')
        other.append(f'"{_named("for", tuned)} " {one_of(names)}')
    return " | ".join(pressing), " | ".join(other)


def request(heard: Words, *, tuned: bool) -> Request:
    pressing, other = _rules(heard.neighbours, tuned)
    fields = {_FIELDS[tuned]: matching(f"{pressing} | {other}")}
    if heard.neighbours is None:
        endings = [heard_text(it, tuned=tuned) + CLOSING for it in _OF_HEARSAY]
    else:
        key = '","appeal":"' if tuned else '", "appeal": "'
        pressing = f"({pressing}) {literal(key)} {one_of(APPEALS)}"
        fields["appeal"] = choice(APPEALS)
        endings = [key + it + CLOSING for it in APPEALS]
    asked = Request(prompt(heard, tuned=tuned), 0, _TOKENS, schema=record(fields), greedy=True)
    rule = f"({pressing} | {other})"
    examples = replies.making_room(_EXAMPLES, asked.message, _SPARE_TOKENS)
    whole = replies.constrained(asked, _FIELDS[tuned], rule, examples, tuned=tuned)
    return whole._replace(endings=(*whole.endings, *told_apart(endings)))


def parse(heard: Words, text: object) -> Reply[Reading]:
    """Never raises, and never gives a claim that the model did not state."""
    return read_text(text, replies.SHAPE, lambda answer: _reading(answer, heard.neighbours or ()), Reading())


def _as_tuned(text: str) -> str:
    """An intent, in the words that a tuned model would use."""
    for name, (meaning, _) in (intents.TIPS | intents.OTHERS).items():
        if f"{text} ".startswith(start := f"{name.replace('_', ' ')} "):
            subject = text[len(start) :]
            return f"{subject} {meaning}" if name in intents.TIPS else f"{meaning} {subject}".strip()
    return text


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
    text = " and ".join(map(_as_tuned, " ".join(words).split(" and ")))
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
