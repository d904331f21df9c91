"""Reloads, dropped connections, double clicks, second tabs and absent models."""

import subprocess
import threading
from contextlib import contextmanager

import pytest
from fake_server import FakeServer, error
from playwright.sync_api import expect
from seat_helpers import council_of, free_port, program
from tiny_models import CHATML, reciting_model
from web.remote_game import SHORT_GAME, RemoteGame, musing, settled

from whisperwood.saves.store import Save
from whisperwood.serving.weights.convert import model_to_gguf

pytestmark = pytest.mark.slow


@pytest.fixture
def game(serve):
    return RemoteGame(serve(rules=SHORT_GAME), seed=1)


def test_a_reload_loses_nothing_and_a_double_click_ends_one_day(game, visit):
    player = visit(game.client, motion="no-preference")
    player.click("resume")
    player.make("lend-fenn")
    player.click("whisper-pip")
    player.control("words").fill("Acorns will")
    player.page.reload()
    expect(player.control("words")).to_have_value("Acorns will")
    player.make()
    expect(player.find(".plan li")).to_have_count(2)

    player.click("bribe-moss")
    expect(player.find(".slip .refusal")).to_contain_text("schemes a day")
    player.click("cancel")
    player.control("take-back-0").dblclick(delay=100)
    expect(player.find(".plan li")).to_contain_text(["that acorns will"])

    player.control("end-day").dblclick()
    player.control("onward").wait_for()
    assert [len(day["moves"]) for day in game.get("/days")] == [1]


def test_a_dropped_connection_loses_nothing(game, visit):
    player = visit(game.client)
    player.resume(game)
    player.click("buy-honey")
    expect(player.find(".outlook section:first-of-type")).to_be_visible()
    player.page.context.set_offline(True)
    player.click("sign")
    expect(player.find("#offline")).to_be_visible()
    player.page.context.set_offline(False)
    expect(player.find("#offline")).to_be_hidden()

    # The server does what is asked, and its answer is lost on the way back.
    for request in ("**/moves?*", "**/days/1"):
        player.page.route(request, lambda route: route.fetch() and route.abort(), times=1)
    player.make()
    assert "You bought" in player.end_day()
    assert [len(day["moves"]) for day in game.get("/days")] == [1]


def test_two_tabs_follow_each_other(game, visit):
    first, second = visit(game.client), visit(game.client)
    first.resume(game)
    second.resume(game)
    first.make("buy-honey")
    expect(second.find(".plan li")).to_have_count(1)
    second.end_day()
    first.reach(2)


def test_while_models_are_on_their_way_the_scripted_council_plays(serve, visit, tmp_path):
    awake = threading.Event()
    with FakeServer(lambda _: awake.wait(60) and musing(say="From a model.")) as minds:
        player = visit(serve(minds.council(tmp_path), SHORT_GAME))
        expect(player.find(".arrivals")).to_contain_text("on their way")
        player.click("new", "begin-scripted")
        player.end_day()
        expect(player.control("council")).to_contain_text("scripted")
        awake.set()
        player.click("council", "seat-council.toml")
        expect(player.find(".sheet")).to_have_count(0)
        player.end_day()
    expect(player.find('[data-who="oona"] .bubble p')).to_have_text("From a model.")


def test_a_council_that_fails_says_why_on_the_page(serve, visit, tmp_path):
    file = tmp_path / "council.toml"
    file.write_text('[models.mine]\npath = "absent.gguf"', encoding="utf-8")
    player = visit(serve(str(file)))
    expect(player.find(".arrivals")).to_contain_text("absent.gguf")
    player.click("new", "begin-scripted")
    player.reach(1)
    player.click("menu", "leave")
    file.write_text('[seats]\noona = "random"', encoding="utf-8")
    player.click("retry")
    expect(player.find(".arrivals")).to_contain_text("rule-based")


def test_the_page_stays_alive_while_models_think_and_labels_stand_ins(serve, visit, tmp_path):
    answered = threading.Event()
    with FakeServer() as minds:
        client = serve(minds.council(tmp_path))
        settled(client)
        minds.reply = lambda _: answered.wait(60) and error(401, "the key is wrong")
        player = visit(client)
        player.begin()
        player.click("end-day", "leaf-web")
        expect(player.find('.pondering[data-state="thinking"]')).to_have_count(5)
        expect(player.find(".chart.web svg").first).to_be_visible()
        answered.set()
        expect(player.find(".evening")).to_contain_text("A scripted stand-in decided for")
        player.click("onward", "council")
        expect(player.find(".stand-in")).to_have_count(5)
        expect(player.find(".sheet .refusal").first).to_contain_text("API key")


def test_the_lamp_follows_a_real_server_that_is_killed_and_restarted(serve, visit, tmp_path):
    model, port = tmp_path / "tiny.gguf", free_port()
    model_to_gguf(reciting_model(tmp_path, [musing()], CHATML), model)
    command = [program("llama-server"), "--model", model, "--port", str(port), "--threads", "1", "-c", "4096"]

    @contextmanager
    def running():
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                yield
            finally:
                server.kill()

    entry = {"url": f"http://127.0.0.1:{port}/v1", "name": "tiny", "grammar": False}
    player = visit(serve(council_of(tmp_path, tiny=entry)))
    expect(player.find(".arrivals")).to_contain_text("nothing is listening")
    with running():
        expect(player.find(".arrivals")).to_contain_text("The models are ready")
        player.begin()
        expect(player.find('.pondering[data-state="decided"]')).to_have_count(5)
        mark, button = (player.find(it).first.bounding_box() for it in (".pondering", ".accost"))
        assert mark["y"] + mark["height"] <= button["y"]
        expect(player.find(".lamp.ready")).to_be_visible()
    player.end_day()
    expect(player.control("council")).to_contain_text("not answering")
    with running():
        expect(player.find(".lamp.ready")).to_be_visible()
        player.end_day()
    assert "failed" not in {answer.status for answer in list(Save("1").days())[1].answers.values()}
