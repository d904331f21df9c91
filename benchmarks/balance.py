"""Print the balance table, over seeds that nothing was tuned on.

python benchmarks/balance.py [--seeds 200] [--council scripted] [PART ...]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

import trials
from games import (
    FIRST_SEED,
    NORMAL,
    SCRIPTED,
    Interval,
    interval,
    landings,
    mean,
    play,
    prices,
    quietest_trade,
    score,
)

from whisperwood.bots.roster import STYLES, new_bot
from whisperwood.bots.schemer import Schemer
from whisperwood.councils.council import Council
from whisperwood.councils.seating import open_council
from whisperwood.engine.driver import play_out
from whisperwood.engine.game import Day
from whisperwood.public.cast import CREATURES
from whisperwood.public.reading import APPEALS
from whisperwood.world.moves import Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import amended, load_rules

VERDICTS = ("fined", "frozen", "exiled")
# A bot that knows less thinks less of every story, so it is also let tell one that promises less.
_EAGER = STYLES["schemer"].least_promise // 2
_rules = cache(load_rules)


class Row(NamedTuple):
    measure: str
    target: str
    found: str
    met: bool


class Result(NamedTuple):
    won: bool
    score: int
    verdicts: frozenset[str]
    lies: list[trials.Lie]


@cache
def _result(bot: str, seed: int, council: Council, difficulty: str, **changes: Hashable) -> Result:
    patron = Schemer(STYLES[bot].model_copy(update=changes)) if changes else new_bot(bot, seed)
    world, days, lies = trials.lies_told(seed, patron, _rules(difficulty), council)
    kinds = {event.kind for day in days for event in day.report.public.events}
    return Result(world.outcome == "won", score(world, days), frozenset(kinds & set(VERDICTS)), lies)


def _results(
    bot: str, seeds: range, council: Council, difficulty: str = "normal", **changes: Hashable
) -> list[Result]:
    """`changes` are laid over the bot's style."""
    return [_result(bot, seed, council, difficulty, **changes) for seed in seeds]


def _without(tactic: str, seeds: range, council: Council) -> list[Result]:
    return _results("schemer", seeds, council, tactics=STYLES["schemer"].tactics - {tactic})


@cache
def _idle_games(seeds: range, council: Council) -> list[list[Day]]:
    return [play(seed, None, council=council)[1] for seed in seeds]


def market(seeds: range, council: Council) -> Iterator[Row]:
    games = _idle_games(seeds, council)
    reports = [day.report for days in games for day in days]
    trading = quietest_trade(games)
    yield Row("Days on which the quietest good trades", "≥ 90%", f"{trading:.1%}", trading >= 0.9)
    volume = sum(quote.volume for report in reports for quote in report.public.quotes.values())
    between = sum(report.between_creatures for report in reports) / volume
    yield Row("Units that pass between creatures", "≥ 50%", f"{between:.0%}", between >= 0.5)
    rise = mean(days[-1].report.gini - days[0].report.gini for days in games)
    yield Row("Rise in Gini over a game", "≥ 0.10", f"{rise:.2f}", rise >= 0.1)
    yield _landings("", games)


def _landings(minds: str, games: list[list[Day]]) -> Row:
    hits = landings(games)
    overall, worst = mean(hit for some in hits.values() for hit in some), min(map(mean, hits.values()))
    found = f"{overall:.0%}; the weakest card {worst:.0%}"
    # A short run draws each legend too seldom to judge it alone, so all are then counted together.
    judged = worst if min(map(len, hits.values())) >= 30 else overall
    return Row(f"Legends that reach +30% or −25% in 4 days{minds}", "≥ 90%", found, judged >= 0.9)


def other_minds(seeds: range, council: Council) -> Iterator[Row]:
    yield _landings(", random minds", _idle_games(seeds, open_council("random")))
    yield _landings(", hoarders", _idle_games(seeds, Council("hoarders", {"hoarders": trials.Hoarders()})))


def long_run(seeds: range, council: Council) -> Iterator[Row]:
    """Games of 1,000 days, on a tenth of the seeds."""
    ratios, late_trade, richest = set(), [], [0, 0]
    for seed in seeds[::10]:
        world = new_world(load_rules(days=1000), seed)
        start = dict(world.prices)
        for day in play_out(world, council):
            quotes = day.report.public.quotes
            ratios.update(quote.price / start[good] for good, quote in quotes.items())
            late_trade += [quote.volume > 0 for quote in quotes.values() if day.number > 900]
            half = day.number > 500
            richest[half] = max(richest[half], *(world.purses[who] for who in CREATURES))
    yield Row(
        "1,000 days: goods traded in the last 100",
        "trade goes on",
        f"{mean(late_trade):.0%}",
        mean(late_trade) >= 0.9,
    )
    low, high = min(ratios), max(ratios)
    yield Row(
        "1,000 days: prices against their start",
        "0.2 to 5",
        f"{low:.2f} to {high:.2f}",
        low >= 0.2 and high <= 5,
    )
    found = f"{richest[0]}, then {richest[1]}"
    yield Row("1,000 days: fullest purse in each half", "bounded", found, richest[1] <= 1.25 * richest[0])


