"""Putting many questions to one mind."""

from collections.abc import Callable, Sequence

from whisperwood.minds.mind import Answer, Question
from whisperwood.serving.progress import Tell

# Answers come back in the order of the questions.
Asker = Callable[[Sequence[Question]], list[Answer]]

_PATIENCE = 3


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
