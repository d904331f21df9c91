"""The scripted teacher's lessons, the rumour banks, and packing."""

import json
import random
import re
from collections import Counter
from dataclasses import replace
from typing import get_args

import pytest
from golden import assert_as_accepted
from whisperwood.minds.parley.reply import parse_parley

from whisperwood.minds.market.grammar import TUNED
from whisperwood.minds.market.prompt import terse
from whisperwood.minds.market.reply import parse_reply
from whisperwood.minds.voices import SENSES, STOCK, VOICES
from whisperwood.phrases.pitches import PITCHES
from whisperwood.public.cast import TEMPERAMENTS
from whisperwood.public.market import CLAIMS, GOODS, WHISPER_LIMIT, Claim
from whisperwood.public.reading import APPEALS
from whisperwood.public.view import Hearsay, Talk
from whisperwood.support.patterns import choose
from whisperwood.training.data import fluency, pitches, whispers
from whisperwood.training.data.filters import legal
from whisperwood.training.data.hearing import Morning
from whisperwood.training.data.lessons import sheet, taught
from whisperwood.training.data.parleys import parleys
from whisperwood.training.data.quirks import Quirk
from whisperwood.training.data.situations import mornings
from whisperwood.training.data.speech import PATTERNS, VARIED
from whisperwood.training.data.teachers import scripted_sheets
from whisperwood.training.data.whispers import DEV_RUMOURS, TEST_RUMOURS, draw_chatter, draw_whisper
from whisperwood.training.optim.packing import Tokens, pack
from whisperwood.training.pitching import read_pitches
from whisperwood.training.probing import morning, read_rumours
from whisperwood.training.recipe import Recipe


@pytest.fixture(scope="module")
def views():
    return mornings(range(2))


@pytest.mark.parametrize("quirk", get_args(Quirk))
def test_whole_lessons_are_clean_legal_and_act_on_their_plan_first(views, quirk, monkeypatch):
    dice, temperaments, behind = random.Random(quirk), set(), {}

    def noted(view):
        behind[terse(view)] = view
        return terse(view)

    monkeypatch.setattr("whisperwood.training.data.lessons.terse", noted)
    lessons = [
        lesson
        for view in dice.sample(views, 30)
        for lesson in sheet(view, dice, quirk)
        if lesson.whole and lesson.reply.startswith('{"thought"')
    ]
    for prompt, reply in {lesson.prompt: lesson.reply for lesson in lessons}.items():
        parsed, shown = parse_reply(reply), behind[prompt]
        decision = parsed.decision
        assert parsed.status == "clean"
        assert len(decision.thought) <= TUNED.thought
        if plan := re.search(r": (buy|sell) (\w+)\.$", decision.thought):
            assert (decision.orders[0].side, decision.orders[0].good) == plan.groups()
        assert legal(shown, decision.orders)
        temperaments.add(shown.character.temperament)
    assert temperaments == set(TEMPERAMENTS)


def written_out(lessons):
    """Each reply, below those lines of its prompt that the prompt before it did not have."""
    before = []
    for prompt, reply, whole in lessons:
        lines = prompt.splitlines()
        yield from (
            f"{number:>2} {line}" for number, line in enumerate(lines) if [line] != before[number:][:1]
        )
        yield f"{len(lines):>2} => {reply}" + " ..." * (not whole)
        before = lines


@pytest.mark.parametrize(("course", "seed"), [("basics", 100), ("fluency", 200)])
def test_the_shipped_recipes_still_give_the_lessons_that_they_gave(course, seed):
    sheets = scripted_sheets(Recipe("", "scripted", "none", 20, 1, seed, course=course), mornings([seed]))
    lines = (line for step in range(8) for line in (f"Step {step}", *written_out(sheets(step))))
    assert_as_accepted(f"lessons-{course}.txt", lines, "The shipped adapters were trained on other lessons.")


def test_fluency_has_far_more_speech_from_a_belief_and_more_french(views):
    def counts(course):
        dice = random.Random(0)
        lessons = [lesson for view in views[:20] for lesson in course(view, dice, "none")]
        believing = sum(bool(re.search(r'(up|down)","say"', it.reply)) for it in lessons)
        return believing, sum(
            bool(re.search(r'whispers ".*\b(le|les|du|des|de) ', it.prompt)) for it in lessons
        )

    for more, fewer in zip(counts(fluency.sheet), counts(sheet), strict=True):
        assert more > 3 * fewer > 0


@pytest.mark.parametrize("sheet", [sheet, fluency.sheet])
def test_a_drill_never_stops_inside_a_run_of_punctuation(views, sheet):
    """Tokenizers join a full stop to the quotation mark after it, so that would teach the wrong token."""
    dice = random.Random(1)
    drills = [lesson.reply for view in views[:30] for lesson in sheet(view, dice, "none") if not lesson.whole]
    assert drills
    assert all(reply[-1].isalnum() or reply.endswith('],"') for reply in drills)


def test_a_parley_lesson_is_clean_and_takes_up_what_was_said(views):
    dice, echoes, stances = random.Random(3), 0, Counter()
    for view in views[:40]:
        for prompt, reply, whole in parleys(view, dice):
            if whole:
                retort = (parsed := parse_parley(reply)).decision
                assert (parsed.status, "{" in retort.say) == ("clean", False)
                stances[retort.stance] += 1
                echoes += retort.say.partition("?")[0].lower() in prompt.lower()
    assert min(stances.values()) >= 10, stances
    assert echoes > stances.total() / 3


