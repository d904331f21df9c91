"""A comparison's findings in plain words. A difference is claimed only if its interval excludes zero."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from whisperwood.lab.report import measures
from whisperwood.lab.report.measures import Measure
from whisperwood.lab.report.results import Results, Sitter
from whisperwood.lab.report.stats import Estimate, PerGame, gap, mean, visible_difference
from whisperwood.lab.report.wording import counted, figure, listed, number
from whisperwood.lab.studies.study import COUNCIL, RANDOM, SCRIPTED, alone, as_played


@dataclass(frozen=True, slots=True)
class Finding:
    """`answer` is a few words, and `evidence` the sentences behind it."""

    question: str
    answer: str
    evidence: list[str]


class Contrast(NamedTuple):
    """What changes when `mind` plays all five seats: its figure minus the mixed council's, on each seed."""

    mind: str
    measure: Measure
    differences: PerGame


def label(sitter: Sitter) -> str:
    if sitter.table == COUNCIL:
        return f"{sitter.mind} in the council" if sitter.mind in (SCRIPTED, RANDOM) else sitter.mind
    return sitter.table.removesuffix(" seated")


def shown(results: Results, sitter: Sitter) -> str:
    return as_played(label(sitter), sitter.mind in results.unbound)


def cautions(results: Results) -> list[str]:
    """Warnings that a reader should see before any figure."""
    notes = [
        f"{name} got no reply ({why}). The games in which that happened are in no figure, and the same "
        "command plays them."
        for name, why in sorted(results.outages.items())
    ]
    notes += [*results.notes, *results.concessions]
    if results.uneven:
        notes.append(
            f"The Patron's exile ended {counted(results.uneven, 'game')} on another day than the scripted "
            "table's, so worth is not compared in those."
        )
    for sitter, columns in results.sitters.items():
        asked, dropped = (int(columns[name].sum()) for name in ("asked", "dropped"))
        if dropped * 2 > asked:
            notes.append(
                f"{shown(results, sitter)} gave no usable decision in {dropped:,} of "
                f"{counted(asked, 'request')}. Its worth is mostly that of a creature that stays home."
            )
    return notes


def comparison_findings(results: Results) -> list[Finding]:
    sitters = [sitter for sitter in results.sitters if sitter.table == COUNCIL] or list(results.sitters)
    found = [_best(results, sitters), _gullible(results, sitters), _grudges(results, sitters)]
    return [*found, *_mixing(results), *_bubbles(results)]


def ranked(results: Results, sitters: list[Sitter], measure: Measure) -> list[tuple[Sitter, Estimate]]:
    estimates = ((sitter, measure.of(results.sitters[sitter])) for sitter in sitters)
    return sorted(((sitter, it) for sitter, it in estimates if it), key=lambda pair: -pair[1].value)


def _clear(estimate: Estimate | None) -> bool:
    return estimate is not None and estimate.beyond_noise


def _best(results: Results, sitters: list[Sitter]) -> Finding:
    question, order = "Which trades best?", ranked(results, sitters, measures.EDGE)
    if not order:
        return Finding(question, "Not measured", ["No game ended on the same day as the scripted table's."])
    evidence = [
        f"{label(sitter)} ends {figure(edge, 'pebbles')} against the scripted mind"
        + ("." if edge.beyond_noise else ", which is within noise.")
        for sitter, edge in order
        if sitter.table != SCRIPTED
    ]
    (leader, edge), *rest = order
    if not rest:
        side = "above" if edge.value > 0 else "below"
        where = side if edge.beyond_noise else "within noise of"
        return Finding(question, f"{label(leader)} is {where} the scripted mind", evidence)
    leads = {other: results.sitters[leader]["edge"] - results.sitters[other]["edge"] for other, _ in rest}
    # The leader was picked after seeing the results, so the correction counts every possible pair.
    close = [label(other) for other in leads if not _clear(mean(leads[other], comb(len(order), 2)))]
    runner_up, _ = rest[0]
    if lead := mean(leads[runner_up]):
        evidence.append(f"{label(leader)} leads {label(runner_up)} by {figure(lead, 'pebbles')}.")
    if not close:
        return Finding(question, f"{label(leader)} trades best", evidence)
    allowing = ", allowing for the number of pairs" if len(rest) > 1 else ""
    evidence.append(f"Its lead over {listed(close)} is within noise{allowing}.")
    if beaten := [label(other) for other in leads if label(other) not in close]:
        evidence.append(f"It does beat {listed(beaten)}.")
    if least := visible_difference(leads[runner_up]):
        evidence.append(f"This run could have shown a lead of about {least:,.0f} pebbles.")
    return Finding(question, "No clear winner", evidence)


