"""A duel's answer: better, worse or undecided."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from whisperwood.lab.report.findings import Finding
from whisperwood.lab.report.results import Results, Sitter
from whisperwood.lab.report.stats import Estimate, PerGame, mean, visible_difference
from whisperwood.lab.report.wording import counted, figure, listed
from whisperwood.lab.studies.study import duel_table, grammars


def condition(results: Results, grammar: bool | None) -> str:
    if grammar and (refused := [name for name in results.study.duellists if name in results.unbound]):
        return f"Grammar asked for, but refused for {listed(refused)}"
    return {True: "With a grammar", False: "Without a grammar", None: "Overall"}[grammar]


@dataclass(frozen=True, slots=True)
class Verdict:
    """`answer` is about the first mind. `lead` is in pebbles, and None if no game could be judged."""

    answer: Literal["better", "worse", "undecided"]
    lead: Estimate | None


def leads(results: Results) -> dict[bool | None, PerGame]:
    """The first mind's lead on each seed: overall, under the key None, then under each condition."""
    by_condition = {}
    for grammar in grammars(results.study):
        first, second = (Sitter(duel_table(name, grammar), name) for name in results.study.duellists)
        by_condition[grammar] = results.sitters[first]["edge"] - results.sitters[second]["edge"]
    # The verdict tests the mean of the conditions, since two tests would double the chance of a false alarm.
    return {None: np.mean(list(by_condition.values()), axis=0), **by_condition}


def judge(differences: PerGame) -> Verdict:
    lead = mean(differences)
    if lead is None or not lead.beyond_noise:
        return Verdict("undecided", lead)
    return Verdict("better" if lead.value > 0 else "worse", lead)


def duel_findings(results: Results) -> list[Finding]:
    first, second = results.study.duellists
    findings = []
    for grammar, differences in leads(results).items():
        verdict = judge(differences)
        question = (
            f"Is {first} better than {second}?" if grammar is None else f"{condition(results, grammar)}?"
        )
        findings.append(
            Finding(question, verdict.answer.capitalize(), _evidence(results, verdict, differences))
        )
    if {"Better", "Worse"} <= {finding.answer for finding in findings}:
        findings[0].evidence.append("The grammar reverses the result, so go by the way you will run it.")
    if not results.quarrels:
        findings[0].evidence.append(
            "On no morning that both answered did their quantities or beliefs differ."
        )
    return findings


def _evidence(results: Results, verdict: Verdict, differences: PerGame) -> list[str]:
    first, second = results.study.duellists
    if verdict.lead is None:
        return ["On no seed did their games end on the same day."]
    judged = differences[~np.isnan(differences)]
    if not judged.any():
        return [f"No difference: they end equally rich on every seed ({counted(len(judged), 'game')})."]
    noise = "" if verdict.lead.beyond_noise else ", which is within noise"
    evidence = [
        f"{first} ends {figure(verdict.lead, 'pebbles')} against {second}{noise}.",
        f"It was richer on {(judged > 0).sum():,} and poorer on {(judged < 0).sum():,} "
        f"of {counted(len(judged), 'seed')}.",
    ]
    if noise and (least := visible_difference(judged)):
        evidence.append(f"This run could have shown a lead of about {least:,.0f} pebbles.")
    return evidence
