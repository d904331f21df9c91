"""`--council grand` says what it will download, and checks that it fits, before it fetches anything."""

from types import SimpleNamespace

import pytest

from whisperwood.minds.seating import open_council
from whisperwood.public.errors import BadInputError
from whisperwood.serving import hub, room

GB = 10**9


@pytest.fixture
def open_grand(monkeypatch, tmp_path, cache):
    def no_download(repo, *_):
        raise BadInputError(f"would now fetch {repo}")

    def attempt(disk, memory, free):
        monkeypatch.setattr(hub, "cache_folder", lambda: tmp_path)
        monkeypatch.setattr(hub, "download", no_download)
        monkeypatch.setattr(room, "_graphics_memory", lambda: 0)
        monkeypatch.setattr(room.shutil, "disk_usage", lambda _: SimpleNamespace(free=disk * GB))
        held = SimpleNamespace(total=memory * GB, available=free * GB)
        monkeypatch.setattr(room.psutil, "virtual_memory", lambda: held)
        steps = []
        with pytest.raises(BadInputError) as stop:
            open_council("grand", steps.append)
        return " ".join(step.text for step in steps), str(stop.value)

    return attempt


def test_every_file_and_the_total_are_named_first(open_grand):
    said, stop = open_grand(disk=100, memory=64, free=60)
    assert said.count(".gguf (") == 4
    assert "Downloading 17.9 GB" in said or "Downloading 18.0 GB" in said
    assert "would now fetch" in stop


def test_too_little_disk_or_memory_stops_it(open_grand):
    assert "has 5.0 GB free" in open_grand(disk=5, memory=64, free=60)[1]
    assert "this machine has 8.0 GB" in open_grand(disk=100, memory=8, free=6)[1]


def test_memory_that_is_only_busy_gets_a_notice(open_grand):
    said, stop = open_grand(disk=100, memory=64, free=6)
    assert "only 6.0 GB is free" in said
    assert "would now fetch" in stop
