"""Keeping Pythia's attention steady.

Where its keys are not rotated they barely vary around a bias near 40, and its queries there reach 700.
So the least change in those keys, by rounding or by a step of training, swings the attention.
"""

from typing import Any

import torch


def steady(model: Any) -> Any:
    """Drop that bias, which softmax cancels. Gives 1 for each fused row that an adapter may move."""
    attention = model.base_model.layers[0].attention
    free = torch.ones(model.config.num_attention_heads, 3, attention.head_size, device=model.device)
    free[:, 1, attention.rotary_ndims :] = 0
    for layer in model.base_model.layers:
        layer.attention.query_key_value.bias.data *= free.flatten()
    return free.flatten()
