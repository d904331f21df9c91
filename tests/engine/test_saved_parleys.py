"""A parley in a save: on disk before it is asked, never asked twice, and the same in replay and what-if."""

import io
import json
import re
from contextlib import suppress
from dataclasses import replace

import pytest
from fake_server import FakeModel, by_step
from wood import NO_SIGNS, SCRIPTED

import whisperwood
from whisperwood.chronicle.evenings import Chronicle
from whisperwood.councils.council import Council
from whisperwood.minds.reading import Reply
from whisperwood.public.market import Claim
from whisperwood.saves.export import export
from whisperwood.saves.fork import fork
from whisperwood.saves.replay import DivergedError, replay
from whisperwood.saves.saved_game import SavedGame
from whisperwood.saves.store import Save
from whisperwood.serving.exchange import NoReplyError
from whisperwood.world.moves import Bribe, Parley, RefusedError, Trade, Whisper
from whisperwood.world.rulebook import amended, load_rules

BEAR = Parley(to="fenn", words="A bear got into the hives.")
LABELLED = BEAR.model_copy(update={"good": "honey", "claim": "up", "appeal": "reason"})
BUY = Trade(move="buy", good="honey", qty=1, price=30)


class Gossip(FakeModel):
    """A model that believes whatever it hears, and gets every neighbour's story backwards."""

    def __init__(self):
        super().__init__(by_step(read=self.read, market=self.trade))
        self.parleys, self.fault = [], None

    def read(self, prompt):
        words = prompt.splitlines()[-1]
        if BEAR.words not in words:
            return json.dumps({"heard": "honey down" if "Bears!" in words else words.split('"')[1]})
        self.parleys.append(self.requests[-1])
        return self.fault or '{"heard": "honey up", "appeal": "fear"}'

    def trade(self, prompt):
        held = re.findall(r"You (?:believe|know) (honey \w+)", prompt)
        return json.dumps(
            {"orders": [], "expects": held[0] if held else "none", "say": "Bears!" * bool(held)}
        )


@pytest.fixture
def model():
    return Gossip()


@pytest.fixture
def council(model):
    return Council("gossips", {"m": model.mind()})


@pytest.fixture
def game(council):
    game = SavedGame.new(amended(load_rules(days=3), {"signs": NO_SIGNS}), council, seed=1)
    yield game
    game.close()


def say(game, move=BEAR):
    game.make(move)
    game.answer()


def finish(game):
    while not game.world.outcome:
        game.end_day(game.world.day)


def test_a_kill_before_the_answer_leaves_the_very_same_question(game, model, council):
    model.fault = KeyboardInterrupt()
    with suppress(KeyboardInterrupt):
        say(game)
    model.fault, again = None, SavedGame(Save(game.save.id))
    assert [question.view.pitch for question in again.pending] == [BEAR.pitch]
    for dodge in (lambda: again.take_back(0), lambda: again.make(BUY)):
        with pytest.raises(RefusedError):
            dodge()
    again.seat(council)
    again.answer()
    again.close()
    assert model.parleys[0] == model.parleys[1]
    assert SavedGame(Save(game.save.id)).log == again.log != [BEAR]


def test_an_answer_binds_its_parley_and_what_it_rested_on_but_nothing_else(game):
    game.make(Bribe(to="fenn"))
    game.make(BUY)
    say(game)
    for index in (0, 2):
        with pytest.raises(RefusedError, match="cannot be taken back"):
            game.take_back(index)
    game.take_back(1)
    assert [said.move for said in game.world.said if said.kind == "pitch"] == [1]


def question(words):
    return Parley(to="fenn", words=words)


def test_a_question_binds_only_the_moves_that_its_answer_rested_on(game):
    for who in ("fenn", "oona"):
        game.make(Whisper(to=who, good="acorns", claim="up", words="acorns up"))
    for words in ("greets", "asks stock honey", "asks sign"):
        say(game, question(words))
    twin = game.log
    game.take_back(0)
    assert game.log == twin[1:]
    game.make(Whisper(to="fenn", good="acorns", claim="up", words="acorns up"))
    say(game, question("asks forecast"))
    assert game.log[-1].decision.say == "I expect acorns to rise."
    for index in (1, 4, 5):
        with pytest.raises(RefusedError, match="cannot be taken back"):
            game.take_back(index)
    game.take_back(0)


def test_a_gift_that_loosened_a_tongue_stays_given(game):
    game.make(Bribe(to="bram"))
    say(game, Parley(to="bram", words="asks sign"))
    assert game.log[-1].decision.told[0].topic == "no_sign"
    with pytest.raises(RefusedError, match="cannot be taken back"):
        game.take_back(0)


@pytest.mark.parametrize("step", ["read", "weigh"])
def test_replay_reads_each_steps_reply_again(game, step, monkeypatch):
    say(game)
    finish(game)
    monkeypatch.setattr(f"whisperwood.minds.steps.{step}.read_text", lambda *given: Reply("doubts", "clean"))
    with pytest.raises(DivergedError, match="day 1"):
        list(replay(game.save))


def test_a_failed_answer_costs_nothing_and_can_be_taken_back(game, model):
    before, model.fault = game.world, NoReplyError("timeout", "timed out")
    say(game, LABELLED)
    assert (game.log[1].stand_in, replace(game.world, said=[])) == (True, before)
    game.take_back(0)
    assert game.log == []


def test_replay_and_an_unchanged_fork_ask_no_model_again(game, model, council):
    model.fault = NoReplyError("timeout", "timed out")
    say(game)
    model.fault = None
    say(game)
    game.make(BUY)
    finish(game)
    assert list(replay(game.save)) == game.days
    assert all(it.imagined == it.real for it in fork(game.save, lambda name: council, 1))
    without_buying, *_ = fork(game.save, lambda name: council, 1, [BEAR, BEAR])
    assert (without_buying.imagined.parleys, len(model.parleys)) == (game.days[0].parleys, 2)
    swapped, *_ = fork(game.save, lambda name: council, 1, swaps={"fenn": SCRIPTED.minds["scripted"]})
    assert {answer.model for answer in swapped.imagined.parleys} == {"scripted"}


def test_the_trail_shows_a_story_turning_round(game):
    say(game)
    finish(game)
    (tip,) = Chronicle(game.save).catch_up(game.days).tips
    assert (tip.parley, tip.claim, tip.believers) == (True, Claim("honey", "up"), {"fenn": 1})
    first, second, *_ = ((it.day, it.who, it.kind, it.source, it.words) for it in tip.trail)
    assert (first, second) == (
        (1, "fenn", "retells", "patron", "Bears!"),
        (2, "oona", "twists", "fenn", "Bears!"),
    )


def test_an_export_tells_the_answer_at_once_and_the_weighing_only_at_the_end(game):
    def exported(form):
        export([game.save], form, file := io.StringIO())
        return file.getvalue()

    say(game)
    game.end_day(1)
    assert f"honey up,fear,believes,{game.days[0].parleys[0].decision.say}" in exported("moves")
    weighing = "The Patron says that honey will go up"
    assert weighing not in exported("chat")
    finish(game)
    assert exported("chat").count(weighing) == 1


def test_a_python_patron_is_shown_each_answer():
    class Presser:
        def __init__(self):
            self.stances = []

        def __call__(self, desk):
            return [LABELLED] * (desk.day == 1)

        def follow_up(self, desk, first):
            self.stances.append(desk.creatures["fenn"].parley[-1].response.stance)
            return first

    patron = Presser()
    assert whisperwood.simulate(patron=patron, days=2).refusals == []
    assert len(patron.stances) == 2
