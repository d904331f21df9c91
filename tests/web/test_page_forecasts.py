"""What slips and notices tell the player, in the browser."""

import pytest
from playwright.sync_api import expect
from web.remote_game import RemoteGame

FROST = 'start.openings = 0\ndeck = { first_day = [2, 2], gap = [9, 9], top = ["great_frost"] }\n'


def opened(visit, game):
    player = visit(game.client)
    player.resume(game)
    return player


def test_the_last_day_shows_each_case_with_its_fine_and_its_end(serve, visit):
    game = RemoteGame(serve(rules=f"days = 4\npatron.purse = 1500\n{FROST}"), seed=3)
    game.make({"move": "buy", "good": "firewood", "qty": 30, "price": 45})
    for _ in range(3):
        game.end_day()
    holds, fades = game.get()["forecast"]["cases"]
    player, fine = opened(visit, game), holds["verdict"]["fine"]
    assert fine > 0 == fades["verdict"]["fine"]
    expect(player.find(".hud-debt")).to_contain_text(f"clear, −{fine} if fined")
    notice = player.find(".notice").first
    expect(notice).to_contain_text(f"{fine} and a freeze; you end about {-holds['fortune']} under the debt")
    expect(notice).to_contain_text("no heat yet for a bribe to cool")
    player.click("sell-firewood")
    expect(player.find(".case h3")).to_have_text(["If the legend holds (67%)", "If the legend fades (33%)"])
    expect(player.find('.case [data-line="proceeds"]')).to_have_count(2)


def test_blackmail_due_tonight_comes_first_and_is_never_folded_away(serve, visit):
    rules = f"patron.schemes = 5\npleas.chance = 1\nfeelings.moved_by.tip_came_good = 0\n{FROST}"
    game = RemoteGame(serve(rules=f"pleas.poor = 0\nsigns.chance = 0\n{rules}"), seed=3)
    game.make({"move": "buy", "good": "firewood", "qty": 4, "price": 45})
    for who in ("oona", "fenn", "pip", "moss"):
        game.make({"move": "whisper", "to": who, "good": "firewood", "claim": "up"})
    for _ in range(3):
        game.end_day()
    player = opened(visit, game)
    shown = player.find(".notice:visible")
    expect(shown).to_contain_text(["(heat +10) unless paid 25 today"] * 4)
    expect(shown.filter(has_text="has landed")).to_have_count(0)
    player.click("more-notices")
    expect(shown.filter(has_text="has landed")).to_have_count(1)


@pytest.mark.slow
def test_a_plea_opens_a_slip_for_the_sum_begged_or_says_why_not(serve, visit):
    game = RemoteGame(serve(rules="start.openings = 0\npleas = { chance = 1, poor = 5000 }"), seed=3)
    game.end_day()
    player = opened(visit, game)
    plea = player.find(".notice").filter(has_text="begs a loan of 150").first
    plea.get_by_role("button", name="Lend").click()
    expect(player.find('.slip [data-line="cost"]')).to_contain_text("150")
    player.click("cancel")
    player.make("whisper-fenn")
    player.make("whisper-pip")
    expect(plea).to_contain_text("You have time for only 2 schemes a day.")


def test_a_card_that_may_come_too_late_is_not_urged(serve, visit):
    client = serve(rules="days = 3\ndeck.first_day = [4, 4]")
    games = (RemoteGame(client, seed=seed) for seed in range(20))
    game = next(game for game in games if game.get()["desk"]["foresight"])
    game.end_day()
    player = opened(visit, game)
    expect(player.find(".hud-card")).to_contain_text("day 3, or never")
    expect(player.find(".notice").filter(has_text="Your card")).to_have_count(0)


def test_a_slur_that_would_do_nothing_says_so_and_leaves_the_parley_open(serve, visit):
    game = RemoteGame(
        serve(rules="start.openings = 0\nslurs.found_out = 0\nfeelings.moved_by.wronged_me = -90"), seed=1
    )
    game.make({"move": "parley", "to": "fenn", "words": "A cheat!", "against": "moss"})
    game.end_day()
    player = opened(visit, game)
    player.click("parley-fenn")
    player.find('label:has([data-key="claim-moss"])').click()
    expect(player.find(".pitches")).to_contain_text("already thinks ill of Moss")
    expect(player.control("pitch-0")).to_have_count(0)
    player.find('label:has([data-key="claim-pip"])').click()
    expect(player.control("pitch-0")).to_be_visible()
