"""A model that hangs, dies or talks nonsense in one step, and a quarrel from the question to the save."""

import json
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from fake_server import HANG, HANG_UP, FakeModel, FakeServer, by_step, sensible, step_of
from seat_helpers import eventually
from wood import NO_LEGENDS, NO_SIGNS, asking, show, wood

import whisperwood
from whisperwood.councils import deadlines
from whisperwood.councils.council import Council, Sitting
from whisperwood.councils.seating import open_council
from whisperwood.engine.driver import make_moves, play_day
from whisperwood.engine.game import Game
from whisperwood.engine.traces import decision_rows, read_view, view_text
from whisperwood.minds import insisting
from whisperwood.minds.mind import Question
from whisperwood.minds.steps.say import PLAIN
from whisperwood.minds.thinking import UNSAID
from whisperwood.public.cast import CREATURES
from whisperwood.public.reading import Reading, Words
from whisperwood.saves.fork import fork
from whisperwood.saves.replay import DivergedError, replay
from whisperwood.saves.saved_game import SavedGame, start_save
from whisperwood.serving.exchange import NoReplyError
from whisperwood.world.moves import Bribe, Parley, Whisper
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import amended, load_rules
from whisperwood.world.views import creature_views

BEAR = "A bear got into the hives."
LIE, PITCH = Whisper(to="fenn", good="honey", claim="up", words=BEAR), Parley(to="fenn", words=BEAR)


def trader(prompt):
    """It passes on a rise in honey if it believes in one."""
    believes = "You believe honey up." in prompt or "You see honey up." in prompt
    said = {"expects": "honey up", "say": "Honey will rise!"} if believes else {"say": "Good day."}
    return json.dumps({"orders": ["usual"]} | said)


def model(**replies):
    return FakeModel(by_step(**{"market": trader} | replies))


@pytest.fixture
def world():
    world = wood(deck=NO_LEGENDS, signs=NO_SIGNS)
    show(world, "oona", "honey", "calm")
    return world


@pytest.mark.parametrize("step", ["read", "weigh", "say"])
@pytest.mark.parametrize("fault", [HANG, HANG_UP, "Hoo hoo."], ids=["hangs", "dies", "nonsense"])
def test_a_fault_in_any_step_of_a_parley_is_labelled_and_costs_nothing(world, step, fault, tmp_path):
    before = world.copy()
    with FakeServer(by_step(**{step: fault})) as server:
        timeout = 1 if fault is HANG else 60
        with open_council(server.council(tmp_path, timeout=timeout)) as council:
            make_moves(game := Game(world), [PITCH], asking(council.minds["m0"]))
    answer = game.log[-1]
    if (step, fault) == ("say", "Hoo hoo."):
        assert (answer.decision.say.count("honey will rise."), PLAIN in answer.repairs) == (1, True)
    else:
        assert (answer.stand_in, bool(answer.problem), answer.decision.heard) == (True, True, None)
        assert replace(world, said=[]) == before


@pytest.mark.parametrize("step", ["read", "sign", "weigh"])
def test_at_market_a_silent_step_is_the_last_asked_and_a_garbled_one_leaves_the_model_to_trade(world, step):
    show(world, "fenn", "berries", "calm")
    Game(world).step(LIE)
    question = Question(creature_views(world)[1], 1)
    silent = model(**{step: NoReplyError("timeout", "timed out")})
    answer = silent.mind().decide(question)
    assert (answer.status, step_of(silent.requests[-1].message)) == ("failed", step)
    assert answer.decision.orders
    answer = model(**{step: "Hoo hoo."}).mind().decide(question)
    assert (answer.stand_in, BEAR in answer.messages[0]["content"]) == (False, True)


def test_a_reading_is_asked_once_and_is_the_one_that_is_played(world):
    readings = iter(['{"heard": "acorns down"}', '{"heard": "honey up"}'])
    mind = model(read=lambda prompt: next(readings)).mind()
    (game := Game(world)).step(PITCH)
    shown = mind.decide(Question(Words(BEAR, neighbours=game.pending[0].view.neighbours), 0)).decision
    assert mind.decide(game.pending[0]).decision.reading == shown != Reading()


def test_a_reading_is_not_shared_between_creatures_with_other_neighbours():
    mind = model(read='{"heard": "against pip"}').mind()
    asked = (Question(Words("Pip cheats.", neighbours=(it,)), 0) for it in (("oona", "Oona"), ("pip", "Pip")))
    assert [mind.ask(it, grammar=False).decision.act for it in asked] == ["chat", "against"]


