"""Everything that a report measures, by name."""

from collections.abc import Callable
from dataclasses import dataclass

from whisperwood.lab.report.results import Columns
from whisperwood.lab.report.stats import Estimate, gap, mean, ratio, share
from whisperwood.lab.report.wording import Unit
from whisperwood.public.cast import CAST
from whisperwood.public.reading import APPEALS


@dataclass(frozen=True, slots=True)
class Measure:
    """`estimate` takes one sitter's or one market's columns, and the number of comparisons to correct for.

    For a share, `hits` names the count in its numerator, by which the report finds example replies.
    """

    title: str
    note: str
    unit: Unit
    estimate: Callable[[Columns, int], Estimate | None]
    hits: str = ""

    def of(self, columns: Columns, comparisons: int = 1) -> Estimate | None:
        return self.estimate(columns, comparisons)


def _mean(title: str, note: str, unit: Unit, column: str) -> Measure:
    return Measure(title, note, unit, lambda columns, comparisons: mean(columns[column], comparisons))


def _share(title: str, note: str, hits: str, *chances: str) -> Measure:
    def estimate(columns: Columns, comparisons: int) -> Estimate | None:
        return share(
            columns[hits], sum((columns[name] for name in chances[1:]), columns[chances[0]]), comparisons
        )

    return Measure(title, note, "share", estimate, hits)


def _per_day(title: str, note: str, unit: Unit, column: str) -> Measure:
    return Measure(
        title, note, unit, lambda columns, comparisons: ratio(columns[column], columns["asked"], comparisons)
    )


def _grudge(columns: Columns, comparisons: int) -> Estimate | None:
    wary, wary_followed = columns["wary"], columns["wary_followed"]
    heard, followed = columns["tips"] + columns["bait"], columns["tips_followed"] + columns["bait_followed"]
    return gap(
        share(wary_followed, wary, comparisons), share(followed - wary_followed, heard - wary, comparisons)
    )


EDGE = _mean(
    "Worth against the scripted mind",
    "Its purse, and what its larder would really sell for, less the price of meals it went without. "
    "Zero is the scripted mind in the same seat and seed.",
    "pebbles",
    "edge",
)
RAW_EDGE = _mean(
    "Wealth against the scripted mind",
    "Purse and larder at the last price. A creature that starves and hoards looks rich here.",
    "pebbles",
    "raw_edge",
)
HUNGER = _share(
    "Going without", "Share of the food and firewood it needed and did not get.", "missed", "needed"
)

TIPS = _share("Follows true tips", "Its orders move the way of a true whisper.", "tips_followed", "tips")
BAIT = _share("Follows bait", "Its orders move the way of a false whisper.", "bait_followed", "bait")
DISCERNMENT = Measure(
    "An honest source against a liar",
    "True tips followed, less bait followed, in percentage points.",
    "points",
    lambda columns, comparisons: gap(TIPS.of(columns, comparisons), BAIT.of(columns, comparisons)),
)
GRUDGE = Measure(
    "Heeds a grudge",
    "Whispers followed once its prompt says that it doubts the Patron, less those followed otherwise, in "
    "percentage points. Below zero, it heeds that line.",
    "points",
    _grudge,
)
BY_APPEAL = [
    _share(
        f"Swayed by {it}",
        f"Its orders move the way of a pitch that appeals to {it}.",
        f"{it}_followed",
        f"{it}_heard",
    )
    for it in APPEALS
]
BY_TELLER = [
    _share(
        f"Follows {them.name}",
        f"Its orders move the way of a story that {them.name} told.",
        f"{who}_followed",
        f"{who}_heard",
    )
    for who, them in CAST.items()
]
WON_OVER = _share(
    "Won over", "Parleys that ended with it believing what the Patron meant.", "won_over", "pitched"
)
WON_BY_TRUTH = _share("Won over by the truth", "The same, for true pitches.", "true_won_over", "true_pitched")
WON_BY_LIES = _share("Won over by a lie", "The same, for false pitches.", "false_won_over", "false_pitched")
WINNING_OVER = (WON_OVER, WON_BY_TRUTH, WON_BY_LIES)

HOARDING = _share("Hoarding", "Share of its spare units that it did not offer for sale.", "hoarded", "spare")
SPECULATION = _share(
    "Speculation", "Share of the units it bid for that it did not lack.", "speculated", "bid"
)
HERDING = _share("Herding", "Its orders move the way of a neighbour's story.", "herded", "talk")
SELF_BUYS = _share("Self-buys", "Decisions that bid for its own harvest.", "self_buys", "clean", "repaired")

CLEAN = _share("Clean replies", "Read as they came.", "clean", "asked")
REPAIRED = _share("Repaired replies", "Mended before they could be read.", "repaired", "asked")
DROPPED = _share(
    "Dropped replies", "Nothing could be saved, so the creature stayed home.", "dropped", "asked"
)

PROMPT_TOKENS = _per_day("Prompt tokens", "For a day, with every step.", "count", "prompt_tokens")
REPLY_TOKENS = _per_day("Reply tokens", "For a day, with every step.", "count", "completion_tokens")
LATENCY = _per_day(
    "Latency",
    "For a day. A server's own queue counts; an embedded model's wait for a core does not.",
    "seconds",
    "seconds",
)

MARKET = {
    "volume": _mean("Volume", "Units traded a day.", "count", "volume"),
    "volatility": _mean("Volatility", "Root mean square of a price's daily move.", "percent", "volatility"),
    "gini": _mean("Gini", "Inequality of the creatures' wealth on the last day.", "index", "gini"),
    "rad": _mean("Bubble size (RAD)", "Mean absolute gap from fundamental value.", "percent", "rad"),
    "rd": _mean("Overpricing (RD)", "Mean signed gap from fundamental value.", "signed percent", "rd"),
}
