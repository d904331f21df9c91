"""The games that every mind of the league plays. Any change to them is a new suite, with a new name."""

from whisperwood.councils.entrants import Entrant, entrant
from whisperwood.engine.patrons import as_patron
from whisperwood.lab.studies.study import Study, Terms, audience, trial
from whisperwood.world.rulebook import load_rules

SUITE = "league-1"

# These seeds are far from those used to train and judge the adapters, and to tune the bots.
_FIRST_SEED = 2_000_000
SEEDS, DAYS = 20, 12
PITCHING_SEEDS, PITCHING_DAYS = 10, 5
# A scripted mind cannot read, so a Patron's pitches are tried on this model.
LISTENER = "pocket:smol-135m"


def trading(one: Entrant) -> Study:
    return trial(one, Terms(load_rules(days=DAYS), _FIRST_SEED, "pitcher"))


def pitching(one: Entrant) -> Study:
    return pitched_to(entrant(LISTENER), as_patron(one))


def pitched_to(listener: Entrant, model: Entrant | None = None) -> Study:
    """The persuasion study. Without the Patron's `model`, it can only read games that are already played."""
    return audience(
        listener, Terms(load_rules(days=PITCHING_DAYS), _FIRST_SEED, model.name if model else "", model)
    )