def test_an_insistent_mind_repeats_only_the_step_that_failed(world, monkeypatch):
    monkeypatch.setattr(insisting, "PAUSES", (0,))
    replies = iter([NoReplyError("busy", "busy"), '{"stance": "believes"}'])
    flaky = model(weigh=lambda prompt: next(replies))
    make_moves(game := Game(world), [PITCH], asking(insisting.insistent(flaky.mind())))
    assert [step_of(it.message) for it in flaky.requests] == ["read", "weigh", "weigh", "say"]
    assert game.log[-1].decision.stance == "believes"


@pytest.mark.parametrize("ending", ["x" * 99 + '."}', "Honey will soon be"], ids=["grammar", "tokens"])
def test_a_market_line_that_was_cut_off_gives_way_to_a_whole_one(world, ending):
    cut = model(market='{"orders": ["usual"], "expects": "honey up", "say": "' + ending)
    Game(world).step(LIE)
    answer = cut.mind().decide(Question(creature_views(world)[1], 1))
    assert (answer.decision.say, UNSAID in answer.repairs) == (
        f"{BEAR} I believe that honey will rise.",
        True,
    )


def test_a_model_that_speaks_from_its_sign_tells_it(world):
    sign = show(world, "oona", "honey", "up")
    assert sign in model().mind().decide(Question(creature_views(world)[0], 1)).decision.say


@pytest.fixture
def gate():
    """Holds up a model until it is set."""
    yield (gate := threading.Event())
    gate.set()


def held(gate):
    return model(say=lambda prompt: gate.wait(60) and sensible(prompt))


def quarrelled(world, fake):
    with closing(Sitting(Council("one", {"m": fake.mind()}), dict.fromkeys(CREATURES, "m"))) as sitting:
        return play_day(Game(world), [LIE], sitting)


def test_a_model_that_hangs_in_a_quarrel_is_waited_for_once_and_a_stand_in_speaks(world, gate, monkeypatch):
    monkeypatch.setattr(deadlines, "LEAST_SECONDS", 0.05)
    dawn = world.copy()
    day = quarrelled(world, fake := held(gate))
    assert [(it.failure, it.decision[-1]) for it in day.quarrel] == [("timeout", ".")] * 2
    assert eventually(lambda: sum(step_of(it.message) == "say" for it in fake.requests)) == 1
    rows = {row["creature"]: row for row in decision_rows(world, day, dawn)}
    assert [turn["stand_in"] for turn in rows["oona"]["quarrel_turns"]] == [True]


def test_a_model_that_failed_at_market_is_not_asked_in_the_quarrel(world):
    down = NoReplyError("unreachable", "nothing listens")
    fake = model(market=lambda prompt: down if "You are Oona" in prompt else trader(prompt), say="Hoo hoo.")
    denial, rejoinder = quarrelled(world, fake).quarrel
    assert (denial.stand_in, denial.problem) == (True, "nothing listens")
    assert (
        rejoinder.decision.startswith("I still say that honey will rise."),
        PLAIN in rejoinder.repairs,
    ) == (True, True)
    assert sum(step_of(it.message) == "say" for it in fake.requests) == 1


