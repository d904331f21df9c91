"""A Gymnasium environment for one seat, and a PettingZoo environment for several."""

import copy
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import gymnasium
from gymnasium.utils.seeding import np_random
from numpy.random import Generator
from pettingzoo import ParallelEnv

from whisperwood.env.episode import AGENT, Episode, State
from whisperwood.env.rows import facts
from whisperwood.env.spaces import AnyText
from whisperwood.minds.prompting import Form
from whisperwood.public.cast import CREATURES
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown
from whisperwood.world.luck import SECRET_SEEDS

Info = dict[str, Any]

# The games that follow a user's seed are drawn from a small range. Given no seed, Gymnasium takes 128 random
# bits, and the games are then drawn from the secret range.
_FOLLOWING_SEEDS, _GIVEN_SEEDS = 2**31, 2**64


class _Seated:
    """An episode cannot be copied as it stands, so copies and pickles hold its state and play it again."""

    def __init__(self, terms: State) -> None:
        self._terms, self._begun = terms, False
        # An episode is made now, so that a mistake in the terms is reported at once.
        self._episode = Episode(terms)

    def __getstate__(self) -> Info:
        return vars(self) | {"_episode": self._episode.state}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state, _episode=Episode(state["_episode"]))

    def fork(self) -> Self:
        """The same game at the same question, with the same luck ahead. It shares nothing with this one."""
        return copy.deepcopy(self)

    __copy__ = fork

    def _begin(self, seed: int | None, dice: Generator, dice_seed: int) -> None:
        if seed is None:
            seed = int(dice.integers(_FOLLOWING_SEEDS if dice_seed < _GIVEN_SEEDS else SECRET_SEEDS))
        self._episode, self._begun = Episode(self._terms.model_copy(update={"seed": seed})), True

    def _seen(self, who: str) -> tuple[str, Info]:
        episode = self._episode
        info = {"status": episode.statuses.get(who, ""), "worth": episode.worths()[who]}
        if who not in episode.asked:
            return "", info | {"kind": "wait", "day": episode.world.day}
        return episode.asked[who].request.message, info | facts(episode.asked[who], episode.world.day)

    def _rewards(self, replies: Mapping[str, object]) -> dict[str, float]:
        if not (self._begun and self._episode.asked):
            raise BadInputError("no game is under way; call reset()")
        if not isinstance(replies, Mapping):
            raise BadInputError(f"actions are a dict of texts by creature, not {type(replies).__name__}")
        for who in replies:
            if who not in self._terms.agents:
                raise BadInputError(f"actions: {unknown('creature', str(who), self._terms.agents)}")
        texts = {who: replies.get(who, "") for who in self._episode.asked}
        if strays := [text for text in texts.values() if not isinstance(text, str)]:
            raise BadInputError(f"an action is a reply's text, not {type(strays[0]).__name__}")
        before = self._episode.worths()
        self._episode.step({who: str(text) for who, text in texts.items()})
        return {who: float(now - before[who]) for who, now in self._episode.worths().items()}


class SeatEnv(_Seated, gymnasium.Env[str, str]):
    def __init__(self, terms: State) -> None:
        super().__init__(terms)
        self.observation_space, self.action_space = AnyText(), AnyText()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[str, Info]:
        super().reset(seed=seed)
        self._begin(seed, self.np_random, self.np_random_seed)
        return self._observed()

    def step(self, action: str) -> tuple[str, float, bool, bool, Info]:
        (gain,) = self._rewards({self._terms.agents[0]: action}).values()
        prompt, info = self._observed()
        return prompt, gain, not self._episode.asked, False, info

    def _observed(self) -> tuple[str, Info]:
        prompt, info = self._seen(self._terms.agents[0])
        return prompt, info | {"state": str(self._episode.state)}


class WoodEnv(_Seated, ParallelEnv[str, str, str]):  # type: ignore[misc]
    metadata: ClassVar[Info] = {"name": "whisperwood_v0", "render_modes": []}
    render_mode = None

    def __init__(self, terms: State) -> None:
        super().__init__(terms)
        self.possible_agents: list[str] = list(terms.agents)
        self.agents: list[str] = []
        self.observation_spaces = {who: AnyText() for who in self.possible_agents}
        self.action_spaces = {who: AnyText() for who in self.possible_agents}
        self._dice, self._dice_seed = np_random()

    def observation_space(self, agent: str) -> AnyText:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> AnyText:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[dict[str, str], Info]:
        if seed is not None:
            self._dice, self._dice_seed = np_random(seed)
        self._begin(seed, self._dice, self._dice_seed)
        self.agents = list(self.possible_agents)
        return self._observed()

    def step(
        self, actions: Mapping[str, str]
    ) -> tuple[dict[str, str], dict[str, float], dict[str, bool], dict[str, bool], Info]:
        rewards, over = self._rewards(actions), not self._episode.asked
        prompts, infos = self._observed()
        if over:
            self.agents = []
        return prompts, rewards, dict.fromkeys(rewards, over), dict.fromkeys(rewards, False), infos

    def _observed(self) -> tuple[dict[str, str], Info]:
        seen = {who: self._seen(who) for who in self.possible_agents}
        return {who: it[0] for who, it in seen.items()}, {who: it[1] for who, it in seen.items()}


def creature_env(
    seat: str = "fenn", days: int = 20, *, patron: str = "whisperer", prompt: Form = "instructed"
) -> SeatEnv:
    """One seat, among scripted neighbours."""
    terms = {"seats": (seat,), "days": days, "patron": patron, "prompt": prompt}
    if patron == AGENT:
        raise BadInputError("creature_env has one seat; for a Patron's too, use parallel_env")
    return SeatEnv(State.read(terms, "creature_env"))


def patron_env(days: int = 20) -> SeatEnv:
    """The Patron's seat, before scripted listeners. Its reward is the change in its fortune."""
    return SeatEnv(
        State.read({"seats": (), "days": days, "patron": AGENT, "prompt": "instructed"}, "patron_env")
    )


def parallel_env(days: int = 20, *, patron: str = "whisperer", prompt: Form = "instructed") -> WoodEnv:
    """Every creature's seat, and with `patron="agent"` the Patron's. One with no question waiting sees ""."""
    terms = {"seats": CREATURES, "days": days, "patron": patron, "prompt": prompt}
    return WoodEnv(State.read(terms, "parallel_env"))


gymnasium.register("Whisperwood-v0", "whisperwood.env:creature_env")
gymnasium.register("WhisperwoodPatron-v0", "whisperwood.env:patron_env")
