"""`whisperwood league`, with each embedded model writing several replies at once, which is quicker.

python benchmarks/league.py MIND... --out DIR [--persuade]

Batching changes how sums are rounded, so a reply can differ from the one that the command itself would get.
"""

import argparse
import sys
from pathlib import Path
from unittest.mock import patch

from side_by_side import SLOTS, SideBySide

from whisperwood import cli
from whisperwood.councils import seating
from whisperwood.minds.entry import Entry
from whisperwood.minds.model_mind import ModelMind


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="for the table, and the replies")
    replies = parser.parse_known_args()[0].out / "replies"
    replies.mkdir(parents=True, exist_ok=True)

    def minds(entries: dict[str, Entry], *_: object) -> dict[str, ModelMind]:
        return {name: ModelMind(entry, SideBySide(entry, replies)) for name, entry in entries.items()}

    sys.argv[1:1] = ["league", "--at-once", str(SLOTS)]
    with patch.object(seating, "_model_minds", minds):
        cli.main()


if __name__ == "__main__":
    main()
