"""Whole games in a real browser."""

import re

import pytest
from fake_server import FakeServer
from playwright.sync_api import expect
from web.remote_game import SHORT_GAME, RemoteGame, musing

from whisperwood.saves.store import Save
from whisperwood.world.luck import SECRET_SEEDS

HOSTILE = '<img src=x onerror="document.title=1"> “é” 🍯 <|im_end|>'


@pytest.mark.slow
def test_the_story_teaches_every_move_and_is_won_through_a_margin_call(serve, visit):
    player = visit(serve())
    player.click("story")
    evenings = []
    for day in range(1, 11):
        player.reach(day)
        while player.control("lesson").count():
            player.make("lesson")
        evenings.append(player.end_day())

    assert "Your worth since dawn +" in evenings[2]
    assert "Moss gives Pip the lie" in evenings[2] and "With Moss:" in evenings[3]
    assert "What have you seen lately?" in evenings[3]
    assert "Margin call! Fenn" in "".join(evenings)
    expect(player.find("h1")).to_have_text("The debt is paid")
    made = {move.move for day in Save("1").days() for move in day.moves}
    assert made == {"buy", "sell", "short", "cover", "parley", "whisper", "lend", "bribe", "ally"}

    expect(player.find(".tips .listed .stamp")).to_have_text(["True", "Bait", "Bait", "Bait"])
    player.click("tip-4-3", "what-if")
    expect(player.find(".trail")).to_contain_text("Fenn")
    expect(player.find(".what-if")).to_contain_text("An estimate")
    expect(player.find(".line.other")).to_have_count(1)
    player.click("ending-signs")
    expect(player.find(".signs tbody")).to_contain_text("My hives gave the same amount")
    player.click("leave", "scores")
    expect(player.find(".shelf li")).to_have_count(1)


@pytest.mark.slow
def test_a_loss_against_models_opens_their_prompts_and_keeps_all_text_as_text(serve, visit, tmp_path):
    reply = f"Sure!\n```json\n{musing(thought='<b>secret</b>', say='<i>hello</i>', expects='honey up')}\n```"
    with FakeServer(reply, models=("org/first", "org/second")) as minds:
        player = visit(serve(minds.council(tmp_path), f"{SHORT_GAME}patron.debt = 9000"))
        player.begin()
        player.click("whisper-fenn", "claim-honey-up")
        player.control("words").fill(HOSTILE)
        player.make()
        expect(player.find(".plan q")).to_have_text(HOSTILE)
        assert "Fenn believes that honey will rise" in player.end_day()
        expect(player.find('[data-who="pip"] .bubble p')).to_have_text("<i>hello</i>")
        player.end_day()
        player.end_day()

    expect(player.find("h1")).to_have_text("The debt comes due")
    expect(player.find(".account h2 q")).to_have_text(HOSTILE)
    player.click("ending-thoughts")
    expect(player.find(".thought").first).to_have_text("<b>secret</b>")
    player.click("exchange-fenn")
    assert player.control("prompt").text_content() in minds.prompts
    expect(player.control("prompt")).to_contain_text("🍯")
    assert player.control("raw").text_content() == reply
    expect(player.find(".sheet .idea li").first).to_be_visible()
    expect(player.find("body")).not_to_contain_text("org/")
    expect(player.find("img")).to_have_count(0)

    player.click("close", "ending-guess")
    model = next(Save("1").days()).answers["fenn"].model
    player.control("guess-fenn").select_option(model)
    player.click("ending-whispers", "ending-guess")
    expect(player.control("guess-fenn")).to_have_value(model)
    player.click("unmask")
    expect(player.find(".guessing")).to_contain_text("You guessed 1 of 1")
    player.click("ending-thoughts", "exchange-fenn")
    expect(player.find(".sheet")).to_contain_text(model)


@pytest.mark.slow
def test_an_exile_by_keyboard_alone_in_french(serve, visit):
    rules = """
        start.openings = 0
        deck = { first_day = [3, 3], window = 1, top = ["great_frost"] }
        magistrate = { heat_share = 1.0, inquiry = 1, freeze = 2, exile = 3 }
    """
    player = visit(serve(rules=rules), locale="fr-CA")
    keys = player.page.keyboard

    def press(key, then):
        keys.press(key)
        expect(player.control(then)).to_be_focused()

    expect(player.control("story")).to_be_focused()
    press("Tab", "new")
    press("Enter", "begin")
    keys.press("Enter")
    for day, trade in enumerate(("b", None, "s", None), start=1):
        player.reach(day)
        if trade:
            press(trade, "sign")
            keys.press("Enter")
            expect(player.find(".plan li")).to_contain_text("Bois")
        if day == 4:
            expect(player.find(".notice.urgent")).to_contain_text("L’enquête a lieu ce soir")
        press("e", "onward")
        keys.press("Enter")
        expect(player.find(".evening")).to_have_count(0)
    expect(player.find("h1")).to_have_text("L’exil")
    expect(player.find("html")).to_have_attribute("lang", "fr")


