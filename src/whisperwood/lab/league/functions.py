"""Scoring a mind that is a Python function. It gets each case as a morning, with the labels as in play."""

from collections.abc import Callable
from dataclasses import replace

from whisperwood.lab.league import cases
from whisperwood.lab.league.cases import Trial
from whisperwood.lab.league.discernment import Beliefs
from whisperwood.minds.sample import sample_view
from whisperwood.public.judgement import by_the_labels
from whisperwood.public.market import STRENGTHS, Decision, Strength
from whisperwood.public.view import THE_PATRON, Hearsay, Rumour, Talk, View
from whisperwood.support.errors import BadInputError

Believer = Callable[[View], Decision | Strength]


def _morning(trial: Trial) -> View:
    whispered = trial.source == THE_PATRON
    return replace(
        sample_view(trial.creature),
        feelings=(),
        rumour=Rumour(trial.source, trial.words, trial.claim) if whispered else None,
        talk=() if whispered else (Talk(trial.claim, (trial.source,)),),
        hearsay=() if whispered else (Hearsay(trial.source, trial.words, trial.others, trial.saw),),
        sign=trial.sign,
        records=((trial.source, trial.record),),
        testimony=(trial.testimony,) if trial.testimony else (),
    )


def _strength(function: Believer, view: View) -> Strength:
    given = function(view)
    if isinstance(given, Decision):
        return by_the_labels(view, given).verdicts[0].strength
    if given not in STRENGTHS:
        raise BadInputError(
            f"the mind returned {given!r:.60}, not a Decision or one of {', '.join(STRENGTHS)}"
        )
    return given


def of_function(function: Believer) -> Beliefs:
    return Beliefs({trial: [_strength(function, _morning(trial))] for trial in cases.frozen()})
