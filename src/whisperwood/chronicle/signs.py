"""Each sign that a creature saw, what it made of it and what came to pass. All secret until the game ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whisperwood.engine.game import Day
from whisperwood.minds.mind import Answer
from whisperwood.phrases.signs import sign_in
from whisperwood.public.cast import CreatureId
from whisperwood.public.events import Tale
from whisperwood.public.market import Good, Meaning
from whisperwood.saves.store import Save
from whisperwood.world.state import Seen


@dataclass(frozen=True, slots=True)
class SignRead:
    """`read` is what `model` first made of the sign, or None if its reply could not be understood.

    If a `stand_in` decided on every day of the sign, the reading is no model's. `legend` is the first that
    `lands` on the good within the days that a sign tells of. If the game ended before either, it is not
    `settled`.
    """

    day: int
    who: str
    good: Good
    words: str
    translations: dict[str, str]
    oblique: bool
    meaning: Meaning
    read: Meaning | None
    model: str
    stand_in: bool
    legend: Tale | None
    lands: int | None
    settled: bool


def signs_read(save: Save, days: Sequence[Day]) -> Iterator[SignRead]:
    """`days` are the last days of a game. A sign is kept in mind for several, and is given only once."""
    readers: dict[tuple[CreatureId, Seen], Answer] = {}
    for day in days if save.rules.signs.chance else ():
        for who, creature in save.dawn(day.number)[0].creatures.items():
            if (seen := creature.seen) and seen.day >= days[0].number and who in day.answers:
                first = readers.get((who, seen))
                readers[who, seen] = first if first and not first.stand_in else day.answers[who]
    for (who, seen), answer in readers.items():
        horizon, written = min(seen.day + save.rules.signs.ahead, save.rules.days), sign_in(seen.words)
        ahead = (day.report.public for day in days if seen.day <= day.number <= horizon)
        landing = next((it for it in ahead if it.landed and it.landed.good == seen.good), None)
        yield SignRead(
            day=seen.day,
            who=who,
            good=seen.good,
            words=seen.words,
            translations={"fr": written.french} if written else {},
            oblique=bool(written and written.oblique),
            meaning=seen.meaning,
            read=None if answer.stand_in else answer.decision.reads,
            model=answer.model,
            stand_in=answer.stand_in,
            legend=landing.landed if landing else None,
            lands=landing.day if landing else None,
            settled=bool(landing) or horizon <= days[-1].number,
        )
