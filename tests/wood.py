"""Ways to set up and play games in tests."""

import random

from whisperwood.minds.seating import open_council
from whisperwood.patrons.gambler import Gambler
from whisperwood.play.turn import finish_day, make_moves, questions
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import GOODS
from whisperwood.world.advice import suggest_loan, suggest_trade
from whisperwood.world.desk import desk
from whisperwood.world.moves import Bribe, Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.patron import make_move
from whisperwood.world.rulebook import amended, load_rules

SCRIPTED = open_council("scripted")
NO_LEGENDS = {"first_day": [9999, 9999]}


def wood(seed=1, difficulty="normal", **changes):
    """A new world with no starting situation, and `changes` laid over the rules."""
    return new_world(amended(load_rules(difficulty), {"start": {"openings": 0}} | changes), seed)


def live(world, *moves):
    """Make the moves, none of which may be refused, and end the day with the scripted council."""
    for move in moves:
        make_move(world, move)
    mind = SCRIPTED.minds["scripted"]
    return finish_day(world, moves, {q.view.creature: mind.decide(q) for q in questions(world)})


def wait(world, days):
    return [live(world) for _ in range(days)]


def trade(world, kind, good, qty=None):
    return suggest_trade(world, kind, good, qty)


def happened(days, kind):
    """Public events and ledger entries of one kind."""
    return [e for day in days for e in (*day.report.public.events, *day.report.ledger) if e.kind == kind]


def busy_patron(seed):
    """A player that tries everything, true tips and hush money included."""
    dice, gambler = random.Random(seed), Gambler(seed)

    def moves(world):
        seen = desk(world)
        wanted = [*gambler(seen), suggest_loan(world, dice.choice(CREATURES))]
        wanted += [trade(world, kind, dice.choice(GOODS)) for kind in ("sell", "cover")]
        if card := seen.foresight:
            wanted.append(Whisper(to=dice.choice(CREATURES), good=card.good, claim=card.direction))
            wanted.append(trade(world, "buy" if card.direction == "up" else "short", card.good, 3))
        dice.shuffle(wanted)
        pleading = [who for who, them in seen.creatures.items() if them.plea]
        return [*(Bribe(to=who, purpose="hush") for who in pleading), *wanted]

    return moves


def morning(world, player):
    return make_moves(world, player(world))
