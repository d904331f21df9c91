"""Ask each seat for a real decision, try each model on every other step, and say how to fix any fault."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from whisperwood.councils.file import CouncilFile
from whisperwood.councils.seating import seat_council
from whisperwood.councils.trials import Trial, trials
from whisperwood.minds.entry import Entry
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Mind, OnSpeech, Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.prompting import MOST_TOKENS
from whisperwood.minds.sample import sample_view
from whisperwood.public.cast import CREATURES
from whisperwood.serving.embedded.capacity import check_capacity
from whisperwood.serving.embedded.model import EmbeddedModel
from whisperwood.serving.exchange import Completion, Model, NoReplyError, OnText, Request
from whisperwood.serving.progress import OnProgress, Progress, Tell, notice
from whisperwood.serving.remote.diagnosis import Diagnosis, diagnose, larger_context
from whisperwood.serving.remote.dialect import CONCESSIONS
from whisperwood.serving.remote.survey import loaded_by_ollama, ollama_name, survey
from whisperwood.serving.weights.store import converted, discard_damaged
from whisperwood.support.errors import BadInputError

# No tokenizer packs these prompts as tightly, so a server that counts fewer tokens has cut the prompt.
_CHARACTERS_A_TOKEN = 5.5


@dataclass
class Checkup:
    """The result of trying one entry in one seat. There is no `answer` if its model could not be opened.

    An entry's first seat also has its `trials` of the other steps, unless something is wrong already.
    """

    creature: str
    entry: str
    model: str
    answer: Answer | None = None
    legal_orders: int = 0
    diagnoses: list[Diagnosis] = field(default_factory=list)
    remark: str = ""
    trials: list[tuple[Trial, AnyAnswer]] = field(default_factory=list)


class _Watched:
    """Wraps a model to keep each prompt's completion or error, of which an `Answer` has only the text."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.outcomes: dict[str, Completion | NoReplyError] = {}

    def complete(self, request: Request, watch: OnText | None = None) -> Completion:
        try:
            self.outcomes[request.message] = completion = self._model.complete(request, watch)
        except NoReplyError as fault:
            self.outcomes[request.message] = fault
            raise
        return completion

    def close(self) -> None:
        self._model.close()


def examine(file: CouncilFile, report: OnProgress, tell: Tell) -> list[Checkup]:
    """Entries are opened one at a time, so that a broken one hides nothing about the rest."""
    for text in file.notices:
        report(notice("", text))
    seats = _seats(file)
    checkups = []
    for name in dict.fromkeys(entry for _, entry in seats):
        creatures = [who for who, entry in seats if entry == name]
        checkups += _examine_entry(file, name, creatures, report, tell)
    working = [checkup for checkup in checkups if checkup.answer and checkup.answer.status != "failed"]
    working = [checkup for checkup in working if checkup.entry in file.models]
    _check_ollamas(file, working)
    _check_memory(file, working, report)
    return sorted(checkups, key=lambda checkup: CREATURES.index(checkup.creature))


def _seats(file: CouncilFile) -> list[tuple[str, str]]:
    """The fixed seats, and the free ones shared out so that every entry which may get one has a turn."""
    free = [who for who in CREATURES if who not in file.seats]
    names = list(file.models or file.seats.values())
    turns = range(max(len(free), len(names)) if free else 0)
    return [*file.seats.items(), *((free[turn % len(free)], names[turn % len(names)]) for turn in turns)]


