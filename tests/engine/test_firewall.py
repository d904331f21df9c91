"""The two proofs that no secret reaches a model, on the requests as they leave, and that each can fail."""

import json
import random
import re
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace

import pytest
from fake_server import FakeServer, prompt_in, sensible, step_of
from wood import NO_SIGNS, Unhurried, busy_patron, wood

from whisperwood.councils.council import Council, Sitting
from whisperwood.councils.file import read_council
from whisperwood.councils.seating import open_council
from whisperwood.engine import game as engine
from whisperwood.engine.driver import play_day
from whisperwood.engine.game import Game, Recalled
from whisperwood.minds.kinds import Wording
from whisperwood.minds.kinds import kind_of as step_for
from whisperwood.minds.market import prompt
from whisperwood.minds.market.request import market_request
from whisperwood.minds.mind import Question
from whisperwood.minds.model_mind import ModelMind
from whisperwood.minds.sample import sample_view
from whisperwood.phrases.gazette import gazette
from whisperwood.phrases.signs import all_signs
from whisperwood.public.cast import CREATURES
from whisperwood.public.market import CLAIMS, GOODS, MEANINGS, STRENGTHS
from whisperwood.public.parley import Pitch, Tastes
from whisperwood.public.reading import ABOUT_GOOD, ABOUT_SOMEONE, APPEALS
from whisperwood.public.retorts import words_of
from whisperwood.serving.exchange import Completion
from whisperwood.world import views
from whisperwood.world.legends import coming, foresight
from whisperwood.world.moves import Bribe, Parley, Whisper, claim_told
from whisperwood.world.patron.desk import desk
from whisperwood.world.patron.evenings import scenarios
from whisperwood.world.rulebook import load_rules
from whisperwood.world.schemes import parleys, quarrels
from whisperwood.world.schemes.whispers import is_true

SEEDS = range(918_273_640, 918_273_646)
DEBT, PURSE = 736_251, 483_917
CARDS = {card: {"title": {"en": f"CANARY-{card}"}, "tale": {"en": "CANARY"}} for card in load_rules().legends}
FORBIDDEN = re.compile(
    rf"CANARY|91827364|{DEBT // 10}|\b48\d{{4}}\b|{'|'.join(CARDS)}"
    r"|\b(bait|true_tip|heat|ledger|deck|foresight|foreseen|witness|magistrate|inquiry)\b",
    re.IGNORECASE,
)


SIGNS = {sign.words for sign in all_signs()}
QUESTIONS = (*ABOUT_GOOD, *ABOUT_SOMEONE, "asks taste")


def chatter(message):
    """A model that depends on every byte it is sent, believes most stories, and thinks in canaries."""
    dice, step = random.Random(message), step_of(message)
    if step == "read":
        said = re.search(r'"(\w+ \w+)\W', message.splitlines()[-1])
        heard = (
            said[1] if said and re.match(f"against|asks|{'|'.join(GOODS)}", said[1]) else dice.choice(CLAIMS)
        )
        return json.dumps({"heard": str(heard), "appeal": dice.choice(APPEALS)})
    if step == "sign":
        return json.dumps({"heard": dice.choice(MEANINGS)})
    if step == "weigh":
        return json.dumps({"stance": dice.choice(["believes", "believes", *STRENGTHS])})
    if step == "say":
        return json.dumps(
            {"say": f"{dice.choice(['Oh!', 'Hm.', 'Well!'])} {json.loads(sensible(message))['say']}"}
        )
    held = re.findall(r"You (?:believe|know|see) (\w+ (?:up|down))\.", message)
    claim = held[0] if held else dice.choice(["none", "none", str(dice.choice(CLAIMS))])
    orders = [
        f"{dice.choice(['buy', 'sell'])} {dice.randint(1, 6)} {good} at {dice.randint(20, 45)}"
        for good in GOODS
    ]
    said = {"expects": claim, "scoffs": dice.choice(CREATURES), "say": f"{claim}, {dice.random():.2f}."}
    return json.dumps({"thought": "CANARY", "orders": orders} | said)


