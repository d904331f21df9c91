"""Reading a model's reply to each small step, and orders put good by good."""

import json
import re
from dataclasses import replace

import pytest
from gbnf import accepts
from hypothesis import given
from hypothesis import strategies as st

from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.points import POINTS, faithful, line
from whisperwood.minds.sample import sample_parley
from whisperwood.minds.steps import intents, read, read_sign, say, weigh
from whisperwood.public.cast import CAST
from whisperwood.public.market import SAY_LIMIT, Claim, Order
from whisperwood.public.reading import ABOUT_GOOD, ABOUT_SOMEONE, ACTS, Reading
from whisperwood.public.retorts import words_of
from whisperwood.public.speech import Cue, Point, on_claim
from whisperwood.public.view import Sign

UP, DOWN = Claim("honey", "up"), Claim("acorns", "down")
WORDS = words_of(sample_parley())
DOUBT = (on_claim("doubts", UP), Point("witness", who="Oona"))
SIGN = (Point("sign", "honey", words="Half my hives stand empty this morning."),)
CUE = Cue("fenn", CAST["fenn"], 1, DOUBT)


def heard(words, **more):
    return json.dumps({"heard": words} | more)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (heard("honey up", appeal="fear"), Reading("claim", (UP,), appeal="fear")),
        (heard("honey scarce and acorns cheap", appeal="fear and greed"), Reading("claim", (UP, DOWN))),
        (read.reply_text(Reading("claim", (UP, DOWN)), tuned=False), Reading("claim", (UP, DOWN))),
        (read.labelled("shortage honey and sell_advice acorns", tuned=False), Reading("claim", (UP, DOWN))),
        (read.labelled("shortage", tuned=False), Reading()),
        (heard("Sell acorns"), Reading("claim", (DOWN,))),
        (f"Sure!\n```json\n{heard('Honey will rise')}\n```", Reading("claim", (UP,))),
        (heard("against Pip", appeal="greed"), Reading("against", about="pip", appeal="greed")),
        (heard("for pip"), Reading("for", about="pip")),
        (heard("asks sign honey"), Reading("asks sign", good="honey")),
        (heard("asks source them"), Reading("asks source", about="them")),
        (heard("none"), Reading()),
        (heard("honey is not scarce"), Reading()),
        (heard("against the king"), Reading()),
        (heard("against Fenn"), Reading()),
    ],
)
def test_what_was_heard_is_saved_and_no_more(text, reading):
    reply = read.parse(WORDS, text)
    assert (reply.decision, reply.status != "dropped") == (reading, True)


@pytest.mark.parametrize("tuned", [True, False])
@pytest.mark.parametrize("act", ACTS)
def test_every_act_can_be_written_within_the_grammar_and_read_back(act, tuned):
    about = "pip" if act in ("for", "against", *ABOUT_SOMEONE) else ""
    reading = Reading(act, (UP, DOWN) * (act == "claim"), "honey" if act in ABOUT_GOOD else None, about)
    text = read.reply_text(reading, WORDS.neighbours, tuned=tuned)
    assert accepts(read.request(WORDS, tuned=tuned).gbnf, text)
    assert read.parse(WORDS, text).decision == reading


def test_only_an_untuned_model_is_shown_examples_and_they_are_turns_that_it_could_have_written():
    sign = Sign("honey", "Bees.", None)
    for ask, view in ((read.request, WORDS), (read_sign.request, sign)):
        request = ask(view, tuned=False)
        assert all(accepts(request.gbnf, reply) for _, reply in request.earlier)
        assert [it["role"] for it in request.messages[-3:]] == ["user", "assistant", "user"]
        assert len(ask(view, tuned=True).messages) == 1


def test_long_words_crowd_out_examples_but_never_the_briefing():
    short, long = (read.request(replace(WORDS, words=it), tuned=False) for it in ("Hi", "\U00010348" * 80))
    assert len(intents.EXAMPLES) == len(short.earlier) > len(long.earlier)
    assert long.messages[0]["content"].startswith(intents.BRIEFING)


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (weigh, "I believe you!"),
        (weigh, '{"stance": "I do not believe it"}'),
        (weigh, '{"stance": "believes | doubts | refuses"}'),
        (weigh, '{"stance": null}'),
        (weigh, '{"stance": "believes'),
        (read, '{"heard": "honey up'),
        (read, '{"thought": "", "orders": [], "expects": "honey up", "say": "Hello."}'),
        (read_sign, heard("honey not scarce")),
        (read_sign, heard("scarce or plentiful")),
    ],
)
def test_no_belief_is_made_up(step, text):
    assert step.parse(WORDS, text).status == "dropped"


@given(st.text() | st.builds(lambda cut, junk: heard("honey up")[:cut] + junk, st.integers(0, 22), st.text()))
def test_no_text_can_fault_a_steps_parser(text):
    for step, view in ((read, WORDS), (read_sign, None), (weigh, None), (say, CUE)):
        assert not any("parser-fault" in repair for repair in step.parse(view, text).repairs)


