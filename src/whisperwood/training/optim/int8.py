"""Frozen weights multiplied in 8-bit integers, which is faster than float32 on an x86 processor."""

from typing import Any

import torch

_TINY = 1e-20
# AVX2 adds pairs of products in 16 bits, so the weights use only 7 bits to avoid overflow.
_WEIGHT_STEPS = 63
_INPUT_STEPS = 127
_CACHED_NUMBERS = 2**16


def available() -> bool:
    x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    return x86 and torch.backends.mkldnn.is_available() and hasattr(torch.ops.onednn, "qlinear_pointwise")


class _Product:
    """`rows @ weight`, for rows like `sample`.

    A few input channels are far larger than the rest. As in SmoothQuant, part of each channel's scale is
    moved into the weights. Each row is then quantised with its own scale.
    """

    def __init__(self, weight: Any, sample: Any) -> None:
        loudness = torch.nn.functional.normalize(sample, dim=1, eps=_TINY).norm(dim=0)
        loudness = loudness + 0.2 * loudness.mean() + _TINY
        shift = (loudness / (weight.norm(dim=1) + _TINY)).sqrt()
        shifted = weight.T * shift
        self._quieten = 1 / shift
        self._scales = shifted.abs().amax(1).clamp_min(_TINY) / _WEIGHT_STEPS
        self._zeros = torch.zeros(len(shifted), dtype=torch.long)
        whole = (shifted / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(whole, list(sample.shape))

    def __call__(self, rows: Any) -> Any:
        whole, peaks = torch.empty(rows.shape, dtype=torch.uint8), torch.empty(len(rows), 1)
        # A few rows at a time, so that all these passes stay in the processor's cache.
        few = max(1, _CACHED_NUMBERS // rows.shape[1])
        for some, rounded, peak in zip(rows.split(few), whole.split(few), peaks.split(few), strict=True):
            some = some * self._quieten
            torch.amax(some.abs(), 1, keepdim=True, out=peak).clamp_min_(_TINY)
            rounded.copy_(some.mul_(_INPUT_STEPS / peak).add_(128.5))
        inputs, weights = (whole, 1 / _INPUT_STEPS, 128), (self._packed, self._scales, self._zeros)
        plain_floats: tuple[Any, ...] = (None, 1.0, 0, torch.float32, "none", [], "")
        return torch.ops.onednn.qlinear_pointwise(*inputs, *weights, *plain_floats).mul_(peaks)


class Int8Weight:
    """One frozen matrix. Its forward and backward products are each calibrated on their first input."""

    def __init__(self, weight: Any) -> None:
        self._weight = weight
        self._ways: dict[bool, _Product] = {}

    def __call__(self, rows: Any) -> Any:
        return _Through.apply(rows, self)

    def multiply(self, rows: Any, *, backwards: bool) -> Any:
        if backwards not in self._ways:
            self._ways[backwards] = _Product(self._weight.T if backwards else self._weight, rows)
        return self._ways[backwards](rows)


class _Through(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, rows: Any, weight: Int8Weight) -> Any:
        context.weight = weight
        return weight.multiply(rows, backwards=False)

    @staticmethod
    def backward(context: Any, gradient: Any) -> tuple[Any, None]:
        return context.weight.multiply(gradient.contiguous(), backwards=True), None
