"""Small things that the tests of serving share."""

import shutil
import socket
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import tomli_w

from whisperwood.minds.mind import Question
from whisperwood.minds.sample import sample_view
from whisperwood.phrases.signs import all_signs
from whisperwood.public.market import CLAIMS, WHISPER_LIMIT, Claim
from whisperwood.public.speech import Cue, Point
from whisperwood.public.view import THE_PATRON, Feeling, Hearsay, ProvedRight, Record, Rumour, Sign, Talk
from whisperwood.public.view import Testimony as Denied

# With no story to read or weigh, this takes a model one request.
QUESTION = Question(replace(sample_view(), rumour=None, talk=(), hearsay=()), luck=7)
GREETING = Question(Cue("fenn", sample_view().character, 1, (Point("greets"),)), 1)


def whispered(words, view=QUESTION.view):
    return replace(view, rumour=Rumour(THE_PATRON, words, CLAIMS[0]))


def crowded_view(letter, whisper_length=WHISPER_LIMIT):
    """Everything at its longest, and every word made of `letter`."""
    view, others = sample_view("moss"), ("Oona", "Fenn", "Bram", "Pip")
    return replace(
        whispered(letter * whisper_length, view),
        purse=999_999,
        borrowed=99_999,
        stalls=tuple(stall._replace(price=9_999, have=120) for stall in view.stalls),
        feelings=tuple(Feeling(name, "hostile") for name in (THE_PATRON, *others[:2])),
        news=Claim("mushrooms", "down"),
        talk=(Talk(Claim("mushrooms", "down"), others[:2]), Talk(Claim("firewood", "down"), others[2:])),
        hearsay=tuple(Hearsay(name, letter * 120, 1, saw=True) for name in others[::2]),
        conviction="sure",
        proved_right=ProvedRight("Oona", "mushrooms"),
        sign=Sign("firewood", max((it.words for it in all_signs()), key=len), None),
        records=tuple((name, Record(3, 3)) for name in (THE_PATRON, *others)),
        testimony=tuple(
            Denied(name, claim, letter * 120) for name, claim in zip(others[:2], CLAIMS[-2:], strict=True)
        ),
    )


def council_of(folder, seats=None, /, **models):
    """Write a council file, and return its path."""
    tables = {
        name: {key: str(value) if hasattr(value, "parent") else value for key, value in entry.items()}
        for name, entry in models.items()
    }
    path = folder / "written.toml"
    path.write_text(tomli_w.dumps({"models": tables, "seats": seats or {}}), encoding="utf-8")
    return str(path)


def run_command(*words):
    """`whisperwood WORDS` in this process: its exit code."""
    from whisperwood.cli import main

    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr(sys, "argv", ["whisperwood", *map(str, words)])
        main()
    return ended.value.code or 0


def start_python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
