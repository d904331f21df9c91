"""The stand-ins that the schemer is tuned against take their slips from the mind that was counted."""

from dataclasses import replace

import pytest
from understudy import Understudy, count_slips, quirk_of, understudies

from whisperwood.minds.council_file import read_council
from whisperwood.minds.scripted import scripted_decision
from whisperwood.training.judging import held_out

MORNINGS = held_out(150)


def deaf(question):
    return scripted_decision(question._replace(view=replace(question.view, rumour=None, talk=(), news=None)))


def beliefs(decide):
    return [decide(question).expects for question in MORNINGS]


@pytest.mark.parametrize("decide", [scripted_decision, deaf])
def test_an_understudy_believes_as_the_counted_mind_did(decide):
    slips = count_slips(((question.view, decide(question)) for question in MORNINGS), "none")
    understudy = Understudy(read_council("untuned").models["gpt2"], slips)
    assert beliefs(lambda question: understudy.decide(question).decision) == beliefs(decide)
    assert beliefs(scripted_decision) != beliefs(deaf)


def test_the_kept_slips_seat_an_understudy_for_each_pocket_model():
    council = understudies()
    assert list(council.minds) == list(read_council("pocket").models)
    assert all(mind.decide(MORNINGS[0]).model.startswith("understudy of ") for mind in council.minds.values())


def test_an_adapter_without_a_recipe_has_the_plain_teacher(tmp_path):
    shipped = read_council("pocket").models["gpt2"]
    assert quirk_of(shipped) == "bold"
    assert quirk_of(shipped.model_copy(update={"adapter": str(tmp_path)})) == "none"
