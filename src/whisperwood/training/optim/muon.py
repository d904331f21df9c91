"""The Muon optimiser, for an adapter's thin matrices.

PyTorch's own works in bfloat16 a matrix at a time, which on most processors is slower than the step itself.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import torch

from whisperwood.training.optim.whitening import Whitener

_MOMENTUM = 0.85
# The learning rates suit base weights of this size, such as GPT-2's. Smaller weights get smaller steps.
_ROBUST_SIZE = 0.12


class Muon:
    """Each update is orthogonalised, so that common lessons do not outweigh rare ones."""

    def __init__(self, weights: Mapping[str, Any], whiteners: Mapping[str, Whitener], size: float) -> None:
        """`size` is the standard deviation of the base model's weights."""
        self._up_share = min(1.0, size / _ROBUST_SIZE)
        self._weights, self._whiteners = weights, whiteners
        self.momenta = {name: torch.zeros_like(weight) for name, weight in weights.items()}

    def step(self, rate: float) -> None:
        """`rate` is the typical change in one weight."""
        alike = defaultdict(list)
        for name, weight in self._weights.items():
            ahead = weight.grad.lerp(self.momenta[name].lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM)
            weight.grad = None
            up = "lora_B" in name
            wide, ahead = (weight.data.T, ahead.T) if up else (weight.data, ahead)
            alike[wide.shape[1], self._up_share if up else 1.0].append((wide, self._whiteners[name], ahead))
        for (width, share), group in alike.items():
            moves = _orthogonal(torch.stack([whiten(ahead) for _, whiten, ahead in group]))
            for (wide, whiten, _), move in zip(group, moves, strict=True):
                wide.sub_(whiten(move), alpha=share * rate * width**0.5)


def _orthogonal(matrices: Any) -> Any:
    """Five Newton-Schulz steps, which bring each singular value near 1."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = torch.baddbmm(matrices, -4.775 * gram + 2.0315 * gram @ gram, matrices, beta=3.4445)
    return matrices
