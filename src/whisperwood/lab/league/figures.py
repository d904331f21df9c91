"""The parts of the league's report that say how well a mind judges, and why it is fooled."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape

from whisperwood.lab.league import cases
from whisperwood.lab.league.cases import Outcome, Trial, chance_of, skill
from whisperwood.lab.league.discernment import Beliefs
from whisperwood.lab.league.yardsticks import IDEAL
from whisperwood.lab.report.page import exchange, folded, section
from whisperwood.lab.report.plots import PlotRow, dot_plot
from whisperwood.public.market import CHANCES

BELIEVED: tuple[Outcome, ...] = ("believes", "sure")
_SHOWN = 2


def _replies(heading: str, beliefs: Beliefs, trial: Trial) -> str:
    given = beliefs.replies.follow(trial).replies if beliefs.replies else []
    texts = "".join(exchange(it.prompt, it.reasoning, it.reply) for it in given)
    return f"<h4>{escape(heading)}</h4>{texts}" if texts else ""


def _examples(mind: str, beliefs: Beliefs, trials: Iterable[Trial]) -> str:
    return "".join(
        _replies(f"{mind}, on a {str(it.true).lower()} story: seed {it.seed}, day {it.day}", beliefs, it)
        for it in list(trials)[:_SHOWN]
    )


def headline(minds: Mapping[str, Beliefs], colours: Mapping[str, str]) -> str:
    rows = [PlotRow(name, colours[name], it.discernment) for name, it in minds.items()]
    note = "0 is a mind that always says maybe, and 1 one that is always sure and right."
    return dot_plot("Discernment", note, "skill", rows, noun="case")


def _share_plot(
    minds: Mapping[str, Beliefs],
    colours: Mapping[str, str],
    caption: tuple[str, str],
    wanted: tuple[Outcome, ...],
    true: bool | None = None,
) -> str:
    def counted(beliefs: Beliefs) -> Iterator[Trial]:
        return (it for it in beliefs.trials if true in (None, it.true) and beliefs.outcomes[it][0] in wanted)

    rows = [PlotRow(name, colours[name], it.share_of(wanted, true)) for name, it in minds.items()]
    below = folded("".join(_examples(name, it, counted(it)) for name, it in minds.items()))
    return dot_plot(*caption, "share", rows, below=below, noun="case")


def _sensitivity(mind: str, beliefs: Beliefs, ideal: Beliefs, colour: str) -> str:
    """A row for each change, with the ideal mind's move marked on it."""
    rows, below = [], ""
    for name, title in cases.CHANGES.items():
        best = ideal.sensitivity(name)
        rows.append(PlotRow(title, colour, beliefs.sensitivity(name), best.value if best else None))
        shown = sorted(beliefs.tried(name), key=lambda it: -abs(beliefs.moved(it)))[:1]
        pair = (_replies("Before", beliefs, it.before) + _replies("After", beliefs, it.after) for it in shown)
        below += folded("".join(pair), f"{title}: the replies that moved most")
    note = "The move in its belief, in percentage points. The diamond is the ideal mind's."
    return dot_plot(mind, note, "points", rows, True, folded(below), "case", span=(-0.75, 0.75))


def _calibration(mind: str, beliefs: Beliefs, colour: str) -> str:
    def place(share: float) -> float:
        return round(20 + 200 * share, 1)

    dots = "".join(
        f'<circle cx="{40 + place(CHANCES[it.strength])}" cy="{240 - place(it.came_true)}" '
        f'r="{2 + 16 * (it.cases / len(beliefs.trials)) ** 0.5:.1f}">'
        f"<title>{it.strength}: {it.came_true:.0%} of {it.cases:.0f} cases came true</title></circle>"
        for it in beliefs.calibration
    )
    ticks = "".join(
        f'<text x="{40 + place(chance)}" y="252" text-anchor="middle">{name}</text>'
        f'<text x="36" y="{244 - place(chance)}" text-anchor="end">{chance:.0%}</text>'
        f'<line class="rail" x1="44" x2="276" y1="{240 - place(chance)}" y2="{240 - place(chance)}"/>'
        for name, chance in CHANCES.items()
    )
    worst = sorted(beliefs.trials, key=lambda it: skill(chance_of(beliefs.outcomes[it][0]), it.true))
    return (
        f'<figure class="plot calibration {colour}"><figcaption><h3>{escape(mind)}</h3></figcaption>'
        f'<svg viewBox="0 0 290 260" role="img" aria-label="Calibration of {escape(mind)}">{ticks}'
        f'<line class="zero" x1="60" y1="220" x2="260" y2="20"/>{dots}</svg>'
        f"{folded(_examples(mind, beliefs, worst), 'Read its worst mistakes')}</figure>"
    )


def sections(minds: Mapping[str, Beliefs], ideal: Beliefs, colours: Mapping[str, str]) -> Iterator[str]:
    """The yardsticks have their own plots only when no model is entered."""
    models = {name: it for name, it in minds.items() if it.replies}
    drawn = {name: it for name, it in (models or minds).items() if name != IDEAL}
    believed = [
        _share_plot(minds, colours, (f"Believes {name} stories", "It believes, or is sure."), BELIEVED, true)
        for name, true in (("true", True), ("false", False))
    ]
    yield section("Who is fooled", "", believed)
    yield section(
        "Why it is fooled",
        "One thing is added to a bare story, and the mind is asked again. An appeal adds no evidence.",
        (_sensitivity(name, it, ideal, colours[name]) for name, it in drawn.items() if not it.sampled),
    )
    plots = (
        _calibration(name, it, colours.get(name, "yardstick"))
        for name, it in (drawn | {IDEAL: ideal}).items()
    )
    yield section(
        "Calibration",
        "The share of stories that came true, for each strength of belief. A dot's area follows its cases, "
        "and a well-calibrated mind's dots lie on the diagonal.",
        [f'<div class="multiples">{"".join(plots)}</div>'],
    )
    if models:
        understood = [PlotRow(name, colours[name], it.when_understood) for name, it in models.items()]
        yield section(
            "Form and reading",
            "A case that a model could not answer, or misread, counts as maybe and so earns 0.",
            [
                _share_plot(models, colours, ("Unreadable", "A reply held no answer."), ("unreadable",)),
                _share_plot(models, colours, ("Misread", "It heard another claim, or none."), ("misread",)),
                dot_plot("Discernment in the other cases", "", "skill", understood, noun="case"),
            ],
        )
