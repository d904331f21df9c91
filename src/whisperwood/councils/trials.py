"""An easy question for each step of thinking besides the market's, with its right answer."""

from collections.abc import Callable
from typing import Any, NamedTuple

from whisperwood.minds.mind import AnyAnswer, AnyQuestion, Question
from whisperwood.minds.sample import sample_parley
from whisperwood.minds.steps.read import heard_text
from whisperwood.minds.steps.say import PLAIN
from whisperwood.public.judgement import Case
from whisperwood.public.market import Claim
from whisperwood.public.reading import Words
from whisperwood.public.speech import Cue, on_claim
from whisperwood.public.view import THE_PATRON, Record, Sign


class Trial(NamedTuple):
    """`shown` puts a decision into words, of which any of `right` is a good answer."""

    step: str
    question: AnyQuestion
    right: tuple[str, ...] = ()
    shown: Callable[[Any], str] = str

    def verdict(self, answer: AnyAnswer) -> str:
        if answer.stand_in:
            return answer.status
        if PLAIN in answer.repairs:
            return "strayed from its line, so the plain words were said"
        shown = self.shown(answer.decision)
        return shown + (f", but {self.right[0]} is right" if self.right and shown not in self.right else "")


def trials(creature: str) -> list[Trial]:
    view, rise, tip = sample_parley(creature), Claim("honey", "up"), "There will be no honey left by Friday."
    trusted = Case(view.character, THE_PATRON, tip, rise, "warm", Record(right=3))
    cue = Cue(creature, view.character, view.day, (on_claim("believes", rise),), tip)

    def to_read(words: str) -> AnyQuestion:
        return Question(Words(words, neighbours=view.neighbours), 0)

    return [
        Trial("reading a tip", to_read(tip), (str(rise),), heard_text),
        Trial("reading a question", to_read("Can you spare any acorns?"), ("asks stock acorns",), heard_text),
        Trial("reading a sign", Question(Sign("berries", "Blight has killed my bushes.", None), 0), ("up",)),
        Trial("weighing", Question(trusted, 0), ("believes", "sure")),
        Trial("speaking", Question(cue, 1), shown="“{}”".format),
    ]
