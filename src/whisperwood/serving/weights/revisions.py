"""Which revision of a model on the hub is used. A maker can replace the weights on `main` at any time."""

from pathlib import Path

from whisperwood.serving.settings import Settings
from whisperwood.serving.weights.adapters import CONFIG
from whisperwood.serving.weights.folders import optional_json

# The commits that the shipped adapters were trained on. Every council and command uses the same ones, so each
# model is downloaded once. Converted files are not named after them, so a change needs a new `store._FORMAT`.
PINNED = {
    "EleutherAI/pythia-410m": "9879c9b5f8bea9051dcb0e68dff21493d67e9d4f",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "ibm-granite/granite-4.0-350m": "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
    "openai-community/gpt2": "607a30d783dfa663caf39e06633721c8d4cfcd7e",
}


def default_revision(repo: str) -> str:
    return PINNED.get(repo, "main")


def revision_of(settings: Settings, repo: str | None = None) -> str:
    """The revision that the entry names, or else the one that its adapter was trained on.

    `repo` is for a model other than the entry's own, such as the original of a GGUF build.
    """
    repo = repo or settings.label
    if settings.revision and repo == settings.repo:
        return settings.revision
    adapter = optional_json(Path(settings.adapter, CONFIG)) if settings.adapter else {}
    trained_on = adapter.get("base_model_name_or_path") == repo and adapter.get("revision")
    return str(trained_on or default_revision(repo))
