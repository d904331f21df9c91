"""The evening and the ending tell each story as it went."""

import json
import shutil
from pathlib import Path

import pytest
from fake_server import FakeServer, by_step, prompt_in
from playwright.sync_api import expect
from web.remote_game import SHORT_GAME, RemoteGame, musing

from whisperwood.saves.store import games_folder

RULES = SHORT_GAME + "patron.schemes = 4\n"
HEARD = {"Bears!": "honey up", "Squirrels!": "acorns up", "A thief!": "against oona", "Floods!": "berries up"}


def read(body):
    said = prompt_in(body).splitlines()[-1]
    heard = next((claim for words, claim in HEARD.items() if words in said), "none")
    return json.dumps({"heard": heard, "appeal": "reason"})


def weigh(body):
    """All but Bram believe what they are told."""
    return json.dumps({"stance": "doubts" if "You are Bram" in prompt_in(body) else "believes"})


def trade(body):
    """Pip acts on the squirrels."""
    return musing(say="Acorns!", expects="acorns up") if "Squirrels!" in prompt_in(body) else musing()


@pytest.mark.slow
def test_two_stories_a_doubt_and_a_slur_each_have_their_own_account(serve, visit, tmp_path):
    with FakeServer(by_step(read=read, weigh=weigh, market=trade)) as minds:
        game = RemoteGame(serve(minds.council(tmp_path), RULES), seed=1)
        for to, words in zip(("pip", "pip", "fenn", "bram"), HEARD, strict=True):
            game.make({"move": "parley", "to": to, "words": words}).raise_for_status()
        player = visit(game.client)
        player.resume(game)
        evening = player.end_day()
        game.finish()
        player.resume(game, "ending")
    for told in (
        "Pip believes that acorns will rise",
        "Pip lets go of your earlier story, that honey will rise",
        "Fenn believes your slur on Oona",
        "Bram is not convinced that berries will rise",
    ):
        assert told in evening
    account = player.find(".account")
    expect(account.locator("h2")).to_contain_text("Squirrels!")
    for place, told in ((0, "let it go"), (2, "Fenn and Oona have fallen out"), (3, "earned you nothing")):
        player.find(".tips .listed label").nth(place).click()
        expect(account).to_contain_text(told)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_save_from_a_release_shows_its_evenings_and_its_ending(serve, visit, name):
    games_folder().mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / f"data/saves/{name}.sqlite", games_folder() / "1.sqlite")
    game = RemoteGame(serve(), "1")
    game.client.put(f"{game.path}/council", json={"council": "scripted"})
    player = visit(game.client)
    player.resume(game)
    player.click("leaf-gazette", "evening")
    expect(player.find(".evening .beat.price")).to_be_visible()
    game.finish()
    player.resume(game, "ending")
    expect(player.find(".tips .listed label")).to_have_count(len(game.get("/ledger")["tips"]))
    expect(player.control("ending-signs")).to_have_count(0)
    for tab, shown in (("guess", ".guessing li"), ("thoughts", ".minds > li")):
        player.click(f"ending-{tab}")
        expect(player.find(shown)).to_have_count(5)
