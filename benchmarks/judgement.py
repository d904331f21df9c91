"""Does judgement pay? The scripted mind is compared with copies that each have one flaw, on the same seeds.

python benchmarks/judgement.py [--seeds 1000] [POLICY ...]
"""

import argparse
from dataclasses import replace

from games import FIRST_SEED

from whisperwood import duel
from whisperwood.minds.mind import Question
from whisperwood.minds.scripted import scripted_decision
from whisperwood.public.market import Claim, Decision
from whisperwood.public.view import View


def scripted(view: View) -> Decision:
    return scripted_decision(Question(view, 0))


def deaf(view: View) -> Decision:
    return scripted(replace(view, rumour=None, conviction=None, talk=(), hearsay=()))


def credulous(view: View) -> Decision:
    return scripted(replace(view, feelings=(), conviction="believes" if view.rumour else None))


def shill(view: View) -> Decision:
    return replace(scripted(view), expects=Claim(view.character.main, "up"), scoffs="")


def _only(side: str, view: View) -> Decision:
    decision = scripted(view)
    return replace(decision, orders=tuple(order for order in decision.orders if order.side == side))


def hoarder(view: View) -> Decision:
    return _only("buy", view)


def starver(view: View) -> Decision:
    return _only("sell", view)


POLICIES = {policy.__name__: policy for policy in (deaf, credulous, shill, hoarder, starver)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", metavar="POLICY", help=", ".join(POLICIES))
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    asked = parser.parse_args()
    print("| Flaw | Loses in worth |\n|---|---|")
    for name in asked.policies or POLICIES:
        lead = duel("scripted", POLICIES[name], games=asked.seeds, seed=asked.first_seed).lead
        print(f"| {name} | {lead.value:.0f} ± {lead.high - lead.value:.0f} |", flush=True)


if __name__ == "__main__":
    main()
