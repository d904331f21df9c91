"""A lie meets a witness, the wood takes sides, and the ending shows how each sign was read."""

import json

from fake_server import FakeServer, by_step, prompt_in, sensible
from playwright.sync_api import expect
from web.remote_game import RemoteGame, musing

HUMMING, COATS = "My hives are humming as they always do.", "The hedgehogs have grown their thickest coats."
BEAR = "A bear got into the abbey's hives. A nose like yours knows what that does to honey."
RULES = f"""
    days = 3
    start.openings = 0
    deck = {{ first_day = [3, 3], top = ["great_frost"] }}
    signs.only = [
        {{ day = 1, who = "oona", good = "honey", meaning = "calm", words = "{HUMMING}" }},
        {{ day = 1, who = "bram", good = "firewood", meaning = "up", words = "{COATS}" }},
        {{ day = 2, who = "moss", good = "mushrooms", meaning = "up", words = "The slugs ate every cap." }},
    ]
"""


def read(body):
    asked = prompt_in(body).endswith('"How are your hives?"')
    return json.dumps({"heard": "asks sign honey"}) if asked else sensible(body)


def read_sign(body):
    """It takes the slugs for a shortage, and misses the frost in the hedgehogs' coats."""
    return json.dumps({"heard": "scarce" if "slugs" in prompt_in(body) else "usual"})


def trade(body):
    """Fenn passes on the lie and Moss tells of its sign. The others have nothing to say."""
    facts = prompt_in(body).rpartition("You are ")[2]
    if facts.startswith("Moss") and "You see mushrooms up" in facts:
        return musing(say="", expects="mushrooms up")
    return musing(say="", expects="honey up" if facts.startswith("Fenn") and "bear" in facts else "none")


def say(body):
    """Fenn loses the thread in the quarrel."""
    return json.dumps({"say": "Lovely weather."}) if "I still say" in prompt_in(body) else sensible(body)


WOOD = by_step(read=read, sign=read_sign, market=trade, say=say)


def tell(player, who, words):
    player.click(f"parley-{who}")
    player.control("words").fill(words)
    expect(player.find("#parley-hint")).to_contain_text("hears")
    answer = player.say()
    player.click("leave")
    return answer


def test_a_lie_meets_a_witness_and_the_ending_shows_a_misread_sign(serve, visit, tmp_path):
    with FakeServer(WOOD, models=("first", "second")) as minds:
        game = RemoteGame(serve(minds.council(tmp_path), RULES), seed=1)
        player = visit(game.client)
        player.resume(game)
        assert HUMMING in tell(player, "oona", "How are your hives?")
        assert "believes" in tell(player, "fenn", BEAR).lower()

        player.click("end-day")
        line, denial, rejoinder = (player.find(".squabble li").nth(turn) for turn in range(3))
        expect(line).to_contain_text("Fenn passes it on A bear got into the abbey's hives.")
        expect(denial).to_contain_text("Oona gives Fenn the lie")
        expect(denial).to_contain_text(HUMMING)
        expect(rejoinder).to_contain_text("I still say that honey will rise.")
        expect(player.find(".squabble .voice-label")).to_have_text(["plain words"])
        expect(player.find(".evening .gazette")).to_contain_text("Oona gives Fenn the lie over honey.")
        player.click("onward")
        expect(player.find('[data-who="oona"] .bubble')).to_contain_text(HUMMING)
        expect(player.find('[data-who="pip"] .bubble')).to_contain_text("says nothing")

        player.click("end-day")
        expect(player.find(".beat.sides .side")).to_have_text(
            ["With Oona: Bram Pip Moss", "With Fenn: nobody"]
        )
        expect(player.find(".beat.talk")).to_contain_text("Moss has seen a sign")
        expect(player.find(".evening .gazette")).to_contain_text("Bram, Pip and Moss side with Oona")
        expect(player.find("body")).not_to_contain_text("hedgehogs")
        player.click("onward")
        player.end_day()

    expect(player.find(".account .trail .denies")).to_contain_text(HUMMING)
    player.click("ending-signs")
    expect(player.find(".signs tbody th")).to_contain_text([COATS])
    expect(player.find(".signs tbody td")).to_have_text(
        ["calm Misread", "a rise", "a rise The Great Frost, day 3"]
    )
    player.control("signs-bram").press("ArrowDown")
    expect(player.find(".signs tbody td")).to_have_text(["a rise", "a rise", "calm"])
    player.click("ending-guess")
    expect(player.find(".habits")).to_have_text(
        ["Calm signs: 1 of 1 right", "Oblique signs: 0 of 1 right", "Plain signs: 1 of 1 right"]
    )
