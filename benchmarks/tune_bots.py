"""Tune each scheming bot the same way, one number at a time, and print its entry for bots/styles.toml.

python benchmarks/tune_bots.py [BOT ...] [--council C]
"""

import argparse
import json
import sys

from games import mean, play, score

from whisperwood.bots.roster import STYLES
from whisperwood.bots.schemer import Schemer
from whisperwood.bots.style import Style
from whisperwood.councils.council import Council
from whisperwood.councils.seating import open_council

# The balance table is measured from seed 10,000 up.
SEEDS = range(60)
CHOICES: dict[str, tuple[float, ...]] = {
    "load_days": (0, 1),
    "run": (2, 3),
    "least_promise": (100, 200, 350, 500),
    "witness_cost": (2, 5, 8),
    "fall_worth": (0.3, 0.45, 0.9),
    "load": (12, 18, 26),
    "waves": (1, 2),
    "tip_room": (0, 1, 2),
    "least_ears": (1, 2, 3),
    "early_sale": (0.0, 0.5, 0.8),
    "flip": (0, 16, 24),
    "reach": (0.1, 0.14, 0.2),
    "lot": (12, 18, 26),
    "lead": (1, 2),
    "nerve": (0.75, 0.9, 1.1, 1.25),
    "first_sale": (0.0, 0.5, 1.0),
    "reserve": (0, 300, 600, 900),
    "term": (3, 6, 10),
    "usury": (False, True),
    "goodwill": (-50, -20, -10, 0),
    "top_hush": (0, 40),
    "top_cool": (0, 40, 80),
    "top_silence": (0, 45, 70),
    "top_gift": (0, 50, 90),
    "top_rumour": (0, 60, 90, 120),
}


def scores(style: Style, seeds: range, council: Council) -> list[int]:
    return [score(*play(seed, Schemer(style), council=council)) for seed in seeds]


def tuned(style: Style, council: Council) -> Style:
    best = scores(style, SEEDS, council)
    for number, choices in CHOICES.items():
        for choice in choices:
            trial = style.model_copy(update={number: choice})
            # If six games end exactly as before, this bot does not use the number, so the rest are skipped.
            if trial != style and (first := scores(trial, SEEDS[:6], council)) != best[:6]:
                found = first + scores(trial, SEEDS[6:], council)
                if mean(found) > mean(best):
                    style, best = trial, found
    print(f"mean fortune {mean(best):.0f}", file=sys.stderr)
    return style


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*")
    parser.add_argument("--council", default="scripted")
    given = parser.parse_args()
    council = open_council(given.council)
    for name in given.bots or [name for name, style in STYLES.items() if style.heeds_heat]:
        changed = tuned(STYLES[name], council).model_dump(mode="json", exclude_defaults=True)
        changed["tactics"].sort()
        print(f"[{name}]", *(f"{key} = {json.dumps(value)}" for key, value in changed.items()), "", sep="\n")
