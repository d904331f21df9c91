"""A Hugging Face tokenizer, written into a GGUF file."""

import json
from pathlib import Path
from typing import Any

from gguf import GGUFWriter, TokenType

from whisperwood.public.errors import BadInputError
from whisperwood.serving.folders import chat_template, optional_json, read_json


def write_vocabulary(writer: GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    options = optional_json(folder / "tokenizer_config.json")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_splitter(tokenizer, folder))

    # Models pad their embeddings to a round number of rows.
    tokens = [f"[PAD{number}]" for number in range(config["vocab_size"])]
    kinds = [TokenType.UNUSED] * len(tokens)
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = token, TokenType.NORMAL
    for added in tokenizer.get("added_tokens", []):
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])

    for role, add in (("bos", writer.add_bos_token_id), ("eos", writer.add_eos_token_id)):
        token = options.get(f"{role}_token")
        token = token["content"] if isinstance(token, dict) else token
        number = tokens.index(token) if token in tokens else config.get(f"{role}_token_id")
        if number is not None:
            add(number[0] if isinstance(number, list) else number)
    writer.add_add_bos_token('"SpecialToken"' in json.dumps(tokenizer.get("post_processor")))
    if template := chat_template(folder):
        writer.add_chat_template(template)


def _splitter(tokenizer: dict[str, Any], folder: Path) -> str:
    """llama.cpp's name for the way this tokenizer cuts text into words."""
    rules = json.dumps(tokenizer.get("pre_tokenizer"))
    if tokenizer["model"].get("type", "BPE") != "BPE" or "ByteLevel" not in rules:
        raise BadInputError(f"{folder}: only byte-level BPE tokenizers are converted; use a GGUF build")
    if "Digits" in rules:
        return "smollm"
    if "Split" in rules:
        return "llama-bpe" if "{1,3}" in rules else "qwen2"
    return "gpt-2"
