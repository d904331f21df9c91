"""Putting many questions to one mind."""

from collections.abc import Callable, Sequence

from whisperwood.minds.mind import Answer, Question
from whisperwood.serving.progress import Tell

# Answers come back in the order of the questions.
Asker = Callable[[Sequence[Question]], list[Answer]]

_PATIENCE = 3


def one_by_one(decide: Callable[[Question], Answer], doing: str, tell: Tell) -> Asker:
    """A model that fails a few times running is not waited for again: its last failure answers the rest."""

    def ask(questions: Sequence[Question]) -> list[Answer]:
        answers: list[Answer] = []
        for question in questions:
            gone = [answer.status for answer in answers[-_PATIENCE:]] == ["failed"] * _PATIENCE
            answers.append(answers[-1] if gone else decide(question))
            tell(doing, len(answers), len(questions))
        return answers

    return ask
