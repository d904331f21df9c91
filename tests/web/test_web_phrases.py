import re
import runpy
from pathlib import Path
from string import Formatter

from whisperwood.minds.translation import translations
from whisperwood.minds.voices import ANSWERS, VOICES, first_sentence
from whisperwood.phrases import catalogue, phrase
from whisperwood.phrases.gazette import gazette
from whisperwood.phrases.pitches import PITCHES
from whisperwood.public.events import PublicDay, Quote
from whisperwood.public.market import GOODS
from whisperwood.web.app import PAGE


def blanks(language):
    """By phrase, with its plural forms taken together."""
    found = {}
    for key, text in catalogue(language).items():
        names = {name.removeprefix("the_") for _, name, _, _ in Formatter().parse(text) if name}
        found.setdefault(re.sub(r"\.(one|other)$", "", key), set()).update(names)
    return found


def scripts():
    return "".join(file.read_text(encoding="utf-8") for file in PAGE.rglob("*.js"))


def test_french_has_every_phrase_with_the_same_blanks():
    assert blanks("fr") == blanks("en")


def test_every_phrase_that_the_page_names_exists():
    sections = "|".join({key.partition(".")[0] for key in catalogue()})
    named = set(re.findall(rf'"((?:{sections})\.[\w.]+)"', scripts()))
    assert len(named) > 100
    assert named - set(blanks("en")) == set()


def test_every_scripted_line_is_in_french_too():
    lines = [
        line.format(good=good, who="Pip")
        for own in (*VOICES.values(), *ANSWERS.values(), *PITCHES.values())
        for some in own.values()
        for line in some
        for good in GOODS
    ]
    assert all("{" not in translations(line, ("Pip",))["fr"] for line in lines)


def test_french_elides_and_keeps_to_one_word_for_pebbles():
    lines = [line for own in (*VOICES.values(), *ANSWERS.values()) for some in own.values() for line in some]
    said = [translations(line.format(good="honey", who="Oona"), ("Oona",))["fr"] for line in lines]
    said += [phrase("event.scoff", "fr", who="Pip", other="Oona", good="honey"), *catalogue("fr").values()]
    assert re.findall(r"\b(?:de|que) Oona|caillou| [,!?:;]", "\n".join(said)) == []
    assert first_sentence("Le miel va monter demain !") == "Le miel va monter demain"


def test_the_pages_types_are_the_servers():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts/page_types.py"))
    assert script["TARGET"].read_text(encoding="utf-8") == script["page_types"](), "run scripts/page_types.py"


def test_the_page_has_no_way_to_turn_text_into_markup():
    assert not re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(", scripts())


def test_the_gazette_rounds_a_half_as_the_page_does():
    day = PublicDay(1, "spring", {"honey": Quote(24, 27, 5)}, None, ())
    assert gazette(day, {}).headline == "Honey up 13%, at 27."