@pytest.mark.parametrize(
    ("points", "said", "kept"),
    [
        (DOUBT, "Hmph, I doubt honey will climb. Oona saw otherwise!", True),
        (DOUBT, "I believe that honey will rise. Oona saw otherwise.", False),
        (DOUBT, "I doubt that honey will fall. Oona saw otherwise.", False),
        (DOUBT, "I doubt that acorns will rise. Oona saw otherwise.", False),
        (DOUBT, "I doubt that honey will rise. Pip saw otherwise.", False),
        (DOUBT, "I doubt that honey will rise to 40. Oona saw otherwise.", False),
        (DOUBT, "I doubt that honey will rise.", False),
        (DOUBT, "I doubt that honey will rise. Oona saw otherwise, and", False),
        ((on_claim("believes", UP),), "I don't believe that honey will rise.", False),
        ((Point("spare", "honey", numbers=(3,)),), "I can spare 4 honey.", False),
        (SIGN, "Oh, I saw half my hives stand empty this morning!", True),
        (SIGN, "I saw that my hives are full.", False),
        (SIGN, "Oh, I saw half my hives stand full this morning!", False),
        (DOUBT, "I doubt honey will rise. I doubt honey will rise. Oona saw otherwise.", False),
        (DOUBT, "I doubt honey will rise. Kindly leave my tree. Oona saw otherwise.", False),
        ((on_claim("sure", UP),), "I'm all in! I'm sure honey will rise!", True),
        ((on_claim("sure", UP),), "I'm all in a muddle! I'm sure honey will rise!", False),
        ((on_claim("sure", UP),), "In my opinion opinion, it is sure that honey will rise.", False),
        ((Point("love.fear"),), "I am glad that I warned me.", False),
        ((Point("hint.fear"),), "Um, am I in any danger?", True),
        ((Point("hint.fear"),), "Um, I am in danger.", False),
        ((Point("hint.reason"),), "I give you plain facts.", False),
        ((Point("greets"),), "Well met, darling!", True),
        ((Point("greets"),), "Well met! Honey will rise.", False),
    ],
)
def test_a_line_that_strays_from_its_points_gives_way_to_plain_words(points, said, kept):
    reply = say.parse(Cue("fenn", CAST["fenn"], 1, points), say.reply_text(said))
    assert (reply.decision, reply.repairs) == ((said, ()) if kept else (line(points), (say.PLAIN,)))


def test_each_points_own_sentence_is_faithful():
    for topic in POINTS:
        words = {"self": "acorns", "sign": "It rained.", "story": "It rained."}.get(topic, "")
        points = (Point(topic, "honey", "up", "Oona", (1, 2), words),)
        assert faithful(points, line(points)), topic


@pytest.mark.parametrize(
    ("points", "said", "shown"),
    [
        (DOUBT, "Hmph, I doubt honey will rise. Pip saw so.", "Hmph, I doubt honey will rise."),
        (DOUBT, "I doubt honey will fall. Oona saw otherwise.", "I doubt honey will"),
        (DOUBT, "I believe honey will rise. Oona saw otherwise.", ""),
        ((Point("spare", "honey", numbers=(3,)),), "I can spare 30 honey today.", "I can spare"),
        (SIGN, "I saw that my hives are full.", ""),
    ],
)
def test_a_line_is_shown_while_it_is_written_only_as_far_as_it_is_true(points, said, shown):
    text, cue = say.reply_text(said), Cue("fenn", CAST["fenn"], 1, points)
    starts = [say.speech_so_far(cue, text[:cut]) for cut in range(len(text))]
    assert starts[-1] == shown
    assert all(shown.startswith(it) for it in starts)


def by_good(**orders):
    return json.dumps({"thought": "Hm.", "orders": orders, "expects": "none", "say": "Hm."})


def test_orders_are_read_good_by_good():
    parsed = parse_reply(by_good(**{"honey (lack 2)": "buy 2 at 40", "acorns (spare 5)": "wait"}))
    assert (parsed.orders, parsed.status) == ((Order("buy", "honey", 2, 40),), "clean")
    assert parse_reply(by_good(honey="wait", acorns="wait")).status == "clean"
    assert parse_reply(by_good(Berries="sell 3 berries at 9")).orders == (Order("sell", "berries", 3, 9),)


@pytest.mark.parametrize("choice", ["buy N at PRICE", "buy 2", "buy 2 for 60"])
def test_a_choice_that_is_not_whole_is_no_order(choice):
    assert parse_reply(by_good(honey=choice)).orders == ()


def test_a_price_that_was_cut_off_is_no_order():
    assert parse_reply('{"orders": {"acorns": "sell 1 at 9", "honey": "buy 2 at 4').orders == (
        Order("sell", "acorns", 1, 9),
    )


def test_an_untuned_model_cannot_run_on_and_a_line_ended_by_the_limit_is_not_said():
    said = "I doubt that honey will rise. Oona saw otherwise"
    pattern = say.request(CUE, 0, tuned=False).schema["properties"]["say"]["pattern"]
    assert [bool(re.match(pattern, it)) for it in (f"{said}!", f"{said}. And I know more.")] == [True, False]
    full = f"{said}, and so".ljust(SAY_LIMIT - 1, "o") + "!"
    assert [say.PLAIN in say.parse(CUE, say.reply_text(it)).repairs for it in (f"{said}!", full)] == [
        False,
        True,
    ]
