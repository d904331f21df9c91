"""The evening and the ending tell each story as it went."""

import json

from fake_server import FakeServer
from playwright.sync_api import expect
from web.remote_game import SHORT_GAME, RemoteGame, musing

RULES = SHORT_GAME + "patron.schemes = 4\n"
HEARD = {"Bears!": "honey up", "Squirrels!": "acorns up", "A thief!": "against oona", "Floods!": "berries up"}


def wood(body):
    """All but Bram believe what they are told, and Pip acts on the squirrels."""
    prompt = body["messages"][-1]["content"]
    if "The Patron says" in prompt:
        heard = next(claim for words, claim in HEARD.items() if f'says "{words}"' in prompt)
        stance = "doubts" if "You are Bram" in prompt else "believes"
        return json.dumps({"heard": heard, "appeal": "reason", "stance": stance, "say": "Well, well."})
    return musing(say="Acorns!", expects="acorns up") if "Squirrels!" in prompt else musing()


def test_two_stories_a_doubt_and_a_slur_each_have_their_own_account(serve, visit, tmp_path):
    with FakeServer(wood) as minds:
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
