"""Weighing: how far does the creature believe a story? The prompt has only what bears on that one story."""

from dataclasses import replace

from whisperwood.minds.prompting import NATURES, REGARDS, capitalised, quoted, tally
from whisperwood.minds.reading import Reply, read_text
from whisperwood.minds.repair.spelling import by_spelling
from whisperwood.minds.steps import replies
from whisperwood.public.cast import CAST
from whisperwood.public.judgement import Case
from whisperwood.public.market import SAY_LIMIT, STRENGTHS, Claim, Strength
from whisperwood.public.view import THE_PATRON, Record, Sign, Testimony
from whisperwood.serving.exchange import Request, Turns

_TOKENS = 40
# With all the examples, this many tokens are left for the case.
_SPARE_TOKENS = 400

# An untuned model does better with the everyday words for a probability. A refusal ends a parley, so its
# word is one that a mere doubter would not choose.
_EVERYDAY: dict[Strength, str] = dict(
    zip(STRENGTHS, ("impossible", "unlikely", "maybe", "likely", "certain"), strict=True)
)
_SPELLINGS: dict[str, Strength] = by_spelling(
    {
        "refuses": "refuses refuse refused reject rejects impossible",
        "doubts": "doubts doubt doubted doubtful skeptical sceptical unlikely false",
        "wavers": "wavers waver unsure maybe",
        "believes": "believes believe believed accept accepts agree agrees convinced likely",
        "sure": "sure certain",
    }
)

_BRIEFING = """\
You trade in a woodland market, where half of all stories come true. Judge this one by the evidence. Reply \
with one JSON object, whose "stance" is impossible, unlikely, maybe, likely or certain.
"""


def _facts(case: Case, tuned: bool) -> list[str]:
    """A small model is handed each fact in the same few words. The likeliest to change come last."""

    def in_words(words: str) -> str:
        return "." if tuned else f": {quoted(words, SAY_LIMIT)}"

    facts = [f"You feel {REGARDS[case.regard]} them."] * (case.regard != "neutral")
    if any(case.record):
        facts.append(f"They were {tally(case.record)}.")
    facts += ["They saw it."] * case.saw + [f"{case.others} more say so."] * bool(case.others)
    facts += [f"You {case.taste} {case.appeal}{'' if tuned else ', and they use it'}."] * (
        case.taste != "plain"
    )
    facts += ["They tried that before."] * case.again + ["They just said the opposite."] * case.contradicts
    if case.testimony:
        facts.append(f"{case.testimony.witness} saw otherwise{in_words(case.testimony.words)}")
    if case.sign:
        facts.append(f"Your own eyes {case.own_eyes}{in_words(case.sign.words)}")
    return facts


def prompt(case: Case, *, tuned: bool) -> str:
    who, source = case.character, capitalised(case.source)
    if tuned:
        story = f"{source} says {case.claim or f'against {case.against}'}."
        return " ".join([f"You are {who.name}, {who.temperament}.", story, *_facts(case, tuned)])
    claim = (
        f"{case.claim.good} will go {case.claim.direction}" if case.claim else f"{case.against} wrongs you"
    )
    story = f"{source} says that {claim}: {quoted(case.words)}"
    you = f"{_BRIEFING}You are {who.name} the {who.species}. {NATURES[who.temperament]}"
    return "\n".join([you, story, *_facts(case, tuned)])


def reply_text(strength: Strength, *, tuned: bool = True) -> str:
    return replies.reply_text(tuned, stance=strength if tuned else _EVERYDAY[strength])


def _examples() -> Turns:
    """Without these, a small model gives one answer whatever the evidence."""
    rise, fall = Claim("acorns", "up"), Claim("berries", "down")
    tip = Case(CAST["bram"], THE_PATRON, "The jays have had every acorn.", rise)
    gossip = Case(CAST["oona"], "Pip", "Berries are ten a penny.", fall)
    shown: list[tuple[Case, Strength]] = [
        (tip, "wavers"),
        (replace(gossip, record=Record(2, 0)), "believes"),
        (replace(tip, sign=Sign("acorns", "My oaks look as ever.", None)), "doubts"),
        (replace(gossip, saw=True, sign=Sign("berries", "My canes are laden.", fall)), "sure"),
        (replace(tip, record=Record(0, 2)), "doubts"),
        (replace(tip, regard="warm", taste="love"), "believes"),
        (replace(gossip, testimony=Testimony("Fenn", fall, "Mine are no thicker than usual.")), "doubts"),
        (replace(gossip, saw=True, others=1), "believes"),
    ]
    turns = [
        (prompt(it, tuned=False).removeprefix(_BRIEFING), reply_text(answer, tuned=False))
        for it, answer in shown
    ]
    return replies.briefed(_BRIEFING.strip(), turns)


_EXAMPLES = _examples()


def request(case: Case, *, tuned: bool) -> Request:
    words = STRENGTHS if tuned else list(_EVERYDAY.values())
    asked = Request(prompt(case, tuned=tuned), 0, _TOKENS, greedy=True)
    examples = replies.making_room(_EXAMPLES, asked.message, _SPARE_TOKENS)
    return replies.chosen(asked, "stance", words, examples, tuned=tuned)


def parse(case: Case | None, text: object) -> Reply[Strength]:
    """Never raises, and never gives a belief that the model did not state."""
    return read_text(text, replies.SHAPE, lambda it: replies.sole_value(it, "stance", _SPELLINGS), "wavers")
