"""The phrase catalogue, merged from the TOML files in each language's folder. `{name}` marks a blank."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from whisperwood.public.market import Claim
from whisperwood.support.files import packaged_toml

LANGUAGES = ("en", "fr")


@cache
def catalogue(language: str = "en") -> dict[str, str]:
    """Phrases by dotted key."""
    phrases: dict[str, str] = {}
    for file in sorted(files(__name__).joinpath(language).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            _flatten(tomllib.loads(file.read_text(encoding="utf-8")), "", phrases)
    return phrases


def _flatten(table: dict[str, Any], prefix: str, phrases: dict[str, str]) -> None:
    for key, value in table.items():
        if isinstance(value, dict):
            _flatten(value, f"{prefix}{key}.", phrases)
        else:
            phrases[prefix + key] = value


def phrase(key: str, language: str = "en", /, **facts: object) -> str:
    """The phrase with its blanks filled. A good's name is put in the singular after a count of one."""
    phrases = catalogue(language)
    if facts.get("good"):
        facts["the_good"] = phrases[f"the.{facts['good']}"]
        count = re.search(r"\{(\w+)\} \{good\}", phrases[key])
        facts["good"] = phrases[f"{'one' if count and facts[count[1]] == 1 else 'good'}.{facts['good']}"]
    text = phrases[key].format(**facts)
    text = french(text) if language == "fr" else text
    return text[:1].upper() + text[1:]


def french(text: str) -> str:
    """French drops the e of "de" and "que" before a name that starts with a vowel, such as Oona."""
    return re.sub(r"\b([Dd]|[Qq]u)e (?=[AEIOUÉ])", r"\1’", text)


@cache
def stock_whispers(claim: Claim) -> list[str]:
    """Ready-made whispers. They are in English in every language, since models read that best."""
    lines = packaged_toml("phrases/stock_whispers.toml")[claim.direction]
    return [line.format(good=claim.good) for line in lines]
