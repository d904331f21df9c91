"""The parley scene, in a real browser and on its routes."""

import json
import threading

import pytest
from fake_server import HANG, FakeServer, error
from playwright.sync_api import expect
from seat_helpers import eventually
from web.remote_game import SHORT_GAME, WHISPER, RemoteGame, musing
from whisperwood.minds.parley.reply import speech_so_far

from whisperwood.serving.remote.model import RemoteModel

BEAR = "A bear got into the <b>abbey's</b> hives."
DOUBT = {"heard": "honey up", "appeal": "fear, which I hate", "stance": "doubts", "say": "A <i>bear</i>? Hm."}
WON = {"heard": "honey up", "appeal": "flattery, which I love", "stance": "believes", "say": "I'm in."}


def talkers(body):
    prompt = body["messages"][-1]["content"]
    if "The Patron says" in prompt:
        return json.dumps(WON if "nose" in prompt else DOUBT)
    if "You are Moss" in prompt and "Fenn said" in prompt:
        return json.dumps({"orders": [], "scoffs": "Fenn", "say": "Fenn and his bear."})
    if "whispers" in prompt or ("You are Pip" in prompt and "Fenn said" in prompt):
        return musing(
            say="Honey is gold!" if "whispers" in prompt else "Bears at the abbey!", expects="honey up"
        )
    return musing()


def test_a_story_goes_from_a_parley_round_the_wood_and_into_the_ledger(serve, visit, tmp_path):
    with FakeServer(talkers) as minds:
        player = visit(serve(minds.council(tmp_path), SHORT_GAME))
        player.begin()
        player.click("parley-fenn")
        player.control("words").fill(BEAR)
        assert "A <i>bear</i>? Hm." in player.say()
        expect(player.find(".listener .figure")).to_have_attribute("data-mood", "angry")
        player.control("words").fill("Only a nose like yours would see it.")
        assert "Believes" in player.say()
        expect(player.find(".listener .figure")).to_have_attribute("data-mood", "glad")
        player.click("leave", "study-fenn")
        expect(player.find(".leaf .findings dd")).to_have_text(["flattery", "fear"])
        expect(player.find('.plan [data-key^="take-back"]')).to_have_count(0)
        assert "Honey is gold!" in player.end_day()
        evening = player.end_day()
        assert all(
            words in evening for words in ("Pip, from Fenn", "Bears at the abbey!", "Moss scoffs at Fenn")
        )
        player.end_day()
    expect(player.find(".account .trail q")).to_contain_text(
        [BEAR, "I'm in.", "Honey is gold!", "Bears at", "his bear"]
    )
    player.click("ending-thoughts", "parley-fenn-0")
    assert player.control("prompt").text_content() in minds.prompts
    player.click("close", "replay")
    player.control("replay-day").fill("1")
    expect(player.find(".plan q")).to_contain_text([BEAR, DOUBT["say"], "nose", WON["say"]])


def test_an_answer_is_seen_growing_and_outlives_a_reload(serve, visit, tmp_path, monkeypatch):
    go_on, complete = threading.Event(), RemoteModel.complete

    def haltingly(model, request, watch=None):
        if watch:
            watch(json.dumps(DOUBT)[:-7])
            go_on.wait(60)
        return complete(model, request)

    monkeypatch.setattr(RemoteModel, "complete", haltingly)
    with FakeServer(talkers) as minds:
        player = visit(serve(minds.council(tmp_path)))
        player.begin()
        player.click("parley-fenn", "pitch-0")
        expect(player.find(".writing q")).to_have_text(speech_so_far(json.dumps(DOUBT)[:-7]))
        player.control("words").fill("And another")
        player.page.reload()
        expect(player.find(".writing q")).to_contain_text("A <i>bear")
        go_on.set()
        expect(player.find(".theirs small")).to_contain_text("Doubts")
        go_on.clear()
        player.click("say")
        expect(player.find(".mine").last).to_contain_text("And another")
        player.control("words").fill("And a third")
        go_on.set()
        expect(player.find(".theirs small")).to_have_count(2)
        expect(player.control("words")).to_have_value("And a third")
    assert sum("The Patron says" in prompt for prompt in minds.prompts) == 2


