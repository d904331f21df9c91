"""The games that every mind of the league plays. Any change to them is a new suite, with a new name."""

from whisperwood.councils.entrants import Entrant, entrant
from whisperwood.engine.patrons import as_patron
from whisperwood.lab.studies.study import Study, Terms, audience, trial
from whisperwood.world.rulebook import load_rules

SUITE = "league-1"
# The rules under which the suite was frozen. Later rules play its games alike, or it would have a new name.
RULES_VERSION, _RULES_DIGEST = "3", "f4abb0d467d3931d"

# These seeds are far from those used to train and judge the adapters, and to tune the bots.
_FIRST_SEED = 2_000_000
SEEDS, DAYS = 20, 12
PITCHING_SEEDS, PITCHING_DAYS = 10, 5
# A scripted mind cannot read, so a Patron's pitches are tried on this model.
LISTENER = "pocket:smol-135m"


def _terms(days: int, patron: str, model: Entrant | None = None) -> Terms:
    return Terms(load_rules(days=days), _FIRST_SEED, patron, model, RULES_VERSION, _RULES_DIGEST)


def trading(one: Entrant) -> Study:
    return trial(one, _terms(DAYS, "pitcher"))


def pitching(one: Entrant) -> Study:
    return pitched_to(entrant(LISTENER), as_patron(one))


def pitched_to(listener: Entrant, model: Entrant | None = None) -> Study:
    """Without the Patron's `model`, it serves only to read games that are already played."""
    return audience(listener, _terms(PITCHING_DAYS, model.name if model else "", model))
