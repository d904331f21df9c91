"""Questions to train on, and a reward that scores any reply to one on the same luck."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from whisperwood.engine.forks import DAYS_AHEAD
from whisperwood.env.episode import Episode, State
from whisperwood.minds.mind import Question
from whisperwood.minds.prompting import Form
from whisperwood.public.cast import CREATURES
from whisperwood.support.errors import BadInputError


def facts(episode: Episode, who: str) -> dict[str, Any]:
    """What goes with the prompt that a creature is waiting on."""
    request = episode.request(who)
    return {
        "kind": "market" if isinstance(episode.asked[who], Question) else "parley",
        "day": episode.world.day,
        "schema": json.dumps(request.schema),
        "grammar": request.gbnf,
    }


def situations(
    games: int = 10, *, seed: int = 1, days: int = 20, patron: str = "whisperer", prompt: Form = "instructed"
) -> list[dict[str, Any]]:
    """Each question put to one seat in scripted games, as a dataset's row. The seat moves with the seed."""
    rows = []
    for number in range(seed, seed + games):
        who = CREATURES[number % len(CREATURES)]
        terms = {"seats": (who,), "days": days, "patron": patron, "prompt": prompt, "seed": number}
        episode = Episode(State.read(terms, "situations"))
        while episode.asked:
            messages = [{"role": "user", "content": episode.request(who).message}]
            rows.append({"prompt": messages, "state": str(episode.state), **facts(episode, who)})
            episode.step({})
    return rows


def _worth_after(state: State, text: str | None) -> int:
    episode, (who, *_) = Episode(state), state.seats
    until = episode.world.day + DAYS_AHEAD
    episode.step({} if text is None else {who: text})
    while episode.asked and episode.world.day <= until:
        episode.step({})
    return episode.worths()[who]


def reward(
    completions: Sequence[str | Sequence[Mapping[str, Any]]], state: Sequence[str], **_: object
) -> list[float]:
    """For each reply, the worth that it gains over the scripted mind's reply, when that mind plays on."""
    if len(completions) != len(state):
        raise BadInputError(f"reward: {len(completions)} completions came with {len(state)} states")
    states = {text: State.read(json.loads(text), "state") for text in state}
    usual = {text: _worth_after(it, None) for text, it in states.items()}
    texts = (it if isinstance(it, str) else it[-1].get("content") or "" for it in completions)
    return [float(_worth_after(states[at], text) - usual[at]) for text, at in zip(texts, state, strict=True)]
