"""One whole game as text, so that a change of rules, views, prompts or speech shows as a diff.

REWRITE=1 accepts the change.
"""

import hashlib
import json
import os
from pathlib import Path

from wood import BY_SCRIPT, asking, busy_patron

from whisperwood.bots.roster import new_bot
from whisperwood.engine.driver import play_day, seen_from_desk
from whisperwood.engine.game import Game, answers_by_move
from whisperwood.minds.market import prompt
from whisperwood.minds.scripted import RandomMind
from whisperwood.phrases.gazette import gazette, tell
from whisperwood.public.judgement import as_traded
from whisperwood.world.opening import new_world
from whisperwood.world.rulebook import load_rules
from whisperwood.world.rules import RULES_VERSION
from whisperwood.world.said import quarrel_in

GOLDEN = Path(__file__).parents[1] / "data/playthrough.txt"
SEED = 1
# The instructed prompt is long, and shown on this day alone.
INSTRUCTED_DAY = 2
# Add an entry with each new version, and never change an old one.
BEHAVIOUR = {2: "d8f2608abcd7", 3: "03ef1d868e00", 4: "40d0cfcc5e46", 5: "ac8b4ffd1094", 6: "1912eb577e47"}


def unprompted(view):
    """What a View holds that the terse prompt does not show."""
    stalls = ", ".join(f"{stall.have}/{stall.need} at {stall.price}" for stall in view.stalls)
    label = f"; the whisper's label is {view.rumour.claim}" if view.rumour else ""
    return f"has/needs {stalls}; hears {', '.join(who for who, _ in view.remarks) or 'nobody'}{label}"


def playthrough():
    game, bot = Game(world := new_world(load_rules(), SEED)), seen_from_desk(new_bot("schemer", SEED))
    names = world.rules.names
    yield f"Seed {SEED}: `schemer` against the scripted council."
    yield from (tell(opening, names, section="opening") for opening in world.openings)
    while not world.outcome:
        day = play_day(game, bot(world), BY_SCRIPT)
        report, paper = day.report, gazette(day.report.public, names)
        yield f"\nDay {day.number}, {report.public.season}"
        for move in day.moves:
            yield "  Patron   " + " ".join(f"{key}={value}" for key, value in move if value).removeprefix(
                "move="
            )
        for place, answer in answers_by_move(day.log).items():
            retort, name = answer.decision, names[day.moves[place].to]
            verdict = f"{retort.strength} {retort.heard} ({retort.taste})" if retort.heard else retort.act
            yield f"  {name:<8} {verdict}: {retort.say}"
        for view, _ in game.asked:
            decision = day.answers[view.creature].decision
            belief = f"; expects {decision.expects}" if decision.expects else ""
            yield f"  {names[view.creature]:<8} {', '.join(map(str, decision.orders)) or 'waits'}{belief}"
            yield f"    view   {unprompted(view)}"
            for form in ("terse", "instructed")[: 1 + (day.number == INSTRUCTED_DAY)]:
                lines = prompt.messages(as_traded(view, decision), form)[0]["content"].splitlines()
                yield from (f"    | {line}".rstrip() for line in lines)
            yield f"    thinks {decision.thought}"
            yield f"    says   {decision.say}"
        yield from (f"  Quarrel  {names[it.speaker]}: {it.words}" for it in quarrel_in(report.said))
        yield "  Market   " + ", ".join(
            f"{q.volume} {good} at {q.price}" for good, q in report.public.quotes.items()
        )
        yield from (f"  Gazette  {line}" for line in (paper.headline, *paper.lines))
        yield from (f"  Ledger   {tell(entry, names, section='entry')}" for entry in report.ledger)
        yield f"  Fortune {report.fortune}, heat {report.heat}"
    yield f"\nThe Patron has {world.outcome}."


def test_the_game_plays_as_written():
    text = "\n".join(playthrough()) + "\n"
    if os.environ.get("REWRITE"):
        GOLDEN.write_text(text, encoding="utf-8")
    assert text.splitlines() == GOLDEN.read_text(encoding="utf-8").splitlines()


def test_the_rules_version_changes_with_their_behaviour():
    ends = []
    for seed in range(6):
        game, player = Game(world := new_world(load_rules(), seed)), busy_patron(seed)
        while not world.outcome:
            play_day(game, player(world), asking(RandomMind()))
        feelings = [creature.feelings for creature in world.creatures.values()]
        ends.append([world.day, world.purses, world.larders, world.patron.heat, feelings])
    digest = hashlib.sha256(json.dumps(ends).encode()).hexdigest()[:12]
    assert BEHAVIOUR.get(RULES_VERSION) == digest, "the games have changed: raise RULES_VERSION"
