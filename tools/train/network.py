"""SmolLM3 in PyTorch with a LoRA on its upper layers, read from the same quantised file that Belay runs."""

from dataclasses import dataclass
from pathlib import Path

import gguf
import torch
from frozen import FrozenLayer
from torch import Tensor
from torch.nn import functional

PARTS = ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down")
# SmolLM3 also uses these as its last layer.
EMBEDDINGS = "token_embd.weight"
# Every fourth layer of SmolLM3 has no rotary positions.
UNROTATED_EVERY = 4

# The keys and values of each layer, as (1, heads, tokens, width). They are kept in 16 bits, as llama.cpp keeps them.
Memory = list[tuple[Tensor, Tensor]]


@dataclass(frozen=True)
class Shape:
    layers: int
    heads: int
    key_heads: int
    rope_base: float
    epsilon: float


class Network:
    def __init__(self, path: Path, adapted_layers: int, rank: int) -> None:
        reader = gguf.GGUFReader(path)
        keys = (
            "block_count",
            "attention.head_count",
            "attention.head_count_kv",
            "rope.freq_base",
            "attention.layer_norm_rms_epsilon",
        )
        self.shape = Shape(*(reader.fields[f"smollm3.{key}"].contents() for key in keys))
        upper = range(self.shape.layers - adapted_layers, self.shape.layers)
        adapted = [f"blk.{layer}.{part}.weight" for layer in upper for part in PARTS]
        self.norms: dict[str, Tensor] = {}
        self.frozen: dict[str, FrozenLayer] = {}
        for tensor in reader.tensors:
            values = torch.tensor(gguf.dequantize(tensor.data, tensor.tensor_type))
            if tensor.name == EMBEDDINGS:
                self.embeddings = values.half()
            if values.dim() == 1:
                self.norms[tensor.name] = values
            else:
                self.frozen[tensor.name] = FrozenLayer(values, passes_gradients=tensor.name in (*adapted, EMBEDDINGS))
        self.adapter: dict[str, Tensor] = {}
        for name in adapted:
            outputs, inputs = self.frozen[name].shape
            self.adapter[f"{name}.lora_a"] = (torch.randn(rank, inputs) / (3 * inputs) ** 0.5).requires_grad_()
            self.adapter[f"{name}.lora_b"] = torch.zeros(outputs, rank, requires_grad=True)

    def remember(self, openings: list[list[int]]) -> list[Memory]:
        """Reads each opening without the adapter, so that it need be read only once."""
        return self._run(openings, [[] for _ in openings], is_adapted=False)[1]

    def loss(self, texts: list[list[int]], memories: list[Memory], reply_lengths: list[int]) -> Tensor:
        """The summed loss on the last tokens of each text, which follows its opening's memory."""
        hidden = self._run([text[:-1] for text in texts], memories, is_adapted=True)[0]
        each = hidden.split([len(text) - 1 for text in texts])
        before_replies = torch.cat([own[-length:] for own, length in zip(each, reply_lengths, strict=True)])
        wanted = [token for text, length in zip(texts, reply_lengths, strict=True) for token in text[-length:]]
        logits = self.frozen[EMBEDDINGS](self._normed(before_replies, "output_norm"))
        return functional.cross_entropy(logits, torch.tensor(wanted), reduction="sum")

    def _run(self, texts: list[list[int]], memories: list[Memory], is_adapted: bool) -> tuple[Tensor, list[Memory]]:
        lengths = [len(text) for text in texts]
        starts = [memory[0][0].shape[2] if memory else 0 for memory in memories]
        spans = [torch.arange(start, start + length) for start, length in zip(starts, lengths, strict=True)]
        masks = [torch.arange(int(span[-1]) + 1) <= span[:, None] for span in spans]
        hidden = self.embeddings[[token for text in texts for token in text]].float()
        turns = self._turns(torch.cat(spans), hidden.shape[1] // self.shape.heads)
        kept: list[Memory] = [[] for _ in texts]

        def linear(values: Tensor, layer: int, part: str) -> Tensor:
            name = f"blk.{layer}.{part}.weight"
            result = self.frozen[name](values)
            if is_adapted and f"{name}.lora_a" in self.adapter:
                down, up = (self.adapter[f"{name}.lora_{half}"] for half in "ab")
                result = torch.addmm(result, values @ down.T, up.T)
            return result

        for layer in range(self.shape.layers):
            normed = self._normed(hidden, f"blk.{layer}.attn_norm")
            queries, keys, values = (
                linear(normed, layer, part).unflatten(1, (-1, 2 * turns.shape[2])) for part in PARTS[:3]
            )
            if (layer + 1) % UNROTATED_EVERY:
                queries, keys = _rotated(queries, turns), _rotated(keys, turns)
            attended = []
            pieces = (whole.transpose(0, 1)[None].split(lengths, dim=2) for whole in (queries, keys, values))
            for index, (query, key, value) in enumerate(zip(*pieces, strict=True)):
                if not is_adapted:
                    kept[index].append((key.half(), value.half()))
                if memories[index]:
                    key = torch.cat([memories[index][layer][0], key], dim=2)
                    value = torch.cat([memories[index][layer][1], value], dim=2)
                attended.append(
                    functional.scaled_dot_product_attention(query, key, value, masks[index], enable_gqa=True)
                )
            hidden = hidden + linear(torch.cat(attended, dim=2)[0].transpose(0, 1).flatten(1), layer, "attn_output")
            normed = self._normed(hidden, f"blk.{layer}.ffn_norm")
            gated = functional.silu(linear(normed, layer, "ffn_gate")) * linear(normed, layer, "ffn_up")
            hidden = hidden + linear(gated, layer, "ffn_down")
        return hidden, kept

    def _normed(self, hidden: Tensor, name: str) -> Tensor:
        weight = self.norms[f"{name}.weight"]
        return functional.rms_norm(hidden, list(weight.shape), weight, self.shape.epsilon)

    def _turns(self, positions: Tensor, head_width: int) -> Tensor:
        angles = positions[:, None, None] * self.shape.rope_base ** (-torch.arange(0, head_width, 2) / head_width)
        return torch.polar(torch.ones_like(angles), angles)

    def set_adapter(self, given: dict[str, Tensor]) -> None:
        for name, weights in self.adapter.items():
            weights.data.copy_(given[name])


def _rotated(heads: Tensor, turns: Tensor) -> Tensor:
    """In a GGUF file, neighbouring rows turn against each other."""
    pairs = torch.view_as_complex(heads.unflatten(2, (-1, 2)))
    return torch.view_as_real(pairs * turns).flatten(2)
