"""Minds that need no model: the five temperaments, and a yardstick that trades at random."""

import random
from dataclasses import replace

from whisperwood.minds.mind import Answer, Mind, OnSpeech, ParleyAnswer, ParleyQuestion, Question
from whisperwood.minds.persuasion import respond
from whisperwood.minds.voices import first_sentence, speak, think, words_behind
from whisperwood.public.market import CLAIMS, Decision, Order
from whisperwood.public.parley import STANCES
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
    name = "scripted"
    slow = False

    def decide(self, question: Question) -> Answer:
        return Answer(scripted_decision(question), self.name)

    def parley(self, question: ParleyQuestion, on_speech: OnSpeech | None = None) -> ParleyAnswer:
        return ParleyAnswer(respond(*question), self.name)


class RandomMind:
    """Legal and aimless."""

    name = "random"
    slow = False

    def decide(self, question: Question) -> Answer:
        view, dice = question.view, random.Random(question.luck)
        orders = []
        for stall in view.stalls:
            buying = dice.random() < 0.5
            limits = view.buy_limits(stall) if buying else view.sell_limits(stall)
            if limits:
                qty, price = dice.randint(1, limits.most), dice.randint(limits.lowest, limits.highest)
                orders.append(Order("buy" if buying else "sell", stall.good, qty, price))
        return Answer(Decision(tuple(orders), dice.choice([None, *CLAIMS])), self.name)

    def parley(self, question: ParleyQuestion, on_speech: OnSpeech | None = None) -> ParleyAnswer:
        response = respond(*question)
        stance = random.Random(question.luck).choice(STANCES) if response.heard else response.stance
        return ParleyAnswer(replace(response, stance=stance, say=""), self.name)


# They keep nothing between questions, so one of each serves every game.
RULE_BOUND: dict[str, Mind] = {ScriptedMind.name: ScriptedMind(), RandomMind.name: RandomMind()}