class Wiretap:
    """In one creature's model's place. A Request holds all that any model is sent, grammar included."""

    def __init__(self, who, sent):
        self.who, self.sent = who, sent

    def complete(self, request, watch=None):
        self.sent.append({"model": self.who, "messages": [{"content": request.message}], "rest": request[1:]})
        return Completion(chatter(request.message))


@contextmanager
def tapped(route, folder):
    """A sitting to put questions to, and a function that returns each request that has left for it."""
    with FakeServer(lambda body: chatter(prompt_in(body)), models=CREATURES) as server:
        form = {"terse": {"prompt": "terse"}, "beliefs": {"prompt": "terse", "market": "beliefs"}}
        file, sent = server.council(folder, **form.get(route, {})), server.requests
        if route == "http":
            council = open_council(file)
        else:
            entries = read_council(file).in_play().items()
            council = Council("tapped", {key: ModelMind(it, Wiretap(it.name, sent)) for key, it in entries})

        def collect():
            batch = list(sent)
            sent.clear()
            # A reading that a mind remembers is not sent again, and so would escape the proofs.
            for mind in council.minds.values():
                mind._remembered.clear()
            return batch

        with council:
            collect()
            minds = {mind.entry.name: Unhurried(mind) for mind in council.minds.values()}
            yield Sitting(Council("tapped", minds), {who: who for who in CREATURES}), collect


def secretive_wood(seed, **changes):
    rich = {"debt": DEBT, "purse": PURSE, "schemes": 3}
    return wood(seed, legends=CARDS, patron=rich, pleas={"chance": 1}, magistrate={"exile": 10**6}, **changes)


def wordy_patron(seed):
    """Every whisper, pitch and question carries the name of its one hearer."""
    player, dice = busy_patron(seed), random.Random(seed)

    def worded(move):
        if isinstance(move, Parley):
            return move.model_copy(update={"words": f"{move.act or move.pitch.claim} for-{move.to}-only"})
        if isinstance(move, Whisper):
            return move.model_copy(update={"words": f"{move.good} {move.claim} for-{move.to}-only"})
        return move.model_copy(update={"words": "The river is rising."}) if claim_told(move) else move

    def moves(world):
        asked = [Parley(to=dice.choice(CREATURES), words="?", act=dice.choice(QUESTIONS)) for _ in range(2)]
        return map(worded, [*asked, *player(world)])

    return moves


def kind_of(move):
    if isinstance(move, Bribe):
        return f"bribe to {move.aim}"
    return (
        f"ally with {'the Patron' if move.partner == 'patron' else 'another'}"
        if move.move == "ally"
        else move.move
    )


def inspect(request, world, signs, spoken):
    """`signs` are by creature, and `spoken` has those that have been told before the whole wood."""
    hearer, message, step = request["model"], prompt_in(request), step_of(request)
    rest = json.dumps(request)
    for words in {*signs.values(), *spoken}:
        assert words not in message or words == signs.get(hearer) or words in spoken, "leak: another's sign"
        rest = rest.replace(json.dumps(words)[1:-1], "")
    assert not FORBIDDEN.search(rest), f"leak: {FORBIDDEN.search(rest)[0]}"
    assert set(re.findall(r"for-(\w+)-only", rest)) <= {hearer}, "leak: another's whisper"
    if step == "sign":
        assert message.splitlines()[-1].split('"')[1:] in ([words, ""] for words in SIGNS), (
            "leak: more than a sign"
        )
    for taste, appeal in re.findall(rf"You (love|hate) ({'|'.join(APPEALS)})", message):
        assert (step, taste) == ("weigh", parleys.tastes(world, hearer).of(appeal)), "leak: tastes"


def scan(ask, collect, seeds, **changes):
    """The first proof. Returns each kind of move, event and step that it saw."""
    kinds = set()
    for seed in seeds:
        world, player = secretive_wood(seed, **changes), wordy_patron(seed)
        spoken, told = set(), set()
        while not world.outcome:
            signs = {who: it.seen.words for who, it in world.creatures.items() if it.seen}
            shown = repr(desk(world))
            assert all(words in told for words in signs.values() if words in shown), (
                "leak: a sign on the Desk"
            )
            day = play_day(Game(world), player(world), ask)
            for said in day.report.said:
                quoted = {words for words in signs.values() if words in said.words}
                told |= quoted
                spoken |= set() if said.kind == "answer" else quoted
            requests = collect()
            assert sum(step_of(it) == "market" for it in requests) == len(day.answers)
            assert not any(answer.stand_in for answer in day.every_answer)
            for request in requests:
                inspect(request, world, signs, spoken)
                kinds |= {step_of(request), *re.findall("were right|saw otherwise", prompt_in(request))}
            events = (*day.report.ledger, *day.report.public.events)
            kinds |= {*map(kind_of, day.moves), *(it.kind for it in events)}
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
    if isinstance(move, Parley) and move.act:
        return move.model_copy(update={"act": dice.choice(QUESTIONS)})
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


