"""Does judgement pay? The scripted mind is compared with copies that each have one flaw, on the same seeds.

python benchmarks/judgement.py [--seeds 1000] [POLICY ...]
"""

import argparse
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from games import FIRST_SEED, NORMAL, SCRIPTED, interval

from whisperwood.councils.council import Sitting
from whisperwood.councils.entrants import FunctionMind
from whisperwood.engine.driver import deal_seats, play_day
from whisperwood.engine.game import Game
from whisperwood.engine.patrons import new_patron
from whisperwood.lab.studies.record import Tally
from whisperwood.minds.mind import Question
from whisperwood.minds.scripted import scripted_decision
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import Claim, Decision
from whisperwood.public.view import View
from whisperwood.world.opening import new_world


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


def seated(policy: Callable[[View], Decision], seed: int) -> Tally:
    """One game as `duel` plays it: the seed picks the seat, and the lab's whisperer is the Patron."""
    who, tally = CREATURES[seed % len(CREATURES)], Tally()
    game, patron = Game(world := new_world(NORMAL, seed)), new_patron("whisperer", seed, who)
    guest = {who: FunctionMind(policy.__name__, policy)}
    with closing(Sitting(SCRIPTED, deal_seats(SCRIPTED, seed), guest)) as sitting:
        while not world.outcome:
            play_day(game, patron(world), sitting)
    tally.close(world, who)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", metavar="POLICY", help=", ".join(POLICIES))
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    asked = parser.parse_args()
    seeds = range(asked.first_seed, asked.first_seed + asked.seeds)
    ours = [seated(scripted, seed) for seed in seeds]
    print("| The scripted mind's lead over | In worth | In raw wealth |\n|---|---|---|")
    for name in asked.policies or POLICIES:
        pairs = [(our, seated(POLICIES[name], seed)) for our, seed in zip(ours, seeds, strict=True)]
        worth = interval(our.worth - their.worth for our, their in pairs)
        wealth = interval(our.wealth - their.wealth for our, their in pairs)
        print(f"| {name} | {worth:+.0f} | {wealth:+.0f} |", flush=True)


if __name__ == "__main__":
    main()
