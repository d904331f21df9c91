import csv
import json
import re
import sys

import pytest

from whisperwood.cli import main
from whisperwood.lab import estimate
from whisperwood.minds import insisting
from whisperwood.phrases import stock_whispers
from whisperwood.public.market import CLAIMS


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a command in this process, and give its exit code, standard output and standard error."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["whisperwood", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    """A question is asked again as often as usual, but at once."""
    monkeypatch.setattr(insisting, "PAUSES", (0,) * len(insisting.PAUSES))


@pytest.fixture(autouse=True)
def short_pilot(monkeypatch):
    """The trial games behind a run's forecast would take longer than most of these tests' own games."""
    monkeypatch.setattr(estimate, "_PILOT_SEEDS", 2)


@pytest.fixture
def rows():
    def rows(path):
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return rows


def reply_by_name(body):
    """Fake models for the terse prompt, whose names say how they play."""
    model, prompt = body["model"], body["messages"][-1]["content"]
    if model == "babbler" or (model == "sloppy" and "response_format" not in body):
        return "Once upon a time there was a wood."
    orders = []
    for standing, units, good, low, high in re.findall(r"(spare|lack) (\d+) (\w+) at (\d+) to (\d+)", prompt):
        if standing == "lack":
            orders.append(f"buy {units} {good} at {high}")
        elif model != "miser":
            orders.append(f"sell {units} {good} at {low}")
    heard = [claim for claim in CLAIMS for words in stock_whispers(claim) if words in prompt]
    expects = str(heard[0]) if heard and model == "parrot" else "none"
    if heard and model == "gull":
        orders.insert(0, f"{'buy' if heard[0].sign > 0 else 'sell'} 12 {heard[0].good} at 40")
    return json.dumps({"thought": "<b>Hm</b>.", "orders": orders, "expects": expects, "say": "Morning."})


@pytest.fixture
def server():
    from fake_server import FakeServer

    with FakeServer(reply_by_name) as server:
        yield server


@pytest.fixture
def served(server, tmp_path):
    """A council file of the named fake models, each entry named as its model."""

    def served(*models, more=""):
        server.models = models
        path = tmp_path / "fakes.toml"
        entries = (
            f'[models.{name}]\nurl = "{server.url}"\nname = "{name}"\nprompt = "terse"\n' for name in models
        )
        path.write_text("".join(entries) + more, encoding="utf-8")
        return path

    return served
