"""Does judgement pay? One seat goes to the scripted mind, and then to minds with one flaw, on the same seeds.

python benchmarks/judgement.py [--seeds 400] [MIND ...]

The games are those of `whisperwood duel`: the Patron is the whisperer, and the seat changes with the seed.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from games import FIRST_SEED, NORMAL, interval

from whisperwood.councils.council import Council
from whisperwood.engine.driver import play_out
from whisperwood.engine.patrons import new_patron
from whisperwood.minds.mind import Question
from whisperwood.minds.scripted import SCRIPTED, ScriptedMind, scripted_decision
from whisperwood.public.cast import CREATURES
from whisperwood.public.judgement import ByTheRules, Case, as_traded
from whisperwood.public.market import STRENGTHS, Decision, Strength
from whisperwood.public.trading import bet, with_routine
from whisperwood.world.market.fortune import worth
from whisperwood.world.opening import new_world

Policy = Callable[[Question], Decision]


class _Believing(ByTheRules):
    def weigh(self, case: Case) -> Strength:
        return "believes"


class _HopefulGrower(ByTheRules):
    """Holding a harvest back costs little, so with no sign to go by it does so even while it wavers."""

    def weigh(self, case: Case) -> Strength:
        strength = super().weigh(case)
        grown = case.claim and case.claim.good in (case.character.main, case.character.side)
        return "believes" if grown and strength == "wavers" else strength


def credulous(stake: int, question: Question) -> Decision:
    decision = scripted_decision(question, _Believing())
    view, stakes = as_traded(question.view, decision), dict.fromkeys(STRENGTHS, stake)
    bets = (bet(view, belief, stakes) for belief in view.outlook.beliefs)
    return with_routine(view, replace(decision, orders=tuple(filter(None, bets)), usual=True))


def deaf(question: Question) -> Decision:
    view = replace(question.view, rumour=None, conviction=None, talk=(), hearsay=(), testimony=())
    return scripted_decision(question._replace(view=view))


def blind(question: Question) -> Decision:
    return scripted_decision(question._replace(view=replace(question.view, sign=None)), _HopefulGrower())


POLICIES: dict[str, Policy] = {
    **{f"credulous-{stake}": partial(credulous, stake) for stake in (4, 8, 14)},
    "deaf": deaf,
    "blind": blind,
}


class _Trader(ScriptedMind):
    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def at_market(self, question: Question) -> Decision:
        return self._policy(question)


def worths(policy: Policy, seeds: range) -> list[int]:
    council, found = Council("duel", {"rest": SCRIPTED, "guest": _Trader(policy)}), []
    for seed in seeds:
        seat, world = CREATURES[seed % len(CREATURES)], new_world(NORMAL, seed)
        seats = dict.fromkeys(CREATURES, "rest") | {seat: "guest"}
        list(play_out(world, council, new_patron("whisperer", seed, seat), seats))
        found.append(worth(world, seat))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", metavar="MIND", help=", ".join(POLICIES))
    parser.add_argument("--seeds", type=int, default=400)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    asked = parser.parse_args()
    seeds = range(asked.first_seed, asked.first_seed + asked.seeds)
    scripted = worths(scripted_decision, seeds)
    print(f"The scripted mind is worth {interval(scripted):.0f}.\n\n| Mind | Loses in worth |\n|---|---|")
    for name in asked.policies or POLICIES:
        lead = interval(ours - its for ours, its in zip(scripted, worths(POLICIES[name], seeds), strict=True))
        print(f"| {name} | {lead:.0f} |", flush=True)


if __name__ == "__main__":
    main()
