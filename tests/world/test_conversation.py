"""Each kind of thing that a player may say gets an answer that is true and to the point."""

import random

import pytest
from fake_server import FakeModel, by_step
from wood import BY_SCRIPT, NO_LEGENDS, NO_SIGNS, asking, busy_patron, live, show, view_of, wood

from whisperwood.engine.driver import make_moves, play_day
from whisperwood.engine.game import Game
from whisperwood.minds.points import line
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import GOODS, SAY_LIMIT, Claim
from whisperwood.public.reading import ACTS, APPEALS
from whisperwood.world.moves import Parley, RefusedError, Whisper
from whisperwood.world.patron.desk import desk
from whisperwood.world.schemes.parleys import tastes
from whisperwood.world.state import Tally


@pytest.fixture
def world():
    return wood(deck=NO_LEGENDS, signs=NO_SIGNS, patron={"schemes": 2}, slurs={"found_out": 0})


def refuse(day, move, refusal):
    raise refusal


def tell(world, who, act=None, minds=BY_SCRIPT, **labels):
    """The points of the answer, in plain words."""
    make_moves(Game(world), [Parley(to=who, words="Well?", act=act, **labels)], minds, refuse)
    return line(world.creatures[who].parley[-1].response.told)


def tip(world, who, good="honey", claim="up", taste="plain"):
    appeal = next(it for it in APPEALS if tastes(world, who).of(it) == taste)
    return tell(world, who, good=good, claim=claim, appeal=appeal)


def hearing(words):
    return asking(FakeModel(by_step(read=f'{{"heard": "{words}"}}')).mind())


def test_a_grower_tells_its_sign_for_nothing_and_it_goes_on_the_card(world):
    sign = show(world, "oona", "honey", "up")
    assert tell(world, "oona", "asks sign", good="mushrooms") == "I have seen no new sign of mushrooms."
    assert tell(world, "oona", "asks sign", good="acorns") == "I do not grow acorns, so ask Fenn."
    assert desk(world).creatures["oona"].sighting is None
    assert tell(world, "oona", "asks sign", good="honey") == f"Here is what I saw: {sign}"
    assert tell(world, "oona", "asks forecast") == "I expect honey to rise."
    assert tell(world, "oona", "asks why") == "I saw it with my own eyes."
    assert tell(world, "oona", "asks forecast", good="acorns") == "I have no idea where acorns will go."
    assert (desk(world).creatures["oona"].sighting.words, desk(world).schemes_left) == (sign, 2)


def test_a_colder_creature_hedges_then_withholds_then_will_not_listen(world):
    show(world, "oona", "honey", "up")
    rules, feelings = world.rules.feelings, world.creatures["oona"].feelings
    for feelings["patron"], answer in ((rules.unsure, "I may know"), (rules.wary, "I will not tell")):
        for act in ("asks sign", "asks forecast", "asks source", "asks taste"):
            assert tell(world, "oona", act).startswith(answer)
    assert (desk(world).creatures["oona"].sighting, desk(world).creatures["oona"].learnt) == (None, ())
    feelings["patron"] = rules.hostile
    with pytest.raises(RefusedError, match="no ear"):
        tell(world, "oona", "asks stock")


def test_its_stock_purse_and_prices_are_those_of_the_world(world):
    world.creatures["fenn"].needs["honey"] += 2
    spare = desk(world).creatures["fenn"].spare
    assert tell(world, "fenn", "asks stock", good="berries") == f"I can spare {spare['berries']} berries."
    assert tell(world, "fenn", "asks stock", good="honey") == f"I am short of {-spare['honey']} honey."
    assert tell(world, "fenn", "asks why") == "I am Fenn, and I grow berries and acorns."
    assert tell(world, "fenn", "asks purse") == f"I have {world.purses['fenn']} pebbles."
    assert (
        tell(world, "fenn", "asks price", good="honey") == f"The price of honey is {world.prices['honey']}."
    )
    assert tell(world, "fenn", "asks unknown") == "I do not know."


