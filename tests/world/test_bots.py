"""The bots against minds and rules that they were not tuned on."""

from dataclasses import replace

from whisperwood.bots.roster import STYLES, new_bot
from whisperwood.bots.schemer import Schemer
from whisperwood.councils.council import Council
from whisperwood.engine.driver import play_out, seen_from_desk
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import amended, load_rules


class Deaf(ScriptedMind):
    def at_market(self, question):
        return super().at_market(question._replace(view=replace(question.view, rumour=None)))


def test_a_bot_shorts_the_top_of_its_story_only_if_the_story_took():
    style = STYLES["schemer"].model_copy(update={"tactics": {"bait", "shorts"}})

    def shorts(mind):
        world, council = new_world(load_rules(days=10), 3), Council("any", {"any": mind})
        days = play_out(world, council, seen_from_desk(Schemer(style)))
        return sum(move.move == "short" for day in days for move in day.moves)

    assert shorts(ScriptedMind()) > shorts(Deaf()) == 0


def test_a_bot_keeps_to_the_rules_that_are_in_force():
    rules = amended(load_rules(), {"patron": {"short_limit": 7}, "credit": {"least_loan": 190}})
    refusals, made = [], set()
    for seed in range(4):
        player = seen_from_desk(new_bot("schemer", seed))
        council = Council("scripted", {"scripted": ScriptedMind()})
        for day in play_out(
            new_world(rules, seed), council, player, None, lambda *no: refusals.append(no[2])
        ):
            made |= {move.move for move in day.moves}
    assert made >= {"short", "lend"}
    assert not {why.code for why in refusals} & {"short_limit", "loan_size"}
