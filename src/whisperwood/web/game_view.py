"""All that the browser is sent while a game lasts. It is picked from what the Patron may know."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from whisperwood.chronicle.accounts import Accounts
from whisperwood.chronicle.evenings import Evening
from whisperwood.chronicle.reactions import Reaction
from whisperwood.chronicle.tellings import Telling
from whisperwood.chronicle.tips import Tip
from whisperwood.engine.game import Day
from whisperwood.minds.mind import AnyAnswer
from whisperwood.minds.scripted import RULE_BOUND
from whisperwood.minds.steps.say import PLAIN
from whisperwood.minds.translation import speech_translations
from whisperwood.phrases import LANGUAGES
from whisperwood.phrases.gazette import Gazette, gazette
from whisperwood.public.cast import CREATURES
from whisperwood.public.events import Event, Quote, Season, Tale
from whisperwood.public.market import CLAIMS, SAY_LIMIT, WHISPER_LIMIT, Claim, Good
from whisperwood.public.parley import TURNS
from whisperwood.saves.saved_game import SavedGame
from whisperwood.support.text import one_line
from whisperwood.web.councils import Standing
from whisperwood.web.jottings import Jotting, jottings
from whisperwood.web.parley_view import Answering, ParleyTurn, answered
from whisperwood.web.replies import Problem, refusal
from whisperwood.web.story import Advice, lesson
from whisperwood.world.legends import tale_of
from whisperwood.world.moves import Bribe, Move
from whisperwood.world.patron.acting import objection
from whisperwood.world.patron.advice import offers
from whisperwood.world.patron.desk import Desk, desk
from whisperwood.world.patron.forecast import Forecast, forecast
from whisperwood.world.report import Cause
from whisperwood.world.rules import Rules
from whisperwood.world.said import quarrel_in
from whisperwood.world.schemes.whispers import words_for
from whisperwood.world.state import Lot


@dataclass(frozen=True, slots=True)
class Pulse:
    """What the page polls for. It says which creatures have decided, but never what they decided."""

    revision: str
    decided: dict[str, bool]
    council: Standing
    answering: Answering | None


@dataclass(frozen=True, slots=True)
class State:
    """`legends` is filled only in the sandbox. It is sorted by name, so it hides the order of the deck.

    `offers` are the allowed moves that notices may suggest, and `hindrances` say why the others are refused.
    Only the story has a `lesson`. `unlettered` creatures are played without a model, so they cannot read.
    """

    id: str
    started: str
    difficulty: str
    revision: str
    days_played: int
    desk: Desk
    moves: list[Move]
    pulse: Pulse
    numbers: dict[str, float]
    stock_words: dict[str, str]
    legends: list[Tale]
    sandbox: bool
    forecast: Forecast | None
    offers: dict[str, Move]
    hindrances: dict[str, Problem]
    lesson: Advice | None
    tips: list[Tip]
    parleys: list[ParleyTurn]
    unlettered: list[str]
    jottings: dict[str, list[Jotting]]


@dataclass(frozen=True, slots=True)
class Voice:
    """What a creature said aloud, which may be nothing. `translations` are by language.

    `plain` words are said in place of a model's, when those strayed from what it had to say.
    """

    say: str
    translations: dict[str, str]
    expects: Claim | None
    stand_in: bool
    plain: bool


@dataclass(frozen=True, slots=True)
class Quarrel:
    """It opens with the teller's line at market. The witness's `denial` and the `rejoinder` follow."""

    teller: str
    witness: str
    story: Claim
    denial: Voice
    rejoinder: Voice


@dataclass(frozen=True, slots=True)
class Market:
    quote: Quote
    book: tuple[Lot, ...]
    causes: tuple[Cause, ...]


@dataclass(frozen=True, slots=True)
class PastDay:
    """`gazette` is keyed by language."""

    day: int
    season: Season
    moves: list[Move]
    voices: dict[str, Voice]
    markets: dict[Good, Market]
    landed: Tale | None
    events: tuple[Event, ...]
    ledger: tuple[Event, ...]
    gazette: dict[str, Gazette]
    heat: int
    fortune: int
    reactions: tuple[Reaction, ...]
    accounts: Accounts
    parleys: list[ParleyTurn]
    tellings: tuple[Telling, ...]
    quarrel: Quarrel | None


@dataclass(frozen=True, slots=True)
class SeatHealth:
    """One seat's replies by status, and the mean time they took."""

    replies: dict[str, int]
    seconds: float


