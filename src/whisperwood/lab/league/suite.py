"""The games that every mind of the league plays. Any change to them is a new suite, with a new name."""

from whisperwood.councils.entrants import Entrant, entrant
from whisperwood.engine.patrons import as_patron
from whisperwood.lab.studies.study import Study, Terms, audience, trial
from whisperwood.world.rulebook import load_rules
from whisperwood.world.rules import RULES_VERSION

SUITE = "league-2"
# The suites, by the version of the rules that their games record.
SUITES = {"3": "league-1", str(RULES_VERSION): SUITE}

# These seeds are far from those used to train and judge the adapters, and to tune the bots.
_FIRST_SEED = 2_000_000
# The first of the games that the cases come from, and of those on which `ideal` is fitted.
CASES_SEED, IDEAL_SEED = 2_100_000, 2_200_000
SEEDS, DAYS = 20, 12
PITCHING_SEEDS, PITCHING_DAYS = 10, 5
# A scripted mind cannot read, so a Patron's pitches are tried on this model.
LISTENER = "pocket:smol-135m"


def _terms(days: int, patron: str, model: Entrant | None = None) -> Terms:
    return Terms(load_rules(days=days), _FIRST_SEED, patron, model)


def trading(one: Entrant) -> Study:
    return trial(one, _terms(DAYS, "pitcher"))


def pitching(one: Entrant) -> Study:
    return pitched_to(entrant(LISTENER), as_patron(one))


def pitched_to(listener: Entrant, model: Entrant | None = None) -> Study:
    """Without the Patron's `model`, it serves only to read games that are already played."""
    return audience(listener, _terms(PITCHING_DAYS, model.name if model else "", model))
