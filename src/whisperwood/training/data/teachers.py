"""Where lessons come from: the scripted temperaments, the models of a council, own play, or saved traces."""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from whisperwood.councils.council import Council
from whisperwood.engine.traces import read_view
from whisperwood.minds.market.claims import read_claim
from whisperwood.minds.market.prompt import terse
from whisperwood.minds.market.reply import parse_reply, reply_text
from whisperwood.minds.mind import Answer, Question, Step
from whisperwood.public.judgement import as_traded
from whisperwood.public.market import Claim, Decision
from whisperwood.public.trading import with_routine
from whisperwood.public.view import View
from whisperwood.serving.progress import Tell
from whisperwood.support.errors import BadInputError
from whisperwood.support.files import read_json_lines
from whisperwood.training.data.augment import varied
from whisperwood.training.data.filters import objection, tidied
from whisperwood.training.data.lesson import Label, Lesson, Sheets
from whisperwood.training.data.lessons import besides_trading, sheet
from whisperwood.training.data.own_play import labels_of
from whisperwood.training.recipe import SELF, Recipe

_LESSONS_A_STEP = 4
# A model's own replies are noisy, so their batches are larger.
_OWN_LESSONS_A_STEP = 12
_LABELS_A_STEP = 3
_ASKED_AT_ONCE = 4
_GAME_OVER = "game over"

_DECISION, _STEPS, _ROWS = TypeAdapter(Decision), TypeAdapter(list[Step]), TypeAdapter(list[dict[str, Any]])


def scripted_sheets(recipe: Recipe, views: Sequence[View]) -> Sheets:
    def sheets(step: int) -> list[Lesson]:
        dice = random.Random(f"{recipe.seed}/{step}")
        played = random.Random(f"{recipe.seed}/market/{step}").choice(views)
        return sheet(recipe.course, recipe.seed + step, played, dice, recipe.quirk)

    return sheets


def labelled_sheets(recipe: Recipe, labels: Sequence[Label], note: Callable[[str], None]) -> Sheets:
    """The trades in a shuffled order, over and over. The scripted teacher adds every other step."""
    lessons = [label for label in labels if isinstance(label, Lesson)]
    reasons = Counter(label for label in labels if isinstance(label, str))
    left_out = ", ".join(f"{reason} ({count})" for reason, count in reasons.most_common())
    if not lessons:
        raise BadInputError(
            f"{recipe.teacher}: no decision is fit to learn from: {left_out or 'it is empty'}"
        )
    note(f"Kept {len(lessons)} of {len(labels)} decisions." + (f" Left out: {left_out}." if left_out else ""))
    random.Random(recipe.seed).shuffle(lessons)
    each = _OWN_LESSONS_A_STEP if recipe.teacher == SELF else _LESSONS_A_STEP

    def sheets(step: int) -> list[Lesson]:
        trades = (lessons[(step * each + turn) % len(lessons)] for turn in range(each))
        return [*trades, *besides_trading(recipe.seed + step, random.Random(f"{recipe.seed}/{step}"))]

    return sheets


def _label(view: View, decision: Decision, whispered: Claim | None = None) -> Label:
    return objection(view, decision, whispered) or Lesson(
        terse(view), reply_text(tidied(view, decision), view)
    )


def traced_labels(path: Path) -> list[Label]:
    return [_traced(row, where) for where, row in read_json_lines(path)]


def _traced(row: dict[str, Any], where: str) -> Label:
    match row:
        case {"messages": []}:
            return "not played by a model"
        case {"view": str(view), "raw": str(raw)}:
            with suppress(ValueError):
                shown, reply = read_view(view), parse_reply(raw)
                if reply.status == "dropped":
                    return "no decision"
                if "steps" in row:
                    shown = _as_traded(shown, _conclusions(row), _STEPS.validate_python(row["steps"]))
                return _label(shown, with_routine(shown, reply.decision))
    raise BadInputError(
        f"{where}: it needs the view and raw that `whisperwood simulate --traces` writes; "
        "traces from before version 0.3.0 have no view, so make them again"
    )


def _conclusions(row: dict[str, Any]) -> Decision:
    """Raises ValueError unless the row's reading and verdicts are as a trace has them."""
    verdicts = [
        it | {"claim": read_claim(it.get("claim"), [], "claim")}
        for it in _ROWS.validate_python(row.get("verdicts", []))
    ]
    return _DECISION.validate_python({"reads": row.get("reads") or None, "verdicts": verdicts})


def _as_traded(view: View, decision: Decision, steps: Iterable[Step]) -> View:
    """The view on which a mind traded. It had no outlook if one of its steps was not understood."""
    return view if any(it.status == "dropped" for it in steps) else as_traded(view, decision)


def served_labels(
    recipe: Recipe, views: Sequence[View], seated: Callable[[], Council], kept: Path, tell: Tell
) -> list[Label]:
    """Each label is added to `kept` as it comes, so none is asked for twice."""
    labels, wanted = list(_saved(kept)), recipe.steps * _LABELS_A_STEP
    if len(labels) >= wanted:
        return labels[:wanted]
    with seated() as council, ThreadPoolExecutor(_ASKED_AT_ONCE) as askers:
        minds = [mind for mind in council.minds.values() if mind.slow] or list(council.minds.values())

        def label(number: int) -> Label | Answer:
            dice = random.Random(f"{recipe.seed}/label/{number}")
            view, claim = varied(dice.choice(views), dice)
            answer = minds[number % len(minds)].decide(Question(view, dice.getrandbits(31)))
            if answer.status == "failed":
                return answer
            if answer.stand_in:
                return "no decision"
            return _label(_as_traded(view, answer.decision, answer.steps), answer.decision, claim)

        _write(kept, labels, "w")  # This drops any half line that a killed run left.
        while len(labels) < wanted:
            batch = list(askers.map(label, range(len(labels), wanted)[:_ASKED_AT_ONCE]))
            failures = [one for one in batch if isinstance(one, Answer)]
            if len(failures) == _ASKED_AT_ONCE:
                raise BadInputError(
                    f"the teacher {failures[0].model} is not answering: {failures[0].problem}; "
                    f"{len(labels)} labels are kept for the next run"
                )
            fresh = ["no reply" if isinstance(one, Answer) else one for one in batch]
            _write(kept, fresh, "a")
            labels += fresh
            tell("labelling", len(labels), wanted)
    return labels


def own_labels(recipe: Recipe, seated: Callable[[], Council], kept: Path, tell: Tell) -> list[Label]:
    """Each game's labels are added to `kept` when it ends, with a marker that shows the game is whole."""
    saved = list(_saved(kept))
    ends = [at + 1 for at, label in enumerate(saved) if label == _GAME_OVER]
    labels = saved[: max(ends, default=0)]
    if len(ends) < recipe.games:
        with seated() as council:
            (mind,) = council.minds.values()
            _write(kept, labels, "w")
            for game in range(len(ends), recipe.games):
                _write(kept, fresh := [*labels_of(mind, recipe.seed + game), _GAME_OVER], "a")
                labels += fresh
                tell("playing itself", game + 1, recipe.games)
    return [label for label in labels if label != _GAME_OVER]


def _write(kept: Path, labels: Iterable[Label], mode: str) -> None:
    with kept.open(mode, encoding="utf-8") as file:
        file.writelines(json.dumps(label) + "\n" for label in labels)


def _saved(kept: Path) -> Iterator[Label]:
    whole_lines = kept.read_text(encoding="utf-8").split("\n")[:-1] if kept.exists() else []
    for label in map(json.loads, whole_lines):
        yield label if isinstance(label, str) else Lesson(*label)
