"""Evening out the directions in which a layer's inputs and gradients vary.

A few directions carry nearly all of their size and are alike for every token. Left alone, these take up
each step, and a model learns what is usual long before it learns what depends on the prompt.
"""

from typing import Any

import torch

_DIRECTIONS = 128


class Whitener:
    """Shrinks the strongest directions of `sample`'s rows until they are no stronger than the next."""

    def __init__(self, sample: Any) -> None:
        count = min(_DIRECTIONS, min(sample.shape) // 4)
        _, strengths, self._directions = torch.svd_lowrank(sample.float(), q=count, niter=1)
        self._removed = 1 - (strengths[-1] + 1e-12) / (strengths + 1e-12)

    def __call__(self, rows: Any) -> Any:
        return torch.addmm(rows, rows @ self._directions * self._removed, self._directions.T, alpha=-1)
