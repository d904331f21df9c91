import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

from fake_server import HANG, FakeServer, by_step, error, prompt_in, step_of
from seat_helpers import eventually
from web.remote_game import SHORT_GAME, WHISPER, RemoteGame, musing, settled

from whisperwood.saves.store import Save

BUY = {"move": "buy", "good": "honey", "qty": 1, "price": 5}


def test_no_secret_is_sent_before_the_end(serve, tmp_path):
    rules = f'{SHORT_GAME}deck.top = ["great_frost", "black_toadsday"]'
    models = ("model-one", "model-two")
    with FakeServer(musing(thought="CANARY"), models) as minds:
        client = serve(minds.council(tmp_path), rules)
        game = RemoteGame(client)
        game.make(WHISPER)
        game.end_day()
        game.end_day()
        parts = ("", "/pulse", "/days", "/health", "/desks/1", "/desks/3", "/desks/4", "/ledger")
        sent = [client.get(game.path + part) for part in parts] + [client.get("/api/games")]
        sent.append(client.post(f"{game.path}/days/1/without/0", json={"council": "scripted"}))
        text = "".join(response.text for response in sent)
        seed = str(Save(game.id).header.seed)
        for secret in ("CANARY", seed, "great_frost", "Great Frost", "toadsday", "messages", '"m0"'):
            assert secret not in text
        # The council's models are listed for the download, but never beside a creature.
        assert not any(model in str([game.get("/days"), game.get("/health")]) for model in models)
        assert [response.status_code for response in sent[-4:]] == [400, 403, 200, 403]

        game.end_day()
        opened = client.get(f"{game.path}/ledger").text
        assert all(secret in opened for secret in ("CANARY", seed, "messages", *models))


def test_no_unspoken_sign_reading_or_verdict_is_sent_before_the_end(serve, tmp_path):
    """Two games differ in all three, and in nothing that is said or done."""

    def sent(words, meaning, reads, stance):
        signs = f'{{ day = 1, who = "bram", good = "berries", meaning = "{meaning}", words = "{words}" }}'
        minds.reply = by_step(
            sign=json.dumps({"heard": f"berries {reads}"}),
            weigh=json.dumps({"stance": stance}),
            market=musing(expects="acorns up"),
        )
        game, seen = RemoteGame(serve(council, f"{SHORT_GAME}signs.only = [{signs}]"), seed=1), []
        game.make(WHISPER)
        for _ in range(2):
            game.end_day()
            own = {"id": "", "started": "", "pulse": ""}
            previews = (game.client.post(f"{game.path}/preview", json={"move": it}) for it in (BUY, WHISPER))
            seen += [
                game.get() | own,
                game.get("/days"),
                game.get("/desks/2"),
                *(it.json() for it in previews),
            ]
        game.end_day()
        ledger = game.get("/ledger")
        verdicts = ledger["answers"][0]["fenn"]["decision"]["verdicts"]
        return seen, ([(it["words"], it["read"]) for it in ledger["signs"]], verdicts[0]["strength"])

    with FakeServer() as minds:
        council = minds.council(tmp_path)
        first, secrets = sent("The canes are bare.", "up", "scarce", "certain")
        second, others = sent("The canes bow low.", "down", "usual", "unlikely")
    assert secrets == ([("The canes are bare.", "up")], "sure")
    assert others == ([("The canes bow low.", "calm")], "doubts")
    assert first == second


def test_a_repeated_request_makes_one_move_and_ends_one_day(serve):
    game = RemoteGame(serve())
    revision = game.get()["revision"]
    with ThreadPoolExecutor(4) as tabs:
        made = list(tabs.map(lambda _: game.make(BUY, revision).status_code, range(4)))
        ended = list(tabs.map(lambda _: game.client.put(f"{game.path}/days/1").status_code, range(4)))
    assert (sorted(made), ended) == ([200, 409, 409, 409], [200] * 4)
    assert [day["moves"] for day in game.get("/days")] == [[BUY]]
    assert game.make(BUY, revision).json()["key"] == "problem.overtaken"


