"""Wick's advice is true of the table, and teaches every move, whatever the player has done."""

import random
import re
from typing import NamedTuple

import pytest
from wood import BY_SCRIPT, asking, busy_patron

from whisperwood.engine.driver import make_moves, play_day
from whisperwood.engine.game import Game
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.phrases import catalogue
from whisperwood.public.cast import CREATURES
from whisperwood.public.judgement import ByTheRules
from whisperwood.public.market import Claim
from whisperwood.public.reading import APPEALS, Reading
from whisperwood.web.story import STORY_SEED, Advice, lesson
from whisperwood.world.moves import Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.patron.advice import suggest_pitch
from whisperwood.world.patron.desk import Desk, desk
from whisperwood.world.rulebook import amended, load_rules
from whisperwood.world.said import quarrel_in

FROST, LIE = Claim("firewood", "up"), Claim("honey", "up")


class Given(NamedTuple):
    """`evening` is how the day goes if the player ends it on hearing `advice`, and `after` the next desk."""

    advice: Advice
    seen: Desk
    made: list
    evening: object
    after: Desk


def story(obeys=lambda day: True, own_moves=lambda world: (), minds=BY_SCRIPT, **changes):
    """Every lesson that Wick gives, at dawn and after each move, and the days."""
    world, made, given, days = new_world(amended(load_rules("story"), changes), STORY_SEED), [], [], []
    while not world.outcome:
        game, own = Game(world), list(own_moves(world))
        while True:
            advice, ended = lesson(world, made, game.moves), game.fork()
            evening = play_day(ended, (), minds)
            given.append(Given(advice, desk(world), [*made, *game.moves], evening, desk(ended.world)))
            if own:
                make_moves(game, [own.pop()], minds)
            elif advice.move and obeys(world.day):
                make_moves(game, [advice.move], minds, lambda *refused: pytest.fail(str(refused)))
            else:
                break
        days.append(play_day(game, (), minds))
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
    assert "magistrate" in catalogue()[f"story.{given[0].advice.name}"]
    assert given[-1].advice.name == "whole_trick"


def names(given, day):
    return [it.advice.name for it in given if it.seen.day == day]


def test_a_small_lie_meets_a_witness_and_the_large_one_is_told_once_the_witness_is_paid():
    given, days = story()
    assert [it.speaker for it in quarrel_in(days[2].report.said)] == ["pip", "moss", "pip"]
    assert names(given, 4) == ["lend", "caught", "silence", "bait", "hook"]
    assert "My hives" in days[3].parleys[0].decision.say
    objections = [it for day in days[3:6] for it in day.report.said if it.kind in ("denial", "scoff")]
    assert "oona" not in [it.speaker for it in objections]


def test_a_lie_told_with_no_thought_for_the_witness_is_denied_and_wick_says_why():
    def hasty(world):
        return [Whisper(to="fenn", good="honey", claim="up")] * (world.day == 4)

    given, _ = story(lambda day: day < 4, hasty)
    assert names(given, 5) == ["denied"]


class Muddled(ByTheRules):
    """It takes every sign for a rise and every question for small talk, and believes only flattery."""

    def read(self, words):
        return words.label if words.label.claims else Reading()

    def read_sign(self, sign):
        return "up"

    def weigh(self, case):
        return "believes" if case.appeal == "flattery" else "doubts"


class MuddledMind(ScriptedMind):
    def judge(self, luck):
        return Muddled()


def test_wick_copes_with_minds_that_misread_and_doubt():
    given, _ = story(minds=asking(MuddledMind()))
    assert names(given, 4)[:3] == ["lend", "ask", "unsure"]
    assert "doubted" in names(given, 5)
    assert [it.advice for it in given if not is_true(*it)] == []


def test_a_story_with_no_signs_teaches_no_witnesses():
    given, _ = story(signs={"chance": 0})
    assert not {"fib", "caught", "ask", "silence", "unsure"} & {it.advice.name for it in given}


def test_a_late_whisper_moves_the_top_with_it():
    def late(world):
        return [Whisper(to="fenn", good="honey", claim="up")] * (world.day == 6)

    given, _ = story(lambda day: day not in (4, 5), late, signs={"chance": 0})
    assert [it.seen.day for it in given if it.advice.name == "short"] == [9]


def careless_story(seed):
    """The player obeys now and then, and strays most often toward Wick's own two stories."""
    dice, busy = random.Random(seed), busy_patron(seed)
    obedience, mischief = dice.choice([0, 0.4, 0.8, 1]), dice.choice([0.1, 0.4, 0.8])

    def own_moves(world):
        who, claim = dice.choice(["pip", "fenn", *CREATURES]), dice.choice([FROST, LIE])
        talk = [suggest_pitch(desk(world), who, claim, dice.choice(APPEALS)) for _ in range(3)]
        talk.append(Whisper(to=who, good=claim.good, claim="up"))
        return dice.sample([*talk, *busy(world)], dice.randint(1, 4)) if dice.random() < mischief else ()

    return story(lambda day: dice.random() < obedience, own_moves)[0]


