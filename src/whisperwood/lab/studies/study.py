"""What a run plays: a few tables, each on every seed."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from whisperwood.councils.entrants import Entrant
from whisperwood.councils.file import MODEL_FREE, CouncilFile
from whisperwood.engine.patrons import PATRONS, patron_model
from whisperwood.lab.studies.fingerprints import fingerprint
from whisperwood.minds.entry import Entry
from whisperwood.public.cast import CREATURES, CreatureId
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown
from whisperwood.world.luck import shuffled
from whisperwood.world.rules import RULES_VERSION, Rules

COUNCIL, SCRIPTED, RANDOM = "council", "scripted", "random"

LINEUP = "council"
# The parts of a study's identity that a new version may change.
MODELS, RULE_NUMBERS, VERSION = "model or model file", "set of rules", "version of Whisperwood"


@dataclass(frozen=True, slots=True)
class Table:
    """One way of filling the five seats. The `lineup` moves one seat along with each seed.

    In a duel the `duellist` replaces one of the lineup, and plays with or without a `grammar`. `shadow` is
    its opponent, who is not seated but is asked some of the same questions.
    """

    name: str
    lineup: tuple[str, ...]
    duellist: str = ""
    grammar: bool | None = None
    shadow: str = ""


class Match(NamedTuple):
    """One game."""

    seed: int
    table: str


@dataclass(frozen=True, slots=True)
class Terms:
    """What every game of a study shares. If a model plays the Patron, it is `patron_model`."""

    rules: Rules
    first_seed: int = 1
    patron: str = PATRONS[0]
    patron_model: Entrant | None = None
    version: str = str(RULES_VERSION)

    @classmethod
    def read(cls, rules: Rules, first_seed: int, patron: str) -> "Terms":
        model = patron_model(patron)
        return cls(rules, first_seed, model.name if model else patron.strip().lower(), model)


@dataclass(frozen=True, slots=True)
class Study:
    """`duellists` is empty for a comparison. A duel with no `seat` uses each seat in turn.

    `retired` names the models of an older study that are no longer in the council.
    """

    title: str
    terms: Terms
    entrants: dict[str, Entrant]
    tables: dict[str, Table]
    duellists: tuple[str, ...] = ()
    seat: CreatureId | None = None
    retired: tuple[str, ...] = ()

    @property
    def models(self) -> dict[str, Entry]:
        return {name: entrant.entry for name, entrant in self.entrants.items() if entrant.entry}

    @property
    def players(self) -> list[Entrant]:
        """Every mind that must be loaded to play the study, including a model that plays the Patron."""
        return [*self.entrants.values(), *filter(None, [self.terms.patron_model])]

    @property
    def main_tables(self) -> list[str]:
        """A seed counts once these are finished. `--alone` may add others, to some seeds or to all."""
        return [name for name in self.tables if name not in map(alone, self.models)]

    def with_alone(self, wanted: Callable[[str], bool]) -> "Study":
        """The same comparison with the `wanted` single-model tables, which go after the council's table."""
        first, *rest = (self.tables[name] for name in self.main_tables)
        added = [Table(alone(name), (name,)) for name in self.models if wanted(alone(name))]
        return replace(self, tables={table.name: table for table in (first, *added, *rest)})

    def among(self, played: Mapping[str, str]) -> "Study":
        """The same study with the line-up that really `played` it: a map from mind to model name."""
        retired, new = sorted(played.keys() - self.entrants), self.models.keys() - played
        if not retired:
            return self
        entrants = {name: Entrant(name, Entry.model_construct(repo=played[name])) for name in retired}
        entrants |= {name: one for name, one in self.entrants.items() if name not in new}
        tables = {name: self.tables[name] for name in self.main_tables}
        for name, table in tables.items():
            if self.models.keys() & table.lineup:
                tables[name] = replace(table, lineup=tuple(sorted({*table.lineup, *retired} - new)))
        return replace(self, entrants=entrants, tables=tables, retired=tuple(retired))

    def seeds(self, count: int) -> range:
        return range(self.terms.first_seed, self.terms.first_seed + count)

    def matches(self, seeds: int) -> Iterator[Match]:
        """Seed by seed, so that a run cut short is still paired."""
        return (Match(seed, table) for seed in self.seeds(seeds) for table in self.tables)

    def duel_seat(self, seed: int) -> CreatureId:
        return self.seat or CREATURES[(seed - self.terms.first_seed) % len(CREATURES)]

    def seats(self, match: Match) -> dict[str, str]:
        table = self.tables[match.table]
        lap, turn = divmod(match.seed - self.terms.first_seed, len(table.lineup))
        # Reshuffle after each full rotation, since adjacent seats grow the same good and so compete.
        order = shuffled(table.lineup, lap, "lineup")
        seats: dict[str, str] = {who: order[(at + turn) % len(order)] for at, who in enumerate(CREATURES)}
        return seats | {self.duel_seat(match.seed): table.duellist} if table.duellist else seats

    def paced_seats(self, match: Match) -> int:
        """How many seats count toward the run's pace: those of models, or all five if there is no model."""
        models = self.models
        return sum(name in models or not models for name in self.seats(match).values())

    def identity(self) -> dict[str, Any]:
        """All that decides how a game goes. The keys are worded for the message that says what changed."""
        return {
            LINEUP: _digest([self.duellists, next(iter(self.tables.values())).lineup]),
            MODELS: _digest({one.name: fingerprint(one.entry) for one in self.players if one.entry}),
            "--seed": self.terms.first_seed,
            "--days": self.terms.rules.days,
            "--patron": self.terms.patron,
            "--seat": self.seat,
            VERSION: self.terms.version,
            RULE_NUMBERS: _digest(self.terms.rules.model_dump(mode="json", exclude={"days"})),
        }


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def _lineup(council: CouncilFile) -> list[Entrant]:
    """A council's `[seats]` only say how many seats each entry gets, since the lab rotates who sits where."""
    seated = list(council.seats.values())
    if len(seated) < len(CREATURES):
        seated = [*council.models, *(name for name in MODEL_FREE if name in seated)]
    return [Entrant(name, council.models.get(name)) for name in sorted(seated)]