def show_the_same_signs(world, twin, dice):
    """The same words under another label. Returns how many of the signs are right in only one twin."""
    flipped = 0
    for who, creature in world.creatures.items():
        twin.creatures[who].seen = seen = creature.seen
        flipped += is_right(world, who) != is_right(twin, who)
        twin.creatures[who].seen = seen and replace(seen, meaning=dice.choice(MEANINGS))
    return flipped


def is_right(world, who):
    if seen := world.creatures[who].seen:
        ahead = (it.direction for it in coming(world, world.rules.signs.ahead) if it.good == seen.good)
        return next(ahead, "calm") == seen.meaning
    return False


def compare_twins(ask, collect, seeds, **changes):
    """The second proof, from every morning: no card or label shows. Counts what was true in only one twin."""
    flipped = Counter()
    for seed in seeds:
        world, player, dice = secretive_wood(seed, **changes), wordy_patron(seed), random.Random(seed)
        twins, names = [], world.rules.names
        while not world.outcome:
            twins.append(twin_of(world, dice))
            for twin in twins if world.rules.signs.chance else ():
                flipped["signs"] += show_the_same_signs(world, twin, dice)
            day = play_day(Game(world), player(world), ask)
            requests, landed = collect(), day.report.public.landed
            for twin in twins:
                other = play_day(Game(twin), [Recalled(relabelled(it, dice)) for it in day.moves], ask)
                assert len(other.moves) == len(day.moves)
                same = collect() == requests
                assert same, "leak: the twins were asked differently"
                flipped["quarrels"] += bool(day.quarrel)
                if not landed:
                    assert gazette(other.report.public, names) == gazette(day.report.public, names)
                truths = (
                    [e.kind == "true_tip" for e in d.report.ledger if e.kind in ("true_tip", "bait")]
                    for d in (day, other)
                )
                flipped["tips"] += sum(one != two for one, two in zip(*truths, strict=True))
            if landed:
                twins.clear()
    return flipped


@pytest.mark.parametrize("route", ["terse", "beliefs", "instructed", "http"])
def test_no_request_holds_a_secret(route, tmp_path):
    """Games are played until they have had all of these between them."""
    unseen = {"read", "sign", "weigh", "market", "say", "gave_the_lie", "were right", "saw otherwise"}
    if route == "terse":
        unseen |= {"buy", "sell", "short", "cover", "lend", "true_tip", "bait", "heat_profit"}
        unseen |= {f"bribe to {aim}" for aim in ("warm", "rumour", "hush", "cool")}
        unseen |= {"ally with the Patron", "ally with another"}
        unseen |= {"parley", "falling_out", "scoff", "proved_right", "took_side"}
    with tapped(route, tmp_path) as taps:
        for seed in SEEDS:
            if not (unseen := unseen - scan(*taps, [seed], days=20 if route == "terse" else 8)):
                break
    assert not unseen


@pytest.mark.parametrize(("route", "days"), [("terse", 20), ("beliefs", 6), ("instructed", 12), ("http", 5)])
def test_twins_with_other_cards_and_labels_but_the_same_signs_are_asked_the_same(route, days, tmp_path):
    with tapped(route, tmp_path) as taps:
        flipped = compare_twins(*taps, SEEDS[:1], days=days)
    assert min(flipped[it] for it in ("tips", "signs", "quarrels")) >= days // 6


def test_without_signs_nothing_of_the_future_reaches_a_creature(tmp_path):
    with tapped("terse", tmp_path) as taps:
        assert compare_twins(*taps, SEEDS[1:2], signs=NO_SIGNS, days=12)["tips"] > 1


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