def test_two_copies_of_the_game_share_a_save(serve):
    first = RemoteGame(serve())
    second = RemoteGame(serve(), first.id)
    stale = second.get()["revision"]
    first.make(BUY)
    first.end_day()
    assert second.make(WHISPER, stale).json()["key"] == "problem.overtaken"
    assert second.end_day()["days_played"] == 2
    assert first.get("/pulse")["revision"] == second.get()["revision"]
    assert first.get("/days") == second.get("/days")


def test_a_refused_move_gives_its_reason_and_changes_nothing(serve):
    game = RemoteGame(serve(rules=SHORT_GAME))
    before, move = game.get(), BUY | {"move": "sell"}
    refusal = game.make(move).json()
    assert refusal["key"] == "refusal.no_goods"
    assert game.client.post(f"{game.path}/preview", json={"move": move}).json() == {"refusal": refusal}
    assert game.get() == before


def test_the_day_waits_for_a_slow_model_without_holding_a_request(serve, tmp_path):
    spoken = threading.Event()
    with FakeServer() as minds:
        client = serve(minds.council(tmp_path))
        settled(client)
        minds.reply = lambda _: spoken.wait(30) and musing()
        game = RemoteGame(client)
        waiting = client.put(f"{game.path}/days/1").json()
        assert waiting["days_played"] == 0
        assert set(waiting["pulse"]["decided"].values()) == {False}
        spoken.set()
        game.end_day()
    assert not any(voice["stand_in"] for voice in game.get("/days")[0]["voices"].values())


def test_a_model_that_hangs_in_a_quarrel_holds_no_request_and_shows_in_no_pulse(serve, tmp_path, monkeypatch):
    monkeypatch.setattr("whisperwood.councils.deadlines.LEAST_SECONDS", 3)
    rules = f'{SHORT_GAME}signs.only = [{{ day = 1, who = "oona", good = "honey", meaning = "calm" }}]'

    def trade(body):
        return musing(expects="honey up" if "You are Fenn" in prompt_in(body) else "none")

    with FakeServer(by_step(market=trade, say=HANG)) as minds:
        game = RemoteGame(serve(minds.council(tmp_path, timeout=600), rules))
        game.get("/pulse")
        eventually(lambda: "say" in map(step_of, minds.prompts))
        assert set(game.get("/pulse")["decided"].values()) == {True}
        game.end_day()
    assert [it.failure for it in next(Save(game.id).days()).quarrel] == ["timeout"] * 2


def test_a_stand_in_is_labelled_and_the_health_says_why(serve, tmp_path):
    with FakeServer() as minds:
        client = serve(minds.council(tmp_path))
        settled(client)
        minds.reply = error(401, "the key is wrong")
        game = RemoteGame(client)
        game.end_day()
    assert all(voice["stand_in"] for voice in game.get("/days")[0]["voices"].values())
    health = game.get("/health")
    assert health["seats"]["fenn"]["replies"] == {"failed": 1}
    assert health["problems"] == ["key"]


def test_no_failure_says_which_model_plays_whom(serve, tmp_path):
    with FakeServer(models=("sound-one", "lost-one")) as minds:
        file, minds.models = minds.council(tmp_path), ("sound-one",)
        game = RemoteGame(serve(file))
        game.end_day()
        council = game.get("/pulse")["council"]
    assert (council["outages"], council["notices"]) == (["model"], [])
    assert {model["stage"] for model in council["models"]} == {"ready"}
    assert not re.search(f"-one|{minds.port}", str([game.get("/health"), game.get("/days")]))


def test_a_question_that_failed_at_dawn_is_asked_again_before_the_day_ends(serve, tmp_path):
    with FakeServer() as minds:
        client = serve(minds.council(tmp_path))
        settled(client)
        minds.stop()
        game = RemoteGame(client)
        eventually(lambda: all(game.get("/pulse")["decided"].values()))
        assert game.get("/pulse")["council"]["outages"] == ["unreachable"]
        minds.start()
        state = game.end_day()
    assert not any(voice["stand_in"] for voice in game.get("/days")[0]["voices"].values())
    assert state["pulse"]["council"]["outages"] == game.get("/health")["problems"] == []