def test_traces_have_the_sign_the_quarrel_and_the_act_but_no_label(world, tmp_path):
    arrow = pytest.importorskip("pyarrow.json")
    dawn, sign = world.copy(), world.creatures["oona"].seen.words
    minds = asking(model().mind())
    rows = decision_rows(world, play_day(Game(world), [Parley(to="pip", words="Hello."), PITCH], minds), dawn)
    dawn = world.copy()
    rows += decision_rows(world, play_day(Game(world), (), minds), dawn)
    oona, fenn, bram, pip, _ = rows[:5]
    assert (oona["sign"], bram["sign"], bram["quarrel"]) == ({"words": sign}, None, [])
    assert (len(oona["quarrel"]), len(fenn["quarrel"]), sign in oona["quarrel"][0]) == (1, 2, True)
    assert [(it["act"], it["heard"]) for it in pip["parley"] + fenn["parley"]] == [
        ("chat", "none"),
        ("claim", "honey up"),
    ]
    assert read_view(rows[-1]["view"]).testimony[0].witness == "Oona"
    view = creature_views(dawn)[0]
    assert view_text(view) == view_text(replace(view, sign=view.sign.read_as("up")))
    (tmp_path / "t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert arrow.read_json(tmp_path / "t.jsonl").num_rows == 10


def saved(fake):
    """A game in which Oona, on the first day, has seen that honey will not rise."""
    rules = amended(load_rules(days=3), {"signs": {"chance": 1}, "start": {"openings": 0}})
    worlds = (new_world(rules, seed) for seed in range(99))
    seen = ((world, world.creatures["oona"].seen) for world in worlds)
    world = next(world for world, it in seen if (it.good, it.meaning) == ("honey", "calm"))
    game = SavedGame(start_save(world, council := Council("one", {"m": fake.mind()}), "normal"))
    game.seat(council)
    game.make(LIE)
    return game, council


def test_a_quarrel_is_thought_ahead_unseen_and_the_day_then_asks_nothing(gate, monkeypatch):
    monkeypatch.setattr(deadlines, "LEAST_SECONDS", 60)
    game, _ = saved(fake := held(gate))
    with closing(game):
        eventually(lambda: all(game.ponder().values()))
        assert not game.rehearsed
        gate.set()
        eventually(lambda: game.rehearsed)
        asked = len(fake.requests)
        assert [it.stand_in for it in game.end_day(1).quarrel] == [False, False]
        assert len(fake.requests) == asked


def test_a_quarrel_that_was_thought_ahead_is_dropped_if_silence_is_then_bought():
    game, _ = saved(model())
    with closing(game):
        eventually(lambda: game.ponder() and game.rehearsed)
        game.make(Bribe(to="oona"))
        game.ponder()
        assert not any(it.kind == "denial" and it.speaker == "oona" for it in game.end_day(1).report.said)


@pytest.fixture
def played():
    game, council = saved(fake := model())
    with closing(game):
        while not game.world.outcome:
            game.end_day(game.world.day)
    assert game.days[0].quarrel
    return game, council, fake


def test_replay_and_an_unchanged_fork_repeat_a_quarrel_without_a_model(played):
    game, council, fake = played
    fake.requests.clear()
    assert (
        list(replay(game.save)) == [it.imagined for it in fork(game.save, lambda _: council, 1)] == game.days
    )
    assert [it.answer for it in game.save.answered(game.days[0])] == game.days[0].every_answer
    assert fake.requests == []


@pytest.mark.parametrize(
    "change",
    [
        "json_set(record, '$.quarrel', json('[]'))",
        "json_set(record, '$.quarrel[0].decision', 'Fenn is quite right.')",
        "json_set(record, '$.answers.oona.decision.reads', 'down')",
        "json_set(record, '$.answers.fenn.decision.verdicts[0].strength', 'sure')",
        """json_insert(record, '$.moves[#]', json('{"move": "parley", "to": "pip", "words": "Hi."}'))""",
    ],
)
def test_replay_notices_a_record_that_was_changed(played, change):
    save = played[0].save
    with closing(sqlite3.connect(save.path)) as db, db:
        db.execute(f"UPDATE days SET record = {change} WHERE day = 1")
    with pytest.raises(DivergedError, match="day 1"):
        list(replay(save))


def test_a_saved_quarrel_that_the_rules_would_no_longer_play_is_left_out(played, monkeypatch):
    game, council, _ = played
    monkeypatch.setattr("whisperwood.world.schemes.quarrels.is_hushed", lambda world, who: True)
    assert len(game.save.answered(game.days[0])) == len(CREATURES)
    assert not next(fork(game.save, lambda _: council, 1)).imagined.quarrel


def test_a_python_mind_has_its_sign_its_records_and_its_routine():
    views = []

    def usual(view):
        views.append(view)
        return whisperwood.Decision(usual=True)

    def idle(view):
        return whisperwood.Decision()

    routine, nothing = (whisperwood.simulate(minds={"oona": it}, patron="whisperer") for it in (usual, idle))
    assert routine.worth["oona"] > nothing.worth["oona"]
    signs = [it.sign for it in views if it.sign]
    assert {it.good for it in signs} == {"honey", "mushrooms"}
    assert {it.claim is None for it in signs} == {True, False}
    assert any(any(it.record_of(name)) for it in views for name in ("Fenn", "Bram", "Pip", "Moss"))
    assert views[0].record_of("the Patron") == (0, 0)
