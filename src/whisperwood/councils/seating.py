"""Opening a council: fetch its models, start them, and seat them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import TYPE_CHECKING, cast

from whisperwood.councils.council import Council
from whisperwood.councils.file import CouncilFile, read_council
from whisperwood.minds.entry import Entry
from whisperwood.minds.mind import Mind
from whisperwood.minds.scripted import RULE_BOUND
from whisperwood.serving.exchange import NoReplyError
from whisperwood.serving.progress import OnProgress, Progress, notice, silent
from whisperwood.support.errors import BadInputError

if TYPE_CHECKING:
    from whisperwood.serving.embedded.model import EmbeddedModel
    from whisperwood.serving.remote.model import RemoteModel


def open_council(name_or_path: str, progress: OnProgress | None = None) -> Council:
    """A built-in council or a TOML file, ready to be asked. The caller closes it."""
    return seat_council(read_council(name_or_path), progress)


def seat_council(file: CouncilFile, progress: OnProgress | None = None) -> Council:
    """A server that does not answer gets a notice and keeps its seats, since it may yet come up."""
    report = progress or silent
    for text in file.notices:
        report(notice("", text))
    with ExitStack() as opened:
        entries = file.in_play()
        minds = _model_minds(entries, report, opened) if entries else {}
        # These go last, so that free seats are dealt to the models first.
        minds |= {name: mind for name, mind in RULE_BOUND.items() if name in file.seats.values()}
        return Council(file.name, minds, file.seats, on_close=opened.pop_all().close)


def _model_minds(entries: dict[str, Entry], report: OnProgress, opened: ExitStack) -> dict[str, Mind]:
    # Imported here, so that the scripted council opens at once.
    from whisperwood.minds.model_mind import ModelMind
    from whisperwood.serving.embedded.capacity import check_capacity
    from whisperwood.serving.embedded.cores import Cores
    from whisperwood.serving.embedded.model import EmbeddedModel
    from whisperwood.serving.remote.model import RemoteModel
    from whisperwood.serving.weights.folders import gguf_bytes
    from whisperwood.serving.weights.store import prepare

    # The pool is entered first to exit last: after a failure, closing the models unblocks its threads.
    warmers = opened.enter_context(ThreadPoolExecutor(len(entries), "warm"))
    models: dict[str, EmbeddedModel | RemoteModel] = {}
    for name, entry in entries.items():
        if entry.url:
            models[name] = RemoteModel(entry, report)
            opened.callback(models[name].close)
    embedded = {name: entry for name, entry in entries.items() if not entry.url}
    try:
        check_capacity(list(embedded.values()), report)
        files = {name: prepare(entry, report) for name, entry in embedded.items()}
    except OSError as error:
        raise BadInputError(f"{error.filename}: {error.strerror}") from None
    cores = Cores({name: gguf_bytes(files[name].model) for name in embedded})
    for name, entry in embedded.items():
        models[name] = EmbeddedModel(entry, files[name], cores.share(name), tuned=entry.framed)
        opened.callback(models[name].close)
    for warming in [warmers.submit(_warm, entries[name], model, report) for name, model in models.items()]:
        warming.result()
    warmers.shutdown()
    return {name: ModelMind(entry, models[name]) for name, entry in entries.items()}


def _warm(entry: Entry, model: "EmbeddedModel | RemoteModel", report: OnProgress) -> None:
    report(Progress(entry.label, "load"))
    try:
        model.warm()
    except NoReplyError as fault:
        if not entry.url:
            from whisperwood.serving.embedded.prerequisites import check_runtime

            check_runtime()
            raise BadInputError(f"{entry.label}: {fault}") from None
        report(notice(entry.label, f"{entry.label} is not answering: {fault}"))
    else:
        if why := not entry.url and cast("EmbeddedModel", model).runtime.gpu_failure:
            report(notice("", f"{entry.label} runs on the CPU, since it did not load on the GPU: {why}"))
        report(Progress(entry.label, "ready"))
