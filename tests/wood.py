"""Ways to set up and play games in tests."""

import random
from contextlib import suppress

from whisperwood.bots.gambler import Gambler
from whisperwood.chronicle.evenings import Chronicle
from whisperwood.councils.council import Council, Sitting
from whisperwood.councils.seating import open_council
from whisperwood.engine.driver import make_moves, play_day
from whisperwood.engine.game import Game
from whisperwood.phrases.signs import signs_of
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import CLAIMS, GOODS
from whisperwood.public.parley import Slur
from whisperwood.public.reading import APPEALS
from whisperwood.saves.saved_game import SavedGame
from whisperwood.world.moves import Bribe, RefusedError, Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.patron.advice import suggest_loan, suggest_pitch, suggest_trade
from whisperwood.world.patron.desk import desk
from whisperwood.world.rulebook import amended, load_rules
from whisperwood.world.state import Seen
from whisperwood.world.views import creature_views

SCRIPTED = open_council("scripted")
NO_LEGENDS = {"first_day": [9999, 9999]}
# With no signs, no story starts without the Patron and no witness contradicts one.
NO_SIGNS = {"chance": 0}
# The life of a story, for tests that count its days.
BRISK = {"ear_days": 3, "fresh_days": 3, "judged_after": 5}


def wood(seed=1, difficulty="normal", **changes):
    """A new world with no starting situation, and `changes` laid over the rules."""
    return new_world(amended(load_rules(difficulty), {"start": {"openings": 0}} | changes), seed)


class Unhurried:
    """Any mind, asked on the test's own thread."""

    name, slow = "unhurried", False

    def __init__(self, mind):
        self.mind = mind

    def __getattr__(self, name):
        return getattr(self.mind, name)


def asking(mind):
    return Sitting(Council("one", {"one": Unhurried(mind)}), dict.fromkeys(CREATURES, "one"))


BY_SCRIPT = asking(SCRIPTED.minds["scripted"])


def live(world, *moves):
    """Make the moves, none of which may be refused, and end the day with the scripted council."""
    return play_day(Game(world), moves, BY_SCRIPT, _refused)


def _refused(day, move, refusal):
    raise refusal


def wait(world, days):
    return [live(world) for _ in range(days)]


def trade(world, kind, good, qty=None):
    return suggest_trade(world, kind, good, qty)


def happened(days, kind):
    """Public events and ledger entries of one kind."""
    return [e for day in days for e in (*day.report.public.events, *day.report.ledger) if e.kind == kind]


def view_of(world, who):
    return next(view for view in creature_views(world) if view.creature == who)


def show(world, who, good, meaning):
    """Let a creature see a sign this morning, and return its words."""
    world.creatures[who].seen = seen = Seen(good, signs_of(good, meaning)[0], meaning, world.day)
    return seen.words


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
        who, other = dice.sample(CREATURES, 2)
        claim = dice.choice([dice.choice(CLAIMS), Slur(other)])
        wanted += [suggest_pitch(seen, who, claim, dice.choice(APPEALS)) for _ in range(dice.randint(0, 3))]
        dice.shuffle(wanted)
        pleading = [who for who, them in seen.creatures.items() if them.plea]
        return [*(Bribe(to=who, purpose="hush") for who in pleading), *wanted]

    return moves


def morning(world, player):
    """The game, with those of the player's moves made that the rules allow."""
    make_moves(game := Game(world), player(world), BY_SCRIPT)
    return game


def chronicled(seed, days, moves, council=SCRIPTED, difficulty="normal", **changes):
    """A whole saved game and its chronicle. `moves` are by day, or a function of the world."""
    game = SavedGame.new(amended(load_rules(difficulty, days=days), changes), council, difficulty, seed)
    while not game.world.outcome:
        for move in moves(game.world) if callable(moves) else moves.get(game.world.day, ()):
            with suppress(RefusedError):
                game.make(move)
                game.answer()
        game.end_day(game.world.day)
    return game, Chronicle(game.save).catch_up(game.days)