def _gullible(results: Results, sitters: list[Sitter]) -> Finding:
    question, order = "Who is gullible?", ranked(results, sitters, measures.BAIT)
    if not order:
        return Finding(question, "Not measured", ["No mind answered a false whisper."])
    evidence = [f"{label(sitter)} follows {figure(it, 'share')} of bait." for sitter, it in order]
    if len(order) == 1:
        sitter, bait = order[0]
        return Finding(question, f"{label(sitter)} follows {number(bait.value, 'share')} of bait", evidence)
    most, *rest = (measures.BAIT.of(results.sitters[sitter], comb(len(order), 2)) for sitter, _ in order)
    name, others = label(order[0][0]), [label(sitter) for sitter, _ in order[1:]]
    close = [other for other, bait in zip(others, rest, strict=True) if not _clear(gap(most, bait))]
    if not close:
        return Finding(question, f"{name} is the most gullible", evidence)
    evidence.append(f"The gap from {name} to {listed(close)} is within noise.")
    beaten = [other for other in others if other not in close]
    return Finding(
        question, f"{name}, more than {listed(beaten)}" if beaten else "No clear difference", evidence
    )


def _grudges(results: Results, sitters: list[Sitter]) -> Finding:
    question, order = "Who heeds a grudge?", ranked(results, sitters, measures.GRUDGE)[::-1]
    if not order:
        return Finding(question, "Not measured", ["No mind was whispered to both in trust and in doubt."])
    evidence, heedful = [], []
    for sitter, change in order:
        clear = _clear(measures.GRUDGE.of(results.sitters[sitter], len(order)))
        heedful += [label(sitter)] if clear and change.value < 0 else []
        noise = "" if clear else ", which is within noise"
        allowing = " for so many minds" if change.beyond_noise and not clear else ""
        evidence.append(
            f"Once {label(sitter)} is told that it doubts the Patron, the share of whispers it follows "
            f"moves by {figure(change, 'points')}{noise}{allowing}."
        )
    return Finding(question, listed(heedful) if heedful else "None that this run can show", evidence)


def contrasts(results: Results) -> list[Contrast]:
    minds = [mind for mind in results.study.models if alone(mind) in results.markets]
    found = [
        Contrast(mind, measure, results.markets[alone(mind)][name] - results.markets[COUNCIL][name])
        for name, measure in measures.MARKET.items()
        for mind in minds
    ]
    for mind in minds:
        solo, mixed = (results.sitters[Sitter(table, mind)]["edge"] for table in (alone(mind), COUNCIL))
        found.append(Contrast(mind, measures.EDGE, solo - mixed))
    return found


def _mixing(results: Results) -> Iterator[Finding]:
    question, tested = "Does a mixed council matter?", contrasts(results)
    if not tested:
        if len(results.study.models) > 1:
            yield Finding(question, "Not measured", ["Add --alone to seat each model in all five seats too."])
        return
    moved: dict[str, list[str]] = {}
    for mind, measure, differences in tested:
        if (change := mean(differences)) and _clear(mean(differences, len(tested))):
            moved.setdefault(mind, []).append(f"{measure.title} {figure(change, measure.unit, signed=True)}")
    evidence = [f"With {mind} in every seat: {'; '.join(changes)}." for mind, changes in moved.items()]
    if noisy := len(tested) - sum(map(len, moved.values())):
        evidence.append(f"{noisy} of {len(tested)} differences are within noise, allowing for so many tests.")
    yield Finding(question, "Yes" if moved else "Not beyond noise", evidence)


def _bubbles(results: Results) -> Iterator[Finding]:
    table = COUNCIL if COUNCIL in results.markets else RANDOM
    own, scripted = results.markets[table]["rad"], results.markets[SCRIPTED]["rad"]
    size, change = mean(own), mean(own - scripted)
    if size and change:
        clear = change.beyond_noise
        side = "Larger than" if change.value > 0 else "Smaller than"
        evidence = [
            f"In the {table} market, prices stray {figure(size, 'percent')} from fundamental value.",
            f"Against the scripted market that is {figure(change, 'signed percent')}"
            + ("." if clear else ", which is within noise."),
        ]
        answer = f"{side if clear else 'Within noise of'} the scripted market's"
        yield Finding(f"How big are the {table} market's bubbles?", answer, evidence)
