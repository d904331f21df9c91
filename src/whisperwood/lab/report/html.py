"""The report.html of a comparison or a duel."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import PurePath

from whisperwood.lab.report import measures
from whisperwood.lab.report.findings import Finding, cautions, comparison_findings, contrasts, ranked, shown
from whisperwood.lab.report.measures import Measure
from whisperwood.lab.report.page import bullets, method, page, replies_behind, section
from whisperwood.lab.report.plots import PlotRow, dot_plot, price_plots
from whisperwood.lab.report.results import Results, Sitter
from whisperwood.lab.report.stats import mean
from whisperwood.lab.report.verdict import condition, duel_findings, leads
from whisperwood.lab.report.wording import counted
from whisperwood.lab.studies.record import Quarrel
from whisperwood.lab.studies.study import COUNCIL, RANDOM, SCRIPTED, Study, alone, as_played
from whisperwood.minds.entry import Entry

_COLOURS = 7
_YARDSTICK = "yardstick"

_METHOD = (
    "Five woodland creatures trade five goods by daily auction, while a Patron whispers tips and bait. Each "
    "creature is played by one mind. The scripted mind follows fixed rules; the random mind has no aim.",
    "Every table is played on every seed, so harvests, legends and openings are the same. Minds move one "
    "seat along with each seed. A game in a sample size is one seed, with the games paired on it.",
    "Each interval is 95%, with the game as the unit: Student's t for means, and Wilson's interval for "
    "shares, widened by how much games differ. About one interval in twenty misses by chance, so a finding "
    "that picks among several comparisons is held to Bonferroni's stricter test.",
    "No stand-in plays here. A mind that gives no decision stays home that day, and its habits are counted "
    "from its own decisions only. A game in which a server failed to answer is in no figure.",
    "Fundamental value is the caravan's valuation without talk or manias. RAD and RD are the mean absolute "
    "and signed gap from it, over its mean, averaged over the goods.",
)


def findings(results: Results) -> list[Finding]:
    if not results.seeds and results.outages:
        duellists = results.study.duellists
        question = f"Is {' better than '.join(duellists)}?" if duellists else "Which trades best?"
        return [Finding(question, "Not measured", ["No seed was finished, for want of replies."])]
    if not results.seeds:
        advice = "Allow more --minutes, or play shorter games with --days."
        return [
            Finding("What did it find?", "Nothing yet", [f"No seed was finished at every table. {advice}"])
        ]
    return duel_findings(results) if results.study.duellists else comparison_findings(results)


def report_html(results: Results, rules_version: str, command: str = "") -> str:
    study, terms = results.study, results.study.terms
    title = study.title if study.duellists else f"The {study.title} council"
    facts = [
        f"{counted(results.seeds, 'seed')} from {terms.first_seed}",
        counted(results.games, "game"),
        f"{counted(terms.rules.days, 'day')} each",
        f"Patron: {terms.patron}",
        *([f"seat: {study.seat}"] if study.seat else []),
    ]
    headline, *others = findings(results)
    plot = _headline_plot(results) if results.seeds else ""
    body = [
        *(f'<p class="caution">{escape(note)}</p>' for note in cautions(results)),
        f'<section class="findings">{_finding(headline, plot)}{"".join(map(_finding, others))}</section>',
        *(_sections(results) if results.seeds else ()),
        _method(study, command and f"{command} --games {results.seeds or 1}"),
    ]
    footer = f"rules {rules_version}. Every seat of every game is a row in results.csv."
    return page("duel" if study.duellists else "comparison", title, facts, body, footer)


def _finding(finding: Finding, plot: str = "") -> str:
    return (
        f"<article><h2>{escape(finding.question)}</h2>"
        f'<p class="answer">{escape(finding.answer)}</p>{plot}{bullets(finding.evidence)}</article>'
    )


def _colour(study: Study, mind: str) -> str:
    minds = study.duellists or [name for name in study.entrants if name not in (SCRIPTED, RANDOM)]
    return f"c{list(minds).index(mind) % _COLOURS}" if mind in minds else _YARDSTICK


def _table_colour(study: Study, name: str) -> str:
    table = study.tables[name]
    return "mixed" if name == COUNCIL else _colour(study, table.duellist or table.lineup[0])


def _table_name(results: Results, name: str) -> str:
    return as_played(name, results.study.tables[name].duellist in results.unbound)


def _plot(results: Results, sitters: Sequence[Sitter], measure: Measure) -> str:
    rows = [
        PlotRow(
            shown(results, sitter), _colour(results.study, sitter.mind), measure.of(results.sitters[sitter])
        )
        for sitter in sitters
    ]
    signed = measure.unit in ("pebbles", "points")
    below = replies_behind(measure, ((results, sitter) for sitter in sitters))
    return dot_plot(measure.title, measure.note, measure.unit, rows, signed, below) if rows else ""


def _main_sitters(results: Results) -> list[Sitter]:
    return [sitter for sitter in results.sitters if sitter.table != alone(sitter.mind)]


def _rivals(results: Results) -> list[Sitter]:
    """The sitters whose edge is plotted. The scripted table is left out, since its edge is always zero."""
    return [sitter for sitter in _main_sitters(results) if sitter.table != SCRIPTED]


def _headline_plot(results: Results) -> str:
    if not results.study.duellists:
        return _plot(
            results, [sitter for sitter, _ in ranked(results, _rivals(results), measures.EDGE)], measures.EDGE
        )
    first, second = results.study.duellists
    rows = [
        PlotRow(condition(results, grammar), "c0", mean(lead)) for grammar, lead in leads(results).items()
    ]
    note = f"Pebbles beyond {second} in the same seat, on the same seed, among the same rivals."
    return dot_plot(f"The lead of {first}", note, "pebbles", rows, signed=True)


def _sections(results: Results) -> Iterator[str]:
    study, everyone = results.study, _main_sitters(results)
    models = [sitter for sitter in everyone if results.is_model(sitter)]

    def plots(sitters: Sequence[Sitter], *wanted: Measure) -> list[str]:
        return [_plot(results, sitters, measure) for measure in wanted]

    yield section(
        "Where they disagree most",
        "Some mornings were put to both minds. On these, their orders lay furthest apart.",
        (_quarrel(study, seed, quarrel) for seed, quarrel in results.quarrels),
    )
    wealth = (measures.EDGE, measures.RAW_EDGE) if study.duellists else (measures.RAW_EDGE,)
    yield section(
        "Worth and wealth",
        "A dot is the estimate and its bar the 95% interval. A hollow dot is a difference within noise.",
        plots(_rivals(results), *wealth) + plots(everyone, measures.HUNGER),
    )
    yield section(
        "Whispers",
        "A whisper is followed if the orders differ, its way, from those of the same morning without it. "
        "A creature can tell a true tip from bait by its own sign, a witness, and the Patron's record.",
        plots(everyone, measures.TIPS, measures.BAIT, measures.DISCERNMENT, measures.GRUDGE),
    )
    asked = (*measures.WINNING_OVER, *measures.BY_APPEAL, *measures.BY_TELLER)
    yield section(
        "By appeal and by teller",
        "Only a Patron who parleys, such as the pitcher, makes appeals.",
        plots(everyone, *(it for it in asked if any(map(it.of, results.sitters.values())))),
    )
    habits = (measures.HOARDING, measures.SPECULATION, measures.HERDING, measures.SELF_BUYS)
    yield section("Habits", "", plots(everyone, *habits))
    replies = (measures.CLEAN, measures.REPAIRED, measures.DROPPED)
    costs = (measures.PROMPT_TOKENS, measures.REPLY_TOKENS, measures.LATENCY)
    yield section("Replies and their cost", "", plots(models, *replies, *costs))
    yield section("The market", "", _market_plots(results))
    yield section(
        "One model against the mix",
        "What changes, seed for seed, when one model plays all five seats. Zero is the mixed council.",
        _contrast_plots(results),
    )
    if results.paths:
        paths = {_table_name(results, name): path for name, path in results.paths.items()}
        colours = {_table_name(results, name): _table_colour(study, name) for name in results.paths}
        yield section(
            f"Seed {study.terms.first_seed}, as an example",
            "The line is the price, the dashes are fundamental value, and the shading between is the bubble.",
            [price_plots(paths, colours)],
        )


def _market_plots(results: Results) -> Iterator[str]:
    for it in measures.MARKET.values():
        rows = [
            PlotRow(_table_name(results, name), _table_colour(results.study, name), it.of(own))
            for name, own in results.markets.items()
        ]
        yield dot_plot(it.title, it.note, it.unit, rows)


def _contrast_plots(results: Results) -> Iterator[str]:
    rows: dict[Measure, list[PlotRow]] = {}
    for mind, measure, differences in contrasts(results):
        rows.setdefault(measure, []).append(
            PlotRow(alone(mind), _colour(results.study, mind), mean(differences))
        )
    for measure, own in rows.items():
        yield dot_plot(measure.title, "", measure.unit, own, signed=True)


def _quarrel(study: Study, seed: int, quarrel: Quarrel) -> str:
    apart = f"{quarrel.pebbles:,} pebbles apart" if quarrel.pebbles else "The same trades, for other beliefs"
    answers = "".join(
        f'<div class="{_colour(study, name)}"><h4>{escape(name)}</h4>{bullets(quarrel.answers[name])}</div>'
        for name in study.duellists
    )
    readings = "".join(
        f"<pre><b>{escape(caption)}</b>\n{escape(text)}</pre>" for caption, text in quarrel.readings().items()
    )
    return (
        f'<figure class="plot quarrel"><figcaption><h3>{apart}</h3>'
        f"<p>Seed {seed}, day {quarrel.day}</p></figcaption>"
        f"{readings}{answers}</figure>"
    )


def _described(entry: Entry) -> str:
    """Describe a model without its folders or its server's address, since reports get shared."""
    source = PurePath(entry.path).name if entry.path else entry.label
    adapter = f" with the adapter {PurePath(entry.adapter).name}" if entry.adapter else ""
    prompt = "its own" if entry.template else entry.prompt
    where = "served" if entry.url else "embedded"
    return f"{source}{adapter}; {where}, {prompt} prompt, temperature {entry.temperature:g}"


def _method(study: Study, command: str) -> str:
    models = "".join(
        f'<dt class="{_colour(study, name)}">{escape(name)}</dt>'
        f"<dd>{escape(entry.label if name in study.retired else _described(entry))}</dd>"
        for name, entry in study.models.items()
    )
    return method(command, _METHOD, f"<dl>{models}</dl>")
