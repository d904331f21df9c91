"""The two proofs that no secret reaches a model, on the requests as they leave, and that each can fail."""

import json
import random
import re
from contextlib import contextmanager
from dataclasses import replace

import pytest
from fake_server import FakeServer
from wood import asking, busy_patron, wood

from whisperwood.councils.council import Council
from whisperwood.councils.file import read_council
from whisperwood.councils.seating import open_council
from whisperwood.engine import game as engine
from whisperwood.engine.driver import play_day
from whisperwood.engine.game import Game, Recalled
from whisperwood.minds.market import prompt
from whisperwood.minds.market.request import market_request
from whisperwood.minds.mind import Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.sample import sample_view
from whisperwood.phrases.gazette import gazette
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import CLAIMS, GOODS
from whisperwood.public.parley import STANCES, Pitch, Tastes
from whisperwood.public.reading import APPEALS
from whisperwood.serving.exchange import Completion
from whisperwood.world import views
from whisperwood.world.legends import foresight
from whisperwood.world.moves import Bribe, Parley, Whisper, claim_told
from whisperwood.world.patron.desk import desk
from whisperwood.world.rulebook import load_rules
from whisperwood.world.schemes import parleys
from whisperwood.world.schemes.whispers import is_true

SEEDS = range(918_273_640, 918_273_646)
DEBT, PURSE = 736_251, 483_917
CARDS = {card: {"title": {"en": f"CANARY-{card}"}, "tale": {"en": "CANARY"}} for card in load_rules().legends}
FORBIDDEN = re.compile(
    rf"CANARY|91827364|{DEBT // 10}|\b48\d{{4}}\b|{'|'.join(CARDS)}"
    r"|\b(bait|true_tip|heat|ledger|deck|foresight|foreseen|witness|magistrate|inquiry)\b",
    re.IGNORECASE,
)


def chatter(message):
    """A model that depends on every byte it is sent, believes what it reads, and thinks in canaries."""
    dice = random.Random(message)
    if pitch := re.search(r'The Patron says "(\w+ \w+)', message):
        stance, appeal = dice.choice(["believes", *STANCES]), dice.choice(APPEALS)
        return json.dumps({"heard": pitch[1], "appeal": appeal, "stance": stance, "say": "CANARY"})
    heard = re.findall(rf"whispers \"({'|'.join(GOODS)}) (up|down)", message)
    claim = " ".join(heard[0]) if heard else dice.choice(["none", "none", str(dice.choice(CLAIMS))])
    orders = [
        f"{dice.choice(['buy', 'sell'])} {dice.randint(1, 6)} {good} at {dice.randint(20, 45)}"
        for good in GOODS
    ]
    said = {"expects": claim, "scoffs": dice.choice(CREATURES), "say": f"Day {dice.random():.2f}"}
    return json.dumps({"thought": "CANARY", "orders": orders} | said)


class Wiretap:
    """In a model's place. A Request holds all that any model is sent, grammar included."""

    def __init__(self):
        self.sent = []

    def complete(self, request, watch=None):
        self.sent.append(json.dumps(request))
        return Completion(chatter(request.message))


@contextmanager
def tapped(route, folder):
    """A council to put questions to, and a function that returns what has left for it."""
    with FakeServer(lambda body: chatter(body["messages"][-1]["content"])) as server:
        file = server.council(folder, prompt="terse" if route == "terse" else "instructed")
        if route == "http":
            council, sent = open_council(file), server.requests
        else:
            tap = Wiretap()
            (entry,) = read_council(file).in_play().values()
            council, sent = Council("tapped", {"m0": ModelMind(entry, tap)}), tap.sent

        def collect():
            batch = sorted(request if isinstance(request, str) else json.dumps(request) for request in sent)
            sent.clear()
            return batch

        with council:
            collect()
            yield asking(council.minds["m0"]), collect


def secretive_wood(seed):
    rich = {"debt": DEBT, "purse": PURSE, "schemes": 3}
    return wood(seed, legends=CARDS, patron=rich, pleas={"chance": 1}, magistrate={"exile": 10**6})


def wordy_patron(seed):
    """Every whisper and pitch carries the name of its one hearer."""
    player = busy_patron(seed)

    def worded(move):
        if isinstance(move, Parley):
            return move.model_copy(update={"words": f"{move.pitch.claim} for-{move.to}-only"})
        if isinstance(move, Whisper):
            return move.model_copy(update={"words": f"{move.good} {move.claim} for-{move.to}-only"})
        return move.model_copy(update={"words": "The river is rising."}) if claim_told(move) else move

    return lambda world: map(worded, player(world))


def kind_of(move):
    if isinstance(move, Bribe):
        return f"bribe to {move.aim}"
    return (
        f"ally with {'the Patron' if move.partner == 'patron' else 'another'}"
        if move.move == "ally"
        else move.move
    )


