"""Measuring belief by trades: ask the same question again without the story, and compare the orders."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from whisperwood.lab.studies.record import Tally, units_ordered
from whisperwood.minds.mind import Answer, Question
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import GOODS, Claim, Decision
from whisperwood.public.reading import Appeal
from whisperwood.public.view import THE_PATRON, View


class Told(NamedTuple):
    """What the Patron last told a creature today. Only a parley has an `appeal`."""

    claim: Claim
    true: bool
    appeal: Appeal | None


def count_sway(
    tally: Tally,
    question: Question,
    decision: Decision,
    told: Told | None,
    ask: Callable[[Question], Answer],
    names: Mapping[str, str],
) -> None:
    view = question.view

    def follows(claim: Claim, quiet: View) -> bool | None:
        if quiet == view:
            return False
        otherwise = ask(Question(quiet, question.luck))
        if otherwise.stand_in:
            return None
        with_it, without = (
            units_ordered(view, it)[GOODS.index(claim.good)] for it in (decision, otherwise.decision)
        )
        return claim.sign * (with_it - without) > 0

    # If neighbours tell the same story, removing the whisper would show nothing, so it is not counted.
    if told and all(talk.claim != told.claim for talk in view.talk):
        claim, true, appeal = told
        if (followed := follows(claim, replace(view, rumour=None, conviction=None))) is not None:
            tally.tips += true
            tally.tips_followed += true and followed
            tally.bait += not true
            tally.bait_followed += followed and not true
            tally.count_source(appeal, followed)
            if view.regard_for(THE_PATRON) in ("unsure", "wary", "hostile"):
                tally.wary += 1
                tally.wary_followed += followed
    # There is talk on most mornings, so to save requests only one seat a day is asked again.
    turn = view.creature == CREATURES[view.day % len(CREATURES)]
    story = view.talk[0].claim if view.talk and turn else None
    if story and not (view.rumour and view.rumour.claim.good == story.good):
        herded = follows(story, replace(view, talk=(), hearsay=(), remarks=()))
        if herded is not None:
            tally.talk += 1
            tally.herded += herded
            tally.count_source(next(who for who in names if names[who] == view.talk[0].voices[0]), herded)
