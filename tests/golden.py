"""Comparing text with its accepted copy in `data/`."""

import difflib
import os
from itertools import islice
from pathlib import Path

import pytest

SHOWN_LINES = 60


def assert_as_accepted(name, lines, advice):
    """A failure shows the start of the difference. REWRITE=1 accepts it, and `git diff` then shows it all."""
    path, text = Path(__file__).parent / "data" / name, "\n".join(lines) + "\n"
    if os.environ.get("REWRITE"):
        path.write_text(text, encoding="utf-8")
    if text != (accepted := path.read_text(encoding="utf-8")):
        diff = difflib.unified_diff(accepted.splitlines(), text.splitlines(), name, "now", lineterm="")
        pytest.fail("\n".join([advice, *islice(diff, SHOWN_LINES)]), pytrace=False)
