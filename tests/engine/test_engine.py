"""The step machine, driven from outside."""

import pytest
from wood import BY_SCRIPT, SCRIPTED, live, wood

from whisperwood.engine.driver import make_moves
from whisperwood.engine.game import Answered, EndTurn, Game
from whisperwood.world.moves import RefusedError, Whisper

WHISPER = Whisper(to="fenn", good="honey", claim="up")


def answer(game, question):
    game.step(Answered(question, SCRIPTED.minds["scripted"].decide(question)))


def test_questions_pend_once_the_turn_ends_and_the_last_answer_ends_the_day():
    game = Game(wood())
    assert (game.step(WHISPER), game.pending) == (None, [])
    game.step(EndTurn())
    for refused in (WHISPER, EndTurn()):
        with pytest.raises(RefusedError, match="turn is over"):
            game.step(refused)
    for question in game.pending[::-1]:
        assert game.world.day == 1
        answer(game, question)
    assert (game.pending, game.world.day) == ([], 2)
    assert game.finished == live(wood(), WHISPER)
    assert list(game.finished.answers) == game.world.present


def test_a_question_is_answered_once():
    game = Game(wood())
    game.step(EndTurn())
    answer(game, question := game.pending[0])
    with pytest.raises(ValueError, match="not pending"):
        answer(game, question)


def test_a_fork_goes_its_own_way_from_the_same_step():
    game = Game(wood())
    game.step(EndTurn())
    answer(game, game.pending[0])
    twin = game.fork()
    make_moves(twin, (), BY_SCRIPT)
    assert (game.world.day, len(game.pending)) == (1, 4)
    make_moves(game, (), BY_SCRIPT)
    assert game.finished == twin.finished
