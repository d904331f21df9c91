"""Attention over a tree of tokens, registered with transformers under `NAME`."""

from typing import Any

import numpy as np
import torch
from transformers import AttentionInterface

NAME = "tree"

_BLOCK = 96

# For a block of queries: the indices of the keys that any of them attends to, and the mask over those keys.
Block = tuple[Any, Any]


def blocks(parents: list[int], device: Any, dtype: Any, window: int | None) -> list[Block]:
    """A token sees its ancestors, and with a `window` only the nearest of them."""
    sees = np.eye(len(parents), dtype=bool)
    for node, parent in enumerate(parents):
        if parent >= 0:
            sees[node] |= sees[parent]
    if window:
        depth = sees.sum(axis=1)
        sees &= depth[:, None] - depth < window
    found = []
    for start in range(0, len(parents), _BLOCK):
        rows = slice(start, start + _BLOCK)
        seen = np.asarray(sees[rows].any(axis=0))
        # A CPU kernel is compiled for each shape, so the keys are padded to a multiple of 32, and masked.
        seen[np.flatnonzero(~seen)[: -seen.sum() % 32]] = True
        mask = torch.from_numpy(np.where(sees[rows][:, seen], 0.0, -np.inf)).to(device, dtype)
        found.append((torch.from_numpy(np.flatnonzero(seen)).to(device), mask))
    return found


def _tree_attention(module: Any, query: Any, key: Any, value: Any, *_: Any, **given: Any) -> tuple[Any, None]:
    """Attention whose cost follows the depth of the tree, not the length of the pack."""
    seen, masks = zip(*given["blocks"](given.get("sliding_window")), strict=True)
    dtype = masks[0].dtype
    scale = given.get("scaling") or query.shape[-1] ** -0.5
    # Indexing with `[0]` would copy the gradient, which `squeeze` does not.
    query, key, value = (part.squeeze(0).to(dtype) for part in (query * scale, key, value))
    heads, _tokens, width = query.shape
    shared = key.shape[0]
    # One `index_select` serves all the blocks, since each call allocates a gradient for the whole pack.
    keys, values = (
        part.index_select(1, torch.cat(seen)).split([*map(len, seen)], 1) for part in (key, value)
    )
    parts = []
    for asking, key, value, mask in zip(query.split(_BLOCK, dim=1), keys, values, masks, strict=True):
        scores = asking.reshape(shared, -1, width) @ key.transpose(1, 2)
        shares = (scores.view(heads, *mask.shape) + mask).softmax(-1)
        mixed = shares.view(shared, -1, key.shape[1]) @ value
        parts.append(mixed.view(heads, -1, width).transpose(0, 1))
    return torch.cat(parts)[None], None


AttentionInterface.register(NAME, _tree_attention)
