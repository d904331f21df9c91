"""Questions, which cost no scheme. A bot puts them before it plans its day."""

from whisperwood.bots.ears import knows_weakness
from whisperwood.public.credence import heeds
from whisperwood.public.reading import Act
from whisperwood.support.files import packaged_toml
from whisperwood.world.moves import Parley
from whisperwood.world.patron.desk import Desk

_WORDS = packaged_toml("phrases/questions.toml")


def questions(desk: Desk) -> list[Parley]:
    """Only a creature that heeds the Patron tells what it has seen, or what puts it off."""
    asked: list[Parley] = []
    for who, them in desk.creatures.items():
        if them.returns is None and heeds(them.character.temperament, them.regard):
            acts: list[tuple[str, Act]] = [("general", "asks sign")]
            if not (knows_weakness(them) or "hate" in them.shown.values()):
                acts.append(("patron", "asks taste"))
            asked += [Parley(to=who, words=_WORDS[table][act][0], act=act) for table, act in acts]
    return asked
