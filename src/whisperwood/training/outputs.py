"""What goes beside a trained adapter, so that each kind of server can load it."""

import shutil
from pathlib import Path

import tomli_w

from whisperwood.councils.file import CouncilFile, read_council
from whisperwood.minds.prompting import TUNED_FORM
from whisperwood.serving.framing import frame, jinja_template
from whisperwood.serving.progress import OnProgress
from whisperwood.serving.weights.folders import chat_template
from whisperwood.serving.weights.store import prepare
from whisperwood.training.recipe import Recipe

_CONTEXT = 1024
# Ollama has no temperature that follows a model's doubt. This cuts the worst of its slips instead.
_MIN_P = 0.2


def write_outputs(out: Path, recipe: Recipe, folder: Path, report: OnProgress) -> CouncilFile:
    """`folder` holds the base, and `out` its adapter. Gives the council that seats them."""
    base = recipe.base
    source = {"path": base} if Path(base).is_dir() else {"repo": base}
    shipped, *_ = read_council("pocket").models.values()
    sampling = {"temperature": shipped.temperature, "extra": shipped.extra}
    entry = source | {"adapter": str(out), "prompt": TUNED_FORM, "context": _CONTEXT} | sampling
    entry |= {"lean": True} if recipe.four_bits else {}
    before, after = frame(chat_template(folder))
    texts = {
        "council.toml": tomli_w.dumps({"models": {"trained": entry}}),
        "template.jinja": jinja_template(folder),
        "Modelfile": (
            "FROM ./model.gguf\n"
            f'TEMPLATE """{before}{{{{ .Prompt }}}}{after}"""\n'
            f"PARAMETER num_ctx {_CONTEXT}\n"
            f"PARAMETER min_p {_MIN_P}\n"
        ),
    }
    for name, text in texts.items():
        (out / name).write_text(text, encoding="utf-8", newline="\n")
    council = read_council(str(out / "council.toml"))
    merged = council.models["trained"].model_copy(update={"lean": False})
    shutil.copyfile(prepare(merged, report).model, out / "model.gguf")
    return council
