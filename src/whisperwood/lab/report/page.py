"""The HTML that all reports share. A report is a single file that runs no script and fetches nothing."""

from collections.abc import Iterable
from html import escape
from importlib.metadata import version
from importlib.resources import files

from whisperwood.lab.report.measures import Measure
from whisperwood.lab.report.results import Results, Sitter
from whisperwood.lab.studies.transcript import Line

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(kind: str, title: str, facts: Iterable[str], body: Iterable[str], footer: str) -> str:
    """`body` must be HTML already. Every other argument is plain text, and is escaped here."""
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            f"<title>{escape(title)} · Whisperwood</title><style>{style}</style></head><body>",
            f"<header><p>Whisperwood {escape(kind)}</p>",
            f"<h1>{escape(title)}</h1>{bullets(facts)}</header><main>",
            *body,
            f"</main><footer>Whisperwood {version('whisperwood')}, {escape(footer)}</footer></body></html>\n",
        ]
    )


def bullets(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>"


def section(title: str, intro: str, parts: Iterable[str]) -> str:
    body = "".join(parts)
    intro = f'<p class="intro">{escape(intro)}</p>' if intro else ""
    return f'<section><h2>{title}</h2>{intro}<div class="plots">{body}</div></section>' if body else ""


def method(command: str, steps: Iterable[str], above: str = "") -> str:
    again = f"<pre><b>To repeat it</b>\n{escape(command)}</pre>" if command else ""
    return f'<section class="method"><h2>How it was measured</h2>{above}{again}{bullets(steps)}</section>'


def replies_behind(measure: Measure, sitters: Iterable[tuple[Results, Sitter]]) -> str:
    """A few of the replies that count toward a share, in a collapsed <details> element."""
    shown = "".join(
        _exchange(seed, line)
        for results, sitter in sitters
        for seed, line in results.examples.get((sitter, measure.hits), ())
    )
    return folded(shown)


def folded(html: str, summary: str = "Read replies that count here") -> str:
    return f"<details><summary>{escape(summary)}</summary>{html}</details>" if html else ""


def exchange(prompt: str, reasoning: str, reply: str) -> str:
    parts = {"Prompt": prompt, "Reasoning": reasoning, "Reply": reply or "(empty)"}
    return "".join(f"<pre><b>{name}</b>\n{escape(text)}</pre>" for name, text in parts.items() if text)


def _exchange(seed: int, line: Line) -> str:
    heading = f"<h4>{escape(line.mind)} as {line.creature.title()}: seed {seed}, day {line.day}</h4>"
    return heading + exchange(line.prompt, line.reasoning, line.reply)
