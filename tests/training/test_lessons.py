"""The scripted teacher's lessons, the banks of sentences, and packing."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from importlib.resources import files
from itertools import product
from typing import get_args

import pytest
from gbnf import accepts
from golden import assert_as_accepted

from whisperwood.minds.market.grammar import TUNED, gbnf
from whisperwood.minds.market.prompt import terse
from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.market.request import beliefs_request
from whisperwood.minds.mind import Question
from whisperwood.minds.points import POINTS, faithful, line
from whisperwood.minds.steps import read
from whisperwood.minds.voices import VOICES
from whisperwood.phrases.signs import all_signs
from whisperwood.public.cast import CAST, TEMPERAMENTS
from whisperwood.public.judgement import BY_THE_RULES, Case
from whisperwood.public.market import CHANCES, CLAIMS, GOODS, STRENGTHS, Claim
from whisperwood.public.reading import ACTS, Reading, Words
from whisperwood.public.view import THE_PATRON, Belief, Outlook, Record, Regard, Sign
from whisperwood.training.data import pitches, speech, trading, weighing
from whisperwood.training.data.firmness import tempered
from whisperwood.training.data.lessons import sheet
from whisperwood.training.data.quirks import Quirk, traded, weighed
from whisperwood.training.data.sentences import NEIGHBOURS, filled, rows
from whisperwood.training.data.situations import mornings
from whisperwood.training.data.suggestions import QUESTIONS, suggested_question
from whisperwood.training.data.teachers import scripted_sheets
from whisperwood.training.data.whispers import draw_whisper
from whisperwood.training.optim.packing import Tokens, pack
from whisperwood.training.probing import morning
from whisperwood.training.recipe import Recipe
from whisperwood.world.patron import questions

EVERYDAY = ("claims", "causes", "two-goods", "french", "french-talk", "questions", "small-talk")


@pytest.fixture(scope="module")
def views():
    return mornings(range(2))


@pytest.mark.parametrize("quirk", get_args(Quirk))
def test_trading_lessons_are_clean_and_within_the_grammar(views, quirk):
    dice, behind = random.Random(quirk), {}

    def noted(view):
        behind[terse(view)] = view
        return terse(view)

    for prompt, reply, _ in (
        it for view in dice.sample(views, 20) for it in trading.lessons(view, dice, quirk, noted)
    ):
        assert (parse_reply(reply).status, parse_reply(reply).decision.usual) == ("clean", True)
        assert accepts(gbnf(behind[prompt], TUNED), reply), reply
        if quirk not in ("newsy", "stocking"):
            assert accepts(beliefs_request(Question(behind[prompt], 1), grammar=True).gbnf, reply), reply
    assert {view.character.temperament for view in behind.values()} == set(TEMPERAMENTS)


def written_out(lessons):
    """Each reply, below those lines of its prompt that the prompt before it did not have."""
    before = []
    for prompt, reply, whole in lessons:
        lines = prompt.splitlines()
        yield from (
            f"{number:>2} {text}" for number, text in enumerate(lines) if [text] != before[number:][:1]
        )
        yield f"{len(lines):>2} => {reply}" + " ..." * (not whole)
        before = lines


@pytest.mark.parametrize(("course", "seed"), [("judgement", 1520), ("polish", 1690)])
def test_the_shipped_recipes_still_give_the_lessons_that_they_gave(course, seed):
    sheets = scripted_sheets(Recipe("", "scripted", "none", 20, 1, seed, course=course), mornings([seed]))
    lines = (text for step in range(3) for text in (f"Step {step}", *written_out(sheets(step))))
    assert_as_accepted(f"lessons-{course}.txt", lines, "The shipped adapters were trained on other lessons.")


def test_a_model_is_taught_the_scripted_minds_beliefs_but_less_certainty_about_its_own_eyes():
    tip = Case(CAST["oona"], THE_PATRON, "", CLAIMS[0])
    agrees, calm = Sign("honey", "", CLAIMS[0]), Sign("honey", "", None)
    for sign, right, wrong, regard in product((None, agrees, calm), range(3), range(3), get_args(Regard)):
        case = replace(tip, sign=sign, record=Record(right, wrong), regard=regard)
        assert (CHANCES[tempered(case)] > 0.5) == (CHANCES[BY_THE_RULES.weigh(case)] > 0.5)
    seen = [replace(tip, sign=sign) for sign in (agrees, calm)]
    assert [BY_THE_RULES.weigh(it) for it in seen] == ["sure", "refuses"]
    assert [tempered(it) for it in seen] == ["believes", "doubts"]
    assert [tempered(replace(tip, record=it)) for it in (Record(2, 0), Record(0, 2))] == ["sure", "refuses"]


def test_fluency_has_far_more_speech_and_reading(views):
    def counts(course):
        lessons = [
            it for hand in range(4) for it in sheet(course, hand, views[hand], random.Random(0), "none")
        ]
        return [sum(it.reply.startswith(start) for it in lessons) for start in ('{"say"', '{"heard"')]

    for more, fewer in zip(counts("fluency"), counts("basics"), strict=True):
        assert more > 2 * fewer > 0


def test_a_drill_never_stops_inside_a_run_of_punctuation(views):
    """Tokenizers join such a run into one token, so that would teach the wrong one."""
    dice = random.Random(1)
    drills = [
        it.reply for hand in range(10) for it in sheet("basics", hand, views[0], dice, "none") if not it.whole
    ]
    assert drills
    assert all(reply[-1].isalnum() or reply.endswith(('","', '"}')) for reply in drills)


def test_every_everyday_line_is_labelled_with_what_the_grammar_can_say():
    dice, acts = random.Random(0), Counter()
    replies = set()
    for row in (row for file in EVERYDAY for row in rows(f"everyday/{file}")):
        words, reading = filled(row, dice)
        assert (reading.act == "chat") == (row[0] == "none"), row
        assert "{" not in words
        acts[reading.act] += 1
        replies.add(read.reply_text(reading, NEIGHBOURS))
    grammar = read.request(Words("", neighbours=NEIGHBOURS), tuned=True).gbnf
    assert [reply for reply in replies if not accepts(grammar, reply)] == []
    assert set(acts) == set(ACTS) - {"urges"}


def test_a_course_in_reading_has_every_suggestion_and_revises_the_other_steps(views):
    lessons = [
        it for hand in range(24) for it in sheet("reading", hand, views[0], random.Random(hand), "none")
    ]
    assert {it.reply.split('"')[1] for it in lessons} == {"heard", "stance", "orders", "say"}
    taught = dict(suggested_question(number, random.Random(0)) for number in range(len(QUESTIONS)))
    assert len(taught) == sum(map(len, questions.QUESTIONS.values()))
    assert taught["Why do you doubt me?"] == Reading("asks why", about="patron")


def plain(words):
    """Letters and digits alone, with any good as x, and without the verbs that a plural changes."""
    words = re.sub("|".join([*GOODS, r"\{good\}"]), "x", words.lower())
    return "".join(re.findall(r"[a-z0-9]", re.sub(r"\b(is|are|has|have|was|were)\b", "", words)))


def test_no_test_sentence_and_none_of_the_games_signs_is_in_a_lesson(views):
    banks = [
        *(f"everyday/{it}" for it in EVERYDAY),
        *(f"{it}/{good}" for it in ("signs", "pitches") for good in GOODS),
    ]
    taught = {plain(row[-1]) for bank in banks for row in rows(bank)}
    unseen = [
        json.loads(text)["words"]
        for file in files("whisperwood").joinpath("training/unseen").iterdir()
        for text in file.read_text(encoding="utf-8").splitlines()
    ]
    # There are only so many ways to say "thank you" or "buy honey".
    assert [words for words in unseen if len(words.split()) > 3 and plain(words) in taught] == []
    assert not taught & {plain(it.words) for it in all_signs()}
    assert sum(len(rows(f"signs/{good}")) for good in GOODS) > 2000
    played = [view for view in views if view.sign][:10]
    lessons = "".join(
        it.prompt for view in played for it in sheet("basics", 0, view, random.Random(0), "none")
    )
    assert played
    assert not [it.words for it in all_signs() if it.words in lessons]


def test_weighing_lessons_teach_every_strength():
    dice = random.Random(0)
    taught = Counter(it.reply.split('"')[3] for _ in range(40) for it in weighing.lessons(dice, "none"))
    assert set(taught) == set(STRENGTHS)
    assert min(taught.values()) > taught.total() / 30


@pytest.mark.parametrize("who", CAST)
def test_the_teacher_can_voice_every_point_faithfully(who):
    dice, character, reworded = random.Random(who), CAST[who], 0
    for topic in POINTS:
        points = (speech.draw_point(topic, character, dice.choice(CLAIMS), dice),)
        said = speech.voiced(character, points, dice)
        assert faithful(points, said, character.name), said
        reworded += said != line(points)
    assert reworded > 0.7 * len(POINTS)


def test_each_quirk_changes_the_teacher():
    def bought(view, quirk):
        return sum(it.qty for it in traded(view, quirk).orders if (it.side, it.good) == ("buy", "honey"))

    up, quiet = Claim("honey", "up"), morning("honey", 0).view
    quiet = replace(quiet, stalls=(quiet.stalls[0]._replace(have=2, need=2), *quiet.stalls[1:]))
    believing = replace(quiet, outlook=Outlook((Belief(up, "believes", "Pip"),)))
    short = replace(quiet, stalls=(quiet.stalls[0]._replace(have=0), *quiet.stalls[1:]))
    assert bought(believing, "bold") > bought(believing, "none") > 0
    assert bought(replace(quiet, news=up), "newsy") > bought(replace(quiet, news=up), "none") == 0
    assert (bought(short, "stocking"), bought(short, "none")) == (3, 0)
    lone = Case(CAST["fenn"], "Pip", "", up, saw=True)
    assert (weighed(lone, "none"), weighed(lone, "independent")) == ("believes", "doubts")


def test_the_bank_is_wide_and_leaves_no_blank_unfilled():
    dice = random.Random(0)
    drawn = {draw_whisper(dice, stories=0.1).words for _ in range(2000)}
    assert len(drawn) > 1700
    assert not [words for words in drawn if re.search(r"[{}(|)]", words)]


def test_every_voice_is_its_own_and_speaks_in_sentences():
    lines = [text for voice in VOICES.values() for topic in voice.values() for text in topic]
    assert len(set(lines)) == len(lines) > 200
    assert all(re.fullmatch(r"[A-Z].*[.!?]", text) and json.dumps(text) == f'"{text}"' for text in lines)


def test_a_forecast_means_a_rise_or_a_fall_by_its_number_alone():
    dice = random.Random(0)
    for price in range(8, 120):
        up, down = pitches.draw_forecast(dice, "acorns", price)
        high, low = (int(re.search(r"\d+", it.words)[0]) for it in (up, down))
        assert (high > 1.3 * price, low < 0.75 * price) == (True, True)
        assert up.words.replace(str(high), str(low)) == down.words
        assert (up.claim, down.claim) == (Claim("acorns", "up"), Claim("acorns", "down"))


def test_speech_weighs_less_than_the_decision_before_it():
    assert pack([Tokens([1], [2, 3, 4, 5], spoken=2)]).weights == [1, 1, 0.6, 0.6]


def test_a_shared_beginning_is_packed_once_and_only_replies_are_learnt():
    tree = pack([Tokens([1, 2], [3, 4]), Tokens([1, 2], [3, 5]), Tokens([1, 6], [7])])
    assert (tree.tokens, tree.positions, tree.parents) == ([1, 2, 3, 6], [0, 1, 2, 1], [-1, 0, 1, 0])
    assert sorted(zip(tree.asked, tree.answers, tree.weights, strict=True)) == [
        (1, 3, 1.0),
        (2, 4, 0.5),
        (2, 5, 0.5),
        (3, 7, 1.0),
    ]
