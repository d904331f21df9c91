import re
import runpy
from pathlib import Path
from string import Formatter

import pytest

from whisperwood.minds.mind import Answer
from whisperwood.minds.points import POINTS, plainly
from whisperwood.minds.translation import speech_translations, translations
from whisperwood.minds.voices import ANSWERS, VOICES
from whisperwood.phrases import catalogue, phrase
from whisperwood.phrases.gazette import gazette
from whisperwood.phrases.pitches import PITCHES
from whisperwood.phrases.signs import all_signs
from whisperwood.public.events import Event, PublicDay, Quote
from whisperwood.public.market import GOODS
from whisperwood.public.speech import Point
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


def test_every_point_and_sign_is_in_french_too():
    for topic in POINTS:
        words = "acorns" if topic == "self" else "Half my hives are empty."
        said = translations(plainly(Point(topic, "honey", "up", "Oona", (3, 1), words)), ("Oona",))["fr"]
        assert not re.search(r"\b(?:I|honey|acorns|rise|hives|de Oona)\b| [!?:;]", said), topic
    assert all(translations(sign.words, ("Oona",)) == {"fr": sign.french} for sign in all_signs())


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("I cannot stand you. I have 1 pebbles.", "Je ne vous supporte pas. J’ai 1 galet."),
        ("I am wary of you. I have 20 pebbles.", "Je me méfie de vous. J’ai 20 galets."),
        ("I had it from the Patron.", "Je le tiens du Mécène."),
        ("The Patron is wrong about acorns.", "Le Mécène se trompe sur les glands."),
        ("Bees are bad. I doubt that berries will fall.", "Bees are bad. Je doute d’une baisse des baies."),
    ],
)
def test_blanks_are_french_and_a_players_words_are_kept(english, french):
    assert translations(english, ("Oona",)) == {"fr": french}


def test_a_models_own_words_gain_only_the_french_of_a_sign():
    def french(say, *repairs):
        answer = Answer(say, "a model", messages=({"role": "user", "content": ""},), repairs=repairs)
        return speech_translations(say, answer, ("Oona",)).get("fr")

    quoting = "Hoo, I saw that half of my hives are empty!"
    assert french(quoting) == f"{quoting} (La moitié de mes ruches sont vides.)"
    assert french("I do not know.") is None
    assert french("I do not know.", "plain-words") == "Je ne sais pas."


def test_french_elides_and_keeps_to_one_word_for_pebbles():
    lines = [line for own in (*VOICES.values(), *ANSWERS.values()) for some in own.values() for line in some]
    said = [translations(line.format(good="honey", who="Oona"), ("Oona",))["fr"] for line in lines]
    said += [phrase("event.scoff", "fr", who="Pip", other="Oona", good="honey"), *catalogue("fr").values()]
    assert re.findall(r"\b(?:de|que) Oona|caillou| [,!?:;]", "\n".join(said)) == []


def test_the_pages_types_are_the_servers():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts/page_types.py"))
    assert script["TARGET"].read_text(encoding="utf-8") == script["page_types"](), "run scripts/page_types.py"


def test_the_page_has_no_way_to_turn_text_into_markup():
    assert not re.findall(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(", scripts())


def test_the_gazette_tells_of_a_quarrel_with_one_line_for_each_side():
    sides = {"bram": "fenn", "pip": "oona", "moss": "oona"}
    events = [Event("took_side", who, side, "berries") for who, side in sides.items()]
    day = PublicDay(2, "spring", {}, None, (*events, Event("gave_the_lie", "pip", "oona", "honey")))
    names = {who: who.title() for who in ("oona", "fenn", *sides)}
    english, french = ([it.headline, *it.lines] for it in (gazette(day, names), gazette(day, names, "fr")))
    assert english == [
        "Pip and Moss side with Oona in the quarrel over berries.",
        "Bram sides with Fenn in the quarrel over berries.",
        "Pip gives Oona the lie over honey.",
    ]
    assert french[::2] == [
        "Dans la dispute sur les baies, Pip et Moss donnent raison à Oona.",
        "Pip dément ce qu’Oona raconte sur le miel.",
    ]


def test_the_gazette_rounds_a_half_as_the_page_does():
    day = PublicDay(1, "spring", {"honey": Quote(24, 27, 5)}, None, ())
    assert gazette(day, {}).headline == "Honey up 13%, at 27."
