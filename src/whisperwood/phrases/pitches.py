"""Ready-made pitches for a parley. They are in English, since models read that best."""

from collections.abc import Mapping

from whisperwood.public.parley import Heard, Slur
from whisperwood.public.reading import Appeal
from whisperwood.support.files import packaged_toml

PITCHES: dict[str, dict[str, list[str]]] = packaged_toml("phrases/pitches.toml")


def stock_pitch(claim: Heard, appeal: Appeal, names: Mapping[str, str], day: int) -> str:
    """A story and then an appeal. The story depends only on the day, so a parley keeps to one story."""
    if isinstance(claim, Slur):
        stories = [slur.format(who=names[claim.against]) for slur in PITCHES["slurs"]["against"]]
    else:
        stories = PITCHES["stories"][str(claim)]
    pleas = PITCHES["appeals"][appeal]
    return f"{stories[day % len(stories)]}. {pleas[day // 2 % len(pleas)]}"