def _examine_entry(
    file: CouncilFile, name: str, creatures: Sequence[str], report: OnProgress, tell: Tell
) -> list[Checkup]:
    def without_repeats(step: Progress) -> None:
        # Drop the notice that a server is not answering, since the doctor reports that with its fix.
        if not (step.stage == "notice" and step.model):
            report(step)

    entry = file.models.get(name)
    alone = file.only(name) if entry else replace(file, models={}, seats=dict.fromkeys(CREATURES, name))
    checkups = [Checkup(who, name, entry.shown_as if entry else name) for who in creatures]
    try:
        if entry:
            discard_damaged(entry, report)
        council = seat_council(replace(alone, notices=()), without_repeats)
    except (BadInputError, OSError) as error:
        for checkup in checkups:
            checkup.diagnoses.append(Diagnosis(str(error), ""))
        return checkups
    mind, first = council.minds[name], checkups[0]
    ahead = trials(first.creature) if isinstance(mind, ModelMind) else []
    total = len(checkups) + len(ahead)

    def await_all(futures: Sequence[Future[Any]], doing: str, done: int) -> None:
        started = time.monotonic()
        while unfinished := wait(futures, timeout=1).not_done:
            waited = time.monotonic() - started
            tell(f"{first.model}\t{doing} for {waited:.0f} s", done + len(futures) - len(unfinished), total)
        for future in futures:
            future.result()

    with ThreadPoolExecutor(len(checkups)) as threads, council:
        # All at once, as in a game: a server may cope with one request and not with five.
        await_all([threads.submit(_trade, mind, checkup) for checkup in checkups], "trading", 0)
        for done, trial in enumerate(ahead, start=len(checkups)):
            if isinstance(mind, ModelMind) and not any(checkup.diagnoses for checkup in checkups):
                await_all([threads.submit(_try, mind, trial, first)], trial.step, done)
    if ahead:
        tell(first.model, total, total)
    return checkups


def _ask(
    mind: ModelMind, question: AnyQuestion, on_speech: OnSpeech | None = None
) -> tuple[AnyAnswer, Completion | NoReplyError | None]:
    watched = _Watched(mind.model)
    answer = ModelMind(mind.entry, watched).decide(question, on_speech)
    return answer, watched.outcomes.get(answer.messages[-1]["content"])


def _trade(mind: Mind, checkup: Checkup) -> None:
    # With no story to read, the market's is the only request.
    question = Question(replace(sample_view(checkup.creature), rumour=None, talk=(), hearsay=()), luck=1)
    if isinstance(mind, ModelMind):
        answer, outcome = _ask(mind, question)
        checkup.diagnoses += list(_of_context(mind, answer, outcome)) or _of_reply(
            mind.entry, answer, outcome
        )
        checkup.remark = _concessions(answer) or _slowness(mind, answer)
    else:
        answer = mind.decide(question)
    checkup.answer = answer
    checkup.legal_orders = sum(map(question.view.allows, answer.decision.orders))


def _try(mind: ModelMind, trial: Trial, checkup: Checkup) -> None:
    """As in a parley, the reply is watched, so a server is asked to stream it."""
    answer, outcome = _ask(mind, trial.question, lambda speech: None)
    checkup.trials.append((trial, answer))
    checkup.remark = _concessions(answer) or checkup.remark
    found = _of_reply(mind.entry, answer, outcome)
    checkup.diagnoses += (it._replace(what=f"in {trial.step}, {it.what}") for it in found)


def _concessions(answer: AnyAnswer) -> str:
    conceded = [CONCESSIONS[name] for name in answer.repairs if name in CONCESSIONS]
    return f"the server {'; it '.join(conceded)}" if conceded else ""


def _slowness(mind: ModelMind, answer: Answer) -> str:
    entry = mind.entry
    if entry.url and not answer.stand_in and answer.seconds > entry.seconds:
        return (
            "the server makes the creatures queue, so a day is slow; give it more slots: "
            "--parallel (llama-server), OLLAMA_NUM_PARALLEL (Ollama)"
        )
    large = isinstance(mind.model, EmbeddedModel) and mind.model.runtime.large
    if large and converted(entry) and not (entry.bits or entry.lean):
        return "it is large; bits = 4 in its entry would make it faster, and halve its memory"
    return ""


