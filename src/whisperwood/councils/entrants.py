"""The minds that the lab can seat, and how they are named on a command line."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from whisperwood.councils.file import MODEL_FREE, CouncilFile, located, read_council
from whisperwood.councils.seating import seat_council
from whisperwood.minds.entry import Entry
from whisperwood.minds.insisting import insistent
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Mind, OnSpeech
from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.minds.scripted import RULE_BOUND, SCRIPTED
from whisperwood.public.judgement import by_the_labels
from whisperwood.public.market import Decision
from whisperwood.public.trading import with_routine
from whisperwood.public.view import View
from whisperwood.serving.progress import OnProgress
from whisperwood.serving.settings import locate
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import first_mistake, unknown
from whisperwood.support.text import readable

Decide = Callable[[View], Decision]


@dataclass(frozen=True, slots=True)
class Entrant:
    """A model's `entry`, a Python `function`, a ready `mind`, or else the built-in mind of its name."""

    name: str
    entry: Entry | None = None
    function: Decide | None = None
    mind: Mind | None = None

    @property
    def built_in(self) -> str | None:
        """Which built-in mind this is, if any. A second copy of one has a name such as "scripted (2)"."""
        return None if self.entry or self.function or self.mind else self.name.partition(" ")[0]


@cache
def _decisions() -> TypeAdapter[Decision]:
    return TypeAdapter(Decision)


@dataclass(frozen=True, slots=True)
class FunctionMind:
    """A user's Python function as a mind. Unlike a model's, its errors are raised for its author to see."""

    name: str
    function: Decide
    slow: bool = False

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer:
        # A user's function is asked about the market alone.
        if not isinstance(question.view, View):
            return SCRIPTED.decide(question)
        decision = self.function(question.view)
        if not isinstance(decision, Decision):
            raise BadInputError(f"{self.name} returned {type(decision).__name__}, not a Decision")
        try:
            checked = _decisions().validate_python(_decisions().dump_python(decision, warnings=False))
        except ValidationError as error:
            raise BadInputError(f"{self.name} returned a bad Decision: {first_mistake(error)}") from None
        return Answer(by_the_labels(question.view, with_routine(question.view, checked)), self.name)


def open_entrants(
    entrants: Sequence[Entrant], opened: ExitStack, report: OnProgress | None
) -> dict[str, Mind]:
    """Open the entrants' minds, by name. Closing `opened` unloads the models."""
    models = CouncilFile("", {one.name: one.entry for one in entrants if one.entry})
    council = opened.enter_context(seat_council(models, report))
    minds = {name: insistent(mind) for name, mind in council.minds.items()}
    for one in entrants:
        if one.function:
            minds[one.name] = FunctionMind(one.name, one.function)
        elif one.mind:
            minds[one.name] = one.mind
        elif one.built_in:
            minds[one.name] = RULE_BOUND[one.built_in]
    return minds


def entrant(typed: str | Decide, council: CouncilFile | None = None, prompt: Form | None = None) -> Entrant:
    """A built-in mind, an entry of `council`, COUNCIL:ENTRY, a file of one model, a path, or a repo."""
    if callable(typed):
        return Entrant(getattr(typed, "__name__", type(typed).__name__), function=typed)
    word, own = typed.strip().lower(), council.models if council else {}
    if word in MODEL_FREE:
        return Entrant(word)
    name, entry = (word, own[word]) if word in own else _model(typed.strip(), list(own))
    if prompt:
        entry = entry.model_copy(update={"prompt": prompt, "template": None})
    return Entrant(readable(name), entry)


def _model(typed: str, entries: list[str]) -> tuple[str, Entry]:
    path = locate(typed, Path.cwd())
    if path.suffix.lower() == ".toml":
        models = read_council(typed).models
        if len(models) != 1:
            raise BadInputError(f"{typed} has {len(models)} models; name one, as in {typed}:ENTRY")
        return next(iter(models.items()))
    if typed and _exists(path):
        entry = located(Entry.read({"path": typed}, typed), Path.cwd(), typed)
        # An adapter is assumed to want the terse prompt, since that is what `train` teaches.
        return path.resolve().name, entry.model_copy(update={"prompt": TUNED_FORM} if entry.adapter else {})
    if "://" in typed and not typed.startswith("https://huggingface.co/"):
        raise BadInputError(
            "a served model needs a council file, with its url and name; then give FILE:ENTRY"
        )
    file, _, key = typed.lower().rpartition(":")
    if len(file) > 1 and "://" not in typed:
        source = typed[: len(file)]
        models = read_council(source).models
        if key not in models:
            raise BadInputError(f"{source}: {unknown('model', key, models)}")
        return f"{Path(source).stem}:{key}", models[key]
    if typed.startswith((".", "/", "~")) or "\\" in typed or path.suffix.lower() == ".gguf":
        raise BadInputError(f"there is no {path}")
    if "/" not in typed:
        mistake = unknown("mind", typed, [*entries, *MODEL_FREE])
        raise BadInputError(f"{mistake} (or give COUNCIL:ENTRY, a path, or a repo such as owner/model)")
    return typed.rstrip("/").rpartition("/")[2], Entry.read({"repo": typed}, typed)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False


def base_of(tuned: Entrant, prompt: Form | None = None) -> Entrant:
    """The same model without its adapter. By default it gets the instructed prompt, which suits it best."""
    if not (tuned.entry and tuned.entry.adapter):
        raise BadInputError(f"{tuned.name} has no adapter, and so no base; name the mind that it should meet")
    entry = Entry.read(
        tuned.entry.model_dump() | {"adapter": None, "prompt": prompt or "instructed"}, tuned.name
    )
    return Entrant(f"{tuned.name} base", entry)
