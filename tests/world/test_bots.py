"""The bots against minds and rules that they were not tuned on."""

from dataclasses import replace

from wood import BY_SCRIPT, NO_LEGENDS, NO_SIGNS, wood

from whisperwood.bots.roster import STYLES, new_bot
from whisperwood.bots.schemer import Schemer
from whisperwood.councils.council import Council
from whisperwood.engine.driver import play_day, play_out, seen_from_desk
from whisperwood.engine.game import Game
from whisperwood.minds.scripted import ScriptedMind
from whisperwood.world.moves import Parley
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import amended, load_rules


class Deaf(ScriptedMind):
    def at_market(self, question):
        return super().at_market(question._replace(view=replace(question.view, rumour=None)))


def test_a_bot_shorts_the_top_of_its_story_only_if_the_story_took():
    lies = {"tactics": {"bait", "shorts"}, "least_promise": 100, "fall_worth": 0}
    style = STYLES["schemer"].model_copy(update=lies)

    def shorts(mind):
        world, council = wood(3, days=10, signs=NO_SIGNS), Council("any", {"any": mind})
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


def test_a_bot_plans_with_its_answers_and_follows_up_only_what_it_planned():
    class Curious:
        def questions(self, desk):
            assert not desk.creatures["oona"].sighting
            return [Parley(to="oona", words="What have you seen?", act="asks sign")]

        def __call__(self, desk):
            self.learnt = desk.creatures["oona"].sighting.words
            return []

        def follow_up(self, desk, first):
            raise AssertionError

    world, bot = wood(signs={"chance": 1}), Curious()
    seen = world.creatures["oona"].seen.words
    play_day(Game(world), seen_from_desk(bot)(world), BY_SCRIPT)
    assert bot.learnt == seen


def test_the_schemer_lies_about_a_good_only_if_its_growers_are_looking_elsewhere():
    def pitches(looking):
        only = [{"day": 1, "who": who, "good": good, "meaning": "calm"} for who, good in looking.items()]
        world = wood(deck=NO_LEGENDS, signs={"only": only}, start={"openings": 0, "price_noise": 0})
        bot = Schemer(STYLES["schemer"].model_copy(update={"least_promise": 0}))
        day = play_day(Game(world), seen_from_desk(bot)(world), BY_SCRIPT)
        return {(it.to, it.good) for it in day.moves if isinstance(it, Parley) and it.claim}

    away_from_honey = {"oona": "mushrooms", "pip": "acorns", "fenn": "berries", "moss": "firewood"}
    assert pitches(away_from_honey) == {("oona", "honey"), ("pip", "honey")}
    assert "honey" not in {good for _, good in pitches(away_from_honey | {"oona": "honey", "pip": "honey"})}
