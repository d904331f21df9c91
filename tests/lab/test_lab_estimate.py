"""What a run says of its own length."""

import math

from whisperwood.councils.entrants import entrant
from whisperwood.lab import estimate
from whisperwood.lab.league import suite
from whisperwood.lab.studies.journal import open_journal


def test_the_first_answer_of_a_batch_is_not_taken_for_the_pace(served, monkeypatch):
    study = suite.trading(entrant(f"{served('miser')}:miser"))
    with open_journal(study, None) as journal:
        forecaster = estimate.Forecaster(study, journal, 20, dict.fromkeys(study.tables, 0), math.inf, 20)

        def hear(second, answers):
            monkeypatch.setattr(estimate.time, "monotonic", lambda: second)
            return forecaster.hear(answers, 0)

        *early, told = hear(1, 0), hear(60, 1), hear(61, 19), hear(121, 20)
    assert early == [None] * 3
    assert told.startswith("20 seeds will take about 10 minutes more.")
