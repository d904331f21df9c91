"""Minds that need no model: the five temperaments, and a baseline that trades at random."""

import random
from dataclasses import replace

from whisperwood.minds.mind import Answer, AnyAnswer, AnyQuestion, Mind, OnSpeech, Question
from whisperwood.minds.persuasion import respond
from whisperwood.minds.voices import first_sentence, speak, think, words_behind
from whisperwood.public.market import CLAIMS, Decision, Order
from whisperwood.public.parley import STANCES, ParleyView, Retort
from whisperwood.public.temperaments import defies, judge, trade


def scripted_decision(question: Question) -> Decision:
    view, luck = question
    belief = judge(view)
    orders = trade(view, belief)
    expects = belief.claim if belief else None
    say = speak(view, belief, orders, luck, first_sentence(words_behind(view, belief)) if belief else "")
    return Decision(
        orders, expects, say, think(view, belief), view.hearsay[0].teller if defies(view, belief) else ""
    )


class ScriptedMind:
    """Follows the rules of the creature's temperament, with one method for each kind of question."""

    name = "scripted"
    slow = False

    def decide(self, question: AnyQuestion, on_speech: OnSpeech | None = None) -> AnyAnswer:
        decide = self.in_parley if isinstance(question.view, ParleyView) else self.at_market
        return Answer(decide(question), self.name)

    def at_market(self, question: Question) -> Decision:
        return scripted_decision(question)

    def in_parley(self, question: Question[ParleyView]) -> Retort:
        return respond(*question)


class RandomMind(ScriptedMind):
    """Places legal orders at random, and takes a random stance in a parley."""

    name = "random"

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

    def in_parley(self, question: Question[ParleyView]) -> Retort:
        response = respond(*question)
        stance = random.Random(question.luck).choice(STANCES) if response.heard else response.stance
        return replace(response, stance=stance, say="")


# These minds have no state, so one of each serves every game.
SCRIPTED = ScriptedMind()
RULE_BOUND: dict[str, Mind] = {SCRIPTED.name: SCRIPTED, RandomMind.name: RandomMind()}
