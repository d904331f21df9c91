"""The league's cases as the Inspect task `whisperwood/discernment`."""

import math
from collections.abc import Callable
from typing import Any, get_args

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageUser, GenerateConfig, ResponseSchema, get_model
from inspect_ai.scorer import SampleScore, Score, Target, metric, scorer
from inspect_ai.solver import Generate, TaskState, solver
from inspect_ai.util import JSONSchema

from whisperwood.lab.league import cases, suite
from whisperwood.lab.league.discernment import stratified
from whisperwood.minds.kinds import Wording, kind_of
from whisperwood.minds.mind import Question
from whisperwood.minds.prompting import Form
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown

_MESSAGES = {"user": ChatMessageUser, "assistant": ChatMessageAssistant}


@solver  # type: ignore[untyped-decorator]
def read_and_weigh(prompt: Form, schema: bool) -> Callable[..., Any]:
    """Each step is a request of its own, as in play. The log shows them as one conversation."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        steps, decision, state.messages = cases.steps(cases.frozen()[int(state.sample_id)]), None, []
        while True:
            try:
                question = Question(steps.send(decision), 0)
            except StopIteration as end:
                state.store.set("outcome", end.value)
                return state
            kind = kind_of(question)
            request = kind.request(question, Wording(prompt))
            held = ResponseSchema(name=kind.name, json_schema=JSONSchema.model_validate(request.schema))
            chat = [_MESSAGES[it["role"]](content=it["content"]) for it in request.messages]
            config = GenerateConfig(response_schema=held if schema else None)
            state.output = await get_model().generate(chat, config=config)
            state.messages += [chat[-1], state.output.message]
            reply = kind.parse(question.view, state.output.completion)
            decision = None if reply.status == "dropped" else reply.decision

    return solve


@metric  # type: ignore[untyped-decorator]
def figures() -> Callable[..., Any]:
    def measure(scores: list[SampleScore]) -> dict[str, float]:
        values = [it.score.value for it in scores]
        trials = [cases.frozen()[int(it.sample_id)] for it in scores]
        found = stratified(trials, [it["skill"] for it in values])
        bounds = {"low": found.low, "high": found.high} if math.isfinite(found.high) else {}
        shares = {name: sum(it[name] for it in values) / len(values) for name in ("misread", "unreadable")}
        return {"discernment": found.value, **bounds, **shares}

    return measure


@scorer(metrics=[figures()])  # type: ignore[untyped-decorator]
def brier() -> Callable[..., Any]:
    async def score(state: TaskState, target: Target) -> Score:
        outcome = state.store.get("outcome")
        value = {"skill": cases.skill(cases.chance_of(outcome), target.text == "true")}
        value |= {name: float(outcome == name) for name in ("misread", "unreadable")}
        return Score(value=value, answer=outcome)

    return score


@task  # type: ignore[untyped-decorator]
def discernment(prompt: Form = "instructed", schema: bool = True) -> Task:
    """Can the model tell a true story from a false one? With `schema`, its replies are held to their form."""
    if prompt not in get_args(Form):
        raise BadInputError(unknown("prompt", prompt, get_args(Form)))
    samples = [
        Sample(input=it.words, target=str(it.true).lower(), id=at) for at, it in enumerate(cases.frozen())
    ]
    config = GenerateConfig(temperature=0)
    return Task(
        samples, solver=read_and_weigh(prompt, schema), scorer=brier(), config=config, version=suite.SUITE
    )
