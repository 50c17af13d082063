"""The base model's matrices, multiplied in 8 bits, which is about twice as fast as the fastest floats."""

import os

import torch
from torch import Tensor

MIXED_COLUMNS = 128
LARGEST_WEIGHT = 127
PROCESSOR = torch.cpu.get_capabilities()
MIXING_TYPE = torch.bfloat16 if PROCESSOR.get("avx512_bf16") else torch.float32

torch.backends.quantized.engine = "onednn"
# oneDNN keeps a kernel for each length of input, and by default so many that memory runs out.
os.environ.update(ONEDNN_PRIMITIVE_CACHE_CAPACITY="16", LRU_CACHE_CAPACITY="16")


def _hadamard_matrix() -> Tensor:
    pair = torch.tensor([[1.0, 1.0], [1.0, -1.0]])
    matrix = pair
    while len(matrix) < MIXED_COLUMNS:
        matrix = torch.kron(matrix, pair)
    return matrix


HADAMARD = _hadamard_matrix()


def _mixed(rows: Tensor) -> Tensor:
    """Spreads a large value over its neighbours, so that rounding spares the small ones.

    Dot products of mixed rows are MIXED_COLUMNS times as large.
    """
    return (rows.reshape(-1, MIXED_COLUMNS) @ HADAMARD.to(rows.dtype)).view(rows.shape).float()


def _largest_of_each(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(1), -rows.amin(1)).clamp_min(1e-20)


class IntegerMatrix:
    """It takes half the memory of a PackedMatrix, but is fast only with AVX-512's 8-bit instructions."""

    def __init__(self, weights: Tensor) -> None:
        self._weights, scales = _rounded(_mixed(weights))
        self._scales = scales.T / MIXED_COLUMNS

    def times(self, rows: Tensor) -> Tensor:
        rounded, scales = _rounded(_mixed(rows.to(MIXING_TYPE)))
        return torch._int_mm(rounded, self._weights.T).mul(scales).mul_(self._scales)


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """The rows in 8 bits, and the scale of each. It overwrites them."""
    scales = _largest_of_each(rows)[:, None] / LARGEST_WEIGHT
    return rows.div_(scales).round_().to(torch.int8), scales


class PackedMatrix:
    def __init__(self, weights: Tensor) -> None:
        mixed = _mixed(weights) / MIXED_COLUMNS
        scales = _largest_of_each(mixed).double() / LARGEST_WEIGHT
        rounded = torch.quantize_per_channel(mixed, scales, torch.zeros(len(mixed), dtype=torch.long), 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(rounded, None)

    def times(self, rows: Tensor) -> Tensor:
        mixed = _mixed(rows.to(MIXING_TYPE))
        # PyTorch rounds all rows to one scale, so each is first brought to the same size.
        sizes = _largest_of_each(mixed)[:, None]
        product: Tensor = torch.ops.quantized.linear_dynamic(mixed.div_(sizes), self._packed, reduce_range=True)
        return product.mul_(sizes)


RoundedMatrix = IntegerMatrix if PROCESSOR.get("avx512_vnni") else PackedMatrix


class FrozenLayer:
    """A linear layer that is not trained, but may pass gradients back."""

    def __init__(self, weights: Tensor, passes_gradients: bool) -> None:
        self.shape = weights.shape
        self._forward = RoundedMatrix(weights)
        self._backward = RoundedMatrix(weights.T) if passes_gradients else None

    def __call__(self, rows: Tensor) -> Tensor:
        result = self._forward.times(rows.detach())
        backward = self._backward
        if backward is None or not rows.requires_grad:
            return result
        joined: Tensor = _Joined.apply(rows, result, backward)
        return joined


class _Joined(torch.autograd.Function):  # type: ignore[misc]
    """Ties a product to the rows that it came from, since PyTorch has no gradient for an 8-bit product."""

    @staticmethod
    def forward(
        context: torch.autograd.Function, _rows: Tensor, product: Tensor, backward: IntegerMatrix | PackedMatrix
    ) -> Tensor:
        context.matrix = backward
        return product

    @staticmethod
    def backward(context: torch.autograd.Function, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.matrix.times(gradient), None, None