@dataclass(frozen=True, slots=True)
class Health:
    """Counted by creature and not by model, so that it does not say who is who.

    `problems` are the kinds of failure on the last day. A server's own message could name the model.
    """

    seats: dict[str, SeatHealth]
    problems: list[str]


def state(game: SavedGame, pulse: Pulse, tips: list[Tip]) -> State:
    world, header = game.world, game.save.header
    seen = desk(world)
    guided = header.difficulty == "story" and not world.outcome
    offered = {key: (move, objection(world, move)) for key, move in offers(world).items()}
    return State(
        id=game.save.id,
        started=header.started,
        difficulty=header.difficulty,
        revision=pulse.revision,
        days_played=len(game.days),
        desk=seen,
        moves=_spelt_out(game.moves),
        pulse=pulse,
        numbers=_numbers(world.rules),
        stock_words={str(claim): words_for(world, claim, "") for claim in CLAIMS},
        legends=[tale_of(world.rules, card) for card in sorted(world.rules.legends) if world.rules.sandbox],
        sandbox=world.rules.sandbox,
        forecast=None if world.outcome else forecast(world),
        offers={key: move for key, (move, why) in offered.items() if not why},
        hindrances={key: refusal(why) for key, (_, why) in offered.items() if why},
        lesson=lesson(world, [move for day in game.days for move in day.moves], game.moves)
        if guided
        else None,
        tips=tips,
        parleys=answered(game.log, world.said, world.rules),
        unlettered=[who for who, entry in header.seats.items() if entry in RULE_BOUND],
        jottings=jottings(seen),
    )


def _spelt_out(moves: Iterable[Move]) -> list[Move]:
    return [it.model_copy(update={"purpose": it.aim}) if isinstance(it, Bribe) else it for it in moves]


def _voice(answer: AnyAnswer, words: str, rules: Rules, expects: Claim | None = None) -> Voice:
    say, plain = one_line(words, SAY_LIMIT), PLAIN in answer.repairs and not answer.stand_in
    translated = speech_translations(say, answer, tuple(rules.names.values()))
    return Voice(say, translated, expects, answer.stand_in, plain)


def _quarrel(day: Day, rules: Rules) -> Quarrel | None:
    if not (said := quarrel_in(day.report.said)) or not isinstance(story := said[0].meaning, Claim):
        return None
    turns = (_voice(answer, answer.decision, rules) for answer in day.quarrel)
    return Quarrel(said[0].speaker, said[1].speaker, story, *turns)


def _numbers(rules: Rules) -> dict[str, float]:
    """The numbers from the rules that the page quotes, other than those in `Desk.customs`."""
    return {
        "hostile": rules.feelings.hostile,
        "wary": rules.feelings.wary,
        "warm": rules.feelings.warm,
        "schemes": rules.patron.schemes,
        "margin_call": rules.credit.margin_call,
        "pact_days": rules.alliances.days,
        "cut": rules.alliances.cut,
        "whisper_limit": WHISPER_LIMIT,
        "turns": TURNS,
        "silence_days": rules.signs.silence_days,
    }


def past_day(evening: Evening, rules: Rules) -> PastDay:
    day = evening.day
    report, public = day.report, day.report.public
    return PastDay(
        day=public.day,
        season=public.season,
        moves=_spelt_out(day.moves),
        voices={
            who: _voice(it, it.decision.say, rules, it.decision.expects) for who, it in day.answers.items()
        },
        markets={
            good: Market(public.quotes[good], auction.book, auction.causes)
            for good, auction in report.auctions.items()
        },
        landed=public.landed,
        events=public.events,
        ledger=report.ledger,
        gazette={language: gazette(public, rules.names, language) for language in LANGUAGES},
        heat=report.heat,
        fortune=evening.fortune,
        reactions=evening.reactions,
        accounts=evening.accounts,
        parleys=answered(day.log, report.said, rules),
        tellings=evening.tellings,
        quarrel=_quarrel(day, rules),
    )


def health(days: list[Day]) -> Health:
    seats: dict[str, SeatHealth] = {}
    for who in CREATURES:
        if answers := [day.answers[who] for day in days if who in day.answers]:
            replies: dict[str, int] = dict(Counter(answer.status for answer in answers))
            seats[who] = SeatHealth(replies, round(fmean(answer.seconds for answer in answers), 1))
    recent = days[-1].answers.values() if days else ()
    return Health(seats, sorted({answer.failure for answer in recent if answer.stand_in}))
