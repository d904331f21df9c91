"""One model of a council: where it is, and how it is asked."""

from pathlib import Path
from string import Template
from typing import Annotated, Literal, Self

from pydantic import Field, PrivateAttr, field_validator, model_validator

from whisperwood.minds.market.prompt import fields
from whisperwood.minds.prompting import TUNED_FORM, Form
from whisperwood.minds.sample import sample_view
from whisperwood.serving.framing import learnt_own_template
from whisperwood.serving.settings import Settings
from whisperwood.support.files import AnyCase, unknown
from whisperwood.support.text import readable

# The prompts of all five steps come to about 2,700 tokens, and llama.cpp may keep a second copy of one.
_BRIEFING_TOKENS = 3600
# A morning's terse prompt must outlast the reading and weighing of a late whisper.
_TERSE_TOKENS = 360
# Every step fits in this, once the market prompt is only of beliefs.
_SHORT_CONTEXT = 512


class Entry(Settings):
    """One `[models.NAME]` table."""

    prompt: Annotated[Form, AnyCase] = "instructed"
    market: Annotated[Literal["whole", "beliefs"], AnyCase] = "whole"
    template: Annotated[str, Field(min_length=1, max_length=20_000)] | None = None
    grammar: bool = True

    _typed_path: str | None = PrivateAttr(None)

    @field_validator("template")
    @classmethod
    def _known_fields(cls, template: str | None) -> str | None:
        if template is None:
            return None
        if not Template(template).is_valid():
            raise ValueError("has a $ that starts no name; write $$ for the sign itself")
        known, used = fields(sample_view()), Template(template).get_identifiers()
        for name in used:
            if name not in known:
                raise ValueError(unknown("field", name, known))
        if not used:
            raise ValueError("should be the prompt's own text, with fields such as $market")
        return template

    @model_validator(mode="after")
    def _taught(self) -> Self:
        if self.market == "beliefs" and (self.template or not self.tuned):
            raise ValueError('market = "beliefs" goes with prompt = "terse" only, and with no template')
        return self

    @property
    def tuned(self) -> bool:
        """Whether the model is given the terse prompt, which is the one that `train` teaches."""
        return self.prompt == TUNED_FORM

    @property
    def beliefs_only(self) -> bool:
        return self.market == "beliefs" and self.tuned

    @property
    def cached_tokens(self) -> int:
        return 0 if self.beliefs_only else _TERSE_TOKENS if self.tuned else _BRIEFING_TOKENS

    @property
    def context_cap(self) -> int:
        return _SHORT_CONTEXT if self.beliefs_only and not self.context else super().context_cap

    @property
    def framed(self) -> bool:
        """Whether the prompt is wrapped in the fixed text that `train` uses, instead of the chat template."""
        folder = self.adapter or self.path
        return self.tuned and not (folder and learnt_own_template(Path(folder)))

    @property
    def shown_as(self) -> str:
        """Its repo, name or path, as the file has it."""
        return readable(self._typed_path or self.label)
