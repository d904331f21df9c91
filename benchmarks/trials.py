"""Scenarios for the balance table: a council that hoards, Patrons with one fixed plan, and lies."""

from typing import Literal, NamedTuple

from games import play, prices

from whisperwood.bots.roster import Bot
from whisperwood.councils.council import Council
from whisperwood.engine.driver import play_out, seen_from_desk
from whisperwood.engine.game import Day
from whisperwood.minds.mind import Question
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.public.market import Claim, Decision, Good, Order
from whisperwood.world.legends import coming
from whisperwood.world.moves import Ally, Lend, Move, Trade, Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.patron.desk import Desk
from whisperwood.world.rulebook import amended, load_rules
from whisperwood.world.rules import Rules
from whisperwood.world.signs import sign_of
from whisperwood.world.state import World

_DEPRESSED = 24
THREE_DAYS = load_rules(days=3)
NO_SIGNS = {"signs": {"chance": 0}}
NO_WITNESS = amended(THREE_DAYS, NO_SIGNS)
DEAF_CARAVAN = amended(NO_WITNESS, {"caravan": {"lean": 0}})


class Hoarders(ScriptedMind):
    """Reads bad news as scarcity: never sells into it, and buys all that it can."""

    name = "hoarders"

    def at_market(self, question: Question) -> Decision:
        view, orders = question.view, []
        for stall in view.stalls:
            feared = stall.price <= _DEPRESSED or (view.news and view.news.good == stall.good)
            if limits := (feared or stall.spare < 0) and view.buy_limits(stall):
                orders.append(
                    Order("buy", stall.good, 6 if feared else -stall.spare, min(stall.high, limits.highest))
                )
            elif stall.spare > 0 and not feared:
                orders.append(Order("sell", stall.good, stall.spare, stall.price))
        return Decision(tuple(orders))


class Lie(NamedTuple):
    """A parley's claim that no coming legend bears out. `eyes` is None if the hearer cannot check it."""

    eyes: Literal["agree", "differ"] | None
    believed: bool


def lies_told(seed: int, bot: Bot, rules: Rules, council: Council) -> tuple[World, list[Day], list[Lie]]:
    """Play a game, and note how each lie stood at the end of its parley."""
    world, player, lies = new_world(rules, seed), seen_from_desk(bot), []

    def watched(world: World):
        yield from player(world)
        truths = coming(world, rules.signs.ahead)
        for who, creature in world.creatures.items():
            last = next((it.response for it in reversed(creature.parley) if it.response.heard), None)
            if last and isinstance(claim := last.heard, Claim) and claim not in truths:
                sign = sign_of(world, who)
                eyes = (
                    ("agree" if sign.claim == claim else "differ")
                    if sign and sign.good == claim.good
                    else None
                )
                lies.append(Lie(eyes, last.stance == "believes"))

    return world, list(play_out(world, council, watched)), lies


def on_day_one(move: Move) -> Bot:
    return lambda desk: [move] if desk.day == 1 else []


def whisper_gap(seed: int, council: Council, rules: Rules = THREE_DAYS) -> float:
    """The widest gap in honey's price over three days, between telling Fenn it will rise and it will fall."""
    whispers = (Whisper(to="fenn", good="honey", claim=way) for way in ("up", "down"))
    up, down = (prices(play(seed, on_day_one(it), rules, council)[1], "honey") for it in whispers)
    return max(high / low - 1 for high, low in zip(up, down, strict=True))


def honey_cartel() -> Bot:
    return on_day_one(Ally(to="oona", partner="pip"))


class Signature:
    """Lend to the fox at no interest, whisper a rise, short the top, and cover into his margin call."""

    DAYS = 9

    def __init__(self) -> None:
        self.good: Good = "honey"

    def __call__(self, desk: Desk) -> list[Move]:
        if desk.day == 1:
            if desk.foresight and desk.foresight.good == "honey":
                self.good = "firewood"
            loan = Lend(to="fenn", amount=250, rate=0, term=self.DAYS)
            return [loan, Whisper(to="fenn", good=self.good, claim="up")]
        counter = desk.goods[self.good]
        if desk.day == 5:
            qty = max(1, desk.free_cash * 2 // (counter.price + 1))
            return [Trade(move="short", good=self.good, qty=qty, price=counter.price * 9 // 10)]
        if desk.day >= 7 and counter.short:
            price = min(counter.price * 11 // 10, desk.purse // counter.short)
            return [Trade(move="cover", good=self.good, qty=counter.short, price=price)]
        return []