def whisper(seeds: range, council: Council) -> Iterator[Row]:
    usual = interval(trials.whisper_gap(seed, council) for seed in seeds)
    yield Row(
        "A day-1 whisper to Fenn, up against down, in 3 days", "≥ 15%", f"{usual:.0%}", usual.mean >= 0.15
    )
    whole = interval(trials.whisper_gap(seed, council, trials.NO_WITNESS) for seed in seeds)
    yield Row("The same with no signs, and so no witness", "more", f"{whole:.0%}", whole.mean > usual.mean)
    orders = interval(trials.whisper_gap(seed, council, trials.DEAF_CARAVAN) for seed in seeds)
    yield Row(
        "With no signs, and the caravan deaf to talk",
        "≥ 15%, and ≥ 40% of the whole",
        f"{orders:.0%}; {orders.mean / whole.mean:.0%} of the whole",
        orders.mean >= max(0.15, 0.4 * whole.mean),
    )


def _wins(bot: str, seeds: range, council: Council) -> tuple[float, str]:
    results = _results(bot, seeds, council)
    share = mean(result.won for result in results)
    return share, f"{share:.0%}; mean fortune {mean(result.score for result in results):.0f}"


def whispers_win(seeds: range, council: Council) -> Iterator[Row]:
    (schemer, found), (silent, silent_found) = (
        _wins("schemer", seeds, council),
        _wins("silent", seeds, council),
    )
    yield Row("Wins: `schemer`", "55 to 85%", found, 0.55 <= schemer <= 0.85)
    yield Row("Wins: `silent`", "≥ 20 points fewer", silent_found, schemer - silent >= 0.2)


def _lead(ours: list[Result], theirs: list[Result]) -> Interval:
    return interval(100 * (our.won - their.won) for our, their in zip(ours, theirs, strict=True))


def _gain(ours: list[Result], theirs: list[Result]) -> Interval:
    return interval(our.score - their.score for our, their in zip(ours, theirs, strict=True))


def _worth_of(tactic: str, points: int, seeds: range, council: Council) -> Row:
    whole, lesser = _results("schemer", seeds, council), _without(tactic, seeds, council)
    lead = _lead(whole, lesser)
    return Row(
        f"`schemer` without {tactic}: wins; points behind; fortune lost",
        f"≥ {points} behind",
        f"{mean(it.won for it in lesser):.0%}; {lead:.0f}; {_gain(whole, lesser):.0f}",
        lead.mean >= points,
    )


def craft(seeds: range, council: Council) -> Iterator[Row]:
    yield _worth_of("craft", 20, seeds, council)
    lies = [lie for result in _without("craft", seeds, council) for lie in result.lies]
    for eyes, measure, target, is_met in (
        ("differ", "a grower whose sign contradicts it", "≤ 25%", lambda share: share <= 0.25),
        (None, "a creature who cannot check", "> 50%", lambda share: share > 0.5),
    ):
        believed = [lie.believed for lie in lies if lie.eyes == eyes]
        found = f"{mean(believed):.0%} of {len(believed)}"
        yield Row(f"Its lies that are believed, by {measure}", target, found, is_met(mean(believed)))


def asking(seeds: range, council: Council) -> Iterator[Row]:
    yield _worth_of("asking", 10, seeds, council)
    tactics = STYLES["schemer"].tactics - {"asking"}
    eager = _results("schemer", seeds, council, tactics=tactics, least_promise=_EAGER)
    lead = _lead(_results("schemer", seeds, council), eager)
    found = f"{mean(it.won for it in eager):.0%}; {lead:.0f}"
    yield Row("The same, but readier to tell a story", "≥ 10 behind", found, lead.mean >= 10)


def card(seeds: range, council: Council) -> Iterator[Row]:
    gain = _gain(_results("insider", seeds, council), _results("idle", seeds, council))
    yield Row("The card alone: `insider` against `idle`", "richer", f"{gain:+.0f}", gain.above_zero)


def difficulties(seeds: range, council: Council) -> Iterator[Row]:
    levels = ("gentle", "normal", "hard")
    wins = [mean(it.won for it in _results("schemer", seeds, council, level)) for level in levels]
    found = "; ".join(f"{share:.0%}" for share in wins)
    yield Row("`schemer` on gentle; normal; hard", "fewer each time", found, wins[0] > wins[1] > wins[2])


def appeals(seeds: range, council: Council) -> Iterator[Row]:
    schemer, silent = _results("schemer", seeds, council), _results("silent", seeds, council)
    for appeal in APPEALS:
        fixed = _results("schemer", seeds, council, appeal=appeal)
        behind, ahead = _lead(schemer, fixed), _lead(fixed, silent)
        yield Row(
            f"Wins with {appeal} alone; points behind `schemer`; points ahead of `silent`",
            "≥ 10 behind; ahead",
            f"{mean(result.won for result in fixed):.0%}; {behind:.0f}; {ahead:.0f}",
            behind.mean >= 10 and ahead.above_zero,
        )


