"""What the repair layer is told about a kind of reply."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from whisperwood.minds.repair.spelling import by_spelling, fold
from whisperwood.minds.repair.tree import Record


@dataclass(frozen=True, eq=False)
class Shape:
    """`fields` maps each field's name to its other spellings, in the order of a correct reply.

    The `private` field holds the model's thought, so no answer is looked for inside it. The `spoken` field is
    enough by itself to make an answer. A reply may have one `listed` field, whose items are either records
    with `item_keys` or phrases that begin with one of the `verbs`.
    """

    fields: Mapping[str, str]
    spoken: str
    private: str = ""
    # Patterns for what starts a reply of "key: value" lines, beyond the fields' own names.
    headings: str = "(?!)"
    item_lines: str = "(?!)"
    listed: str = ""
    item_keys: Collection[str] = ()
    verbs: Collection[str] = ()
    is_item: Callable[[Record], bool] = lambda record: False

    @cached_property
    def names(self) -> dict[str, str]:
        """A map from each spelling, as `fold` normalises it, to the field's name."""
        return by_spelling({name: f"{name} {others}" for name, others in self.fields.items()})

    @cached_property
    def trailing(self) -> list[str]:
        """The fields after the list."""
        names = list(self.fields)
        return names[names.index(self.listed) + 1 :] if self.listed else []

    @cached_property
    def leading(self) -> list[str]:
        return [name for name in self.fields if name not in self.trailing]

    def is_key(self, name: str) -> bool:
        return fold(name) in self.names or fold(name) in self.item_keys

    def is_item_key(self, name: str) -> bool:
        return fold(name) in self.item_keys and fold(name) not in self.names
