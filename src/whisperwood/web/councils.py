"""The councils on offer to the page. Each opens in the background, since that can mean a long download."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from whisperwood.councils.council import Council
from whisperwood.councils.file import MODEL_FREE, read_council
from whisperwood.councils.seating import seat_council
from whisperwood.serving.progress import Progress
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown
from whisperwood.web.outages import WatchedMind

Readiness = Literal["closed", "opening", "ready", "failed", "absent"]


@dataclass(frozen=True, slots=True)
class Arrival:
    """The progress of one model's download and loading. `done` and `total` are bytes."""

    model: str
    stage: str = "waiting"
    done: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class Standing:
    """A council's state, as the page shows it. It never says which model plays which creature.

    A council is "absent" when a save names it but this run does not offer it. `outages` are the reasons why
    its models are not answering. They name no model, since the stand-ins would then give its creature away.
    """

    name: str
    stage: Readiness = "closed"
    reads: Literal["nothing", "english", "unknown"] = "unknown"
    models: tuple[Arrival, ...] = ()
    notices: tuple[str, ...] = ()
    problem: str = ""
    outages: tuple[str, ...] = ()


class Councils:
    """Only the `offered` councils are ever opened, so a request cannot choose another file or address."""

    def __init__(self, offered: Sequence[str]) -> None:
        self._standings = {name: Standing(name) for name in offered}
        self._open: dict[str, Council] = {}
        self._watched: dict[str, list[WatchedMind]] = {}
        self._lock = threading.Lock()

    def standings(self) -> list[Standing]:
        return [self.standing(name) for name in self._standings]

    def standing(self, name: str) -> Standing:
        outages = {mind.outage() for mind in self._watched.get(name, ())} - {""}
        return replace(self._standings.get(name) or Standing(name, "absent"), outages=tuple(sorted(outages)))

    @property
    def opening(self) -> bool:
        return any(standing.stage == "opening" for standing in self._standings.values())

    def ready(self, name: str) -> Council | None:
        """The council if it is ready, or else None. If it is still closed, this starts opening it."""
        if self.standing(name).stage == "closed":
            self.call(name)
        return self._open.get(name)

    def require(self, name: str) -> Council:
        standing = self.call(name)
        if council := self.ready(name):
            return council
        raise BadInputError(standing.problem or f"the council {name} is not ready yet")

    def call(self, name: str) -> Standing:
        """Start opening a council, or try again after a failure."""
        if name not in self._standings:
            raise BadInputError(unknown("council", name, self._standings))
        with self._lock:
            if self._standings[name].stage in ("opening", "ready"):
                return self._standings[name]
            self._standings[name] = Standing(name, "opening")
        opener = threading.Thread(target=self._fetch, args=[name], name=f"open {name}", daemon=True)
        opener.start()
        if name in MODEL_FREE:
            opener.join()
        return self._standings[name]

    def close(self) -> None:
        self._watched.clear()
        while self._open:
            self._open.popitem()[1].close()

    def _fetch(self, name: str) -> None:
        try:
            file = read_council(name)
            entries = file.in_play().values()
            small = any(not entry.url or entry.tuned for entry in entries)
            self._standings[name] = replace(
                self._standings[name],
                reads="english" if small else "unknown" if entries else "nothing",
                models=tuple(map(Arrival, dict.fromkeys(entry.label for entry in entries))),
            )
            council = seat_council(file, lambda step: self._note(name, step))
            warmed = {it.model for it in self._standings[name].models if it.stage == "ready"}
            watched = {
                key: WatchedMind(council.minds[key], entry.label in warmed)
                for key, entry in file.in_play().items()
            }
            council.minds, self._watched[name] = {**council.minds, **watched}, list(watched.values())
            self._open[name] = council
        except Exception as error:
            # Whatever went wrong, the page must hear of it, or it would wait for ever.
            why = str(error) if isinstance(error, BadInputError) else f"{type(error).__name__}: {error}"
            self._standings[name] = replace(self._standings[name], stage="failed", problem=why)
        else:
            models = tuple(Arrival(it.model, "ready") for it in self._standings[name].models)
            self._standings[name] = replace(self._standings[name], stage="ready", models=models)

    def _note(self, name: str, step: Progress) -> None:
        with self._lock:
            standing = self._standings[name]
            if step.stage == "notice":
                # A notice during a model's warm-up only says that it is not answering, as `outages` does.
                if Arrival(step.model, "load") not in standing.models:
                    standing = replace(standing, notices=(*standing.notices, step.text))
            else:
                arrivals = {arrival.model: arrival for arrival in standing.models}
                arrivals[step.model] = Arrival(step.model, step.stage, step.done, step.total)
                standing = replace(standing, models=tuple(arrivals.values()))
            self._standings[name] = standing