def stop_the_clock(player):
    player.page.clock.pause_at(player.page.evaluate("Date.now()") / 1000 + 60)


@pytest.mark.slow
def test_the_sandbox_springs_a_legend_plays_itself_and_is_replayed(serve, visit):
    player = visit(serve(), motion="no-preference")
    player.page.clock.install()
    player.page.reload()
    player.begin(difficulty="sandbox")
    player.click("spring")
    player.control("legend").select_option("black_toadsday")
    player.make()
    # With the clock running, the evening could end by itself just as Skip is clicked.
    stop_the_clock(player)
    player.click("end-day")
    expect(player.control("skip")).to_be_visible()
    expect(player.find(".evening .gazette")).to_be_hidden()
    player.click("skip")
    player.page.clock.resume()
    expect(player.find(".evening .gazette h3")).to_have_text("Black Toadsday")
    player.click("onward", "autoplay")
    player.reach(3)
    player.click("menu")
    day = player.find(".table").get_attribute("data-day")
    player.page.clock.run_for(60_000)
    player.page.wait_for_timeout(500)
    assert player.find(".table").get_attribute("data-day") == day
    # Or another day may begin between the two clicks.
    stop_the_clock(player)
    player.click("close", "autoplay", "finish", "end-day", "skip")
    player.page.clock.resume()
    player.click("onward")
    expect(player.find("h1")).to_have_text("The market closes")
    expect(player.find(".verdict")).not_to_contain_text("debt")

    player.page.goto(f"{player.home}#/replay/1")
    player.control("replay-day").fill("2")
    player.reach(3)
    price = list(Save("1").days())[1].report.public.quotes["mushrooms"].price
    expect(player.find('[data-good="mushrooms"] .price')).to_have_text(str(price))
    expect(player.control("buy-honey")).to_have_count(0)


@pytest.mark.slow
def test_a_first_offence_is_foretold_survived_accounted_for_and_sat_out(serve, visit):
    rules = """
        signs.chance = 0
        magistrate = { inquiry = 80, freeze = 80 }
        legends.magpie_corner = { course = [1.6, 1.75, 1.3], bids = 1.5 }
    """
    game = RemoteGame(serve(rules=rules), seed=24)
    game.make({"move": "buy", "good": "acorns", "qty": 17, "price": 33})
    for who in ("fenn", "pip"):
        game.make({"move": "whisper", "to": who, "good": "acorns", "claim": "up"})
    for _ in range(3):
        game.end_day()
    player = visit(game.client)
    player.resume(game)
    expect(player.find(".hud-heat")).to_contain_text("to come")
    player.click("sell-acorns")
    expect(player.find('[data-line="danger"]')).to_contain_text("a summons to tomorrow’s inquiry")
    player.make()
    assert "In all, you made" in player.end_day()
    expect(player.find(".notice.urgent").first).to_contain_text(
        re.compile(r"a fine of about \d+ and a freeze")
    )
    evening = player.end_day()
    assert "The fine −" in evening and "The verdict, given at" in evening
    expect(player.find(".notice button, .actions button")).to_have_count(0)
    expect(player.find(".schemes")).to_have_count(0)
    player.click("sit-out")
    expect(player.find(".evening")).to_contain_text("has been to see the magistrate")
    player.click("onward")
    player.reach(8)
    assert "It cools by 3 overnight" in player.end_day()
    player.reach(9)
    expect(player.control("buy-honey")).to_be_visible()


@pytest.mark.slow
def test_an_unfilled_order_quotes_its_own_limit_and_a_retry_keeps_the_council(serve, visit):
    game = RemoteGame(serve(rules=SHORT_GAME), seed=SECRET_SEEDS - 1, council="random")
    game.make({"move": "buy", "good": "honey", "qty": 2, "price": 5})
    player = visit(game.client)
    player.resume(game)
    expect(player.find(".plan li")).to_contain_text("Likely fill → none")
    assert "with a limit of 5, did not fill" in player.end_day()
    game.finish()
    player.resume(game, "ending")
    player.click("same-seed")
    expect(player.control("council-random")).to_be_checked()
    player.click("begin")
    player.reach(1)
    assert Save("2").header.seed == SECRET_SEEDS - 1


def test_in_french_the_scripted_creatures_and_the_councils_are_french(serve, visit):
    game = RemoteGame(serve(rules="signs.chance = 0"), seed=1)
    game.end_day()
    player = visit(game.client, locale="fr-FR")
    player.resume(game)
    said = [voice["translations"]["fr"] for voice in game.get("/days")[0]["voices"].values()]
    expect(player.find('.bubble p[lang="fr"]')).to_have_text(said)
    expect(player.control("council")).to_contain_text("scripté")
    player.click("council", "seat-random")
    expect(player.control("council")).to_contain_text("aléatoire")
