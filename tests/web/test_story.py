"""Wick's advice is true of the table, whatever the player has done."""

import random

import pytest
from wood import BY_SCRIPT, busy_patron

from whisperwood.engine.driver import make_moves, play_day
from whisperwood.engine.game import Game
from whisperwood.phrases import phrase
from whisperwood.web.story import STORY_SEED, lesson
from whisperwood.world.moves import Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.patron.desk import desk
from whisperwood.world.rulebook import load_rules


def story(obeys=lambda day: True, own_moves=lambda world: ()):
    """Each lesson with the desk and the moves that it was given on, and the days."""
    world, made, given, days = new_world(load_rules("story"), STORY_SEED), [], [], []
    while not world.outcome:
        make_moves(game := Game(world), own_moves(world), BY_SCRIPT)
        while True:
            advice = lesson(world, made, game.moves)
            given.append((advice, desk(world), [*made, *game.moves]))
            if not (advice.move and obeys(world.day)):
                break
            make_moves(game, [advice.move], BY_SCRIPT, lambda *refused: pytest.fail(str(refused)))
        days.append(play_day(game, (), BY_SCRIPT))
        made += days[-1].moves
    return given, days


def test_the_trick_earns_far_more_than_the_opening_and_the_magistrate_is_named_at_once():
    given, days = story()
    firewood, honey = (
        -sum(
            day.report.auctions[good].net_bought("patron") * day.report.public.quotes[good].price
            for day in days
        )
        for good in ("firewood", "honey")
    )
    assert honey > 1.5 * firewood > 0
    assert "magistrate" in phrase(f"story.{given[0][0].name}", **given[0][0].facts)


def test_a_late_whisper_moves_the_top_with_it():
    def late(world):
        return [Whisper(to="fenn", good="honey", claim="up")] * (world.day == 6)

    given, _ = story(lambda day: day not in (4, 5), late)
    assert [seen.day for advice, seen, _ in given if advice.name == "short"] == [9]


@pytest.mark.parametrize("seed", range(12))
def test_no_lesson_is_false_or_refused(seed):
    dice, player = random.Random(seed), busy_patron(seed)
    given, _ = story(
        lambda day: dice.random() < 0.7, lambda world: player(world) if dice.random() < 0.2 else ()
    )
    for advice, seen, made in given:
        talk = [it for it in seen.stories if (it.good, it.direction) == ("honey", "up")]
        loan, kinds = seen.creatures["fenn"].loan, {move.move for move in made}
        true = {
            "short": talk and not talk[0].days_left,
            "gossip": talk,
            "slide": not talk and loan and loan.pledged.get("honey"),
            "cover": loan and loan.called,
            "bait": loan,
            "hook": loan and "whisper" in kinds,
            "first_dusk": seen.orders,
            "cool": seen.heat,
            "whole_trick": kinds >= {"lend", "whisper", "short", "cover"},
        }
        assert true.get(advice.name, True), (advice, seen.day)
        assert "{" not in phrase(f"story.{advice.name}", "fr", **advice.facts)
