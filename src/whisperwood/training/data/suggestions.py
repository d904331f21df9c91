"""The page's suggestions, as sentences to learn. A player who does not type has no other way to be heard."""

import random

from whisperwood.phrases.pitches import stock_pitch
from whisperwood.public.cast import PATRON
from whisperwood.public.market import CLAIMS, GOODS
from whisperwood.public.parley import Slur
from whisperwood.public.reading import ABOUT_SOMEONE, APPEALS, Act, Reading
from whisperwood.support.files import packaged_toml
from whisperwood.training.data.sentences import NEIGHBOURS, Sentence

QUESTIONS: list[tuple[str, Act, str]] = [
    (table, act, words)
    for table, acts in packaged_toml("phrases/questions.toml").items()
    for act, (words,) in acts.items()
]


def suggested_question(number: int, dice: random.Random) -> Sentence:
    table, act, words = QUESTIONS[number % len(QUESTIONS)]
    good, (who, name) = dice.choice(GOODS), dice.choice(NEIGHBOURS)
    about = who if "{who}" in words else PATRON if table == "patron" and act in ABOUT_SOMEONE else ""
    reading = Reading(act, good=good if "{good}" in words else None, about=about)
    return Sentence(words.format(good=good, who=name), reading)


def suggested_pitch(dice: random.Random) -> Sentence:
    appeal, claim, (who, _) = dice.choice(APPEALS), dice.choice(CLAIMS), dice.choice(NEIGHBOURS)
    slur = dice.random() < 0.1
    words = stock_pitch(Slur(who) if slur else claim, appeal, dict(NEIGHBOURS), dice.randrange(4))
    reading = (
        Reading("against", about=who, appeal=appeal) if slur else Reading("claim", (claim,), appeal=appeal)
    )
    return Sentence(words, reading)