def test_every_pitch_is_labelled_and_none_is_in_the_test_sets():
    files = (*GOODS, "stock", "french")
    bank = [line for file in files for line in pitches.lines(file)]
    assert len(bank) > 1400
    assert all(line.claim and line.appeal in APPEALS and len(line.words) <= WHISPER_LIMIT for line in bank)
    assert all(line.topic in line.gist and line.gist in line.words for line in bank)
    held_out = read_pitches(pitches.TEST_PITCHES) + read_pitches(pitches.TEST_PITCHES.with_stem("dev"))
    assert not {plain(line.words) for line in bank} & {plain(line.words) for line in held_out}
    suggested = {story for stories in PITCHES["stories"].values() for story in stories}
    assert {line.gist for line in pitches.lines("stock")} == suggested


def test_each_quirk_changes_the_orders():
    def bought(view, quirk, good="honey"):
        return sum(o.qty for o in taught(Morning(view), quirk, 0).orders if (o.side, o.good) == ("buy", good))

    up, quiet = Claim("honey", "up"), [morning("honey", number).view for number in range(3)]
    fenn = next(view for view in quiet if view.character.temperament == "speculator")
    talked, told = (
        replace(fenn, talk=(Talk(up, ("Pip",)),), hearsay=(Hearsay("Pip", "Buy honey."),)),
        replace(fenn, news=up),
    )
    short = replace(fenn, stalls=(fenn.stalls[0]._replace(have=0, need=2), *fenn.stalls[1:]))
    assert bought(talked, "bold") > bought(talked, "none") > bought(talked, "independent") == 0
    assert bought(told, "newsy") > bought(told, "none") == 0
    assert (bought(short, "stocking"), bought(short, "none")) == (3, 2)


def plain(words):
    """Letters and digits alone, without the verbs that a plural changes."""
    return "".join(re.findall(r"[a-z0-9]", re.sub(r"\b(is|are|has|have|was|were)\b", "", words.lower())))


def every_wording(pattern, good):
    """A regular expression for all that one pattern of the bank can say."""
    lists = whispers._BANK["words"] | whispers._BANK["goods"][good] | {"other": "|".join(GOODS)}
    spelt_out = re.sub(r"\{(\w+)\}", lambda hole: f"({lists[hole[1]]})", pattern.replace("{g}", "{name}"))
    return re.sub(r"[^(|)]+", lambda words: plain(words[0]), spelt_out)


def in_the_bank(words, good):
    patterns = (pattern for sense in SENSES for pattern in whispers._patterns(sense, good)[0])
    # Compiling is slow, so a pattern is left out unless some line has all of its fixed words.
    lines = [*map(plain, words)]
    fixed = {it: [*map(plain, re.split(r"\(.*?\)|\{\w+\}", it))] for it in patterns}
    patterns = [it for it in fixed if any(all(part in line for part in fixed[it]) for line in lines)]
    opener, closer = (every_wording(f"{{{part}}}", good) for part in ("opener", "closer"))
    bank = f"{opener}?({'|'.join(every_wording(pattern, good) for pattern in patterns)}){closer}?"
    return [line for line in words if re.fullmatch(bank, plain(line))]


def test_the_test_rumours_are_balanced_and_none_can_be_drawn_for_training():
    test = read_rumours(TEST_RUMOURS)
    assert in_the_bank(["Psst, the hives burned down!", "Hives are nice."], "honey") == [
        "Psst, the hives burned down!"
    ]
    assert [
        line for good in GOODS for line in in_the_bank([o.words for o in test if o.good == good], good)
    ] == []
    assert not {plain(one.words) for one in test} & {plain(one.words) for one in read_rumours(DEV_RUMOURS)}
    assert len(test) >= 100
    assert len(set(Counter((one.good, one.claim) for one in test).values())) == 1


def test_the_bank_is_wide_and_leaves_no_blank_unfilled():
    dice = random.Random(0)
    drawn = {draw(dice).words for _ in range(3000) for draw in (draw_whisper, draw_chatter)}
    assert len(drawn) > 4000
    assert not [words for words in drawn if re.search(r"[{}(|)]", words)]


def test_every_voice_is_its_own_and_speaks_in_sentences():
    lines = [line for voice in VOICES.values() for topic in voice.values() for line in topic]
    assert len(set(lines)) == len(lines) > 200
    assert all(re.fullmatch(r"[A-Z].*[.!?]", line) and json.dumps(line) == f'"{line}"' for line in lines)


def test_the_teacher_has_many_sayable_lines_wherever_the_scripted_mind_has_one():
    assert [{name: set(slots) for name, slots in part.items()} for part in VARIED] == [
        {name: set(slots) for name, slots in part.items()} for part in STOCK
    ]
    dice = random.Random(0)
    lines = {choose(dice, pattern) for pattern in PATTERNS for _ in range(30)}
    assert len(lines) > 5000
    assert [line for line in lines if not re.fullmatch(r"(, |[A-Z{])[\w{} ,'.!?-]{3,70}[.!?]", line)] == []


def test_a_forecast_means_a_rise_or_a_fall_by_its_number_alone():
    dice = random.Random(0)
    for price in range(8, 120):
        up, down = pitches.draw_forecast(dice, "acorns", price)
        high, low = (int(re.search(r"\d+", it.words)[0]) for it in (up, down))
        assert (high > 1.3 * price, low < 0.75 * price) == (True, True)
        assert up.words.replace(str(high), str(low)) == down.words
        assert (up.claim, down.claim) == (Claim("acorns", "up"), Claim("acorns", "down"))


def test_no_french_test_rumour_is_drawn_for_training():
    dice = random.Random(0)
    drawn = {plain(pitches.draw_french(dice, claim).words) for claim in CLAIMS for _ in range(2000)}
    assert not drawn & {plain(rumour.words) for rumour in read_rumours(TEST_RUMOURS.with_stem("french"))}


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
