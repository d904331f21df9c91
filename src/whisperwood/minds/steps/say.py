"""Saying: the model puts a few points into its own voice. It is given nothing else, so it can add little."""

import re

from whisperwood.minds.constraints import free_text, matching, record
from whisperwood.minds.points import faithful, faithful_start, line
from whisperwood.minds.prompting import NATURES, quoted
from whisperwood.minds.reading import Reply, read_line, read_text
from whisperwood.minds.repair.answers import Candidate
from whisperwood.minds.steps import replies
from whisperwood.public.market import SAY_LIMIT
from whisperwood.public.speech import Cue
from whisperwood.serving.exchange import Request
from whisperwood.support.text import one_line

# The repair that is noted when a model's words strayed from its points, and the plain ones are said instead.
PLAIN = "plain-words"

_TOKENS = SAY_LIMIT + 20
_SPEECH = re.compile(r'"say"\s*:\s*"((?:[^"\\]|\\.)*)(")?')

_BRIEFING = """\
You are a creature in a woodland market. Say the given line in your own voice, briefly. Keep its key words, \
goods, names and numbers, and add no fact. Reply with one JSON object."""
_VOICED = {
    "I doubt that acorns will fall. Give me plain facts.": "Hmph, I doubt acorns will fall. Bring me facts!",
    "I can spare 3 honey.": "For you, my dear, I can spare 3 honey.",
    "I have heard nothing new.": "Alas, I have heard nothing new.",
}
_EXAMPLES = replies.briefed(
    _BRIEFING,
    [(f"Line: {quoted(plain)}", replies.reply_text(False, say=said)) for plain, said in _VOICED.items()],
)


def prompt(cue: Cue, *, tuned: bool) -> str:
    who, plain = cue.character, quoted(line(cue.points))
    if tuned:
        return f"You are {who.name}, {who.temperament}. Say {plain}"
    you = f"You are {who.name} the {who.species}. {NATURES[who.temperament]}"
    answers = f"You are answering {quoted(cue.answers)}\n" * bool(cue.answers)
    return f"{you}\n{answers}Line: {plain}"


def reply_text(said: str, *, tuned: bool = True) -> str:
    return replies.reply_text(tuned, say=said)


def _sentences(cue: Cue) -> str:
    """An untuned model runs on until it is stopped, so it gets no more sentences than the plain line has."""
    one = f"[A-Z] [a-zA-Z0-9 ,':;-]{{1,{SAY_LIMIT - 2}}} [.!?]"
    more = len(re.findall(r"[.!?] ", line(cue.points)))
    return one + f' (" " {one})?' * more


def request(cue: Cue, luck: int, *, tuned: bool) -> Request:
    rule = free_text(SAY_LIMIT) if tuned else _sentences(cue)
    asked = Request(prompt(cue, tuned=tuned), luck, _TOKENS, schema=record({"say": matching(rule)}))
    return replies.constrained(asked, "say", "say", _EXAMPLES, tuned=tuned, say=rule)


def parse(cue: Cue, text: object) -> Reply[str]:
    """Whatever the model wrote, the result is whole and true to the points."""

    def spoken(answer: Candidate) -> str | None:
        said = read_line("say", SAY_LIMIT, answer.fields.get("say"), answer.notes)
        # A line that fills the limit was ended by the grammar, and not by the model.
        if len(said) >= SAY_LIMIT:
            return None
        return said if faithful(cue.points, said.replace("’", "'"), cue.character.name) else None

    reply = read_text(text, replies.SHAPE, spoken, "")
    return reply if reply.decision else Reply(line(cue.points), "repaired", (*reply.repairs, PLAIN))


def speech_so_far(cue: Cue, text: str) -> str:
    """The spoken part of a reply that is still being written, as far as it keeps to the points."""
    if not (found := _SPEECH.search(text)):
        return ""
    words = one_line(found[1].replace("\\", "").replace("’", "'"), SAY_LIMIT).split()
    # Until the quote closes, the last word may still grow, as 3 may into 30.
    return faithful_start(cue.points, words if found[2] else words[:-1], cue.character.name)
