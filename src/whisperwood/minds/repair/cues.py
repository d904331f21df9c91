"""What the prose around a passage says about it. `lead` comes before the passage and `tail` after."""

import re

_NEAR = 80
_WORD = re.compile(r"[^\W\d]")
_FEW_MORE_WORDS = r"\b(?:[^\w.!?]++\w++){0,4}[^\w.!?]*+\Z"

_DOUBT = re.compile(
    r"\b(?:could|might|maybe|perhaps|suppose|option|draft|idea|(?:something|looks?) like|yesterday"
    rf"|alternatively){_FEW_MORE_WORDS}",
    re.IGNORECASE,
)
# Words that also turn up ahead of a real answer: "As it may freeze tomorrow:".
_HINT = re.compile(
    r"\b(?:not|won't|example|e\.g\.|try|consider\w*|tomorrow|previous\w*|last time|next day)"
    + _FEW_MORE_WORDS,
    re.IGNORECASE,
)
_FORMAT = re.compile(r"\b(?:format|template|schema)\b[^.!?]*\Z", re.IGNORECASE)
_FINAL = re.compile(
    r"\b(?:final (?:answer|reply|decision)|my (?:actual |real )?(?:answer|reply|move|decision)"
    r"|correct(?:ed|ion)|revised|actually,|wait[,!]|oops)",
    re.IGNORECASE,
)
_RETRACTION = re.compile(
    r"\W{0,8}(?:(?:but |oh,? )?wait[,.!]|no[,.!]|hmm|scrap that|on second thought"
    r"|(?:but )?let me (?:check|double|think|verify|re))",
    re.IGNORECASE,
)
_CONNECTIVES = re.compile(r"\b(?:and|then|also|order|second|third)\b", re.IGNORECASE)


def is_draft(lead: str, tail: str) -> bool:
    """Whether the model was only thinking aloud. Such a passage is no answer, even if there is no other."""
    lead = lead[-_NEAR:]
    in_a_sentence = not lead.rstrip(" ").endswith((":", "\n"))
    goes_on = bool(_WORD.search(tail))
    if _DOUBT.search(lead) and (in_a_sentence or goes_on):
        return True
    return bool((_HINT.search(lead) and in_a_sentence and goes_on) or _RETRACTION.match(tail))


def conviction(lead: str, tail: str) -> int:
    """Above zero for a passage announced as the answer, below for one offered as an illustration."""
    lead = lead[-_NEAR:]
    if _DOUBT.search(lead) or _HINT.search(lead):
        return -1
    if _FINAL.search(lead):
        return 1
    return -1 if _FORMAT.search(lead) and _WORD.search(tail) else 0


def continues(lead: str) -> bool:
    """Whether nothing of substance parts a passage from the one before."""
    return not _WORD.search(_CONNECTIVES.sub("", lead))
