"""What became of each whisper: how it was heard, whom it reached, and what it earned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from whisperwood.chronicle.tellings import Telling
from whisperwood.engine.game import Day
from whisperwood.public.cast import PATRON, CreatureId
from whisperwood.public.market import Claim, Good
from whisperwood.world.moves import Bribe, Parley, Whisper, claim_told
from whisperwood.world.schemes.gossip import beliefs, fresh_stories
from whisperwood.world.schemes.magistrate import position
from whisperwood.world.schemes.whispers import is_true, words_for
from whisperwood.world.state import World

# Long enough for a story to rise, go stale and fall.
_AFTERMATH_DAYS = 7
_MOST_TELLINGS = 16


@dataclass(frozen=True, slots=True)
class Tip:
    """A whisper, a story told in a `parley`, or a rumour that `to` was `paid` to spread.

    It is known by its `day` and by `move`, its place among that day's moves. `claim` is what its first
    believer took it to mean, and otherwise its `label`. `true` judges that claim, and is None for the
    player's own words if no model made anything of them. `believers` gives the day on which each creature
    caught it, from the tip itself or from another who had, and `trail` the words that it went by.
    `earned` is the Patron's profit on that good over the week from `day`, and is `shared` if another tip's
    week on it overlaps.
    """

    day: int
    move: int
    to: str
    paid: bool
    parley: bool
    label: Claim
    claim: Claim
    words: str
    own_words: bool
    true: bool | None
    believers: dict[str, int]
    trail: list[Telling]
    earned: int
    shared: bool


@dataclass(eq=False)
class _Story:
    morning: World
    place: int
    move: Whisper | Parley | Bribe
    label: Claim
    read: bool = False
    heard: Claim | None = None
    believers: dict[str, int] = field(default_factory=dict)
    trail: list[Telling] = field(default_factory=list)

    @property
    def claim(self) -> Claim:
        return self.heard or self.label


def _stories(morning: World, day: Day) -> Iterator[_Story]:
    """A parley tells one for each claim that was heard in it."""
    responses = {place: answer.decision for place, _, answer in day.exchanges}
    told = set()
    for place, move in enumerate(day.moves):
        if isinstance(move, Whisper | Bribe) and (label := claim_told(move)):
            yield _Story(morning, place, move, label)
        elif isinstance(move, Parley) and isinstance(heard := responses[place].heard, Claim):
            if (move.to, heard) not in told:
                meant = move.pitch.claim
                yield _Story(morning, place, move, meant if isinstance(meant, Claim) else heard, heard=heard)
            told.add((move.to, heard))


def _is_in_ear(story: _Story, who: CreatureId, morning: World) -> bool:
    ear, move = morning.creatures[who].ear, story.move
    if not ear or ear.day != morning.day:
        return False
    if isinstance(move, Bribe):
        return ear.source == move.to
    parleyed = ear.claim if ear.conviction else None
    return (ear.source, who, parleyed) == (PATRON, move.to, story.heard)


class Tracker:
    """It is given the days in order, and follows each tip from ear to mouth."""

    def __init__(self) -> None:
        self._stories: list[_Story] = []
        self._ears: dict[str, _Story] = {}
        # The tips to which each creature owes what it expects.
        self._owed: dict[str, set[_Story]] = {}

    def follow(self, morning: World, day: Day, tellings: Sequence[Telling]) -> None:
        for story in _stories(morning, day):
            self._stories.append(story)
            for who in (who for who in morning.present if _is_in_ear(story, who, morning)):
                self._ears[who] = story
                story.read |= bool(day.answers[who].messages) and not day.answers[who].stand_in
        believed, talk = beliefs(day.report.ledger), fresh_stories(morning)
        twisted = {it.who: it.source for it in tellings if it.kind == "twists"}
        owed: dict[str, set[_Story]] = {}
        for who in morning.present:
            claim = day.answers[who].decision.expects
            if claim and who in believed:
                self._ears[who].heard = self._ears[who].heard or claim
                owed[who] = {self._ears[who]}
            elif claim and claim == morning.creatures[who].expects:
                owed[who] = self._owed.get(who, set())
            elif claim:
                tellers = [twisted[who]] if who in twisted else talk.get(claim, [])
                owed[who] = {it for teller in tellers for it in self._owed.get(teller, ())}
            for story in owed.get(who, ()):
                if who in believed or claim == story.claim:
                    story.believers.setdefault(who, day.number)
        for telling in tellings:
            passed = owed[telling.who] if telling.who in believed else self._owed.get(telling.source, set())
            for story in (it for it in passed if len(it.trail) < _MOST_TELLINGS):
                story.trail.append(telling)
        self._owed = owed

    def tips(self, days: Sequence[Day]) -> list[Tip]:
        return [_tip(story, self._stories, days) for story in self._stories]


def _tip(story: _Story, stories: Sequence[_Story], days: Sequence[Day]) -> Tip:
    morning, move, claim = story.morning, story.move, story.claim
    week = days[morning.day - 1 : morning.day - 1 + _AFTERMATH_DAYS]
    near = [other for other in stories if abs(other.morning.day - morning.day) < _AFTERMATH_DAYS]
    unheard = move.words and story.read and not story.heard
    return Tip(
        day=morning.day,
        move=story.place,
        to=move.to,
        paid=isinstance(move, Bribe),
        parley=isinstance(move, Parley),
        label=story.label,
        claim=claim,
        words=words_for(morning, story.label, move.words),
        own_words=bool(move.words),
        true=None if unheard else is_true(morning, claim),
        believers=dict(story.believers),
        trail=list(story.trail),
        earned=_earned(week, claim.good, position(morning, claim.good)),
        shared=any(other is not story and other.claim.good == claim.good for other in near),
    )


def _earned(week: Sequence[Day], good: Good, held: int) -> int:
    profit = 0
    for day in week:
        quote = day.report.public.quotes[good]
        entries = [entry for entry in day.report.ledger if entry.good == good]
        rotted, fees = (sum(e.amount for e in entries if e.kind == kind) for kind in ("rot", "fee"))
        profit += held * (quote.price - quote.before) - rotted * quote.price - fees
        held += day.report.auctions[good].net_bought(PATRON) - rotted
    return profit
