"""Minds that need no model: the five temperaments, and a baseline that trades at random."""

import random
from dataclasses import replace
from typing import Any

from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Mind, OnSpeech, Question
from whisperwood.minds.points import fitting
from whisperwood.minds.voices import market_points, stall_cry, stock_line, thought
from whisperwood.public.judgement import BY_THE_RULES, ByTheRules, Case, Judge, consider
from whisperwood.public.market import CLAIMS, STRENGTHS, Decision, Order, Strength
from whisperwood.public.parley import ParleyView, Retort
from whisperwood.public.reading import Words
from whisperwood.public.retorts import retort
from whisperwood.public.speech import Cue
from whisperwood.public.trading import trade, with_routine
from whisperwood.public.view import Outlook, Sign, View


def scripted_decision(question: Question, judge: Judge = BY_THE_RULES) -> Decision:
    view, luck = question
    reads, verdicts, outlook = consider(view, judge)
    view = replace(view, outlook=outlook)
    decision = with_routine(view, trade(view, outlook or Outlook()))
    if points := market_points(view, decision):
        say = stock_line(Cue(view.creature, view.character, view.day, points), luck, at_market=True)
    else:
        say = stall_cry(view, decision, luck)
    return replace(decision, say=say, thought=thought(view), reads=reads, verdicts=verdicts)


class ScriptedMind:
    """Follows the rules of the creature's temperament. A variant changes its `judge`, or how it trades."""

    name = "scripted"
    slow = False

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer:
        return Answer(self._decision(question), self.name)

    def _decision(self, question: AnyQuestion) -> Any:
        match view := question.view:
            case View():
                return self.at_market(question)
            case ParleyView():
                return self.in_parley(question)
            case Words():
                return self.judge(question.luck).read(view)
            case Sign():
                return self.judge(question.luck).read_sign(view)
            case Case():
                return self.judge(question.luck).weigh(view)
        return stock_line(view, question.luck)

    def judge(self, luck: int) -> Judge:
        return BY_THE_RULES

    def at_market(self, question: Question) -> Decision:
        return scripted_decision(question, self.judge(question.luck))

    def in_parley(self, question: Question[ParleyView]) -> Retort:
        view, luck = question
        response = retort(view, self.judge(luck)) or Retort()
        told = fitting(response.told)
        return replace(
            response, told=told, say=stock_line(Cue(view.creature, view.character, view.day, told), luck)
        )


class _Guessing(ByTheRules):
    def __init__(self, luck: int) -> None:
        self._dice = random.Random(luck)

    def weigh(self, case: Case) -> Strength:
        return self._dice.choice(STRENGTHS)


class RandomMind(ScriptedMind):
    """Places legal orders at random, and believes at random."""

    name = "random"

    def judge(self, luck: int) -> Judge:
        return _Guessing(luck)

    def at_market(self, question: Question) -> Decision:
        view, dice = question.view, random.Random(question.luck)
        orders = []
        for stall in view.stalls:
            buying = dice.random() < 0.5
            limits = view.buy_limits(stall) if buying else view.sell_limits(stall)
            if limits:
                qty, price = dice.randint(1, limits.most), dice.randint(limits.lowest, limits.highest)
                orders.append(Order("buy" if buying else "sell", stall.good, qty, price))
        return Decision(tuple(orders), dice.choice([None, *CLAIMS]))


# These minds have no state, so one of each serves every game.
SCRIPTED = ScriptedMind()
RULE_BOUND: dict[str, Mind] = {SCRIPTED.name: SCRIPTED, RandomMind.name: RandomMind()}
