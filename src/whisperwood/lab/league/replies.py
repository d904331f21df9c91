"""Putting the cases to a model. Each reply is kept as it comes, so that a run can be continued."""

import json
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, cast

from pydantic import TypeAdapter, ValidationError

from whisperwood.councils.entrants import Entrant, open_entrants
from whisperwood.lab.league import cases, suite
from whisperwood.lab.league.cases import Outcome, Step, Trial
from whisperwood.lab.league.ideal import evidence
from whisperwood.lab.runner import Watch
from whisperwood.lab.studies.fingerprints import described, fingerprint
from whisperwood.lab.studies.journal import locked
from whisperwood.lab.studies.match import UnansweredError
from whisperwood.lab.studies.recheck import ASKED_AGAIN, OtherCheckpointError, recheck_model
from whisperwood.lab.studies.record import Witness
from whisperwood.minds.kinds import kind_of
from whisperwood.minds.mind import Mind, Question, Status
from whisperwood.minds.model_mind import ModelMind
from whisperwood.public.judgement import Case
from whisperwood.public.reading import Words
from whisperwood.serving.remote.dialect import CONCESSIONS
from whisperwood.support.errors import BadInputError

FILE = "replies.jsonl"


@dataclass(frozen=True, slots=True)
class Heading:
    """The first line of the file. A yardstick has no `model`, and no replies are kept for it."""

    mind: str
    suite: str
    version: str
    fingerprint: Any = None
    model: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    step: str
    prompt: str
    reply: str
    status: Status
    reasoning: str = ""
    conceded: tuple[str, ...] = ()


_HEADING, _REPLY = TypeAdapter(Heading), TypeAdapter(Reply)


def _key(step: Step) -> str:
    if isinstance(step, Words):
        return f"read | {step.words}"
    if not isinstance(step, Case):
        return f"sign | {step.good} | {step.words}"
    heard = [step.sign.words, step.sign.meaning] if step.sign else []
    heard += [step.testimony.witness, step.testimony.words] if step.testimony else []
    return " | ".join(["weigh", step.character.name, step.source, step.words, *evidence(step), *heard])


@cache
def _decision(step: Step, text: str) -> Any:
    reply = kind_of(Question(step, 0)).parse(step, text)
    return None if reply.status == "dropped" else reply.decision


class Followed(NamedTuple):
    """There is no `outcome` while the mind has still to answer the `next` step."""

    outcome: Outcome | None
    replies: list[Reply]
    next: Step | None = None


@dataclass(slots=True)
class Replies:
    heading: Heading
    by_step: dict[str, Reply] = field(default_factory=dict)

    def follow(self, trial: Trial) -> Followed:
        steps, given, decision = cases.steps(trial), list[Reply](), None
        try:
            while reply := self.by_step.get(_key(step := steps.send(decision))):
                given.append(reply)
                decision = _decision(step, reply.reply)
        except StopIteration as end:
            return Followed(end.value, given)
        return Followed(None, given, step)

    def unasked(self, trials: Iterable[Trial]) -> list[Step]:
        """Steps of one kind go together, so that a server can reuse the start of their prompts."""
        waiting = {_key(step): step for trial in trials if (step := self.follow(trial).next)}
        return [waiting[key] for key in sorted(waiting)]

    def ask(
        self, mind: Mind, trials: list[Trial], lanes: int, advance: Callable[[int, int], None]
    ) -> Iterator[Reply]:
        """Yields each new reply. Raises UnansweredError if the server keeps failing."""
        pool = ThreadPoolExecutor(lanes)
        try:
            while steps := self.unasked(trials):
                total = len(self.by_step) + len(steps)
                answers = pool.map(lambda step: mind.decide(Question(step, 0)), steps)
                for step, it in zip(steps, answers, strict=True):
                    if it.status == "failed":
                        raise UnansweredError(self.heading.mind, it.problem)
                    conceded = tuple(name for name in it.repairs if name in CONCESSIONS)
                    reply = Reply(_key(step), it.messages[-1]["content"], it.raw, it.status, it.reasoning)
                    self.by_step[reply.step] = reply = replace(reply, conceded=conceded)
                    yield reply
                    advance(len(self.by_step), total)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    @property
    def notes(self) -> list[str]:
        refused = {what for it in self.by_step.values() for what in it.conceded}
        return [f"The server of {self.heading.mind} {CONCESSIONS[what]}." for what in sorted(refused)]


def _whole_lines(path: Path) -> list[bytes]:
    """A killed run may have left half a line at the end."""
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


def recorded(folder: Path) -> Replies | None:
    try:
        if not (lines := [json.loads(line) for line in _whole_lines(folder / FILE)]):
            return None
        replies = {it.step: it for it in map(_REPLY.validate_python, lines[1:])}
        return Replies(_HEADING.validate_python(lines[0]), replies)
    except (OSError, ValueError, ValidationError):
        raise BadInputError(f"{folder / FILE} is damaged, and has been left as it is") from None


def _line(it: Heading | Reply) -> bytes:
    return json.dumps({name: getattr(it, name) for name in it.__dataclass_fields__}).encode() + b"\n"


def put_cases(one: Entrant, trials: list[Trial], folder: Path, lanes: int, watch: Watch) -> None:
    """Asks whatever `folder` lacks. Raises UnansweredError if the server leaves some of it unanswered."""
    known_by = one.entry and json.loads(json.dumps(fingerprint(one.entry)))
    with locked(folder), ExitStack() as opened:
        replies = recorded(folder)
        if replies and replies.by_step and replies.heading.fingerprint != known_by:
            raise BadInputError(f"{folder} holds a run with another model or model file; choose a new --out")
        finished = replies is not None and not replies.unasked(trials)
        if finished and not (one.entry and one.entry.url):
            return
        try:
            mind = open_entrants([one], opened, watch.loading)[one.name]
            if replies and one.entry and one.entry.url:
                _recheck(cast(ModelMind, mind), replies, watch)
        except (UnansweredError, BadInputError) as fault:
            # A finished score needs no server. Another checkpoint behind the same name is refused.
            if finished and not isinstance(fault, OtherCheckpointError):
                return
            raise
        if not (replies and replies.by_step):
            model = described(one.entry) if one.entry else None
            replies = Replies(Heading(one.name, suite.SUITE, version("whisperwood"), known_by, model))
            (folder / FILE).write_bytes(_line(replies.heading))
        with (folder / FILE).open("r+b") as file:
            file.truncate(file.seek(sum(len(line) + 1 for line in _whole_lines(folder / FILE))))
            for reply in replies.ask(mind, trials, lanes, watch.asking) if one.entry else ():
                file.write(_line(reply))
                file.flush()


def _recheck(mind: ModelMind, replies: Replies, watch: Watch) -> None:
    """Weighings are asked again, since two checkpoints are likelier to differ there than in a reading."""
    asked = (it.case for it in cases.frozen() if _key(it.case) in replies.by_step)
    witnesses = [
        Witness(replies.heading.mind, mind.request(Question(case, 0), grammar=mind.entry.grammar), reply)
        for case, reply in [(it, replies.by_step[_key(it)].reply) for it in asked][:ASKED_AGAIN]
    ]
    for caution in recheck_model(replies.heading.mind, mind.model, witnesses):
        watch.say(caution)
