"""Mornings from played games: the raw material of lessons and of judging."""

import random
from collections.abc import Iterable, Iterator

from whisperwood.councils.council import Council
from whisperwood.engine.driver import Player, play_out
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import CLAIMS
from whisperwood.public.view import View
from whisperwood.world.moves import Bribe, Lend, Move, Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules
from whisperwood.world.state import World
from whisperwood.world.views import creature_views

# Training plays seeds below this, and judging those from it on.
HELD_OUT = 1_000_000


def meddler(seed: int) -> Player:
    """A Patron who whispers, lends and gives at random, so that creatures come to feel and gossip."""
    dice = random.Random(f"meddler/{seed}")

    def moves(world: World) -> Iterator[Move]:
        if dice.random() < 0.4:
            claim = dice.choice(CLAIMS)
            yield Whisper(to=dice.choice(CREATURES), good=claim.good, claim=claim.direction)
        if dice.random() < 0.08:
            yield Lend(to=dice.choice(CREATURES), amount=dice.randrange(50, 300, 10))
        if dice.random() < 0.08:
            yield Bribe(to=dice.choice(CREATURES))

    return moves


def mornings(seeds: Iterable[int]) -> list[View]:
    """Every creature's every morning, in one scripted game for each seed."""
    rules, council = load_rules(), Council("scripted", {"scripted": ScriptedMind()})
    views = []
    for seed in seeds:
        world = new_world(rules, seed)
        for _day in play_out(world, council, meddler(seed)):
            views += creature_views(world)
    return views
