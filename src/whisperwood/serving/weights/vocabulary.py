"""A Hugging Face tokenizer, as the keys of a GGUF file."""

import json
from pathlib import Path
from typing import Any

from gguf import TokenType

from whisperwood.serving.weights.families import USE_GGUF, Config
from whisperwood.serving.weights.folders import first_token, optional_json, read_json, tokenizer_and_template

_SPACE = "▁"


def vocabulary(folder: Path, adapter: Path | None, config: Config, rows: int) -> Config:
    """The tokenizer keys for a model with `rows` embeddings."""
    folder, template = tokenizer_and_template(folder, adapter)
    if not (folder / "tokenizer.json").exists():
        raise ValueError(
            f"it has no tokenizer.json; save its tokenizer beside it with transformers, or {USE_GGUF}"
        )
    tokenizer = read_json(folder / "tokenizer.json")
    options = optional_json(folder / "tokenizer_config.json")
    roles = {role: _text(options.get(f"{role}_token")) for role in ("bos", "eos")}
    first = first_token(tokenizer)
    roles["bos"] = first or roles["bos"]
    tokens, kinds = _tokens(tokenizer, options, rows, f"{template} {roles['eos']}")
    keys = _splitting_rules(tokenizer, tokens, kinds) | {
        "tokens": tokens,
        "token_type": list(map(int, kinds)),
    }
    for role, token in roles.items():
        number = tokens.index(token) if token in tokens else config.get(f"{role}_token_id")
        if number is not None:
            keys[f"{role}_token_id"] = number[0] if isinstance(number, list) else number
    keys["add_bos_token"] = bool(first)
    keys = {f"tokenizer.ggml.{key}": value for key, value in keys.items()}
    return keys | ({"tokenizer.chat_template": template} if template else {})


def _text(token: Any) -> Any:
    return token["content"] if isinstance(token, dict) else token


def _tokens(tokenizer: Config, options: Config, rows: int, needed: str) -> tuple[list[str], list[TokenType]]:
    if tokenizer["model"].get("type", "BPE") != "BPE":
        raise ValueError(f"only BPE tokenizers are converted; {USE_GGUF}")
    known = {number: (token, TokenType.NORMAL) for token, number in tokenizer["model"]["vocab"].items()}
    added = {int(number): token for number, token in options.get("added_tokens_decoder", {}).items()}
    for number, token in (
        added | {token["id"]: token for token in tokenizer.get("added_tokens", [])}
    ).items():
        # Padding and image tokens are often added without an embedding, and never occur, so they are skipped.
        if number < rows or not token["special"] or token["content"] in needed:
            known[number] = (
                token["content"],
                TokenType.CONTROL if token["special"] else TokenType.USER_DEFINED,
            )
    if max(known) >= rows:
        raise ValueError(
            f"its tokenizer has {max(known) + 1} tokens, and its embeddings {rows}; "
            "save it after resize_token_embeddings(), or with the tokenizer that it was trained with"
        )
    # Models pad their embeddings to a round number of rows.
    table = [known.get(number, (f"[PAD{number}]", TokenType.UNUSED)) for number in range(rows)]
    return [token for token, _ in table], [kind for _, kind in table]


def _splitting_rules(tokenizer: Config, tokens: list[str], kinds: list[TokenType]) -> Config:
    """The keys that tell llama.cpp how to split text into these tokens. This may also correct `kinds`."""
    model = tokenizer["model"]
    merges = [merge.split(" ") if isinstance(merge, str) else merge for merge in model["merges"]]
    rules = json.dumps([tokenizer.get("pre_tokenizer"), tokenizer.get("normalizer")])
    if "ByteLevel" in rules:
        splitter = "smollm" if "Digits" in rules else "qwen2" if "Split" in rules else "gpt-2"
        if "{1,3}" in rules:
            # These two split text alike, but the first keeps a word whole if the vocabulary has it.
            splitter = "llama-bpe" if model.get("ignore_merges") else "dbrx"
        return {"model": "gpt2", "pre": splitter, "merges": list(map(" ".join, merges))}
    # A tokenizer that puts a space before every text would give different tokens in training and in play.
    if not model.get("byte_fallback") or "Prepend" in rules or "Metaspace" in rules:
        raise ValueError(f"its tokenizer is neither byte-level nor like Gemma's; {USE_GGUF}")
    # SentencePiece joins first the pair whose token scores best.
    ranks = {"".join(merge): rank for rank, merge in reversed(list(enumerate(merges)))}
    single_bytes = {f"<0x{byte:02X}>" for byte in range(256)}
    for number, token in enumerate(tokens):
        if token in single_bytes:
            kinds[number] = TokenType.BYTE
        elif _SPACE in token and kinds[number] == TokenType.USER_DEFINED:
            kinds[number] = TokenType.NORMAL
    scores = [-float(ranks.get(token, len(merges))) for token in tokens]
    return {"model": "llama", "pre": "default", "scores": scores, "add_space_prefix": False}
