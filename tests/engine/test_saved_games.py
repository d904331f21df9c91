"""Saving, continuing, taking back, replaying and forking, and what damage does."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from fake_server import FakeServer
from wood import NO_SIGNS, SCRIPTED, busy_patron

from whisperwood.chronicle.evenings import Chronicle
from whisperwood.councils.seating import open_council
from whisperwood.saves import store
from whisperwood.saves.fork import fork
from whisperwood.saves.replay import DivergedError, replay
from whisperwood.saves.saved_game import SavedGame
from whisperwood.saves.shelf import shelf
from whisperwood.saves.store import OvertakenError, Save, SaveError, delete_save
from whisperwood.world.feelings import regard_for
from whisperwood.world.moves import Ally, Bribe, Lend, RefusedError, Trade, Whisper, read_move
from whisperwood.world.rulebook import amended, load_rules

HONEY_UP = Whisper(to="fenn", good="honey", claim="up", words="Le miel 🍯 s’envole")


def new_game(council=SCRIPTED, days=8):
    return SavedGame.new(load_rules(days=days), council, seed=1)


def reopened(game_id):
    game = SavedGame(Save(game_id))
    game.seat(SCRIPTED)
    return game


def play_on(game, days, player=None):
    for _ in range(days):
        for move in player(game.world) if player else ():
            try:
                game.make(move)
            except RefusedError:
                continue
        game.end_day(game.world.day)


def tips(save):
    return Chronicle(save).catch_up(list(save.days())).tips


def scripted(name):
    return SCRIPTED


def run_sql(save, statement, *values):
    with closing(sqlite3.connect(save.path)) as db, db:
        db.execute(statement, values)


def test_a_game_reopened_every_day_is_the_same_game():
    steady, restless = new_game(), new_game()
    play_on(steady, 8, busy_patron(1))
    player = busy_patron(1)
    for _ in range(8):
        restless = reopened(restless.save.id)
        play_on(restless, 1, player)
    assert restless.world == steady.world
    assert reopened(restless.save.id).days == steady.days


def test_this_mornings_moves_are_kept_and_can_be_taken_back():
    game = new_game()
    dawn = game.world
    game.make(Lend(to="fenn", amount=100))
    game.make(HONEY_UP)
    game = reopened(game.save.id)
    game.take_back(0)
    assert reopened(game.save.id).moves == [HONEY_UP]
    game.take_back(0)
    assert game.world == dawn


def test_a_move_that_another_rests_on_is_not_taken_back():
    game = SavedGame.new(load_rules(), SCRIPTED, seed=7)
    assert regard_for(game.world, "fenn") == "wary"
    moves = [Bribe(to="fenn"), Ally(to="fenn")]
    for move in moves:
        game.make(move)
    with pytest.raises(RefusedError, match="Take that back first"):
        game.take_back(0)
    assert reopened(game.save.id).moves == moves


@pytest.mark.parametrize("second", [HONEY_UP, Bribe(to="pip", good="acorns", claim="down")])
def test_no_story_drives_out_one_of_the_same_morning(second):
    game = new_game()
    game.make(HONEY_UP)
    with pytest.raises(RefusedError, match="Fenn has already had a story"):
        game.make(second)
    assert game.moves == [HONEY_UP]


def test_a_morning_saved_with_two_whispers_to_one_ear_keeps_both():
    game = new_game()
    game.save.keep_moves(1, [], [HONEY_UP, HONEY_UP])
    game = reopened(game.save.id)
    assert game.end_day(1).moves == (HONEY_UP, HONEY_UP)
    assert list(replay(game.save)) == [step.imagined for step in fork(game.save, scripted, 1)] == game.days


def test_a_fork_asks_the_council_that_played_each_day():
    councils, game = {"scripted": SCRIPTED, "random": open_council("random")}, new_game(days=4)
    game.make(Trade(move="buy", good="honey", qty=9, price=40))
    play_on(game, 2)
    game.seat(councils["random"])
    play_on(game, 2)
    forked = fork(Save(game.save.id), councils.get, 1, moves=[])
    assert [step.imagined.answers["fenn"].model for step in forked] == ["scripted"] * 2 + ["random"] * 2


def test_listing_the_games_reads_the_folder_once(monkeypatch):
    for _ in range(3):
        new_game()
    listings, glob = [], Path.glob
    monkeypatch.setattr(Path, "glob", lambda *asked: listings.append(asked) or glob(*asked))
    assert (len(shelf()), len(listings)) == (3, 1)


@pytest.mark.parametrize("game_id", ["../games/1", "1\0", "1" * 999, ""])
def test_an_id_is_no_path(game_id):
    new_game()
    with pytest.raises(SaveError, match="no saved game"):
        Save(game_id)


def test_a_save_on_a_windows_share_has_an_address_that_sqlite_takes():
    path = new_game().save.path
    share = PureWindowsPath("\\\\" + "\\".join(path.parts[1:]))
    with closing(sqlite3.connect(f"{store.sqlite_address(share)}?mode=ro", uri=True)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (store.FORMAT,)


def test_ending_the_same_day_twice_ends_one():
    game = new_game()
    assert game.end_day(1) == game.end_day(1)
    assert game.world.day == 2


def test_a_second_copy_cannot_overwrite_the_first():
    first = new_game()
    second = reopened(first.save.id)
    first.make(HONEY_UP)
    with pytest.raises(OvertakenError):
        second.end_day(1)
    assert second.moves == [HONEY_UP]
    assert second.end_day(1).moves == (HONEY_UP,)


def test_a_models_game_replays_from_its_raw_replies_with_the_model_gone(tmp_path):
    replies = ['```json\n{"orders": ["sell 3 honey at 25", "buy 2 acorns at 33",], "say": "\\ud83d"}', "Hoo?"]
    with (
        FakeServer(lambda body: replies[body["seed"] % 2]) as server,
        open_council(server.council(tmp_path)) as council,
    ):
        game = new_game(council)
        play_on(game, 8, busy_patron(2))
    assert {answer.status for day in game.days for answer in day.answers.values()} == {"repaired", "dropped"}
    assert list(replay(Save(game.save.id))) == game.days

    run_sql(
        game.save, "UPDATE days SET record = replace(record, 'sell 3 honey', 'sell 1 honey') WHERE day > 2"
    )
    with pytest.raises(DivergedError, match=r"day [3-8]:.*altered"):
        list(replay(Save(game.save.id)))


def test_replay_says_when_the_rules_have_changed(monkeypatch):
    game = new_game()
    play_on(game, 2)
    monkeypatch.setattr("whisperwood.saves.replay.RULES_VERSION", 0)
    monkeypatch.setattr("whisperwood.world.larder.sup", lambda world: None)
    with pytest.raises(DivergedError, match="rules have changed"):
        list(replay(game.save))


def test_a_fork_that_changes_nothing_is_the_game_and_one_without_the_whisper_is_not():
    game = SavedGame.new(amended(load_rules(days=8), {"signs": NO_SIGNS}), SCRIPTED, seed=1)
    game.make(HONEY_UP)
    play_on(game, 8)
    assert [step.imagined for step in fork(game.save, scripted, 1)] == game.days
    third = list(fork(game.save, scripted, 1, moves=[]))[2]
    assert third.imagined.report.public.quotes["honey"].price < third.real.report.public.quotes["honey"].price
    (tip,) = tips(game.save)
    assert (tip.words, tip.believers["fenn"], tip.believers["oona"]) == (HONEY_UP.words, 1, 2)


def test_a_fork_trims_a_later_move_that_no_longer_fits():
    game = new_game()
    for move in (
        Trade(move="buy", good="firewood", qty=6, price=45),
        Trade(move="sell", good="firewood", qty=6, price=20),
    ):
        game.make(move)
        play_on(game, 1)
    less, none = (
        [*fork(game.save, scripted, 1, moves)][1]
        for moves in ([Trade(move="buy", good="firewood", qty=4, price=45)], [])
    )
    assert ([move.qty for move in less.imagined.moves], less.refused) == ([4], ())
    assert (none.imagined.moves, none.refused) == ((), none.real.moves)


def truncate(save):
    save.path.write_bytes(save.path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (truncate, "damaged"),
        (lambda save: save.path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda save: save.path.write_bytes(b""), "damaged"),
        (lambda save: run_sql(save, "UPDATE dawns SET state = '{}'"), "damaged"),
        (lambda save: run_sql(save, "DELETE FROM dawns WHERE day = 3"), "damaged"),
        (lambda save: run_sql(save, "UPDATE game SET rules = '{\"days\": -1}'"), "damaged"),
        (lambda save: run_sql(save, "PRAGMA user_version = 99"), "newer Whisperwood"),
    ],
)
def test_a_harmed_save_is_named_and_left_alone_and_the_others_open(harm, message):
    harmed, whole = new_game(), new_game()
    play_on(harmed, 2)
    harm(harmed.save)
    before = harmed.save.path.read_bytes()
    with pytest.raises(SaveError, match=message):
        reopened(harmed.save.id)
    assert [(game.id, message in game.problem) for game in shelf()] == [("2", False), ("1", True)]
    assert harmed.save.path.read_bytes() == before
    play_on(reopened(whole.save.id), 1)
    delete_save(harmed.save.id)
    assert [game.id for game in shelf()] == ["2"]


def test_a_full_disk_loses_nothing_and_the_day_can_be_ended_later(monkeypatch):
    game = new_game()
    game.make(Trade(move="buy", good="honey", qty=2, price=40))
    connect = sqlite3.connect

    def cramped(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.execute("PRAGMA max_page_count = 1")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(SaveError, match="disk is full"):
            game.end_day(1)
        with pytest.raises(SaveError, match="disk is full"):
            new_game()
    assert (game.world, game.moves) == (reopened("1").world, reopened("1").moves)
    assert game.end_day(1).moves == tuple(game.save.dawn(1)[1]) != ()
    assert new_game().save.id == "2"


def test_a_home_that_cannot_be_written_is_named(home):
    home.write_text("a file in the folder's place")
    with pytest.raises(SaveError, match="WHISPERWOOD_HOME"):
        new_game()


def test_accents_and_marks_in_the_path(monkeypatch, tmp_path):
    monkeypatch.setenv("WHISPERWOOD_HOME", str(tmp_path / "Élodie's 100% #1 forêt"))
    play_on(new_game(), 1)
    assert reopened("1").world.day == 2


@pytest.mark.parametrize(
    "fixture", sorted((Path(__file__).parents[1] / "data/saves").glob("*.sqlite")), ids=lambda path: path.stem
)
def test_every_released_format_opens_whole_and_continues(fixture):
    """Never remake these files: they stand for what players have on disk."""
    store.games_folder().mkdir(parents=True)
    shutil.copy(fixture, store.games_folder() / "1.sqlite")
    expected = json.loads(fixture.with_suffix(".json").read_text(encoding="utf-8"))
    game = reopened("1")
    assert game.world.purses == expected["purses"]
    assert game.moves == [read_move(move) for move in expected["moves"]]
    assert [day.report.fortune for day in game.days] == expected["fortunes"]
    assert [answer.raw for answer in game.days[0].answers.values()] == expected["first_replies"]
    assert list(replay(game.save)) == game.days
    while not game.world.outcome:
        play_on(game, 1)
    assert tips(game.save)
    assert list(replay(game.save)) == game.days
    assert [it.imagined for it in fork(game.save, scripted, 1)] == game.days
    worlds = [game.save.dawn(day.number)[0] for day in game.days]
    assert not any(it.seen or it.records or it.tips for world in worlds for it in world.creatures.values())
    assert not any(day.quarrel for day in game.days)