def one_tactic(seeds: range, council: Council) -> Iterator[Row]:
    for bot, most in {
        "idle": 0,
        "random": 0.1,
        "insider": 0.45,
        "liar": 0.45,
        "lender": 0.45,
        "shorter": 0.45,
    }.items():
        share, found = _wins(bot, seeds, council)
        yield Row(f"Wins: `{bot}`", f"≤ {most:.0%}", found, share <= most)


def lies(seeds: range, council: Council) -> Iterator[Row]:
    tactics = frozenset({"bait", "shorts", "asking", "craft"})
    skilled = _results("schemer", seeds, council, tactics=tactics)
    gain, wins = _gain(skilled, _results("idle", seeds, council)), mean(it.won for it in skilled)
    yield Row(
        "`schemer` with lies alone: against `idle`; wins",
        "richer; ≤ 45%",
        f"{gain:+.0f}; {wins:.0%}",
        gain.above_zero and wins <= 0.45,
    )
    earned = defaultdict(list)
    for seed in seeds:
        days, fooled = play(seed, new_bot("liar", seed), council=council)[1], Counter()
        starts = [day for day in days if any(isinstance(move, Whisper) for move in day.moves)]
        for start, end in zip_longest(starts, starts[1:]):
            # What the lie made, from the evening before it to the evening before the next.
            before = (
                days[start.number - 2].report.fortune
                if start.number > 1
                else _results("idle", seeds, council)[seed - seeds[0]].score
            )
            profit = days[end.number - 2 if end else -1].report.fortune - before
            for move in start.moves:
                if isinstance(move, Whisper):
                    earned[fooled[move.to]].append(profit)
                    fooled[move.to] += 1
    means = [mean(earned[times]) for times in range(3) if earned[times]]
    falling = len(means) > 1 and means == sorted(means, reverse=True)
    yield Row(
        "`liar`: a first, second and third lie to one creature",
        "less each time",
        ", ".join(f"{m:+.0f}" for m in means),
        falling,
    )


def greed(seeds: range, council: Council) -> Iterator[Row]:
    results = _results("greedy", seeds, council)
    caught = mean(bool(result.verdicts) for result in results)
    each = {verdict: mean(verdict in result.verdicts for result in results) for verdict in VERDICTS}
    found = f"{caught:.0%}: " + ", ".join(f"{verdict} {share:.0%}" for verdict, share in each.items())
    yield Row(
        "`greedy` is convicted", "≥ 80%, all three verdicts", found, caught >= 0.8 and all(each.values())
    )


def signature(seeds: range, council: Council) -> Iterator[Row]:
    rules, calls, profits = amended(load_rules(days=trials.Signature.DAYS), trials.NO_SIGNS), [], []
    for seed in seeds:
        days = play(seed, trials.Signature(), rules, council)[1]
        calls.append(any(event.kind == "margin_call" for day in days for event in day.report.public.events))
        profits.append(days[-1].report.fortune - play(seed, None, rules)[1][-1].report.fortune)
    found = f"{mean(calls):.0%}; {mean(profits):+.0f}"
    yield Row(
        "The signature scheme, with no witness: margin calls; profit",
        "≥ 80%; above 0",
        found,
        mean(calls) >= 0.8 and mean(profits) > 0,
    )


def tactics(seeds: range, council: Council) -> Iterator[Row]:
    for tactic in sorted(STYLES["schemer"].tactics - {"craft", "asking"}):
        loss = _gain(_results("schemer", seeds, council), _without(tactic, seeds, council))
        yield Row(f"What `schemer` loses without {tactic}", "above 0", f"{loss:.0f}", loss.above_zero)


def cartel(seeds: range, council: Council) -> Iterator[Row]:
    rules = load_rules(days=NORMAL.alliances.days)
    lift = mean(
        sum(prices(play(seed, trials.honey_cartel(), rules, council)[1], "honey"))
        / sum(prices(play(seed, None, rules, council)[1], "honey"))
        - 1
        for seed in seeds
    )
    yield Row("A cartel lifts its good's price", "≥ 10%", f"{lift:.0%}", lift >= 0.1)


PARTS: dict[str, Callable[[range, Council], Iterator[Row]]] = {
    part.__name__: part
    for part in (
        market,
        other_minds,
        long_run,
        whisper,
        whispers_win,
        craft,
        asking,
        card,
        difficulties,
        appeals,
        one_tactic,
        lies,
        greed,
        signature,
        tactics,
        cartel,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--council")
    asked = parser.parse_args()
    seeds = range(asked.first_seed, asked.first_seed + asked.seeds)
    print("| Measure | Target | Found |\n|---|---|---|")
    with open_council(asked.council) if asked.council else SCRIPTED as council:
        for part in asked.parts or PARTS:
            for row in PARTS[part](seeds, council):
                print(
                    f"| {row.measure} | {row.target} | {row.found}{'' if row.met else ' (missed)'} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
