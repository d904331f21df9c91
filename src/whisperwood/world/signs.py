"""Signs: the one way in which the future reaches a creature. Whether a sign is right is stored nowhere."""

from whisperwood.phrases.signs import signs_of
from whisperwood.public.cast import CreatureId
from whisperwood.public.market import MEANINGS, Good, Meaning
from whisperwood.public.speech import quotes
from whisperwood.public.view import Sign
from whisperwood.world.legends import coming
from whisperwood.world.luck import pick
from whisperwood.world.state import Seen, Sighting, World


def appear(world: World) -> None:
    """At dawn a creature may see a new sign. An old one fades, or is overtaken by a legend on its good."""
    rules = world.rules.signs
    for who, creature in world.creatures.items():
        seen = creature.seen
        if seen and (world.day - seen.day >= rules.lasts or seen.good in world.running):
            creature.seen = None
        if creature.returns is not None or not rules.chance:
            continue
        if rules.only:
            creature.seen = _fixed(world, who) or creature.seen
        elif world.roll(f"sign/{who}") < rules.chance:
            creature.seen = _drawn(world, who) or creature.seen


def _fixed(world: World, who: CreatureId) -> Seen | None:
    for sign in world.rules.signs.only:
        if (sign.day, sign.who) == (world.day, who) and world.grows(who, sign.good):
            stock = pick(signs_of(sign.good, sign.meaning), world.seed, f"{world.day}/sign/{who}/words")
            return Seen(sign.good, sign.words or stock, sign.meaning, world.day)
    return None


def _drawn(world: World, who: CreatureId) -> Seen | None:
    rules, character, luck = world.rules.signs, world.rules.cast[who], f"{world.day}/sign/{who}"
    goods = [good for good in (character.main, character.side) if good not in world.running]
    if not goods:
        return None
    truths: dict[Good, Meaning] = {it.good: it.direction for it in reversed(coming(world, rules.ahead))}
    eventful = (
        [good for good in goods if good in truths] if world.roll(f"notice/{who}") < rules.notice else []
    )
    good = pick(eventful or goods, world.seed, f"{luck}/good")
    meaning = truths.get(good, "calm")
    if world.roll(f"sign_right/{who}") >= rules.right:
        meaning = pick([other for other in MEANINGS if other != meaning], world.seed, f"{luck}/wrong")
    return Seen(good, pick(signs_of(good, meaning), world.seed, f"{luck}/words"), meaning, world.day)


def tell_of(world: World, who: CreatureId, said: str) -> bool:
    """Whether `said` tells the creature's sign. Only then does the Patron learn of it."""
    creature = world.creatures[who]
    if not (creature.seen and quotes(said, creature.seen.words)):
        return False
    creature.sighting = Sighting(world.day, creature.seen.good, creature.seen.words)
    return True


def sign_of(world: World, who: CreatureId) -> Sign | None:
    seen = world.creatures[who].seen
    return Sign(seen.good, seen.words, None, seen.day == world.day).read_as(seen.meaning) if seen else None
