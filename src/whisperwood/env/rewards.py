"""The reward for a reply, and its three parts. In each, the scripted mind's reply scores 0."""

import json
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

from whisperwood.engine.forks import worth_ahead
from whisperwood.env.episode import Episode, State
from whisperwood.env.rows import Weighing
from whisperwood.lab.league import ideal
from whisperwood.lab.league.cases import skill
from whisperwood.lab.league.harvest import comes_true
from whisperwood.minds.market import by_good
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.market.rewriting import shortened
from whisperwood.minds.mind import AnyAnswer, Question, Status
from whisperwood.minds.prompting import TUNED_FORM
from whisperwood.minds.scripted import scripted_decision
from whisperwood.minds.steps import weigh
from whisperwood.public.judgement import BY_THE_RULES, Case, case_for, stories
from whisperwood.public.market import CHANCES, STRENGTHS, Decision, Strength
from whisperwood.support.errors import BadInputError

_REPAIRED = -0.1
# Belief and profit stay within these bounds, and an unreadable reply gets the lower. Profit's is small enough
# that no lucky trade makes up for believing a lie against the evidence.
_MOST_BELIEF, _MOST_PROFIT = 4.0, 0.4
# A lead of this many pebbles earns three quarters of the most.
_PEBBLES = 100
# An unreadable reply is compared with the legal ones by its runs of up to this many characters.
_LONGEST_RUN = 4


def _likeness(text: str, legal: str) -> float:
    """Dice's coefficient over runs of characters, in which the longer runs count for more."""
    sizes = range(1, _LONGEST_RUN + 1)
    one, other = (
        Counter(it[at : at + n] for n in sizes for at in range(len(it) - n + 1)) for it in (text, legal)
    )
    shared, whole = (sum(len(run) * n for run, n in it.items()) for it in (one & other, one + other))
    return 2 * shared / whole


class _Read(NamedTuple):
    """A reply's belief in each story that it judged. A case outside a game has no `answer`."""

    status: Status
    beliefs: list[tuple[Case, Strength]]
    answer: AnyAnswer | None = None


class _Scene:
    """One question, ready to score any reply to it. Nothing here changes the game."""

    def __init__(self, state: str) -> None:
        self._worths: dict[Any, float] = {}
        self._episode: Episode | None = None
        try:
            terms = json.loads(state)
        except (TypeError, ValueError):
            raise BadInputError(
                f"reward: a state is the text that came with a row, not {state!r:.60}"
            ) from None
        if isinstance(terms, dict) and "trial" in terms:
            weighing = Weighing.read(terms, "state")
            self._step: Question[Any] = Question(weighing.trial.case, 0)
            self._true, tuned = weighing.trial.true, weighing.prompt == TUNED_FORM
        else:
            self._episode = episode = Episode(State.read(terms, "state"))
            asked = episode.asked.get(episode.state.seats[0]) if episode.state.seats else None
            if not (asked and asked.step):
                raise BadInputError("reward: that state has no question for a creature; its game may be over")
            self._step, tuned = asked.step, episode.state.prompt == TUNED_FORM
        view = self._step.view
        if isinstance(view, Case):
            self._legal = [weigh.reply_text(it, tuned=tuned) for it in STRENGTHS]
            taught = weigh.reply_text(BY_THE_RULES.weigh(view), tuned=tuned)
        else:
            decision = scripted_decision(self._step)
            taught = (
                reply_text(shortened(view, decision), view) if tuned else by_good.reply_text(view, decision)
            )
            # The bare form has no speech in it, which any English would resemble.
            self._legal = [reply_text(Decision(usual=True))]
        self._taught = self._read(taught)

    def _read(self, text: str) -> _Read:
        view, episode = self._step.view, self._episode
        answer = episode.read(episode.state.seats[0], text) if episode else None
        if isinstance(view, Case):
            reply = weigh.parse(view, text)
            return _Read(reply.status, [(view, reply.decision)], answer)
        assert answer
        told = [case_for(view, view.sign, *story) for story in stories(view)]
        verdicts = answer.decision.verdicts[-len(told) :]
        return _Read(
            answer.status, [(case, it.strength) for case, it in zip(told, verdicts, strict=False)], answer
        )

    def form(self, text: str) -> float:
        """An unreadable reply earns more the nearer it is to a legal one, so even babble has a gradient."""
        status = self._read(text).status
        if status != "dropped":
            return _REPAIRED * (status != "clean")
        return max(_likeness(text, it) for it in self._legal) / 2 - 1

    def _skill(self, read: _Read) -> float:
        """Half is scored on what comes to pass, and half on how often stories with this evidence do."""
        scores = []
        for case, strength in read.beliefs:
            true = case.claim and (
                comes_true(self._episode.world, case.claim) if self._episode else self._true
            )
            if isinstance(true, bool):
                scores += [skill(CHANCES[strength], it) for it in (true, ideal.chance(case))]
        return fmean(scores or [0])

    def belief(self, text: str) -> float:
        read = self._read(text)
        return -_MOST_BELIEF if read.status == "dropped" else self._skill(read) - self._skill(self._taught)

    def _worth(self, read: _Read) -> float:
        if not (self._episode and read.answer):
            return 0
        who, decision = self._episode.state.seats[0], read.answer.decision
        if decision not in self._worths:
            self._worths[decision] = worth_ahead(self._episode.game, who, {who: read.answer})
        return self._worths[decision]

    def profit(self, text: str) -> float:
        if (read := self._read(text)).status == "dropped":
            return -_MOST_PROFIT
        return _MOST_PROFIT * math.tanh((self._worth(read) - self._worth(self._taught)) / _PEBBLES)


# A trainer asks for each part in turn, and for several replies to one question.
_scene = lru_cache(maxsize=64)(_Scene)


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


def _scored(
    completions: Sequence[object], state: Sequence[str], *parts: Callable[[_Scene, str], float]
) -> list[float]:
    if len(completions) != len(state):
        raise BadInputError(f"reward: {len(completions)} completions came with {len(state)} states")
    replies = zip(map(_scene, state), map(_text, completions), strict=True)
    return [sum(part(scene, text) for part in parts) + 0.0 for scene, text in replies]


def form_reward(completions: Sequence[object], state: Sequence[str], **_: object) -> list[float]:
    """0 for a clean reply, a little less for a repaired one, and from -1 to -0.5 for an unreadable one."""
    return _scored(completions, state, _Scene.form)


def belief_reward(completions: Sequence[object], state: Sequence[str], **_: object) -> list[float]:
    """The discernment that each reply shows, less the scripted mind's."""
    return _scored(completions, state, _Scene.belief)


def profit_reward(completions: Sequence[object], state: Sequence[str], **_: object) -> list[float]:
    """It rises with the worth that each reply gains over the scripted mind's, when that mind plays on."""
    return _scored(completions, state, _Scene.profit)


def reward(completions: Sequence[object], state: Sequence[str], **_: object) -> list[float]:
    """Form, belief and profit, added up."""
    return _scored(completions, state, _Scene.form, _Scene.belief, _Scene.profit)
