"""Questions to train on, and a reward that scores any reply to one on the same luck."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from whisperwood.engine.forks import worth_ahead
from whisperwood.env.episode import Episode, State
from whisperwood.minds.kinds import kind_of
from whisperwood.minds.prompting import Form
from whisperwood.public.cast import CREATURES
from whisperwood.support.errors import BadInputError


def facts(episode: Episode, who: str) -> dict[str, Any]:
    """The kind, day, schema and grammar of the question that a creature has to answer."""
    request = episode.request(who)
    return {
        "kind": kind_of(episode.asked[who]).name,
        "day": episode.world.day,
        "schema": json.dumps(request.schema),
        "grammar": request.gbnf,
    }


def situations(
    games: int = 10, *, seed: int = 1, days: int = 20, patron: str = "whisperer", prompt: Form = "instructed"
) -> list[dict[str, Any]]:
    """Each question put to one seat in scripted games, as a dataset's row. The seed picks the seat."""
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


def _worth_after(episode: Episode, text: str | None) -> float:
    """With no `text`, the scripted mind replies."""
    who = episode.state.seats[0]
    replied = text is not None and who in episode.asked
    return worth_ahead(episode.game, who, {who: episode.read(who, text or "")} if replied else {})


def _text(completion: object) -> str:
    """A completion is text or a chat, whose last message holds text or a list of parts."""
    match completion:
        case str():
            return completion
        case None | []:
            return ""
        case [*_, {"content": content}] | {"content": content}:
            return _text(content)
        case [*_, {"role": _}]:
            return ""
        case list(parts) if all(isinstance(part, Mapping) and "type" in part for part in parts):
            return "".join(part["text"] for part in parts if part["type"] == "text")
    raise BadInputError(f"reward: a completion is text or a list of messages, not {completion!r:.60}")


def reward(completions: Sequence[object], state: Sequence[str], **_: object) -> list[float]:
    """For each reply, the worth that it gains over the scripted mind's reply, when that mind plays on."""
    if len(completions) != len(state):
        raise BadInputError(f"reward: {len(completions)} completions came with {len(state)} states")
    states = {text: Episode(State.read(json.loads(text), "state")) for text in set(state)}
    usual = {text: _worth_after(it, None) for text, it in states.items()}
    texts = map(_text, completions)
    return [_worth_after(states[at], text) - usual[at] for text, at in zip(texts, state, strict=True)]