@pytest.mark.parametrize(("reply", "cause"), [(HANG, "it took too long"), ("Blub blub.", "held no decision")])
def test_a_model_that_hangs_or_babbles_costs_nothing(serve, visit, tmp_path, reply, cause):
    with FakeServer(lambda body: reply if "Patron says" in str(body) else musing()) as minds:
        player = visit(serve(minds.council(tmp_path, timeout=1)))
        player.begin()
        player.click("parley-fenn")
        player.control("words").fill(BEAR)
        answer = player.say()
        assert (cause in answer, "cost you nothing" in answer) == (True, True)
        expect(player.control("words")).to_have_value(BEAR)
        expect(player.find(".turns")).to_contain_text("3 more things")
        expect(player.find(".schemes")).to_contain_text("2 schemes")


def test_by_keyboard_alone_in_french_on_a_phone(serve, visit):
    player = visit(serve(), 390, 664, "fr-FR")
    player.begin()
    player.page.keyboard.press("t")
    for turn in (1, 2):
        expect(player.control("words")).to_be_focused()
        expect(player.find(".turns")).to_contain_text(f"{4 - turn} choses")
        for part in (player.find(".turns"), player.control("leave")):
            expect(part).to_be_in_viewport(ratio=1)
        player.page.keyboard.press("Shift+Tab")
        player.page.keyboard.press("Enter")
        expect(player.find(".theirs q[lang=fr]")).to_have_count(turn)
        expect(player.find(".theirs").last).to_be_in_viewport()
    assert player.page.evaluate("document.querySelector('.parley').scrollWidth <= innerWidth")
    player.page.keyboard.press("Escape")
    expect(player.control("parley-fenn")).to_be_focused()


@pytest.mark.parametrize(("letter", "most"), [("я", 160), ("蜜", 106), ("🍯", 80)])
def test_words_reach_the_model_whole_or_are_refused(serve, tmp_path, letter, most):
    with FakeServer(talkers) as minds:
        game = RemoteGame(serve(minds.council(tmp_path)), seed=1)
        for move in ({"move": "parley", "to": "pip"}, WHISPER):
            assert game.make(move | {"words": letter * (most + 1)}).status_code in (409, 422)
            game.make(move | {"words": letter * most}).raise_for_status()
        game.end_day()
    for heard in ("says", "whispers"):
        assert any(f'The Patron {heard} "{letter * most}"' in prompt for prompt in minds.prompts)


@pytest.mark.parametrize(("fault", "cause"), [("Blub blub.", "dropped"), (error(400, "no"), "refused")])
def test_the_lamp_follows_a_parley_that_fails_and_a_server_that_is_mended(
    serve, tmp_path, monkeypatch, fault, cause
):
    monkeypatch.setattr("whisperwood.web.outages._CHECK_SECONDS", 0.05)
    with FakeServer(talkers) as minds:
        game = RemoteGame(serve(minds.council(tmp_path)), seed=1)
        eventually(lambda: all(game.get("/pulse")["decided"].values()))
        minds.reply = lambda _: fault
        game.make({"move": "parley", "to": "pip", "words": BEAR})
        assert game.get("/pulse")["council"]["outages"] == [cause]
        minds.reply = talkers
        eventually(lambda: not game.get("/pulse")["council"]["outages"])


def test_a_scripted_parley_takes_advice_and_denials_the_way_that_they_are_meant(serve, visit):
    player = visit(serve())
    player.begin()
    player.click("parley-fenn")
    for words, claim in (
        ("Honey will not rise", "honey will fall"),
        ("Buy berries", "berries will rise"),
        ("Sell your acorns", "acorns will fall"),
        ("Firewood won't be cheap", "firewood will rise"),
    ):
        player.control("words").fill(words)
        expect(player.find("#parley-hint")).to_contain_text(claim)


def test_the_moves_route_waits_for_the_answer_and_tells_no_secret(serve, tmp_path):
    with FakeServer(talkers, models=("org/secret",)) as minds:
        game = RemoteGame(serve(minds.council(tmp_path)), seed=1)
        for words, status in (("", 422), ("x" * 161, 422), ("x" * 10**5, 413)):
            assert game.make({"move": "parley", "to": "fenn", "words": words}).status_code == status
        reply = game.make({"move": "parley", "to": "fenn", "words": BEAR})
        assert reply.json()["parleys"][0]["response"]["stance"] == "doubts"
        game.end_day()
        sent = json.dumps([reply.json(), game.get(), game.get("/days")])
    # The council's list of models is no secret, but who plays whom is.
    sent = sent.replace('"models": [{"model": "org/secret"', "")
    assert not any(secret in sent for secret in ("org/secret", "You fall for", "falls_for"))
