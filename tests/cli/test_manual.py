"""What the README and docs show is so. `.ci/run` itself runs the README's `./play` and `./check`."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import httpx
import pytest
from fake_server import FakeServer
from manual import ROOT, blocks, text

from whisperwood import parse_reply
from whisperwood.councils.file import read_council
from whisperwood.engine.moves_file import read_moves
from whisperwood.world.rulebook import load_rules

PAGES = [path.relative_to(ROOT) for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))]


def saved(folder, name, content):
    (folder / name).write_text(content, encoding="utf-8")
    return folder / name


def test_the_readmes_commands_seat_a_model(tmp_path):
    lines = [shlex.split(line, comments=True) for line in "".join(blocks("README.md", "sh")).splitlines()]
    commands = {words[1]: [sys.executable, "-m", *words] for words in lines if words[0] == "whisperwood"}
    assert list(commands) == ["doctor", "play", "compare"]
    here = {"cwd": tmp_path, "encoding": "utf-8", "env": os.environ | {"BROWSER": "true"}}
    with FakeServer(models=("qwen2.5:3b",)) as server:
        saved(tmp_path, "mine.toml", blocks("README.md", "toml")[0].replace("11434", str(server.port)))
        subprocess.run(commands["doctor"], check=True, **here)
        subprocess.run([*commands["compare"], "--games", "2", "--days", "2"], check=True, **here)
        with subprocess.Popen([*commands["play"], "--port", "0"], stdout=subprocess.PIPE, **here) as game:
            try:
                page = httpx.get(game.stdout.readline().split()[-1], trust_env=False, timeout=60)
            finally:
                game.kill()
    assert "<title>Whisperwood" in page.text
    assert "mine" in (tmp_path / "report/report.html").read_text(encoding="utf-8")


def test_the_example_replies_are_read_as_shown():
    tried = doctest.testfile(str(ROOT / "docs/replies.md"), module_relative=False, encoding="utf-8")
    assert (tried.failed, bool(tried.attempted)) == (0, True)
    reply = parse_reply(blocks("docs/replies.md", "json")[0])
    assert (reply.status, len(reply.orders)) == ("clean", 2)


def test_the_example_files_are_accepted(tmp_path):
    council = read_council(str(saved(tmp_path, "council.toml", blocks("docs/councils.md", "toml")[0])))
    rules = load_rules(file=saved(tmp_path, "rules.toml", blocks("docs/rules.md", "toml")[0]))
    moves = read_moves(saved(tmp_path, "moves.jsonl", blocks("docs/simulating.md", "json")[0]))
    assert (council.seats["oona"], rules.patron.debt, len(moves[1])) == ("big", 1200, 2)


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = ROOT / page.parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", line.lower()).replace(" ", "-") for line in headings}
