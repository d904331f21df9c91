import subprocess
import sys

import pytest
from web.remote_game import SHORT_GAME, WHISPER, RemoteGame


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(serve, tmp_path):
    client = serve(rules=SHORT_GAME)
    playing, over = RemoteGame(client, seed=1), RemoteGame(client, seed=1)
    playing.end_day()
    over.make(WHISPER)
    over.finish()
    # Pinned to real things, or nearly every request would stop at an unknown name.
    settings = f"""
        [parameters]
        game = "{playing.id}"
        revision = "{playing.get()["revision"]}"
        "body.council" = "scripted"

        [[operations]]
        include-name = "DELETE /api/games/{{game}}"
        parameters = {{ game = "999999" }}

        [[operations]]
        include-path-regex = "ledger|without"
        parameters = {{ game = "{over.id}", day = 1 }}
    """
    (tmp_path / "schemathesis.toml").write_text(settings, encoding="utf-8")
    done = subprocess.run(
        [
            *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
            *("run", f"{client.base_url}api/openapi.json", "--checks", "not_a_server_error"),
            *("--phases", "coverage,fuzzing", "--max-examples", "15", "--seed", "1", "--no-color"),
        ],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(client.get("/api/games").json()) > 2, "no generated request got as far as starting a game"