def test_the_thread_of_who_told_whom_is_followed_as_far_as_it_is_known(world):
    show(world, "oona", "honey", "up")
    live(world, Whisper(to="moss", good="acorns", claim="down"))
    assert tell(world, "pip", "asks news", good="honey") == "Oona says that honey will rise."
    assert tell(world, "pip", "asks source", about="them") == "Oona grows it, and saw the signs."
    assert tell(world, "pip", "asks news", good="acorns") == "Moss says that acorns will fall."
    assert tell(world, "pip", "asks source") == "I had it from Moss."
    assert tell(world, "pip", "asks source", about="them") == "I do not know who told Moss."
    assert tell(world, "pip", "asks why") == "I do not know."
    assert tell(world, "pip", "asks news", good="berries") == "I have heard nothing new of berries."
    world.creatures["moss"].said = "I believe that acorns will fall. I had it from Bram."
    assert tell(world, "pip", "asks source", about="moss") == "That story came from Bram."


def test_asking_for_a_source_after_other_talk_gives_no_sign_away(world):
    show(world, "oona", "honey", "down")
    tell(world, "oona", "asks stock", good="honey")
    assert tell(world, "oona", "asks source") == "I have heard nothing new."


def test_it_does_not_repeat_itself_and_its_patience_ends(world):
    assert (
        tell(world, "fenn", "asks purse")
        != tell(world, "fenn", "asks purse")
        == "I have told you that already."
    )
    for _ in range(world.rules.parley.patience - 2):
        tell(world, "fenn", "chat")
    with pytest.raises(RefusedError) as refused:
        tell(world, "fenn", "chat")
    assert refused.value.code == "out_of_patience"


def test_an_opinion_comes_with_its_reasons(world):
    world.creatures["oona"].records["pip"] = Tally(0, 2, 1)
    reasons = "We sell the same crop. I count 0 good and 2 bad tips."
    assert tell(world, "oona", "asks opinion", about="pip") == f"I am uneasy about Pip. {reasons}"
    assert tell(world, "oona", "asks why") == reasons
    assert tell(world, "oona", "asks opinion", about="patron") == "I have nothing against you."
    assert tell(world, "oona", "asks why") == "I have no special reason."
    assert tell(world, "oona", "asks why", about="fenn") == "I am fond of Fenn."


def test_a_doubter_says_what_it_saw_who_denies_it_or_that_you_were_wrong(world):
    sign = show(world, "oona", "honey", "calm")
    assert (
        tip(world.copy(), "oona", taste="love") == f"I doubt that honey will rise. Here is what I saw: {sign}"
    )
    live(world, Whisper(to="fenn", good="honey", claim="up"))
    assert tip(world, "pip") == "I doubt that honey will rise. Oona saw otherwise."
    assert tell(world, "pip", "asks why") == "Oona saw otherwise."
    assert tell(world, "pip", "asks source", about="them") == "Oona grows it, and saw the signs."
    world.creatures["moss"].records["patron"] = Tally(0, 2, 1)
    assert tip(world, "moss", "acorns").startswith(
        "I doubt that acorns will rise. Your tips have failed before."
    )


def test_what_it_says_of_its_tastes_is_so(world):
    love, hate = tastes(world, "oona")
    tell(world, "oona", "asks taste")
    assert desk(world).creatures["oona"].shown == {hate: "hate"}
    tip(world, "oona", taste="hate")
    assert world.creatures["oona"].parley[-1].response.told[-1].topic == f"hint.{love}"


@pytest.mark.parametrize(("taste", "strength"), [("plain", "believes"), ("love", "sure")])
def test_the_verdict_that_it_speaks_is_the_one_that_it_keeps(world, taste, strength):
    assert tip(world, "oona", taste=taste).startswith(
        {"sure": "I am sure", "believes": "I believe"}[strength]
    )
    assert desk(world).creatures["oona"].conviction == strength
    assert [it.strength for it in live(world).answers["oona"].decision.verdicts] == [strength]


def test_a_doubt_withdraws_yesterdays_belief(world):
    tip(world, "oona")
    live(world)
    assert tip(world, "oona", taste="hate").startswith("I doubt")
    assert view_of(world, "oona").rumour is None


