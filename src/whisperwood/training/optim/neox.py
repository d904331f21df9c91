"""Keeping Pythia's attention steady.

In the dimensions without rotary embedding, its keys are nearly constant at about 40 and its queries reach
700. The least change in those keys, by rounding or by training, therefore swings the attention.
"""

from typing import Any

import torch


def steady(model: Any) -> Any:
    """Zeroes those keys' bias, which softmax cancels. Returns a mask of the QKV rows that may be trained."""
    attention = model.base_model.layers[0].attention
    free = torch.ones(model.config.num_attention_heads, 3, attention.head_size, device=model.device)
    free[:, 1, attention.rotary_ndims :] = 0
    for layer in model.base_model.layers:
        layer.attention.query_key_value.bias.data *= free.flatten()
    return free.flatten()
