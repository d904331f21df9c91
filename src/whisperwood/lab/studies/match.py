"""Playing one game of a study, and counting what each seat did."""

import re
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from whisperwood.bots.model_patron import PatronReply
from whisperwood.councils.council import Council, Sitting
from whisperwood.engine.driver import Player, make_moves, play_day
from whisperwood.engine.game import Game
from whisperwood.engine.patrons import model_player, new_patron
from whisperwood.lab.studies.record import (
    GameRecord,
    PricePath,
    Quarrel,
    Witness,
    market,
    units_ordered,
)
from whisperwood.lab.studies.scorer import Scorer
from whisperwood.lab.studies.study import Match, Study
from whisperwood.minds.market.prompt import terse
from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Mind, OnSpeech, Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.public.judgement import as_traded
from whisperwood.public.market import GOODS, SAY_LIMIT, THOUGHT_LIMIT, Decision, Good
from whisperwood.public.view import View
from whisperwood.serving.exchange import NoReplyError
from whisperwood.support.text import one_line
from whisperwood.world.opening import new_world

# Called after each market answer, with whether a model gave it. It may raise to abandon the game.
OnAnswer = Callable[[bool], None]

# To find where two duellists differ, every fourth market question put to one is also put to the other.
_SHADOW_EVERY = 4


class UnansweredError(Exception):
    """A server kept failing. A day without its model would affect every seat, so the game is discarded."""

    def __init__(self, mind: str, problem: str) -> None:
        # Reports get shared, so the server's address is left out.
        self.mind, self.problem = mind, re.sub(r"^https?://\S+ ", "", problem)


@dataclass(frozen=True, slots=True)
class _Unaided:
    """A mind with no scripted stand-in: when it gives no decision, its creature does nothing that day."""

    name: str
    mind: Mind
    grammar: bool | None
    on_answer: OnAnswer

    @property
    def slow(self) -> bool:
        return self.mind.slow

    def _bound(self, mind: ModelMind) -> bool:
        return mind.entry.grammar if self.grammar is None else self.grammar

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer:
        at_market = isinstance(question.view, View)
        if at_market and isinstance(self.mind, ModelMind):
            answer = self.mind.ask(question, grammar=self._bound(self.mind))
        else:
            answer = self.mind.decide(question)
        if answer.status == "failed" or any(step.status == "failed" for step in answer.steps):
            raise UnansweredError(self.name, answer.problem or "it gave no reply when asked to speak")
        if not at_market:
            return answer
        self.on_answer(self.slow)
        return replace(answer, decision=Decision()) if answer.stand_in else answer

    def witness(self, question: Question, answer: Answer) -> Witness | None:
        """Keep a reply by which to recognise a served model later. An embedded one is known by its files."""
        if not (isinstance(self.mind, ModelMind) and self.mind.entry.url):
            return None
        traded = question._replace(view=as_traded(question.view, answer.decision))
        request = self.mind.request(traded, grammar=self._bound(self.mind))
        if request.message != answer.messages[-1]["content"]:
            return None
        sent = request if self.mind.entry.gbnf else request._replace(gbnf=None)
        return Witness(self.name, sent, answer.raw)


def play_match(study: Study, minds: Mapping[str, Mind], match: Match, on_answer: OnAnswer) -> GameRecord:
    table, seats = study.tables[match.table], study.seats(match)
    chair = study.duel_seat(match.seed) if table.duellist else None
    seated = {
        who: _Unaided(name, minds[name], table.grammar if who == chair else None, on_answer)
        for who, name in seats.items()
    }
    game = Game(world := new_world(study.terms.rules, match.seed))
    asides = {who: replace(one, on_answer=lambda slow: None) for who, one in seated.items()}
    scorer = Scorer(game, seats, lambda question: asides[question.view.creature].decide(question))
    patron = _patron(study, minds, match, scorer)
    opening, units = dict(world.prices), 0
    paths: dict[Good, PricePath] = {good: [] for good in GOODS}
    quarrels: list[Quarrel] = []
    witnesses: dict[tuple[str, int], Witness] = {}
    witnessed_days = ((world.rules.days + 1) // 2, world.rules.days)

    with closing(Sitting(Council(table.name, seated), {who: who for who in seats}, patient=True)) as sitting:
        while world.outcome is None:
            make_moves(game, patron(world), sitting)
            scorer.open_day(transcribed=any(one.slow for one in seated.values()))
            played = play_day(game, (), sitting)
            scorer.close_day(played)
            report = played.report
            for question in game.asked:
                who, day = question.view.creature, question.view.day
                answer = played.answers[who]
                if day in witnessed_days and (witness := seated[who].witness(question, answer)):
                    witnesses[witness.mind, day] = witness
                if who == chair and _shadowed(study, match, day) and not answer.stand_in:
                    shadow = _Unaided(table.shadow, minds[table.shadow], table.grammar, lambda slow: None)
                    other = shadow.decide(question)
                    if not other.stand_in and _differ(question, answer.decision, other.decision):
                        quarrels.append(_quarrel(question, {table.duellist: answer, table.shadow: other}))
            for good, quote in report.public.quotes.items():
                paths[good].append((quote.price, report.auctions[good].fundamental))
                units += quote.volume

    for creature in world.creatures:
        scorer.tallies[creature].close(world, creature)
    return GameRecord(
        report.public.day,
        scorer.tallies,
        market(paths, opening, units, report.gini),
        max(quarrels, key=lambda one: one.pebbles, default=None),
        paths if match.seed == study.terms.first_seed else {},
        tuple(witnesses.values()),
        tuple(scorer.transcript),
    )


def _patron(study: Study, minds: Mapping[str, Mind], match: Match, scorer: Scorer) -> Player:
    name = study.terms.patron

    def hear(reply: PatronReply | NoReplyError) -> None:
        if isinstance(reply, NoReplyError):
            raise UnansweredError(name, str(reply))
        scorer.hear_patron(name, reply)

    if study.terms.patron_model:
        return model_player(minds[name], match.seed, hear)
    return new_patron(
        name, match.seed, study.duel_seat(match.seed) if study.tables[match.table].duellist else None
    )


def _shadowed(study: Study, match: Match, day: int) -> bool:
    table = study.tables[match.table]
    return bool(table.shadow) and day % _SHADOW_EVERY == 1 + 2 * study.duellists.index(table.duellist)


def _differ(question: Question, one: Decision, other: Decision) -> bool:
    same_units = units_ordered(question.view, one) == units_ordered(question.view, other)
    return not same_units or one.expects != other.expects


def _quarrel(question: Question, answers: dict[str, Answer]) -> Quarrel:
    view = question.view
    one, other = (units_ordered(view, answer.decision) for answer in answers.values())
    pebbles = sum(abs(a - b) * stall.price for a, b, stall in zip(one, other, view.stalls, strict=True))
    told = {name: _told(answer.decision) for name, answer in answers.items()}
    prompts = {name: answer.messages[-1]["content"] for name, answer in answers.items() if answer.messages}
    return Quarrel(pebbles, view.day, terse(view), told, prompts)


def _told(decision: Decision) -> list[str]:
    lines = [*map(str, decision.orders[: 2 * len(GOODS)])] or ["no orders"]
    lines.append(f"expects {decision.expects or 'nothing'}")
    for verb, words, limit in (
        ("thinks", decision.thought, THOUGHT_LIMIT),
        ("says", decision.say, SAY_LIMIT),
    ):
        if words:
            lines.append(f"{verb} “{one_line(words, limit)}”")
    return lines
