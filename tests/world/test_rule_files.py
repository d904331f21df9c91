"""A user's file laid over the rules, and the wood's phrases."""

import re

import pytest
from wood import SCRIPTED, busy_patron

from whisperwood.engine.driver import play_out
from whisperwood.phrases.gazette import gazette, tell
from whisperwood.support.errors import BadInputError
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import difficulties, load_rules

OWN_RULES = """
days = 6
[cast.fenn]
name = "Renée"
[deck]
top = ["long_rain"]
[legends.long_rain]
good = "mushrooms"
direction = "down"
course = [0.6, 0.7]
title = "The Long Rain"
"""


def rules_from(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mine.toml").write_text(text, encoding=encoding)
    return load_rules(file=tmp_path / "mine.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_numbers_cast_and_legends_can_be_overridden(tmp_path, encoding):
    rules = rules_from(tmp_path, OWN_RULES, encoding)
    days = list(play_out(new_world(rules, 1), SCRIPTED))
    assert (len(days), rules.cast["fenn"].name, rules.cast["fenn"].species) == (6, "Renée", "fox")
    assert "The Long Rain" in [gazette(day.report.public, rules.names, "fr").headline for day in days]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[patron]\ndept = 1", "patron.dept: unknown key 'dept'; did you mean 'debt'"),
        ("[patron]\ndebt = -1", "patron.debt: Input should be greater than or equal to 0"),
        ("[larder.rot]\nhoney = 3", "larder.rot.honey"),
        ("[cast.fenn]\nmain = 'gold'", "cast.fenn.main"),
        ("[legends.mine]\ngood = 'honey'", "legends.mine.direction: is missing"),
        ("[legends.mast_year]\ncourse = [1.5]", "legends.mast_year: course must start below 1"),
        ("[deck]\ngap = [5, 4]", "deck.gap: the lesser number comes first"),
        ("days = ", "not valid TOML"),
        ("days = true", "days should be a number, not true or false"),
        ("[patron]\ndebt = false", "patron: debt should be a number"),
        ("[larder.rot]\nhoney = true", "larder: rot should be a number"),
        ("[deck]\ngap = [true, 4]", "deck: gap should be a number"),
        ("[cast.fenn]\nskill = true", "cast.fenn: skill should be a number"),
    ],
)
def test_a_mistake_is_named_by_file_and_key(tmp_path, text, message):
    with pytest.raises(BadInputError, match=r"mine\.toml: " + re.escape(message)):
        rules_from(tmp_path, text)


def test_a_flag_is_taken_where_one_is_wanted(tmp_path):
    assert rules_from(tmp_path, "sandbox = true").sandbox is True


def test_the_difficulties_rise():
    debts = [load_rules(name).patron.debt for name in ("gentle", "normal", "hard")]
    assert debts == sorted(set(debts))
    assert [name for name in difficulties() if load_rules(name).sandbox] == ["sandbox"]


def test_seeds_open_differently():
    assert len({tuple(new_world(load_rules(), seed).openings) for seed in range(20)}) == 20


@pytest.mark.parametrize("language", ["en", "fr"])
def test_everything_that_happens_can_be_told(language):
    for seed in range(10):
        world = new_world(load_rules(), seed)
        names = {who: character.name for who, character in world.rules.cast.items()}
        lines = [tell(opening, names, language, "opening") for opening in world.openings]
        for day in play_out(world, SCRIPTED, busy_patron(seed)):
            paper = gazette(day.report.public, names, language)
            lines += [
                paper.headline,
                *paper.lines,
                *(tell(e, names, language, "entry") for e in day.report.ledger),
            ]
        assert all(line[0].isupper() or line[0] in "«“" for line in lines)
        assert not any("{" in line or "  " in line for line in lines)
