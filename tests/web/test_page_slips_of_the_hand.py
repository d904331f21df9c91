"""A stray key, click or reload spends nothing and loses nothing."""

import pytest
from fake_server import FakeServer
from playwright.sync_api import expect
from web.remote_game import SHORT_GAME, RemoteGame, musing

from whisperwood.web.councils import Councils, Standing

RING = """() => {
    const { top, bottom } = document.activeElement.getBoundingClientRect();
    const { outlineStyle } = getComputedStyle(document.activeElement);
    return outlineStyle === "solid" && bottom > 0 && top < innerHeight;
}"""


@pytest.fixture
def game(serve):
    return RemoteGame(serve(rules="parley.patience = 3\nsigns.chance = 0"), seed=1)


@pytest.fixture
def player(game, visit):
    player = visit(game.client)
    player.resume(game)
    return player


def test_typing_and_a_held_enter_spend_nothing(game, player):
    keys = player.page.keyboard
    for opener in ("whisper-fenn", "parley-fenn"):
        player.click(opener)
        expect(player.control("words")).to_be_focused()
        keys.type("Hello there")
        expect(player.control("words")).to_have_value("Hello there")
        assert game.get()["moves"] == []
    assert "a greeting" in player.say()
    assert game.get()["desk"]["schemes_left"] == 2

    player.control("pitch-0").focus()
    for _ in range(4):
        keys.down("Enter")
        expect(player.find(".theirs:not(.writing)")).to_have_count(2)
    keys.up("Enter")
    # With the last turn gone there is no box to type in, and the words must not become commands.
    player.say("pitch-0")
    expect(player.control("turns")).to_be_focused()
    keys.type("See me later")
    player.click("leave")
    player.page.clock.set_fixed_time(0)
    keys.type("Come")
    state = game.get()
    assert (len(state["moves"]), state["days_played"]) == (3, 0)
    expect(player.find("dialog, .slip:visible")).to_have_count(0)


def test_the_claim_follows_the_words_to_another_creature(game, player):
    player.click("parley-fenn", "claim-mushrooms-up")
    player.control("words").press_sequentially("Honey will fall")
    player.click("to-pip")
    expect(player.find(".parley h2")).to_have_text("Parley with Pip")
    player.say()
    player.click("claim-moss")
    player.control("words").fill("Moss says your acorns are rotten")
    player.say()
    assert [(turn["to"], turn["response"]["heard"]) for turn in game.get()["parleys"]] == [
        ("pip", {"good": "honey", "direction": "down"}),
        ("pip", {"against": "moss"}),
    ]


def test_a_slur_that_names_a_good_stays_a_slur(game, player):
    player.click("parley-bram", "claim-oona")
    player.control("words").press_sequentially("She waters her honey")
    player.say()
    player.control("words").press_sequentially("And honey will fall")
    player.say()
    heard = [turn["response"]["heard"] for turn in game.get()["parleys"]]
    assert heard == [{"against": "oona"}, {"good": "honey", "direction": "down"}]


@pytest.mark.parametrize("opener", ["whisper-pip", "parley-pip"])
def test_a_draft_outlives_a_reload_an_escape_and_an_input_method(player, opener):
    player.click(opener)
    player.control("words").fill("The ferry sank")
    ime = player.page.context.new_cdp_session(player.page)
    ime.send("Input.imeSetComposition", {"text": "ふね", "selectionStart": 2, "selectionEnd": 2})
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Escape", "windowsVirtualKeyCode": 27})
    ime.send("Input.imeSetComposition", {"text": "", "selectionStart": 0, "selectionEnd": 0})
    expect(player.control("words")).to_be_focused()
    player.page.reload()
    expect(player.control("words")).to_have_value("The ferry sank")
    player.page.keyboard.press("Escape")
    player.click(opener)
    expect(player.control("words")).to_have_value("The ferry sank")


def test_a_key_opens_what_wick_advises(serve, visit):
    game = RemoteGame(serve(), difficulty="story")
    game.make(game.get()["lesson"]["move"])
    game.end_day()
    player = visit(game.client)
    player.resume(game)
    player.page.keyboard.press("t")
    expect(player.find(".parley h2")).to_have_text("Parley with Pip")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 844)])
def test_the_focus_ring_stays_in_sight(game, visit, width, height):
    player = visit(game.client, width, height)
    player.resume(game)

    def press(key, then):
        player.page.keyboard.press(key)
        expect(player.control(then)).to_be_focused()
        assert player.page.evaluate(RING), then

    press("b", "sign")
    press("Enter", "plan")
    press("Tab", "take-back-0")
    press("Enter", "plan")
    press("e", "onward")
    press("Enter", "notices")


def test_a_download_waits_for_a_second_word(serve, visit, monkeypatch):
    game = RemoteGame(serve(), seed=1)
    offered, called = [*map(Standing, ["scripted", "grand"])], []
    monkeypatch.setattr(Councils, "standings", lambda _: offered)
    monkeypatch.setattr(Councils, "call", lambda _, name: called.append(name) or Standing(name, "opening"))
    player = visit(game.client)
    player.resume(game)
    player.click("council")
    expect(player.find(".sheet")).to_contain_text("18 GB")
    player.click("seat-grand")
    expect(player.control("download-grand")).to_contain_text("18 GB")
    assert called == []
    with player.page.expect_response(lambda response: response.request.method == "POST"):
        player.click("download-grand")
    assert called == ["grand"]


def test_a_handover_reaches_an_open_parley(serve, visit, tmp_path):
    with FakeServer(musing()) as minds:
        council = minds.council(tmp_path)
        game = RemoteGame(serve(council), council="scripted")
        player = visit(game.client)
        player.resume(game)
        player.click("parley-fenn")
        expect(player.find("#parley-hint")).to_contain_text("cannot read")
        game.client.put(f"{game.path}/council", json={"council": council}).raise_for_status()
        expect(player.find("#parley-hint")).to_contain_text("The model reads")
        expect(player.control("appeal-fear")).to_be_hidden()


def test_the_shelf_resumes_the_last_played_and_says_what_a_deletion_takes(serve, visit):
    client = serve(rules=f"{SHORT_GAME}patron.debt = 1")
    won, older, _ = (RemoteGame(client, seed=1) for _ in range(3))
    won.finish()
    older.end_day()
    player = visit(client, locale="fr-FR")
    expect(player.control("resume")).to_contain_text("Jour 2")
    player.click("shelf", f"delete-{won.id}")
    expect(player.find(".shelf .refusal")).to_contain_text("meilleurs scores")
    player.click(f"really-{won.id}")
    expect(player.find(".shelf li")).to_have_count(2)
    player.page.goto(f"{player.home}#/game/{won.id}")
    expect(player.find("#toast")).to_contain_text("Cette partie n’existe pas")
