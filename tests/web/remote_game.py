"""A game played through the HTTP API."""

import json
import time

SHORT_GAME = "days = 3\ndeck.first_day = [3, 3]\nstart.openings = 0\n"
WHISPER = {"move": "whisper", "to": "fenn", "good": "honey", "claim": "up"}


def musing(thought="A plain day.", say="Good morning.", expects="none"):
    """A model's reply."""
    return json.dumps({"thought": thought, "orders": [], "expects": expects, "say": say})


def settled(client):
    """The default council, once it has opened or failed."""
    while (standing := client.get("/api/councils").json()[0])["stage"] == "opening":
        time.sleep(0.02)
    return standing


class RemoteGame:
    def __init__(self, client, game_id=None, **wish):
        self.client = client
        wish = {"council": settled(client)["name"]} | wish
        self.id = game_id or client.post("/api/games", json=wish).raise_for_status().json()["id"]
        self.path = f"/api/games/{self.id}"

    def get(self, part=""):
        return self.client.get(self.path + part).raise_for_status().json()

    def make(self, move, revision=None):
        revision = revision or self.get()["revision"]
        return self.client.post(f"{self.path}/moves", params={"revision": revision}, json={"move": move})

    def end_day(self):
        state = self.get()
        day = state["desk"]["day"]
        while state["days_played"] < day:
            state = self.client.put(f"{self.path}/days/{day}").raise_for_status().json()
        return state

    def finish(self):
        while not self.end_day()["desk"]["outcome"]:
            pass
