"""The marks by which chat formats fence off reasoning and end a turn."""

import re

_HARMONY_ANSWER = r"<\|channel\|> ?final|assistant\s?final"
_USERS = r"(?i:user|human|system|tool|ipython)"

# A block ends only at its own closer, so one block nested in another cannot let a draft out.
_BLOCKS = [
    (
        r"(?i:<(?:seed:)?(?:think|thinking|thoughts?)>)",
        r"(?i:<[/\\] ?(?:seed:)?(?:think|thinking|thoughts?) ?>)",
    ),
    *(
        (rf"(?i:<{tag}>)", rf"(?i:</{tag}>)")
        for tag in ("reasoning", "analysis", "reflection", "scratchpad", "scratch_pad", "draft")
    ),
    (r"<\|thought_start\|>", r"<\|thought_end\|>"),
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>"),
    (r"<\|channel>thought", r"<channel\|>"),
    (r"\[THINK\]", r"\[/THINK\]"),
    (r"◁think▷", r"◁/think▷"),
    (r"\AThinking\.\.\.\n", r"\.\.\.done thinking\."),
]
_ANALYSIS = (
    r"<\|channel\|> ?analysis|assistantanalysis|\A\s{0,8}(?:assistant\s?)?analysis(?![\"']? ?[:=])"
    r"|<\|channel\|>commentary<\|message\|>(?=\w)",
    rf"<\|end\|>|{_HARMONY_ANSWER}|assistant\s?commentary|<\|channel\|> ?commentary"
    r"|(?<=[.\n])final(?=\{)",
)

OPENS = "|".join(opener for opener, _ in (*_BLOCKS, _ANALYSIS))
CLOSES = "|".join([*(closer for _, closer in _BLOCKS), _HARMONY_ANSWER])

TURN_ENDS = (
    r"</s>|<eos>|<end_of_turn>|<turn\|>|<[|｜]end[ ▁]of[ ▁]sentence[|｜]>"
    r"|<\|(?:im_end|endoftext|end_of_text|eot_id|eom_id|eot|return|call|END_OF_TURN_TOKEN)\|>"
)
USER_TURNS = (
    rf"(?:<\|im_start\|>|<\|start\|>|<\|start_header_id\|>|<start_of_turn>|<extra_id_\d>)\s?{_USERS}"
    rf"|<[|｜]{_USERS}[|｜]>|<用户>|\[INST\]|<tool_response>"
)
# Plain words, which reasoning may use too.
USER_HEADINGS = (
    r"(?m:^)[ #*]{0,6}(?i:user|human|instruction|question|observation|用户)\*{0,2}(?: ?[:：]|\r?(?m:$))"
    r"|(?<=\})user|(?<=[}.!?]) ?(?:User|Human):"
)
OWN_TURNS = (
    r"<\|im_start\|>|<start_of_turn>|<extra_id_\d>|<[|｜](?i:assistant)[|｜]>|<AI>"
    r"|(?m:^)[ #*]{0,6}(?i:assistant)\*{0,2}(?: ?[:：]|\r?(?m:$))"
)

# No value runs across one of these, unless it is a well-formed string.
BREAKS = rf"{OPENS}|{CLOSES}|{TURN_ENDS}|{USER_TURNS}|{USER_HEADINGS}|{OWN_TURNS}|<\|\w{{1,30}}\|>"
BREAK = re.compile(BREAKS)

_CLOSERS = [
    (re.compile(opener), re.compile(rf"{closer}|(?P<abandoned>{USER_TURNS})"))
    for opener, closer in (*_BLOCKS, _ANALYSIS)
]


def end_of_reasoning(text: str, start: int) -> int | None:
    """Where the reasoning that opens at `start` closes, or None if it never does."""
    closer = next(closer for opener, closer in _CLOSERS if opener.match(text, start))
    found = closer.search(text, start + 1)
    return found.end() if found and not found["abandoned"] else None
