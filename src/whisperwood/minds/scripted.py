"""Minds that need no model: the five temperaments, and a yardstick that trades at random."""

import random

from whisperwood.minds.mind import Answer, Mind, Question
from whisperwood.minds.temperaments import judge, trade
from whisperwood.minds.voices import speak, think
from whisperwood.public.market import CLAIMS, Decision, Order


def scripted_decision(question: Question) -> Decision:
    view, luck = question
    belief = judge(view)
    orders = trade(view, belief)
    expects = belief.claim if belief else None
    return Decision(orders, expects, speak(view, belief, orders, luck), think(view, belief))


class ScriptedMind:
    name = "scripted"
    slow = False

    def decide(self, question: Question) -> Answer:
        return Answer(scripted_decision(question), self.name)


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


# They keep nothing between questions, so one of each serves every game.
RULE_BOUND: dict[str, Mind] = {ScriptedMind.name: ScriptedMind(), RandomMind.name: RandomMind()}
