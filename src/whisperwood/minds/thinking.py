"""How a model thinks through a morning or a parley: in small steps, with one request for each."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from whisperwood.minds.kinds import kind_of
from whisperwood.minds.market.request import broke_off
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, OnSpeech, Question, Status, Step
from whisperwood.minds.points import fitting, line
from whisperwood.minds.steps.say import PLAIN
from whisperwood.minds.voices import market_points, thought
from whisperwood.public.judgement import Case, consider
from whisperwood.public.market import Meaning, Strength
from whisperwood.public.parley import ParleyView, Retort
from whisperwood.public.reading import Reading, Words
from whisperwood.public.retorts import retort
from whisperwood.public.speech import Cue, Point, quotes
from whisperwood.public.view import Sign

# The repair that is noted when a market reply's line broke off, or left out the sign that was to be told.
UNSAID = "line-set-aside"

Ask = Callable[[AnyQuestion, OnSpeech | None], AnyAnswer]


class _SilenceError(Exception):
    """The model gave no reply. Asking it the later steps would only multiply the wait."""


def _leaves_out_a_sign(said: str, points: tuple[Point, ...]) -> bool:
    return any(point.topic == "sign" and not quotes(said, point.words) for point in points)


class Thinking:
    """One train of thought. It is the model's `Judge`, and keeps each step that it takes."""

    def __init__(self, ask: Ask, on_speech: OnSpeech | None = None) -> None:
        self._ask, self._on_speech = ask, on_speech
        self._taken: list[tuple[AnyQuestion, AnyAnswer]] = []

    def read(self, words: Words) -> Reading | None:
        # A model is given no label, so there is nothing to read in a story that was told without words.
        reading: Reading | None = self._judge(replace(words, label=Reading())) if words.words else Reading()
        return reading

    def read_sign(self, sign: Sign) -> Meaning | None:
        meaning: Meaning | None = self._judge(sign._replace(claim=None))
        return meaning

    def weigh(self, case: Case) -> Strength | None:
        strength: Strength | None = self._judge(case)
        return strength

    def at_market(self, question: Question, stand_in: Callable[[], Any]) -> Answer:
        try:
            reads, verdicts, outlook = consider(question.view, self)
        except _SilenceError:
            return self._summed(replace(self._taken[-1][1], decision=stand_in()))
        view = replace(question.view, outlook=outlook)
        traded: Answer = self._take(Question(view, question.luck))
        if traded.stand_in:
            return self._summed(replace(traded, decision=stand_in()), traded)
        decision, repairs = replace(traded.decision, reads=reads, verdicts=verdicts), traded.repairs
        if outlook and not decision.thought:
            decision = replace(decision, thought=thought(view))
        points = market_points(view, decision) if outlook else ()
        if decision.say and (broke_off(decision.say, repairs) or _leaves_out_a_sign(decision.say, points)):
            decision, repairs = replace(decision, say=""), (*repairs, UNSAID)
        if points and not decision.say:
            said = self._take(Question(Cue(view.creature, view.character, view.day, points), question.luck))
            plain = said.stand_in or PLAIN in said.repairs
            decision = replace(decision, say=line(points) if plain else said.decision)
            repairs += (PLAIN,) * plain
        return self._summed(replace(traded, decision=decision, repairs=repairs), traded)

    def in_parley(self, question: Question[ParleyView]) -> Answer[Retort]:
        """A stand-in hears nothing, since a scripted answer would give the pitch's label away."""
        view = question.view
        try:
            response = retort(view, self)
        except _SilenceError:
            response = None
        if not response:
            return self._summed(replace(self._taken[-1][1], decision=Retort()))
        decided, told = self._taken[-1][1] if response.heard else self._taken[0][1], fitting(response.told)
        cue = Cue(view.creature, view.character, view.day, told, view.pitch.words)
        said = self._take(Question(cue, question.luck))
        if said.stand_in:
            return self._summed(replace(said, decision=Retort()))
        repairs = tuple(dict.fromkeys(note for _, step in self._taken for note in step.repairs))
        whole = replace(response, told=told, say=said.decision)
        status: Status = "clean" if all(it.status == "clean" for _, it in self._taken) else "repaired"
        return self._summed(replace(decided, decision=whole, status=status, repairs=repairs))

    def _take(self, question: AnyQuestion) -> AnyAnswer:
        answer = self._ask(question, self._on_speech)
        self._taken.append((question, answer))
        return answer

    def _judge(self, view: object) -> Any:
        answer = self._take(Question(view, 0))
        if answer.status == "failed":
            raise _SilenceError
        return None if answer.stand_in else answer.decision

    def _summed(self, answer: AnyAnswer, apart: AnyAnswer | None = None) -> AnyAnswer:
        """The answer with the time of all steps. Each is listed, unless it is the one set `apart`."""
        steps = tuple(
            Step(
                kind_of(asked).name,
                it.messages[-1]["content"],
                it.raw,
                it.status,
                it.prompt_tokens,
                it.completion_tokens,
                it.messages[:-1],
            )
            for asked, it in self._taken
            if it is not apart
        )
        return replace(answer, steps=steps, seconds=sum(it.seconds for _, it in self._taken))