def test_two_claims_are_each_judged_and_one_may_be_withdrawn_alone(world):
    both = hearing("honey down and firewood up")
    tell(world, "fenn", minds=both)
    assert {it.claim for it in view_of(world, "fenn").rumour.settled} == {
        Claim("honey", "down"),
        Claim("firewood", "up"),
    }
    assert desk(world).schemes_left == 1
    tip(world, "fenn", taste="hate")
    assert [it.claim for it in live(world).answers["fenn"].decision.verdicts] == [Claim("firewood", "up")]


def test_of_two_claims_it_may_doubt_the_first_and_believe_the_second(world):
    show(world, "oona", "honey", "up")
    tell(world, "oona", minds=hearing("honey down and firewood up"))
    response = world.creatures["oona"].parley[-1].response
    assert (response.stance, response.also.believed) == ("doubts", True)
    assert desk(world).creatures["oona"].heard == Claim("firewood", "up")


def test_a_good_word_warms_once_and_a_slur_on_one_already_distrusted_costs_nothing(world):
    feelings = world.creatures["oona"].feelings
    feelings["pip"] = before = world.rules.feelings.wary
    assert tell(world, "oona", minds=hearing("against pip")) == "I am wary of Pip."
    assert tell(world, "oona", "for", about="pip") == "I think the better of Pip for that."
    after = dict(feelings)
    assert tell(world, "oona", "for", about="pip", appeal="fear") == "You have tried that already."
    assert tell(world, "oona", "for", about="fenn") == "I am fond of Fenn."
    assert (feelings, feelings["pip"] > before, desk(world).schemes_left) == (after, True, 2)


@pytest.mark.parametrize("act", ["greets", "thanks", "apology", "praise", "insult", "joke", "chat", "noise"])
def test_small_talk_is_answered_in_kind_and_takes_no_claim(world, act):
    tell(world, "fenn", act)
    response = world.creatures["fenn"].parley[-1].response
    assert ([it.topic for it in response.told], response.heard, desk(world).schemes_left) == ([act], None, 2)


def test_with_no_scheme_left_a_question_is_answered_and_a_tip_is_not_judged(world):
    for who in ("pip", "moss"):
        tip(world, who)
    assert tell(world, "fenn", "asks self") == "I am Fenn, and I grow berries and acorns."
    assert tell(world, "fenn", minds=hearing("honey up")) == "I have no time for more tips today."
    assert (view_of(world, "fenn").rumour, world.creatures["fenn"].tips, desk(world).schemes_left) == (
        None,
        [],
        0,
    )


def test_any_run_of_questions_gets_whole_lines_and_a_forecast_is_what_it_then_holds_at_market():
    dice, forecasts = random.Random(1), 0
    world, player = wood(4, feelings={"fading": 5}), busy_patron(4)
    acts = [act for act in ACTS if act.startswith("asks")]
    while not world.outcome:
        game, who = Game(world), dice.choice(CREATURES)
        about = [None, None, "them", "patron", *CREATURES]
        asked = [
            Parley(to=who, words="?", act=act, good=dice.choice([None, *GOODS]), about=dice.choice(about))
            for act in dice.choices([*acts, "asks why", "asks source"] * 2, k=8)
        ]
        make_moves(game, [*player(world), *asked], BY_SCRIPT)
        last = [Parley(to=it, words="?", act="asks forecast") for it in CREATURES if it != who]
        day = play_day(game, last, BY_SCRIPT)
        for move, answer in zip((it for it in day.moves if it.move == "parley"), day.parleys, strict=True):
            said, point = answer.decision.say, answer.decision.told[0]
            assert said[-1] in ".!?" and len(said) <= SAY_LIMIT and "None" not in said, said
            if move in last and point.topic == "expects":
                forecasts += 1
                first = day.answers[move.to].decision.thought.partition(".")[0]
                assert point.good in first and {"up": "rise", "down": "fall"}[point.direction] in first
    assert forecasts > 10
