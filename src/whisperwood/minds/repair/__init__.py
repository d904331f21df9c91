"""A model's text to a Decision: save what can be saved, drop the rest, invent nothing."""

from whisperwood.minds.repair.reply import Reply, parse_reply

__all__ = ["Reply", "parse_reply"]
