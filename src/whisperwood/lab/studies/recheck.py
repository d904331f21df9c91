"""Is the model behind a served name still the one that played a study's games?"""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import cast

from whisperwood.councils.entrants import open_entrants
from whisperwood.lab.studies.journal import Journal
from whisperwood.lab.studies.match import UnansweredError
from whisperwood.lab.studies.record import Witness
from whisperwood.lab.studies.study import Study
from whisperwood.minds.model_mind import ModelMind
from whisperwood.serving.exchange import Model, NoReplyError
from whisperwood.support.errors import BadInputError

ASKED_AGAIN = 8


class OtherCheckpointError(BadInputError):
    """The model behind a served name has clearly changed."""


def recheck(study: Study, journal: Journal) -> Iterator[str]:
    """Ask recorded questions again. Raises if a model has clearly changed, and yields a caution if unsure."""
    for name in (name for name, entry in study.models.items() if entry.url):
        witnesses = list(islice(journal.witnesses(name), ASKED_AGAIN))
        if not witnesses:
            if journal.seeds(study.main_tables):
                yield f"No replies of {name} were on record, so a new checkpoint would not have been noticed."
            continue
        with ExitStack() as opened:
            try:
                mind = cast(ModelMind, open_entrants([study.entrants[name]], opened, None)[name])
            except (NoReplyError, BadInputError) as fault:
                raise UnansweredError(name, str(fault)) from None
            yield from recheck_model(name, mind.model, witnesses)


def recheck_model(name: str, model: Model, witnesses: list[Witness]) -> Iterator[str]:
    try:
        differing, steadily = _differences(model, witnesses)
    except NoReplyError as fault:
        raise UnansweredError(name, str(fault)) from None
    evidence = f"{name} now answers {differing} of {len(witnesses)} recorded questions otherwise"
    # Batching changes a server's rounding, so a few replies may differ even from the same model.
    if steadily * 2 > len(witnesses):
        raise OtherCheckpointError(
            f"{evidence}, so it is another checkpoint than the one in this study; choose a new --out"
        )
    if differing:
        yield f"{evidence}. Its server may not repeat itself, but if the checkpoint is new, start afresh."


def _differences(model: Model, witnesses: list[Witness]) -> tuple[int, int]:
    """How many replies differ from the record, and how many of those are the same when asked once more."""
    differing = steadily = 0
    for _, request, recorded in witnesses:
        if (reply := model.complete(request).text) != recorded:
            differing += 1
            steadily += model.complete(request).text == reply
    return differing, steadily
