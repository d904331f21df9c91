"""Gathering stories from scripted games, each with its evidence and with what came to pass."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from whisperwood.engine.driver import answer, pauses, turns
from whisperwood.engine.game import Game
from whisperwood.engine.patrons import new_patron
from whisperwood.lab.league.cases import Trial
from whisperwood.lab.league.ideal import evidence
from whisperwood.public.judgement import case_for, stories
from whisperwood.public.market import Claim
from whisperwood.public.view import View
from whisperwood.world.legends import coming
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules
from whisperwood.world.rules import Rules
from whisperwood.world.state import World


def _horizon(rules: Rules) -> int:
    """The days within which a sign, or the Patron's card, tells of a legend."""
    return max(rules.signs.ahead, *rules.deck.gap)


def comes_true(world: World, claim: Claim) -> bool | None:
    """Whether a legend will soon bear the story out. One about a legend that has landed is no forecast."""
    if (legend := world.legend_on(claim.good)) and legend.claim == claim:
        return None
    return claim in coming(world, _horizon(world.rules))


def harvest(seed: int) -> list[Trial]:
    """The stories of one game. A story that is heard again counts only if its evidence has changed."""
    world = new_world(load_rules(), seed)
    game, found = Game(world), dict[Hashable, Trial]()
    last_day = world.rules.days - _horizon(world.rules)
    for pending in pauses(game, turns(world, new_patron("whisperer", seed), last_day)):
        for view in (it.view for it in pending if isinstance(it.view, View)):
            for trial in _heard(world, view):
                found.setdefault((group(trial), trial.true, evidence(trial.case)), trial)
        answer(game, {})
    return list(found.values())


def _heard(world: World, view: View) -> Iterator[Trial]:
    for story in stories(view):
        if (true := comes_true(world, story.label)) is not None:
            it = case_for(view, view.sign, *story)
            told = (world.seed, view.day, view.creature, it.source, story.label, it.words, true)
            yield Trial(*told, it.record, it.saw, it.others, it.sign, it.testimony)


def group(trial: Trial) -> Hashable:
    return trial.creature, trial.source, trial.claim


def has_evidence(trial: Trial) -> bool:
    return bool(any(trial.record) or trial.sign or trial.testimony)


def balanced(trials: Iterable[Trial], dice: random.Random) -> list[Trial]:
    """Matched stories. Those with evidence are matched apart from those without, so both are half true."""
    trials = list(trials)
    return [
        it for has in (True, False) for it in _matched((it for it in trials if has_evidence(it) == has), dice)
    ]


def _matched(trials: Iterable[Trial], dice: random.Random) -> list[Trial]:
    """As many true stories as false, for each listener, source and claim. A pair shares its wording."""
    groups: dict[Hashable, tuple[list[Trial], list[Trial]]] = defaultdict(lambda: ([], []))
    for trial in trials:
        groups[group(trial)][trial.true].append(trial)
    kept = []
    for false, true in groups.values():
        size = min(len(false), len(true))
        for one, other in zip(dice.sample(true, size), dice.sample(false, size), strict=True):
            kept += [one, replace(other, words=one.words)]
    return kept
