"""Killed at any moment, a game reopens at its last finished day, whole."""

import multiprocessing
import random
import time

import pytest
from wood import SCRIPTED, busy_patron

from whisperwood.saves.replay import replay
from whisperwood.saves.saved_game import SavedGame
from whisperwood.saves.store import Save, saved_ids
from whisperwood.world.moves import RefusedError
from whisperwood.world.rulebook import load_rules

KILLS = 200


def play_for_ever(pipe):
    """Reports each day once it has been shown as finished."""
    game = SavedGame(Save(saved_ids()[-1])) if saved_ids() else None
    pipe.send(None)
    while True:
        if game is None or game.world.outcome:
            game = SavedGame.new(load_rules(days=6), SCRIPTED)
        game.seat(SCRIPTED)
        for move in busy_patron(game.world.day)(game.world):
            try:
                game.make(move)
                game.answer()
            except RefusedError:
                continue
        pipe.send((game.save.id, game.end_day(game.world.day).number))


def drain(pipe):
    try:
        while True:
            yield pipe.recv()
    except EOFError:
        return


@pytest.mark.slow
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_two_hundred_kills():
    forking, dice, shown = multiprocessing.get_context("fork"), random.Random(1), {}
    # Once here, so that each child is spared building its validators.
    warm = SavedGame.new(load_rules(days=1), SCRIPTED)
    warm.end_day(1)
    for kill in range(KILLS):
        ours, theirs = forking.Pipe(duplex=False)
        child = forking.Process(target=play_for_ever, args=(theirs,))
        child.start()
        theirs.close()
        ours.recv()
        if kill % 2:
            # However slow the machine, half the kills come in the thick of play.
            shown |= dict([ours.recv()])
        time.sleep(dice.uniform(0, 0.06))
        child.kill()
        child.join()
        assert child.exitcode < 0
        shown |= dict(drain(ours))
        for game_id in saved_ids()[-2:]:
            game = SavedGame(Save(game_id))
            assert len(game.days) >= shown.get(game_id, 0)
            assert list(replay(game.save)) == game.days
    assert sum(shown.values()) >= KILLS // 2
