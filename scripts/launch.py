"""Make or refresh .venv from the pinned versions, then run the game or the tests in it.

python scripts/launch.py play|check [options]
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PYTEST = ["pytest", "--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]


def run(*command: str | Path) -> None:
    # To standard error, so that `./play simulate --json` prints nothing but its results.
    if subprocess.call(command, stdout=sys.stderr, cwd=ROOT):
        sys.exit("Setting up .venv failed; the cause is above. Running this again carries on from there.")


def make_venv() -> None:
    if importlib.util.find_spec("ensurepip"):
        run(sys.executable, "-m", "venv", "--clear", VENV)
    elif uv := shutil.which("uv"):
        run(uv, "venv", "--quiet", "--clear", "--seed", "--python", sys.executable, VENV)
    else:
        sys.exit("This Python cannot make a virtual environment. Install python3-venv, or uv.")


@contextmanager
def alone() -> Iterator[None]:
    """Holds a lock, so that two copies started at once do not install together."""
    with Path(__file__).open("rb") as this_file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(this_file, fcntl.LOCK_EX)
        yield


def prepare(needs: str) -> None:
    pins, stamp = ROOT / "requirements" / f"{needs}.txt", VENV / f"{needs}.stamp"
    # The folder is part of the digest, since the project is installed by its path.
    wanted = hashlib.sha256(
        pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    ).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    print("Setting up .venv. This happens once, and takes a minute or so.", file=sys.stderr)
    if (
        not PYTHON.exists()
        or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode
    ):
        make_venv()
    install = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    # The tests import a small part of their large packages, so compiling it all first would waste minutes.
    compiling = "--compile" if needs == "play" else "--no-compile"
    run(*install, "--prefer-binary", compiling, "--requirement", pins)
    run(*install, "--no-deps", "--editable", ROOT)
    stamp.write_text(wanted, encoding="ascii")


def main(job: str, *options: str) -> None:
    if job == "play":
        needs, command = "play", ["whisperwood", *options]
    elif "--all" in options:
        needs, command = "check-all", [*PYTEST, *(option for option in options if option != "--all")]
    else:
        needs, command = "check", [*PYTEST, "-m", "not slow", *options]
    with alone():
        prepare(needs)
    if job != "play":
        os.chdir(ROOT)
    if os.name == "nt":
        sys.exit(subprocess.call([PYTHON, "-m", *command]))
    # The command replaces this process, so that a signal meant for the game reaches it.
    os.execv(PYTHON, [str(PYTHON), "-m", *command])


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
