"""How `whisperwood compare` scales: two jobs against one, and the memory of 10,000 games against 1,000.

python benchmarks/scale.py [jobs] [memory]

Each figure is of the whole command, start-up and report included. It needs two idle cores, and os.wait4.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

# A scripted comparison plays each seed at two tables, the scripted and the random.
GAMES_A_SEED = 2
TIMED_GAMES, TRIALS = 1600, 3


class Run(NamedTuple):
    games_a_second: float
    peak_mb: float
    rows_mb: float


def compare(games: int, jobs: int) -> Run:
    with tempfile.TemporaryDirectory() as out:
        options = ["--council", "scripted", "--games", str(games // GAMES_A_SEED), "--jobs", str(jobs)]
        command = [sys.executable, "-m", "whisperwood", "compare", *options, "--out", out]
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            sys.exit(f"failed: {' '.join(command)}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(games / seconds, peak / 1e6, (Path(out) / "results.csv").stat().st_size / 1e6)


def jobs() -> None:
    """Two separate runs at once show the most that these two cores can give."""
    gains = []
    for _ in range(TRIALS):
        one, two = (compare(TIMED_GAMES, count).games_a_second for count in (1, 2))
        with ThreadPoolExecutor(2) as runs:
            apart = sum(run.games_a_second for run in runs.map(compare, [TIMED_GAMES // 2] * 2, [1, 1]))
        gains.append(two / one)
        print(
            f"Games a second: {one:.1f} with one job, {two:.1f} with two, {apart:.1f} in two runs", flush=True
        )
    print(f"Two jobs give {statistics.median(gains):.2f} times one, the median of {TRIALS} (target 1.7)")


def memory() -> None:
    for games in (1000, 10_000):
        run = compare(games, 1)
        print(f"{games:,} games: {run.peak_mb:.1f} MB at the peak; results.csv is {run.rows_mb:.1f} MB")


if __name__ == "__main__":
    parts = {"jobs": jobs, "memory": memory}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