def _of_context(
    mind: ModelMind, answer: Answer, outcome: Completion | NoReplyError | None
) -> Iterator[Diagnosis]:
    entry = mind.entry
    if isinstance(outcome, NoReplyError):
        return
    context = mind.model.context if isinstance(mind.model, EmbeddedModel) else _served_context(entry)
    if context and context < MOST_TOKENS:
        yield _cramped(context, entry)
    elif 0 < answer.prompt_tokens < len(answer.messages[-1]["content"]) / _CHARACTERS_A_TOKEN:
        what = (
            f"the context is too small: the server silently cut the prompt to {answer.prompt_tokens} tokens"
        )
        yield Diagnosis(what, larger_context(entry))


def _of_reply(
    entry: Entry, answer: AnyAnswer, outcome: Completion | NoReplyError | None
) -> Iterator[Diagnosis]:
    if isinstance(outcome, NoReplyError):
        yield diagnose(outcome, entry)
    elif outcome and outcome.cut_short and outcome.reasoned:
        yield diagnose(NoReplyError("reasoning", "reasoning left too few tokens for the answer"), entry)
    elif outcome and outcome.cut_short and (answer.stand_in or entry.max_tokens):
        fix = "raise max_tokens, or set stop to its end-of-turn token"
        # Files from the hub have just been checked, but nothing can vouch for the user's own.
        unchecked = "; if neither helps, its weights may be damaged, so copy or save them again"
        yield Diagnosis("the reply ran out of tokens", fix + (unchecked if entry.path else ""))
    elif answer.stand_in:
        fix = "check its chat template, try grammar = false, or seat a stronger model"
        yield Diagnosis(answer.problem, fix if entry.grammar else "take grammar = false out of the entry")


def _cramped(context: int, entry: Entry) -> Diagnosis:
    what = f"the context is too small: {context} tokens, where a busy day can take {MOST_TOKENS}"
    return Diagnosis(what, larger_context(entry))


def _served_context(entry: Entry) -> int | None:
    url = str(entry.url)
    loaded = loaded_by_ollama(url, entry.api_key_env)
    if loaded is not None:
        return {ollama_name(name): tokens for name, tokens in loaded.items()}.get(ollama_name(entry.label))
    with suppress(NoReplyError):
        return survey(url, entry.api_key_env).models.get(entry.label)
    return None


def _check_ollamas(file: CouncilFile, working: Sequence[Checkup]) -> None:
    """Find models that Ollama evicts. All have just answered, so any that is not loaded was pushed out."""
    by_server: dict[tuple[str, str | None], list[Checkup]] = {}
    for checkup in working:
        if url := (entry := file.models[checkup.entry]).url:
            by_server.setdefault((url, entry.api_key_env), []).append(checkup)
    for server, checkups in by_server.items():
        loaded = loaded_by_ollama(*server)
        if loaded is None:
            continue
        cast = {ollama_name(checkup.model) for checkup in checkups}
        # Cloud models run elsewhere, and are never listed as loaded.
        gone = {name for name in cast - set(map(ollama_name, loaded)) if not name.endswith("cloud")}
        diagnosis = Diagnosis(
            f"Ollama keeps unloading the cast: it holds {len(cast - gone)} of {len(cast)} models, "
            "and loads the rest again every day",
            f"start it with OLLAMA_MAX_LOADED_MODELS={len(cast)} and OLLAMA_KEEP_ALIVE=1h, "
            "or seat models that fit in memory together",
        )
        for checkup in checkups:
            if ollama_name(checkup.model) in gone:
                checkup.diagnoses.append(diagnosis)


def _check_memory(file: CouncilFile, working: Sequence[Checkup], report: OnProgress) -> None:
    """Each embedded model fitted alone, but a game holds them all at once."""
    embedded = [checkup for checkup in working if not file.models[checkup.entry].url]
    try:
        check_capacity([file.models[name] for name in {checkup.entry for checkup in embedded}], report)
    except BadInputError as error:
        for checkup in embedded:
            checkup.diagnoses.append(Diagnosis(str(error), ""))