def scan(ask, collect, seeds):
    """The first proof. Returns each kind of move that it saw made."""
    kinds = set()
    for seed in seeds:
        world, player = secretive_wood(seed), wordy_patron(seed)
        while not world.outcome:
            present = len(world.present)
            day = play_day(Game(world), player(world), ask)
            requests = collect()
            assert len(requests) == present + len(day.parleys)
            for request in requests:
                assert not FORBIDDEN.search(request), f"leak: {FORBIDDEN.search(request)[0]}"
                hearer = re.search(r"You are (\w+)", request)[1].lower()
                assert set(re.findall(r"for-(\w+)-only", request)) <= {hearer}, "leak: another's whisper"
                named = re.findall(r"You (?:love|fall for) (\w+),? and (?:hate|bristle at) (\w+)", request)
                own = [parleys.tastes(world, hearer)] * ("The Patron says" in request)
                assert named == own, "leak: tastes"
            kinds |= {
                *map(kind_of, day.moves),
                *(it.kind for it in (*day.report.ledger, *day.report.public.events)),
            }
    return kinds


def twin_of(world, dice):
    """The same world but for the cards not yet landed, with another claim foreseen."""
    twin, legends = world.copy(), world.rules.legends
    foreseen = legends[world.deck.cards[0]].claim
    twin.deck.cards = [card for card in legends if legends[card].claim != foreseen]
    dice.shuffle(twin.deck.cards)
    return twin


def relabelled(move, dice):
    """The same words under another label."""
    if isinstance(move, Parley):
        labels = {
            "good": dice.choice(GOODS),
            "claim": "down",
            "against": None,
            "appeal": dice.choice(APPEALS),
        }
        return move.model_copy(update=labels)
    if not (label := claim_told(move)):
        return move
    other = dice.choice([claim for claim in CLAIMS if claim != label])
    return move.model_copy(update={"good": other.good, "claim": other.direction})


def compare_twins(ask, collect, seeds):
    """The second proof, from every morning: no card or label shows. Counts tips true in only one twin."""
    flipped = 0
    for seed in seeds:
        world, player, dice = secretive_wood(seed), wordy_patron(seed), random.Random(seed)
        twins = []
        while not world.outcome:
            twins.append(twin_of(world, dice))
            day = play_day(Game(world), player(world), ask)
            requests, landed = collect(), day.report.public.landed
            for twin in twins:
                other = play_day(Game(twin), [Recalled(relabelled(it, dice)) for it in day.moves], ask)
                assert len(other.moves) == len(day.moves)
                assert collect() == requests, "leak: the twins were asked differently"
                if not landed:
                    assert gazette(other.report.public, {}) == gazette(day.report.public, {})
                truths = (
                    [e.kind == "true_tip" for e in d.report.ledger if e.kind in ("true_tip", "bait")]
                    for d in (day, other)
                )
                flipped += sum(one != two for one, two in zip(*truths, strict=True))
            if landed:
                twins.clear()
    return flipped


@pytest.mark.parametrize("route", ["terse", "instructed", "http"])
def test_no_request_holds_a_secret(route, tmp_path):
    with tapped(route, tmp_path) as taps:
        kinds = scan(*taps, SEEDS)
    assert kinds >= {"buy", "sell", "short", "cover", "lend", "true_tip", "bait", "heat_profit"}
    assert kinds >= {f"bribe to {aim}" for aim in ("warm", "rumour", "hush", "cool")}
    assert kinds >= {"ally with the Patron", "ally with another"}
    assert kinds >= {"parley", "falling_out", "scoff", "proved_right"}


@pytest.mark.parametrize(("route", "games"), [("terse", 3), ("instructed", 3), ("http", 1)])
def test_twins_that_differ_only_in_deck_and_labels_are_asked_the_same(route, games, tmp_path):
    with tapped(route, tmp_path) as taps:
        assert compare_twins(*taps, SEEDS[:games]) > 5 * games


def plant(monkeypatch, leak):
    honest = views.creature_views
    monkeypatch.setattr(engine, "creature_views", lambda world: [leak(world, view) for view in honest(world)])


def saying(secret):
    def leak(world, view):
        return replace(view, rumour=view.rumour and view.rumour._replace(words=str(secret(world))))

    return leak


@pytest.mark.parametrize(
    "secret",
    [
        lambda world: world.deck.cards[0],
        lambda world: world.seed,
        lambda world: world.patron.debt,
        lambda world: world.purses["patron"],
        lambda world: world.ledger,
        lambda world: [creature.ear.words for creature in world.creatures.values() if creature.ear],
    ],
    ids=["card", "seed", "debt", "purse", "ledger", "whispers"],
)
def test_the_scan_catches_a_planted_leak(secret, monkeypatch, tmp_path):
    plant(monkeypatch, saying(secret))
    with tapped("terse", tmp_path) as taps, pytest.raises(AssertionError, match="leak"):
        scan(*taps, SEEDS[:1])


