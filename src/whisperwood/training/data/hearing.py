"""Adding whispers and hearsay to a morning, with a note of their meaning for the scripted teacher."""

import random
from dataclasses import replace
from typing import NamedTuple

from whisperwood.minds.voices import STOCK, speak
from whisperwood.public.cast import CAST
from whisperwood.public.market import CLAIMS, GOODS, Good
from whisperwood.public.temperaments import Belief
from whisperwood.public.view import THE_PATRON, Hearsay, ProvedRight, Rumour, Talk, View
from whisperwood.training.data.augment import neighbours
from whisperwood.training.data.pitches import draw_follow_up
from whisperwood.training.data.speech import VARIED
from whisperwood.training.data.whispers import DrawnWhisper, draw_whisper


class Morning(NamedTuple):
    """`whisper` has the meaning of the view's rumour, and `story` that of its first hearsay."""

    view: View
    whisper: DrawnWhisper | None = None
    story: DrawnWhisper | None = None


def whispered(morning: Morning, whisper: DrawnWhisper, source: str = THE_PATRON) -> Morning:
    # A prompt shows only the words, so any claim will do for words that make none.
    rumour = Rumour(source, whisper.words, whisper.claim or CLAIMS[0])
    return Morning(replace(morning.view, rumour=rumour), whisper, morning.story)


def convinced(morning: Morning, dice: random.Random, good: Good | None) -> Morning:
    """The morning after the creature believed a pitch in a parley, sometimes with a follow-up."""
    whisper = draw_whisper(dice, good, stories=0.9)
    if dice.random() < 0.3:
        whisper = whisper._replace(words=f"{whisper.words} {draw_follow_up(dice, whisper.claim).words}")
    view = replace(morning.view, conviction=dice.choice(("believes", "sure")))
    return whispered(morning._replace(view=view), whisper._replace(sense=None))


def told(
    morning: Morning, dice: random.Random, good: Good | None = None, teller: str = "", crowded: float = 0.12
) -> Morning:
    """Adds a story as a neighbour would retell it, and with the chance `crowded` a second one."""
    view = morning.view
    others = dice.sample([name for name in neighbours(view) if name != teller], 2)
    tellers = [teller or others[0], others[1]][: 1 + (dice.random() < crowded)]
    stories = [draw_whisper(dice, good if name == tellers[0] else None, stories=0.8) for name in tellers]
    talk, hearsay = [], []
    for name, story in zip(tellers, stories, strict=True):
        assert story.claim
        voice = replace(view, character=next(it for it in CAST.values() if it.name == name))
        book = VARIED if dice.random() < 0.85 else STOCK
        words = speak(voice, Belief(story.claim, "talk", 0), (), dice.getrandbits(31), story.gist, book=book)
        # Some stories keep their first wording, since other models do not speak like the teacher.
        words = words if dice.random() < 0.9 else story.words[:100]
        talk.append(Talk(story.claim, (name,)))
        hearsay.append(Hearsay(name, words, dice.choice((0, 0, 0, 1, 1, 2, 3))))
    whole = stories[0].gist.lower() in hearsay[0].words.lower()
    story = stories[0] if whole else stories[0]._replace(gist="", topic="")
    return Morning(replace(view, talk=tuple(talk), hearsay=tuple(hearsay)), morning.whisper, story)


def hear_anew(view: View, dice: random.Random, talk: float) -> Morning:
    """Redraws the news and removes any whisper. `talk` is the chance of a neighbour's story."""
    news = dice.choice(CLAIMS) if dice.random() < 0.25 else None
    right = ProvedRight(dice.choice(neighbours(view)), dice.choice(GOODS)) if dice.random() < 0.05 else None
    view = replace(view, news=news, proved_right=right, talk=(), hearsay=(), rumour=None, conviction=None)
    return told(Morning(view), dice) if dice.random() < talk else Morning(view)