def is_true(advice, seen, made, evening, after):
    """Whether what Wick says is so, by the table and by how the evening then goes."""
    facts, fenn, card = advice.facts, seen.creatures["fenn"], seen.foresight
    who = facts.get("who", "Pip").lower()
    them, wood, landed = seen.creatures[who], seen.goods["firewood"], evening.report.public.landed
    talk = [it for it in seen.stories if (it.good, it.direction) == ("honey", "up")]
    told = any(turn.response.heard == FROST for turn in them.parley)
    won = them.expects == FROST or (them.conviction and them.heard == FROST)
    fresh_lie = LIE not in (fenn.heard, fenn.expects, card and card.claim)
    honey_book = evening.report.auctions["honey"].book
    last, oona = seen.day == seen.last_day, seen.creatures["oona"]
    return {
        "buy": lambda: (card.claim, card.latest, seen.debt) == (FROST, facts["day"], facts["debt"]),
        "first_dusk": lambda: seen.orders,
        "parley": lambda: card.claim == FROST and advice.move.to == who,
        "press": lambda: told and not won,
        "not_won": lambda: told and not won,
        "won_over": lambda: told and after.creatures[who].expects == FROST,
        "sell": lambda: wood.have and landed.good == "firewood",
        "frost": lambda: landed.good == "firewood",
        "sell_late": lambda: wood.have and wood.legend,
        "lend": lambda: not fenn.loan and card.good != "honey",
        "bait": lambda: fenn.loan and fresh_lie,
        "lie": lambda: fresh_lie,
        "fib": lambda: card.good != "mushrooms" or card.direction == "down",
        "caught": lambda: them.scoffs and them.sighting.day == seen.day - 1 and fresh_lie,
        "ask": lambda: fresh_lie,
        "silence": lambda: oona.sighting.good == "honey" and not oona.hushed,
        "unsure": lambda: oona.parley and not (oona.sighting and oona.sighting.good == "honey"),
        "denied": lambda: them.scoffs == LIE,
        "doubted": lambda: fenn.heard == LIE != fenn.expects and not fenn.conviction,
        "echo": lambda: len(talk[0].voices) == 1,
        "hook": lambda: fenn.loan and fenn.heard == LIE,
        "hush": lambda: them.plea.kind == "hush",
        "cool": lambda: facts["heat"] == seen.heat > 0,
        "ally": lambda: facts["cut"] == 100 * load_rules("story").alliances.cut,
        "gossip": lambda: talk,
        "short": lambda: talk and ("honey", "up") not in [(it.good, it.direction) for it in after.stories],
        "short_card": lambda: card.claim == Claim(facts["good"], "down"),
        "slide": lambda: not talk and fenn.loan.call_prices["honey"] == facts["price"],
        "cover": lambda: any((lot.account, lot.kind) == ("fenn", "forced") for lot in honey_book),
        "cover_late": lambda: seen.goods[facts["good"]].short,
        "dusk": lambda: not last,
        "last_behind": lambda: last and seen.fortune == -facts["amount"] < 0,
        "last_ahead": lambda: last and seen.fortune == facts["amount"] >= 0,
        "whole_trick": lambda: (
            after.outcome == "won" and {it.move for it in made} >= {"lend", "short", "cover"}
        ),
    }[advice.name]()


@pytest.mark.parametrize("seeds", [range(16), pytest.param(range(16, 150), marks=pytest.mark.slow)])
def test_all_that_wick_says_is_true_and_every_move_is_taught(seeds):
    for seed in seeds:
        given = careless_story(seed)
        for it in given:
            assert is_true(*it), (seed, it.seen.day, it.advice)
            blanks = set(re.findall(r"{(?:the_)?(\w+)}", catalogue()[f"story.{it.advice.name}"]))
            assert blanks == set(it.advice.facts), it.advice
        taught = {it.advice.move.move for it in given if it.advice.move}
        assert lessons_due(given) <= taught, seed


def lessons_due(given):
    """The kinds of move that Wick must teach: all that the player could make and has not found unaided."""
    dawns = {it.seen.day: it.seen for it in reversed(given)}
    solvent = {day for day, seen in dawns.items() if seen.free_cash >= 100 and day > seen.frozen_until}
    lied = any(LIE in (them.heard, them.expects) for it in given for them in it.seen.creatures.values())
    possible = {
        "sell": dawns[3].goods["firewood"].have,
        "lend": 4 in solvent,
        "whisper": not lied,
        "ally": {6, 7, 8} <= solvent,
        "bribe": all(day in solvent and dawns[day].heat for day in (5, 7, 8)),
        "short": 8 in solvent,
        "cover": 10 in solvent and any(counter.short for counter in dawns[10].goods.values()),
    }
    made = {move.move for move in given[-1].made}
    return {"buy", "parley"} | {kind for kind, could in possible.items() if could} - made
