"""All that decides what an adapter learns, and the version of the prompt that it learns."""

import hashlib
import shlex
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import get_args

from whisperwood.minds.market.grammar import TUNED, gbnf
from whisperwood.minds.market.prompt import of_beliefs, terse
from whisperwood.minds.market.reply import reply_text
from whisperwood.minds.sample import sample_parley, sample_view
from whisperwood.minds.steps import read, read_sign, say, weigh
from whisperwood.public.cast import CAST
from whisperwood.public.judgement import Case, consider
from whisperwood.public.market import CLAIMS, GOODS, Decision, Order
from whisperwood.public.retorts import words_of
from whisperwood.public.speech import Cue, Point
from whisperwood.public.view import (
    THE_PATRON,
    Conviction,
    Feeling,
    Hearsay,
    ProvedRight,
    Record,
    Regard,
    Rumour,
    Sign,
    Stall,
    Testimony,
    View,
)
from whisperwood.serving.framing import framed
from whisperwood.serving.weights.folders import optional_json
from whisperwood.training.data.lessons import Course
from whisperwood.training.data.quirks import Quirk

SCRIPTED, SELF = "scripted", "self"


@dataclass(frozen=True, slots=True)
class Recipe:
    """`teacher` is `scripted`, `self`, a council, or a file of traces. `start` is the adapter to begin at.

    With `four_bits`, the base is quantised during training, just as a `lean` entry will run it.
    """

    base: str
    teacher: str
    quirk: Quirk
    steps: int
    games: int
    seed: int
    start: str | None = None
    course: Course = "basics"
    four_bits: bool = False

    @property
    def boldness(self) -> float:
        """Its share of the usual learning rate. Own play is noisy, and a polish should change little."""
        return 0.25 if self.teacher == SELF else 0.5 if self.course == "polish" else 1.0

    @property
    def command(self) -> str:
        given = asdict(self)
        switch = " --four-bits" * given.pop("four_bits")
        flags = (f"--{name} {shlex.quote(str(value))}" for name, value in given.items() if value is not None)
        return f"whisperwood train {' '.join(flags)}{switch}"


def prompt_version() -> str:
    """A digest of every kind of line that a tuned model reads, and of the layout of its reply."""
    stalls = tuple(Stall(good, 9 + 22 * at, 3 * at, 3, grows=False) for at, good in enumerate(GOODS))
    quiet = [View(who, character, 3, 250, 0, stalls) for who, character in CAST.items()]
    busy = replace(
        quiet[0],
        borrowed=100,
        feelings=tuple(Feeling(THE_PATRON, regard) for regard in get_args(Regard)),
        news=CLAIMS[0],
        hearsay=(Hearsay("Pip", "Oh dear. " * 20, 2), Hearsay("Moss", "Bah.")),
        rumour=Rumour(THE_PATRON, 'Buy "honey" <now>.', CLAIMS[0]),
        proved_right=ProvedRight("Moss", GOODS[0]),
        sign=(sign := Sign(GOODS[1], "Bare bushes.", CLAIMS[2])),
        records=((THE_PATRON, Record(2, 1)),),
    )
    views = [*quiet, busy, *(replace(busy, conviction=conviction) for conviction in get_args(Conviction))]
    views += [replace(it, outlook=consider(it).outlook) for it in views]
    told = Case(busy.character, "Pip", "Oh dear.", CLAIMS[0], "warm", Record(2, 1), True, 2, sign)
    pitched = replace(
        told, testimony=Testimony("Moss", CLAIMS[0], ""), taste="love", again=True, contradicts=True
    )
    prompts = [
        *map(terse, views),
        *map(of_beliefs, views),
        read.prompt(words_of(sample_parley()), tuned=True),
        read_sign.prompt(sign),
        weigh.prompt(pitched, tuned=True),
        say.prompt(Cue("oona", busy.character, 3, (Point("greets"),)), tuned=True),
    ]
    orders = (Order("buy", GOODS[0], 2, 31), Order("sell", GOODS[1], 10, 9))
    texts = [framed(prompt, template) for prompt in prompts for template in (None, "<|im_start|>")]
    texts += [reply_text(Decision()), reply_text(Decision(orders, CLAIMS[0], "Said.", "Thought.", "Pip"))]
    return _digest(texts)


def learnt_another_prompt(adapter: Path) -> bool:
    """False for an adapter without a recipe.json, since nothing records its prompt."""
    return optional_json(adapter / "recipe.json").get("prompt") not in (None, prompt_version())


def reply_version() -> str:
    """A digest of the grammars that hold a tuned model to the replies that it learnt."""
    view = sample_view()
    requests = [
        read.request(words_of(sample_parley()), tuned=True),
        read_sign.request(Sign(GOODS[0], "", None), tuned=True),
        weigh.request(Case(view.character, THE_PATRON, "", CLAIMS[0]), tuned=True),
    ]
    texts = [gbnf(view, TUNED), *(str(it.gbnf) for it in requests)]
    return _digest(texts)


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
