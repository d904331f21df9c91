"""Make the league's cases, and fit `ideal`, from scripted games. New cases make a new suite."""

import json
import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from whisperwood.lab.league import cases, ideal, suite
from whisperwood.lab.league.cases import Trial
from whisperwood.lab.league.harvest import balanced, group, harvest, has_evidence
from whisperwood.phrases.signs import signs_of
from whisperwood.public.cast import CAST
from whisperwood.public.market import Claim
from whisperwood.public.view import THE_PATRON, Sign

FOLDER = Path(cases.__file__).parent
GAMES = 300
# Each of these is for the Patron's stories, and again for the neighbours'.
PAIRS, CHANGED = 180, 20
STRATUM = 6
RIDGE = 1.0


def pool(first_seed: int, dice: random.Random) -> list[Trial]:
    return balanced((it for seed in range(first_seed, first_seed + GAMES) for it in harvest(seed)), dice)


def fit(trials: list[Trial]) -> dict[str, float]:
    """Logistic regression, by Newton's method."""
    facts = [ideal.evidence(it.case) for it in trials]
    names = sorted({fact for it in facts for fact in it})
    given = np.array([[name in it for name in names] for it in facts], dtype=float)
    truth, weights = np.array([it.true for it in trials], dtype=float), np.zeros(len(names))
    for _ in range(20):
        chance = 1 / (1 + np.exp(-given @ weights))
        curvature = (given.T * chance * (1 - chance)) @ given + RIDGE * np.eye(len(names))
        weights += np.linalg.solve(curvature, given.T @ (truth - chance) - RIDGE * weights)
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def by_evidence(trial: Trial) -> tuple[Any, ...]:
    """The weightiest facts come first, so that neighbours in this order are alike."""
    eyes, (right, wrong) = trial.case.own_eyes or "", trial.record
    calm = bool(trial.sign and not trial.sign.claim)
    return eyes, bool(trial.testimony), right - wrong, trial.saw, trial.others, right, calm


def spread(trials: list[Trial], dice: random.Random) -> list[Trial]:
    """A systematic sample, in which each kind of evidence has the share that it has in all the games."""
    ordered = sorted(dice.sample(trials, len(trials)), key=by_evidence)
    return [ordered[int((at + 0.5) * len(ordered) / PAIRS)] for at in range(PAIRS)]


def paired(trials: list[Trial], dice: random.Random) -> list[tuple[Trial, Trial]]:
    """True cases, each with a false one of the same listener, source and claim. Both sides are `spread`."""
    unpaired, false = spread([it for it in trials if it.true], dice), [it for it in trials if not it.true]
    dice.shuffle(unpaired)
    spare = defaultdict(list)
    for it in false:
        spare[group(it)].append((by_evidence(it), it))
    common, pairs = Counter(map(by_evidence, false)), []
    # The rarest evidence chooses first, while it still has a choice.
    for wanted in sorted(map(by_evidence, spread(false, dice)), key=lambda it: common[it]):
        true, twin = min(
            ((true, twin) for true in unpaired for twin in spare[group(true)]),
            key=lambda it: [have != want for have, want in zip(it[1][0], wanted, strict=True)],
        )
        unpaired.remove(true)
        spare[group(true)].remove(twin)
        pairs.append((true, twin[1]))
    return pairs


def worded(pairs: list[tuple[Trial, Trial]], dice: random.Random) -> list[Trial]:
    """A scripted game tells its stories in stock lines, which are in the lessons. These words are not."""
    stories = defaultdict(list)
    for row in map(json.loads, (FOLDER / "stories.jsonl").read_text(encoding="utf-8").splitlines()):
        stories[Claim(row["good"], row["claim"])].append(row["words"])
    decks = {claim: cycle(dice.sample(words, len(words))) for claim, words in stories.items()}
    told = [(next(decks[pair[0].claim]), pair) for pair in pairs]
    return [replace(it, words=words) for words, pair in told for it in pair]


def with_other_signs(trial: Trial, dice: random.Random) -> Trial:
    good, meanings = trial.claim.good, (trial.claim.direction, "calm")
    signs = (Sign(good, dice.choice(signs_of(good, it)), None).read_as(it) for it in meanings)
    return replace(trial, other_signs=tuple(signs))


def can_be_changed(trial: Trial) -> bool:
    listener = CAST[trial.creature]
    return trial.true and trial.claim.good in (listener.main, listener.side) and bool(cases.witnesses(trial))


def main() -> None:
    dice = random.Random(suite.SUITE)
    weights = fit(pool(suite.IDEAL_SEED, dice))
    (FOLDER / ideal.FILE).write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    # Without any evidence there is nothing to discern.
    stories, chosen = list(filter(has_evidence, pool(suite.CASES_SEED, dice))), list[Trial]()
    for whispered in (True, False):
        pairs = paired([it for it in stories if (it.source == THE_PATRON) == whispered], dice)
        trials = worded(dice.sample(pairs, len(pairs)), dice)
        for at in [at for at, it in enumerate(trials) if can_be_changed(it)][:CHANGED]:
            trials[at] = with_other_signs(trials[at], dice)
        order = sorted(range(len(trials)), key=lambda at: (trials[at].true, by_evidence(trials[at])))
        for place, at in enumerate(order, start=len(chosen)):
            trials[at] = replace(trials[at], stratum=place // STRATUM)
        chosen += trials
    twins = dice.sample(range(0, len(chosen), 2), len(chosen) // 2)
    lines = (cases.TRIAL.dump_json(it, exclude_defaults=True) for at in twins for it in chosen[at : at + 2])
    (FOLDER / cases.FILE).write_bytes(b"".join(line + b"\n" for line in lines))
    print(f"{len(chosen)} cases, from {len(stories):,} matched stories.")


if __name__ == "__main__":
    main()
