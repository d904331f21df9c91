"""Patterns for the tokens and tags with which chat formats enclose reasoning and end a turn."""

import re

FINAL_CHANNEL = r"<\|channel\|> ?final|assistantfinal|assistant\sfinal(?! [a-z])"
_USERS = r"(?i:user|human|system|tool|ipython)"
_TAGS = (
    "(?:seed:)?(?:think|thinking|thoughts?|thought_process)",
    "reason(?:ing)?",
    "analysis",
    "reflection",
    "scratch_?pad",
    "(?:inner_)?monologue",
    "draft",
)

# Each block ends only at its own closing tag, so that a nested block cannot expose a draft as the answer.
_BLOCKS = [
    *((rf"<\|?(?i:{tag})[| ]?>", rf"<\|?[/\\] ?(?i:{tag})[| ]?>") for tag in _TAGS),
    (r"<\|thought_start\|>", r"<\|thought_end\|>"),
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    (r"<\|channel>thought", r"<channel\|>"),
    (r"\[THINK\]", r"\[/THINK\]"),
    (r"◁think▷", r"◁/think▷"),
    (r"\AThinking\.\.\.\n", r"\.\.\.done thinking\."),
]
# Unlike those above, these closing marks show no reasoning unless their opening mark came first. The first
# pair is for gpt-oss, and the second for gpt-oss with its special tokens stripped.
_CHANNELS = [
    (
        r"<\|channel\|> ?analysis|(?:\A|<\|channel\|>commentary)<\|message\|>(?=\w)",
        r"<\|end\|>|(?=<\|channel\|>|assistantfinal)",
    ),
    (
        r"assistantanalysis|\A\s{0,8}(?:assistant\s?)?analysis(?![\"']? ?[:=])",
        rf"<\|end\|>|(?={FINAL_CHANNEL})|assistant\s?commentary|(?<=[.\n])final(?=\{{)",
    ),
    (r"```(?:think|thinking|thought|reasoning)\n", r"\n```"),
]
# With its special tokens stripped, a reasoning channel starts with its name on a line and has no end mark.
BARE_CHANNEL = re.compile(r"\s{0,8}(?:thought|think|thinking|reasoning)[ \t]{0,8}\r?\n")

OPENS = "|".join(opener for opener, _ in (*_BLOCKS, *_CHANNELS))
CLOSES = "|".join(closer for _, closer in _BLOCKS)

TURN_ENDS = (
    r"</s>|<eos>|<end_of_turn>|<turn\|>|<[|｜]end[ ▁]of[ ▁]sentence[|｜]>"
    r"|<\|(?:im_end|endoftext|end_of_text|eot_id|eom_id|eot|return|call|END_OF_TURN_TOKEN)\|>"
    r"|<\|end\|>(?=\s?<\|assistant)"
)
USER_TURNS = (
    rf"(?:<\|im_start\|>|<\|start\|>|<\|start_header_id\|>|<start_of_turn>|<extra_id_\d>)\s?{_USERS}"
    rf"|<[|｜]{_USERS}[|｜]>|<用户>|\[INST\]|<tool_response>"
)
# Headings such as "User:". These are ordinary words, so they can also occur inside reasoning.
USER_HEADINGS = (
    r"(?m:^)[ #*]{0,6}(?i:user|human|(?<=# )instruction|用户)\*{0,2}(?: ?[:：]|\r?(?m:$))"
    r"|(?<=\})user|(?<=[}.!?,]) ?(?:User|Human):"
)
# After an answer, these headings start a turn that the model made up. Before one, they are only preamble.
LATER_HEADINGS = r"(?m:^)[ #*]{0,6}(?i:(?:question|q|instruction|observation|system|patron)\*{0,2}:|day \d)"
OWN_TURNS = (
    r"<\|im_start\|>|<start_of_turn>|<extra_id_\d>|<[|｜](?i:assistant)[|｜]>|<AI>"
    r"|(?m:^)[ #*]{0,6}(?i:assistant)\*{0,2}(?: ?[:：]|\r?(?m:$))"
)

# Any of these marks ends a value, unless the value is a well-formed string.
BREAKS = "|".join(
    [OPENS, CLOSES, FINAL_CHANNEL, TURN_ENDS, USER_TURNS, USER_HEADINGS, OWN_TURNS, r"<\|\w{1,30}\|>"]
)
BREAK = re.compile(BREAKS)

_CLOSERS = [
    (re.compile(opener), re.compile(rf"{closer}|(?P<abandoned>{USER_TURNS})"))
    for opener, closer in (*_BLOCKS, *_CHANNELS)
]


def end_of_reasoning(text: str, start: int) -> int | None:
    """Where the reasoning that opens at `start` closes, or None if it never does."""
    closer = next(closer for opener, closer in _CLOSERS if opener.match(text, start))
    found = closer.search(text, start + 1)
    return found.end() if found and not found["abandoned"] else None
