"""What the prose around a passage says about it. `lead` comes before the passage and `tail` after."""

import re

_NEAR = 120
_WORD = re.compile(r"[^\W\d]")
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?。]\s")
_SENTENCE_GOES_ON = re.compile(r"[`,]? ?[a-z]")
_CONNECTIVES = re.compile(r"\b(?:and|then|also|order|second|third|buy|sell)\b", re.IGNORECASE)


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


_DOUBT = _any_of(
    r"could|might|maybe|perhaps|suppose|if|would be|you can|not|won't|option|draft|idea|try|consider\w*"
    r"|(?:something|looks?) like|yesterday|tomorrow|alternatively"
)
_LABELLED_DRAFT = _any_of(r"(?:draft|first (?:idea|try|attempt)|maybe|thought process)(?= ?\d?:\s*\Z)")
_ILLUSTRATION = _any_of(
    r"example|e\.g|format|template|schema|could|option|alternative(?:ly)?|previous(?:ly)?|last time"
    r"|yesterday(?!')"
)
_FINAL = _any_of(r"final (?:answer|reply|decision)|corrected|revised")
_PASS = _any_of(r"I(?: will|'ll)? (?:pass|sit out)|no (?:orders|trades)")
_MINE = _any_of(r"I will|I'll|my")
_OBJECTION = re.compile(r"\W{0,8}(?:but |no[,.!])", re.IGNORECASE)
_RETRACTION = re.compile(
    r"\W{0,8}(?:(?:but |oh,? |hmm,? )?wait[,.!]|oops|scrap that|on second thought|correction:)",
    re.IGNORECASE,
)


def _last_sentence(lead: str) -> str:
    return _SENTENCE_END.split(lead[-_NEAR:])[-1]


def is_draft(lead: str, tail: str, *, bare: bool) -> bool:
    """Whether the model was only thinking aloud. Such a passage is no answer, even if there is no other."""
    sentence = _last_sentence(lead)
    if _RETRACTION.match(tail) or _LABELLED_DRAFT.search(sentence):
        return True
    clause = re.split("[:：\n]|, ", sentence)[-1]
    if not _WORD.search(clause):
        # The passage is set apart from the prose, as answers usually are, so one sign of doubt is not enough.
        return bool(_DOUBT.search(sentence) and _OBJECTION.match(tail))
    if _DOUBT.search(clause) or _OBJECTION.match(tail):
        return True
    if not _SENTENCE_GOES_ON.match(tail) or continues(tail):
        return False
    # Text that stops in mid-sentence is probably reasoning that ran out of tokens. It may have no opening
    # tag, because some templates put that in the prompt.
    return tail[-1].isalnum() or (bare and not _MINE.search(clause))


def conviction(lead: str, tail: str) -> int:
    """Above zero for a passage that is called final, below for an illustration."""
    sentence = _last_sentence(lead)
    if _FINAL.search(sentence):
        return 1
    return -1 if _ILLUSTRATION.search(sentence) and _WORD.search(tail) else 0


def passes(prose: str) -> bool:
    """Whether the model has said in words that it places no order."""
    return _PASS.search(prose[-_NEAR:]) is not None


def continues(lead: str) -> bool:
    """Whether only punctuation and words such as "and" separate a passage from the one before."""
    return not _WORD.search(_CONNECTIVES.sub("", lead))
