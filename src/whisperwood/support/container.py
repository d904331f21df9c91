"""The limits that a container or a systemd service puts on this process, which Linux keeps in cgroups.

Such a process still sees all the machine's cores and memory, but is paused or killed if it uses them.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/")


def cpu_quota() -> int | None:
    """In whole cores, rounded down, since one paused thread holds up all the others."""
    found = [*_limits("cpu", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min((max(1, quota // period) for quota, period in found if quota > 0), default=None)


def memory_limit() -> int | None:
    found = [*_limits("memory", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min((limit for (limit,) in found), default=None)


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in these files, for our cgroup and each above it. "max" means that there is no limit."""
    with suppress(OSError):
        for line in (_ROOT / "proc/self/cgroup").read_text("utf-8", "surrogateescape").splitlines():
            _, controllers, group = line.split(":", 2)
            # Version 2 has one tree, and names no controller. Version 1 has a tree for each.
            if not controllers or controller in controllers.split(","):
                tree, own = _ROOT / "sys/fs/cgroup" / (controllers and controller), Path(group.lstrip("/"))
                for folder in (own, *own.parents):
                    with suppress(OSError, ValueError):
                        yield [
                            int(word)
                            for file in files
                            for word in (tree / folder / file).read_bytes().split()
                        ]