def _study(title: str, terms: Terms, entrants: Iterable[Entrant], tables: Iterable[Table]) -> Study:
    return Study(title, terms, {one.name: one for one in entrants}, {table.name: table for table in tables})


def alone(name: str) -> str:
    """The table at which one entry plays all five seats."""
    return f"{name} alone"


def comparison(council: CouncilFile, terms: Terms, each_alone: bool = False) -> Study:
    lineup = _lineup(council)
    names = tuple(one.name for one in lineup)
    models = any(one.entry for one in lineup)
    mixed = len(set(names)) > 1
    if each_alone and not (mixed and models):
        raise BadInputError("--alone needs a council that mixes a model with some other mind")
    tables = [Table(COUNCIL, names)] if mixed or models else []
    tables += [Table(name, (name,)) for name in (SCRIPTED, RANDOM)]
    study = _study(Path(council.name).stem, terms, [*lineup, Entrant(SCRIPTED), Entrant(RANDOM)], tables)
    return study.with_alone(lambda table: each_alone)


def duel_table(name: str, grammar: bool | None) -> str:
    return {None: f"{name} seated", True: f"{name} (grammar)", False: f"{name} (no grammar)"}[grammar]


def as_played(table: str, refused: bool) -> str:
    """A table's name as shown, which says so if the server `refused` the grammar."""
    return table.replace(" (grammar)", " (grammar refused)") if refused else table


def grammars(study: Study) -> Sequence[bool | None]:
    """A duel's conditions: with a grammar and without, or just None if neither mind is a model."""
    return list(dict.fromkeys(table.grammar for table in study.tables.values() if table.name != SCRIPTED))


def duel(
    first: Entrant,
    second: Entrant,
    rivals: CouncilFile,
    terms: Terms,
    seat: str | None = None,
    conditions: Sequence[bool] = (True, False),
) -> Study:
    """`conditions` say whether models play with a grammar, without one, or both."""
    chair = next((who for who in CREATURES if seat and who == seat.strip().lower()), None)
    if seat is not None and chair is None:
        raise BadInputError(f"--seat: {unknown('creature', seat, CREATURES)}")
    lineup = [replace(one, name=f"rival {one.name}") if one.entry else one for one in _lineup(rivals)]
    names = tuple(one.name for one in lineup)
    first = _apart(first, MODEL_FREE)
    second = _apart(second, (first.name, *MODEL_FREE))
    pair = (first.name, second.name)
    tables = [
        Table(duel_table(name, grammar), names, name, grammar, shadow="" if grammar is False else other)
        for grammar in (conditions if first.entry or second.entry else (None,))
        for name, other in (pair, pair[::-1])
    ]
    tables.append(Table(SCRIPTED, names, SCRIPTED))
    study = _study(" against ".join(pair), terms, [*lineup, Entrant(SCRIPTED), first, second], tables)
    return replace(study, duellists=pair, seat=chair)


def trial(one: Entrant, terms: Terms) -> Study:
    """One mind in each seat in turn among scripted neighbours, with its own entry's grammar setting."""
    names = dict.fromkeys((one.name, SCRIPTED))
    tables = [Table(name, (SCRIPTED,), duellist=name) for name in names]
    return _study(one.name, terms, [Entrant(SCRIPTED), one], tables)


def audience(listener: Entrant, terms: Terms) -> Study:
    """One mind in all five seats, to hear the Patron of `terms`."""
    tables = [Table(name, (name,)) for name in (listener.name, SCRIPTED)]
    return _study(terms.patron, terms, [Entrant(SCRIPTED), listener], tables)


def _apart(one: Entrant, taken: Sequence[str]) -> Entrant:
    """The entrant, with "(2)" added to its name if another mind has that name."""
    others = taken.count(one.name) - (one.built_in == one.name)
    return replace(one, name=f"{one.name} (2)") if others else one
