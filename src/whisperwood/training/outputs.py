"""The folder that `train` writes: an adapter, and what each kind of server needs to load it."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

import tomli_w

from whisperwood.councils.file import CouncilFile, read_council
from whisperwood.minds.entry import Entry
from whisperwood.minds.prompting import TUNED_FORM
from whisperwood.serving.framing import frame, jinja_template
from whisperwood.serving.progress import OnProgress, notice
from whisperwood.serving.weights.adapters import CONFIG, WEIGHTS
from whisperwood.serving.weights.folders import chat_template
from whisperwood.serving.weights.store import prepare
from whisperwood.support.outputs import Outputs
from whisperwood.support.text import readable
from whisperwood.training.recipe import Recipe

_CONTEXT = 1024
# Ollama lacks llama.cpp's dynamic temperature, so it drops the unlikeliest tokens instead.
_MIN_P = 0.2
_RECIPE, _MERGED = "recipe.json", "model.gguf"


def claim_outputs(out: Path, work: Path, fresh: bool) -> Outputs:
    """Refuses, before any training, a folder whose weights have been changed since `train` wrote them."""
    receipts, made = work / "written.txt", [out / name for name in (WEIGHTS, _RECIPE, _MERGED)]
    if not receipts.exists():
        # Older versions wrote no receipts. The checkpoint shows that these files are from `train`.
        for path in [*made, out / CONFIG] if fresh else made:
            Outputs("train", (), receipts=receipts).own(path)
    return Outputs("train", made, receipts=receipts)


def write_outputs(
    outputs: Outputs, work: Path, recipe: Recipe, made: Mapping[str, object], folder: Path, report: OnProgress
) -> CouncilFile:
    """`folder` holds the base, and the checkpoint folder `work` its new adapter. Gives their council."""
    out = work.parent
    base = recipe.base
    source = {"path": base} if Path(base).is_dir() else {"repo": base}
    shipped, *_ = read_council("pocket").models.values()
    sampling = {"temperature": shipped.temperature, "extra": shipped.extra}
    entry = source | {"adapter": str(out), "prompt": TUNED_FORM, "context": _CONTEXT} | sampling
    entry |= {"lean": True} if recipe.four_bits else {}
    before, after = frame(chat_template(folder))
    texts = {
        CONFIG: (work / CONFIG).read_text(encoding="utf-8"),
        "council.toml": readable(tomli_w.dumps({"models": {"trained": entry}})),
        "template.jinja": jinja_template(folder),
        "Modelfile": (
            "FROM ./model.gguf\n"
            f'TEMPLATE """{before}{{{{ .Prompt }}}}{after}"""\n'
            f"PARAMETER num_ctx {_CONTEXT}\n"
            f"PARAMETER min_p {_MIN_P}\n"
        ),
    }
    outputs.write(out / WEIGHTS, (work / WEIGHTS).read_bytes())
    outputs.write(out / _RECIPE, f"{json.dumps(made, indent=2)}\n".encode())
    for name in (CONFIG, WEIGHTS):
        (work / name).unlink()
    for name, text in texts.items():
        if not outputs.objection(path := out / name):
            outputs.write(path, text.encode())
        elif path.read_bytes() == text.encode():
            outputs.own(path)
        else:
            why = "has been edited, or is from an older version"
            report(notice("", f"{path} {why}, so it is kept. Delete it to have it written anew."))
    trained = Entry.read(entry, "--out")
    with outputs.draft(out / _MERGED) as draft:
        shutil.copyfile(prepare(trained.model_copy(update={"lean": False}), report).model, draft)
    return CouncilFile(str(out / "council.toml"), {"trained": trained})
