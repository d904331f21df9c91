"""What became of each story that the Patron told: how it was taken, whom it reached, and what it earned."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from whisperwood.chronicle.accounts import Position
from whisperwood.chronicle.tellings import Telling
from whisperwood.engine.game import Day
from whisperwood.public.market import CLAIMS, Claim
from whisperwood.public.parley import Heard, Slur
from whisperwood.world.moves import Bribe, Parley, Whisper
from whisperwood.world.said import Utterance, same_story
from whisperwood.world.schemes.whispers import is_true
from whisperwood.world.state import World

# A hearer that "agrees" said in a parley that it believed, and then never acted on it. One that "forgets" had
# the story replaced by a later one before the market opened.
Fate = Literal["believes", "agrees", "forgets", "doubts"]


@dataclass(frozen=True, slots=True)
class Tip:
    """A whisper, a story or slur told in a `parley`, or a rumour that `to` was `paid` to spread.

    It is known by its `day` and by `move`, its place among that day's moves. `turns` are the places of all
    the moves that told it. `claim` is what its first believer took it to mean, and otherwise its `label`.
    `true` judges that claim, and is None for the player's own words if no model made anything of them.

    `trail` has each creature's first telling of each kind. `believers` has the day on which each believer
    took up the claim. `earned` is the whole profit on each position in that good that was open while the
    story was believed. If several stories served one position, its profit is `shared` evenly between them.
    """

    day: int
    move: int
    turns: list[int]
    to: str
    paid: bool
    parley: bool
    label: Heard
    claim: Heard
    words: str
    own_words: bool
    true: bool | None
    fate: Fate
    believers: dict[str, int]
    trail: list[Telling]
    earned: int
    shared: bool


@dataclass(eq=False)
class Story:
    """A tip that is still being followed. `truths` are the claims that were true on the day it was told."""

    first: Utterance
    turns: list[int]
    move: Whisper | Parley | Bribe
    claim: Heard
    truths: frozenset[Claim]
    read_by_model: bool
    fate: Fate = "doubts"
    last_told: int = 0
    trail: list[Telling] = field(default_factory=list)

    @property
    def believers(self) -> dict[str, int]:
        if isinstance(self.claim, Slur) and self.fate == "believes":
            return {self.move.to: self.first.day}
        return {it.who: it.day for it in self.trail if it.kind == "retells"}

    def add(self, telling: Telling) -> None:
        if not self.trail:
            self.fate, self.claim = "believes", telling.claim
        if telling.kind not in ("scoffs", "denies") and telling.claim == self.claim:
            telling = replace(telling, kind="retells")
        elif telling.kind == "retells":
            telling = replace(telling, kind="alters")
        if not any((it.who, it.kind) == (telling.who, telling.kind) for it in self.trail):
            self.trail.append(telling)

    def served(self, position: Position) -> bool:
        """The caravan heeds yesterday's talk, so a story moves a price for a day after its last telling."""
        on_its_good = isinstance(self.claim, Claim) and self.claim.good == position.good
        overlaps = position.opened <= self.last_told + 1 and self.first.day <= position.until
        return bool(self.trail) and on_its_good and overlaps


class Tracker:
    """Given the days in order, it follows each of the Patron's stories through the record."""

    def __init__(self) -> None:
        self._stories: list[Story] = []
        # The story that each utterance descends from, by the utterance's id.
        self._origins: dict[str, Story] = {}

    def follow(self, morning: World, day: Day, tellings: Sequence[Telling]) -> list[Story]:
        """Returns the stories begun that day."""
        known = len(self._stories)
        for said in day.report.said:
            for ousted in filter(None, map(self._origins.get, said.ousts)):
                if ousted.first.day == said.day:
                    ousted.fate = "forgets"
            if said.move is not None and said.id not in self._origins:
                self._begin(said, said.move, morning, day)
            elif said.kind in ("answer", "line") and (story := self._origins.get(said.source)):
                self._origins[said.id] = story
                _carry(story, said)
        for telling in tellings:
            if telling.heard and (story := self._origins.get(telling.heard.id)):
                story.add(telling)
        return self._stories[known:]

    def _begin(self, first: Utterance, place: int, morning: World, day: Day) -> None:
        if first.meaning and isinstance(move := day.moves[place], Whisper | Parley | Bribe):
            turns = same_story(first, day.report.said)
            answers = (day.answers[who] for who in first.hearers)
            story = Story(
                first,
                [it.move for it in turns if it.move is not None],
                move,
                first.meaning,
                truths=frozenset(claim for claim in CLAIMS if is_true(morning, claim)),
                read_by_model=any(it.messages and not it.stand_in for it in answers),
            )
            self._stories.append(story)
            self._origins |= {it.id: story for it in turns}

    def tips(self, positions: Sequence[Position]) -> list[Tip]:
        earned, shared = Counter[Story](), set[Story]()
        for position in positions:
            served = [story for story in self._stories if story.served(position)]
            shared.update(served if len(served) > 1 else ())
            for at, story in enumerate(served):
                # These whole numbers differ by one at most, and add up to the profit exactly.
                earned[story] += (position.earned + at) // len(served)
        return [_tip(story, earned[story], story in shared) for story in self._stories]


def _carry(story: Story, said: Utterance) -> None:
    if said.kind == "line":
        story.last_told = said.day
    elif isinstance(story.claim, Claim):
        story.fate = "agrees" if said.stance == "believes" else "doubts"
    elif said.stance == "believes":
        # A slur takes effect as soon as it is believed, and is never retold at market.
        story.fate = "believes"


def _tip(story: Story, earned: int, shared: bool) -> Tip:
    first, move = story.first, story.move
    unheard = first.kind != "pitch" and move.words and story.read_by_model and not story.trail
    return Tip(
        day=first.day,
        move=story.turns[0],
        turns=story.turns,
        to=move.to,
        paid=first.kind == "rumour",
        parley=first.kind == "pitch",
        label=first.label or story.claim,
        claim=story.claim,
        words=first.words,
        own_words=bool(move.words),
        true=None if unheard else story.claim in story.truths,
        fate=story.fate,
        believers=story.believers,
        trail=list(story.trail),
        earned=earned,
        shared=shared,
    )
