"""A model's text to a Decision: save what can be saved, drop the rest, invent nothing.

`passages` finds the structured parts of the text, which `loose` and `outline` read into trees. `answers`
picks the one meant, and `lists`, `orders` and `claims` read its fields. docs/replies.md has the rules.
"""

from whisperwood.minds.repair.reply import Reply, parse_reply

__all__ = ["Reply", "parse_reply"]
