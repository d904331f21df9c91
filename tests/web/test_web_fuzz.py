import subprocess
import sys

import pytest
from web.remote_game import SHORT_GAME, WHISPER, RemoteGame


@pytest.mark.slow
@pytest.mark.parametrize("over", [False, True], ids=["in play", "over"])
def test_schemathesis_finds_no_server_error(serve, tmp_path, over):
    game = RemoteGame(serve(rules=SHORT_GAME), seed=1)
    game.make(WHISPER)
    game.finish() if over else game.end_day()
    # Pinned to a real game, or nearly every request would stop at an unknown id or an outdated revision.
    settings = f"""
        [parameters]
        game = "{game.id}"
        revision = "{game.get()["revision"]}"

        [[operations]]
        include-name = "DELETE /api/games/{{game}}"
        parameters = {{ game = "999999" }}
    """
    (tmp_path / "schemathesis.toml").write_text(settings, encoding="utf-8")
    done = subprocess.run(
        [
            *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
            *("run", f"{game.client.base_url}api/openapi.json", "--checks", "not_a_server_error"),
            *("--phases", "coverage,fuzzing", "--max-examples", "25", "--seed", "1", "--no-color"),
        ],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    print(done.stdout)