def test_a_server_that_was_down_at_the_start_is_seen_to_come_back_with_no_game_open(serve, tmp_path):
    with FakeServer() as minds:
        file = minds.council(tmp_path)
        minds.stop()
        client = serve(file)
        assert settled(client)["outages"]
        minds.start()
        eventually(lambda: not settled(client)["outages"])


def test_the_ending_names_only_those_who_decided_and_a_what_if_outlives_no_outage(serve, tmp_path):
    with FakeServer(musing(say="From a model."), models=("talker", "mute")) as minds:
        file = minds.council(tmp_path)
        minds.reply = lambda body: (
            musing(say="From a model.") if body["model"] == "talker" else error(401, "No.")
        )
        client = serve(file, f"{SHORT_GAME}signs.chance = 1")
        settled(client)
        game = RemoteGame(client, seed=1)
        game.make(
            WHISPER | {"to": next(w for w, entry in Save(game.id).header.seats.items() if entry == "m0")}
        )
        game.end_day()
        client.put(f"{game.path}/council", json={"council": "scripted"})
        game.finish()
        ledger = game.get("/ledger")
        assert {model for models in ledger["models"].values() for model in models} == {"talker", "scripted"}
        assert sum(ledger["stand_ins"].values()) == 5 - len(ledger["riddles"]) == 2
        riddles = [(it["model"], it["clues"]) for it in ledger["riddles"].values()]
        assert (riddles, ledger["usual"]) == ([("talker", ["From a model."])] * 3, {})
        # Each saw a sign on each day, and only the first day's were read by a model.
        assert len(ledger["signs"]) == 15
        assert sum(it["stand_in"] for it in ledger["signs"]) == 2
        assert [sum(it["of"] for it in own["tells"].values()) for own in ledger["riddles"].values()] == [
            1
        ] * 3

        def stand_ins():
            path = f"{game.path}/days/1/without/0"
            while not (answer := client.post(path, json={"council": "scripted"}).json())["done"]:
                pass
            return answer["days"][0]["stand_ins"]

        minds.stop()
        assert stand_ins() == 3
        minds.start()
        assert stand_ins() == 2


def test_two_copies_agree_on_a_games_council(serve):
    first = RemoteGame(serve())
    second = RemoteGame(serve(), first.id)
    second.end_day()
    first.client.put(f"{first.path}/council", json={"council": "random"})
    assert second.end_day()["pulse"]["council"]["name"] == "random"
    assert [day.answers["pip"].model for day in Save(first.id).days()] == ["scripted", "random"]


def test_a_council_that_fails_says_why_and_can_be_tried_again(serve, tmp_path):
    file = tmp_path / "council.toml"
    file.write_text('[models.mine]\npath = "absent.gguf"', encoding="utf-8")
    client = serve(str(file))
    assert "absent.gguf" in settled(client)["problem"]
    assert "absent.gguf" in RemoteGame(client, council="scripted").client.get("/api/councils").text

    file.write_text('[seats]\noona = "random"', encoding="utf-8")
    client.post("/api/councils", json={"council": str(file)})
    assert settled(client)["stage"] == "ready"


def test_a_damaged_save_is_named_and_harms_no_other(serve):
    sound = RemoteGame(serve())
    damaged = RemoteGame(sound.client)
    Save(damaged.id).path.write_bytes(b"not a database" * 500)
    client = serve()
    assert "damaged" in client.get(damaged.path).json()["message"]
    assert [bool(game["problem"]) for game in client.get("/api/games").json()] == [True, False]
    assert RemoteGame(client, sound.id).end_day()["days_played"] == 1
    assert [game["id"] for game in client.delete(damaged.path).json()] == [sound.id]


def test_what_if_drops_only_the_move_asked_about(serve):
    game = RemoteGame(serve(rules=SHORT_GAME), seed=1)
    game.make(BUY | {"price": 1})
    game.make(WHISPER)
    game.finish()

    def without(move):
        path = f"{game.path}/days/1/without/{move}"
        while not (answer := game.client.post(path, json={"council": "scripted"}).json())["done"]:
            pass
        return [day["prices"]["honey"] for day in answer["days"]]

    real = [day["markets"]["honey"]["quote"]["price"] for day in game.get("/days")]
    assert without(0) == real
    assert without(1) != real
