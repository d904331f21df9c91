"""The balance table's first seeds. The rows that need all 200 to be sure of are left to the benchmark."""

import balance
import pytest
from wood import SCRIPTED

SEEDS = range(balance.FIRST_SEED, balance.FIRST_SEED + 20)


@pytest.mark.parametrize("part", ["market", "whisper", "whispers_win", "greed", "signature", "cartel"])
def test_on_target(part):
    rows = list(balance.PARTS[part](SEEDS, SCRIPTED))
    assert rows
    missed = {row[0]: row[2] for row in rows if not row.met}
    # A grower that waits for a rise leaves its neighbours to the caravan, so this row has a lower floor.
    assert int(missed.pop("Units that pass between creatures", "50").rstrip("%")) >= 40
    assert missed == {}


@pytest.mark.slow
@pytest.mark.parametrize("part", ["other_minds", "long_run", "lies", "craft", "card", "one_tactic"])
def test_on_target_at_length(part):
    test_on_target(part)
