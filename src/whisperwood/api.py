"""Running a mind or a Patron written in Python. docs/api.md is the manual."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory

from whisperwood.bots.roster import Bot
from whisperwood.councils.council import Sitting
from whisperwood.councils.entrants import Decide, Entrant, entrant, open_entrants
from whisperwood.councils.file import read_council
from whisperwood.councils.seating import seat_council
from whisperwood.engine.driver import deal_seats, play_day, seen_from_desk
from whisperwood.engine.game import Game
from whisperwood.engine.patrons import players
from whisperwood.lab.command import REPORT, RESULTS, publish
from whisperwood.lab.league import cases, replies
from whisperwood.lab.league.discernment import of_model, of_yardstick
from whisperwood.lab.league.functions import Believer, of_function
from whisperwood.lab.league.yardsticks import league_entrant
from whisperwood.lab.report.results import gather
from whisperwood.lab.report.stats import Estimate
from whisperwood.lab.report.verdict import Verdict, judge, leads
from whisperwood.lab.runner import Effort, Watch, play_study
from whisperwood.lab.studies import study
from whisperwood.lab.studies.journal import open_journal
from whisperwood.lab.studies.match import UnansweredError
from whisperwood.lab.studies.record import Tally
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import GOODS, Good
from whisperwood.serving.exchange import NoReplyError
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import unknown
from whisperwood.support.outputs import Outputs
from whisperwood.world.moves import Move, RefusedError
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules
from whisperwood.world.state import Outcome


@dataclass(frozen=True, slots=True)
class Result:
    """The result of one game. `refusals` says which of the Patron's moves the rules turned down, and why.

    `wealth` and `worth` are as in results.csv. A duel is judged on `worth`.
    """

    seed: int
    outcome: Outcome
    fortune: int
    wealth: dict[str, int]
    prices: dict[Good, list[int]]
    refusals: list[str]
    stand_ins: int
    worth: dict[str, int]


def simulate(
    *,
    seed: int = 1,
    minds: Mapping[str, Decide | str] | None = None,
    patron: Bot | str = "idle",
    council: str | PathLike[str] = "scripted",
    days: int | None = None,
) -> Result:
    """Play one game. `minds` gives some creatures, by id, to minds of your own; `council` plays the rest."""
    world, file = new_world(load_rules(days=days), seed), read_council(fspath(council))
    guests: dict[str, Entrant] = {}
    for who, mind in (minds or {}).items():
        if who not in CREATURES:
            raise BadInputError(f"minds: {unknown('creature', who, CREATURES)}")
        guests[who] = entrant(mind, file)
    prices: dict[Good, list[int]] = {good: [] for good in GOODS}
    refusals, stand_ins = [], 0
    tallies: dict[str, Tally] = {who: Tally() for who in CREATURES}

    def refused(day: int, move: Move, why: RefusedError) -> None:
        refusals.append(f"day {day}, {move.move}: {why}")

    def unanswered(reply: object) -> None:
        if isinstance(reply, NoReplyError):
            raise BadInputError(f"the Patron got no reply: {reply}")

    with ExitStack() as opened:
        player = (
            players(patron, opened, unanswered)(seed) if isinstance(patron, str) else seen_from_desk(patron)
        )
        hosts = opened.enter_context(seat_council(file))
        visitors = {who: open_entrants([guest], opened, None)[guest.name] for who, guest in guests.items()}
        sitting = opened.enter_context(closing(Sitting(hosts, deal_seats(hosts, seed), visitors)))
        game = Game(world)
        while not world.outcome:
            day = play_day(game, player(world), sitting, refused)
            stand_ins += sum(answer.stand_in for answer in day.every_answer)
            for view, _ in game.asked:
                tallies[view.creature].count_meals(view, day.report)
            for good, quote in day.report.public.quotes.items():
                prices[good].append(quote.price)
    for who in CREATURES:
        tallies[who].close(world, who)
    worth = {who: tally.worth for who, tally in tallies.items()}
    return Result(
        seed, world.outcome, day.report.fortune, day.report.wealth, prices, refusals, stand_ins, worth
    )


def discernment(mind: Believer | str) -> Estimate:
    """How well a mind tells the league's true stories from its false ones."""
    if callable(mind):
        return of_function(mind).discernment
    if (one := league_entrant(mind)).mind:
        return of_yardstick(one.mind).discernment
    with TemporaryDirectory() as folder:
        try:
            replies.put_cases(one, cases.every_trial(), Path(folder), 1, Watch())
        except UnansweredError as outage:
            raise BadInputError(f"{outage.mind} got no reply: {outage.problem}") from None
        beliefs = (kept := replies.recorded(Path(folder))) and of_model(kept)
    assert beliefs
    return beliefs.discernment


def duel(
    first: Decide | str,
    second: Decide | str = "scripted",
    *,
    games: int = 20,
    seed: int = 1,
    days: int | None = None,
    out: str | PathLike[str] | None = None,
    patron: str = "whisperer",
    rules: str | PathLike[str] | None = None,
) -> Verdict:
    """Is `first` better than `second`? With `out`, write report.html and results.csv there."""
    terms = study.Terms.read(load_rules(file=Path(rules) if rules else None, days=days), seed, patron)
    planned = study.duel(entrant(first), entrant(second), read_council(study.SCRIPTED), terms)
    effort, folder = Effort(games), Path(out or "")
    paths = [folder / RESULTS, folder / REPORT] if out else []
    changes = f" {patron} {terms.rules}" if rules or patron != study.Terms(terms.rules).patron else ""
    outputs = Outputs(f"duel() {planned.title} {seed} {terms.rules.days}{changes}", paths, games)
    # No earlier run is continued, since a mind that is a Python function may have been edited since.
    with open_journal(planned, None) as journal:
        if outages := play_study(planned, journal, effort, Watch()):
            raise BadInputError("; ".join(f"{name} got no reply: {why}" for name, why in outages.items()))
        results = gather(planned, journal.rounds(planned))
        if out:
            publish(results, journal, folder, outputs)
    return judge(leads(results)[None])