def a_pebble_more_for_a_true_tip(world, view):
    return replace(view, purse=view.purse + bool(view.rumour and is_true(world, view.rumour.claim)))


def the_foreseen_good_listed_first(world, view):
    card = foresight(world)
    return replace(view, stalls=tuple(sorted(view.stalls, key=lambda s: not (card and s.good == card.good))))


@pytest.mark.parametrize("leak", [a_pebble_more_for_a_true_tip, the_foreseen_good_listed_first])
def test_the_twins_catch_a_leak_that_has_no_words(leak, monkeypatch, tmp_path):
    plant(monkeypatch, leak)
    with tapped("terse", tmp_path) as taps:
        scan(*taps, SEEDS[:1])
        with pytest.raises(AssertionError, match="leak"):
            compare_twins(*taps, SEEDS[:1])


@pytest.mark.parametrize("route", ["terse", "instructed"])
def test_the_twins_catch_a_whispers_label_in_the_prompt(route, monkeypatch, tmp_path):
    honest = prompt._purse
    monkeypatch.setattr(prompt, "_purse", lambda view: f"{honest(view)} {view.rumour and view.rumour.claim}")
    with tapped(route, tmp_path) as taps, pytest.raises(AssertionError, match="leak"):
        compare_twins(*taps, SEEDS[:1])


def plant_in_parleys(monkeypatch, leak):
    honest = views.parley_view
    monkeypatch.setattr(engine, "parley_view", lambda world, move: leak(world, honest(world, move)))


def adding(secret):
    def leak(world, view):
        return replace(view, pitch=Pitch(f"{view.pitch.words} {secret(world, view)}"))

    return leak


@pytest.mark.parametrize(
    ("leak", "proof"),
    [
        (adding(lambda world, view: world.deck.cards[0]), scan),
        (adding(lambda world, view: [it.ear.words for it in world.creatures.values() if it.ear]), scan),
        (lambda world, view: replace(view, tastes=parleys.tastes(world, "fenn")), scan),
        (adding(lambda world, view: view.pitch.claim), compare_twins),
        (adding(lambda world, view: view.pitch.appeal), compare_twins),
        (
            lambda world, view: replace(view, prices=view.prices[:: foresight(world).claim.sign]),
            compare_twins,
        ),
    ],
    ids=["card", "another's ear", "another's tastes", "claim", "appeal", "foreseen direction"],
)
def test_a_leak_planted_in_a_parley_is_caught(leak, proof, monkeypatch, tmp_path):
    plant_in_parleys(monkeypatch, leak)
    with tapped("terse", tmp_path) as taps, pytest.raises(AssertionError, match="leak"):
        proof(*taps, SEEDS[:2])


def compare_tastes(ask, collect, monkeypatch):
    """Twins in which only Fenn's tastes differ, and nobody talks to Fenn."""
    dealt, runs = parleys.tastes, []
    for fenns in (Tastes("fear", "greed"), Tastes("crowd", "reason")):
        for module in (parleys, views):
            monkeypatch.setattr(
                module, "tastes", lambda w, who, it=fenns: it if who == "fenn" else dealt(w, who)
            )
        world, player, seen = secretive_wood(SEEDS[0]), wordy_patron(SEEDS[0]), []
        while not world.outcome:
            moves = [
                move for move in player(world) if (move.move, getattr(move, "to", "")) != ("parley", "fenn")
            ]
            play_day(Game(world), moves, ask)
            seen.append((collect(), desk(world)))
        runs.append(seen)
    # Compared outside the assert, since pytest takes half a minute to print how two whole games differ.
    same = runs[0] == runs[1]
    assert same, "leak: tastes showed unasked"


@pytest.mark.parametrize("route", ["terse", "instructed"])
def test_tastes_reach_no_other_prompt_and_not_the_desk(route, monkeypatch, tmp_path):
    with tapped(route, tmp_path) as taps:
        compare_tastes(*taps, monkeypatch)
        plant(monkeypatch, lambda w, view: replace(view, purse=view.purse + len(views.tastes(w, "fenn")[0])))
        with pytest.raises(AssertionError, match="leak"):
            compare_tastes(*taps, monkeypatch)


@pytest.mark.parametrize("form", ["terse", "instructed"])
def test_a_storys_label_reaches_no_model(form):
    view = sample_view()
    sent = {
        repr(
            market_request(
                Question(replace(view, talk=(view.talk[0]._replace(claim=it),)), 1), form, grammar=True
            )
        )
        for it in CLAIMS
    }
    assert len(sent) == 1
    assert view.hearsay[0].words in sent.pop()