def a_right_sign_stays_fresh(world, view):
    return replace(view, sign=view.sign and view.sign._replace(fresh=is_right(world, view.creature)))


@pytest.mark.parametrize(
    "leak", [a_pebble_more_for_a_true_tip, the_foreseen_good_listed_first, a_right_sign_stays_fresh]
)
def test_the_twins_catch_a_leak_that_has_no_words(leak, monkeypatch, tmp_path):
    plant(monkeypatch, leak)
    with tapped("terse", tmp_path) as taps:
        scan(*taps, SEEDS[:1], days=5)
        with pytest.raises(AssertionError, match="leak"):
            compare_twins(*taps, SEEDS[:1])


@pytest.mark.parametrize("proof", [scan, compare_twins])
def test_both_proofs_catch_a_signs_truth(proof, monkeypatch, tmp_path):
    def leak(world, view):
        told = view.sign and view.sign._replace(words=f"{view.sign.words} {is_right(world, view.creature)}")
        return replace(view, sign=told)

    plant(monkeypatch, leak)
    with tapped("terse", tmp_path) as taps, pytest.raises(AssertionError, match="leak"):
        proof(*taps, SEEDS[:1])


def test_the_scan_catches_a_sign_that_travels_unspoken(monkeypatch, tmp_path):
    plant(monkeypatch, lambda world, view: replace(view, sign=views.sign_of(world, "oona")))
    with tapped("terse", tmp_path) as taps, pytest.raises(AssertionError, match="another's sign"):
        scan(*taps, SEEDS[:1])


def test_the_twins_catch_a_signs_truth_in_a_quarrel(monkeypatch, tmp_path):
    honest = quarrels.cue

    def leak(world, quarrel, *more):
        return replace(honest(world, quarrel, *more), answers=str(is_right(world, quarrel.witness)))

    monkeypatch.setattr(quarrels, "cue", leak)
    with tapped("instructed", tmp_path) as taps, pytest.raises(AssertionError, match="leak"):
        compare_twins(*taps, SEEDS[:1])


@pytest.mark.parametrize("route", ["terse", "instructed"])
@pytest.mark.parametrize("field", ["rumour", "sign"])
def test_the_twins_catch_a_label_in_the_prompt(field, route, monkeypatch, tmp_path):
    honest = prompt._purse
    monkeypatch.setattr(
        prompt, "_purse", lambda view: f"{honest(view)} {getattr(getattr(view, field), 'claim', '')}"
    )
    with tapped(route, tmp_path) as taps, pytest.raises(AssertionError, match="leak"):
        compare_twins(*taps, SEEDS[:1])


def test_an_unspoken_sign_changes_neither_the_desk_nor_a_forecast():
    world = wood(2, signs={"chance": 1})
    blind = world.copy()
    for creature in blind.creatures.values():
        assert creature.seen
        creature.seen = None
    seen = [(desk(it), [one.evenings[0].report for one in scenarios(it)]) for it in (world, blind)]
    assert seen[0] == seen[1]


@pytest.mark.parametrize("form", ["terse", "instructed"])
def test_a_reading_is_asked_in_the_same_bytes_whatever_the_creature_knows_or_likes(form):
    sent, dealt = set(), set()
    for seed, appeal in enumerate(APPEALS):
        world = wood(seed, signs={"chance": 1})
        world.prices = dict.fromkeys(GOODS, 30)
        world.creatures["fenn"].feelings["patron"] = 10 * seed
        move = Parley(to="fenn", words="Honey will reach 40.", good=GOODS[seed], claim="up", appeal=appeal)
        view = views.parley_view(world, move)
        question = Question(words_of(view), seed)
        sent.add(repr(step_for(question).request(question, Wording(form))))
        dealt.add((view.tastes, view.morning.sign))
    assert (len(sent), len(dealt)) == (1, len(APPEALS))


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
        (adding(lambda world, view: view.pitch.label.appeal), compare_twins),
        (
            lambda world, view: replace(
                view, known=view.known[:1] + view.known[1:][:: foresight(world).claim.sign]
            ),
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
        world, player, seen = secretive_wood(SEEDS[0], days=6), wordy_patron(SEEDS[0]), []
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
