"""Putting many questions to one mind."""

from collections.abc import Callable, Sequence
from typing import Any

from whisperwood.minds.mind import Answer, AnyAnswer, Mind, Question
from whisperwood.public.judgement import Case
from whisperwood.public.market import Meaning, Strength
from whisperwood.public.reading import Reading, Words
from whisperwood.public.view import Sign
from whisperwood.serving.progress import Tell
from whisperwood.support.errors import BadInputError

# Answers come back in the order of the questions.
Asker = Callable[[Sequence[Question]], list[Answer]]

_PATIENCE = 3

# What a probe's row says where the model's reply could not be understood.
NO_ANSWER = "no answer"


class SilentModelError(BadInputError):
    """A model gave no reply, which says nothing of how well it reads."""


def answered(answer: AnyAnswer) -> bool:
    """Whether the model itself answered, and not its scripted stand-in."""
    if answer.status == "failed":
        raise SilentModelError(f"{answer.model} is not answering: {answer.problem}")
    return not answer.stand_in


class StepByStep:
    """A mind as a `Judge`, so that a probe takes only the steps that it measures."""

    def __init__(self, mind: Mind, luck: int = 0) -> None:
        self._mind, self._luck = mind, luck

    def read(self, words: Words) -> Reading | None:
        reading: Reading | None = self._ask(words)
        return reading

    def read_sign(self, sign: Sign) -> Meaning | None:
        meaning: Meaning | None = self._ask(sign)
        return meaning

    def weigh(self, case: Case) -> Strength | None:
        strength: Strength | None = self._ask(case)
        return strength

    def _ask(self, view: object) -> Any:
        answer = self._mind.decide(Question(view, self._luck))
        return answer.decision if answered(answer) else None


def one_by_one(decide: Callable[[Question], Answer], doing: str, tell: Tell) -> Asker:
    """After a few failures in a row the model is no longer asked, and the remaining answers are failures."""

    def ask(questions: Sequence[Question]) -> list[Answer]:
        answers: list[Answer] = []
        for question in questions:
            gone = [answer.status for answer in answers[-_PATIENCE:]] == ["failed"] * _PATIENCE
            answers.append(answers[-1] if gone else decide(question))
            tell(doing, len(answers), len(questions))
        return answers

    return ask
