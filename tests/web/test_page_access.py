"""Every screen, wide and narrow, under axe."""

from pathlib import Path

import pytest
from fake_server import FakeServer, by_step, prompt_in
from playwright.sync_api import expect
from web.remote_game import WHISPER, RemoteGame, musing

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

RULES = """
    days = 4
    start.openings = 0
    patron.schemes = 4
    deck = { first_day = [3, 3], top = ["tulip_comb"] }
    signs.only = [{ day = 3, who = "bram", good = "berries", meaning = "calm" }]
"""
SERIOUS = """async () => (await axe.run({ preload: false, resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""
OVERFLOW = """() => {
    const { scrollWidth, scrollHeight } = document.documentElement;
    return [scrollWidth - innerWidth, scrollHeight - innerHeight];
}"""


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height", "locale"), [(1440, 900, "en-GB"), (390, 844, "fr-FR")])
def test_no_screen_has_a_serious_fault_or_spills_over(serve, visit, tmp_path, width, height, locale):
    if not AXE.exists():
        pytest.skip("axe-core is not installed; run `npm install`")

    def market(body):
        """Moss's story of berries meets Bram's sign on the third evening."""
        return musing(
            say="Hm" * 60, expects="berries up" if "You are Moss" in prompt_in(body) else "honey up"
        )

    wood = by_step(
        read='{"heard": "honey up", "appeal": "reason"}', weigh='{"stance": "maybe"}', market=market
    )
    with FakeServer(wood, ("first", "second")) as minds:
        game = RemoteGame(serve(minds.council(tmp_path), RULES), seed=1)
        game.make(WHISPER)
        game.make({"move": "lend", "to": "fenn", "amount": 100})
        game.make({"move": "ally", "to": "oona", "partner": "pip"})
        game.make(game.get("/advice/trade?move=buy&good=honey&qty=4"))
        game.end_day()
        game.end_day()
        player = visit(game.client, width, height, locale)
        # Evaluated, since the page's policy rightly refuses an added script.
        player.page.evaluate(AXE.read_text(encoding="utf-8"))

        def audit(*keys, shows, turn=False):
            player.click(*keys)
            expect(player.find(shows).first).to_be_visible()
            assert player.page.evaluate(SERIOUS) == [], keys
            across, down = player.page.evaluate(OVERFLOW)
            assert across <= 0, keys
            assert down <= 0 or not turn or width < 1440, keys

        audit(shows=".ways")
        audit("new", shows=".seed")
        audit("close", "shelf", shows=".shelf")
        audit("close", "help", shows=".glossary")
        audit("close", "resume", shows=".prices svg", turn=True)
        for tab in ("auction", "folk", "web", "gazette"):
            audit(f"leaf-{tab}", shows=f".page-{tab}", turn=True)
        for move in ("sell-honey", "whisper-pip", "lend-pip", "bribe-pip", "ally-moss"):
            audit(move, shows=".outlook section:first-of-type", turn=True)
            player.click("cancel")
        audit("parley-moss", "more-questions", shows=".all-questions h3")
        player.click("close-questions")
        player.control("words").fill("Honey will rise.")
        player.reading()
        audit("say", shows=".theirs small")
        player.click("leave")
        audit("end-day", shows=".squabble", turn=True)
        audit("onward", "end-day", "onward", shows=".account .trail")
        audit("ending-signs", shows=".signs td")
        audit("ending-guess", shows=".guessing")
        audit("ending-thoughts", shows=".minds")
        audit("exchange-fenn", shows="pre")
        audit("close", "replay", shows=".replay")
        audit("end-day", "leave", "story", shows=".guide", turn=True)


def box(locator):
    edges = locator.first.bounding_box()
    return edges["x"], edges["y"], edges["x"] + edges["width"], edges["y"] + edges["height"]


# French has the longer words, so it is the one that is tried every day.
@pytest.mark.parametrize("locale", [pytest.param("en-GB", marks=pytest.mark.slow), "fr-FR"])
@pytest.mark.parametrize(("width", "height"), [(390, 844), pytest.param(1366, 650, marks=pytest.mark.slow)])
def test_nothing_overprints_or_opens_out_of_sight(serve, visit, width, height, locale):
    game = RemoteGame(serve(), seed=7)
    game.end_day()
    game.end_day()
    player = visit(game.client, width, height, locale)
    player.resume(game)
    for left, right in ((".hud-card b", ".hud-purse"), (".chosen .name b", ".chosen .price")):
        assert box(player.find(left))[2] < box(player.find(right))[0]
    expect(player.find(".leaf .band.coming rect")).to_be_visible()
    for move in ("buy-mushrooms", "whisper-oona"):
        player.click(move)
        expect(player.find(".outlook section:first-of-type")).to_be_visible()
        expect(player.control("sign")).to_be_in_viewport(ratio=1)
        player.click("cancel")
    player.click("menu", "leave", "story")
    for day in (1, 2, 3):
        player.reach(day)
        expect(player.find(".lit")).to_be_in_viewport(ratio=1)
        player.make("lesson")
        expect(player.find(".lit")).to_be_in_viewport(ratio=1)
        player.end_day()
