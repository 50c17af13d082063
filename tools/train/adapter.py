"""An adapter's weights, as the GGUF file that llama.cpp loads."""

from pathlib import Path

import gguf
import torch
from torch import Tensor


def read(path: Path) -> dict[str, Tensor]:
    return {tensor.name: torch.tensor(tensor.data).float() for tensor in gguf.GGUFReader(path).tensors}


def write(adapter: dict[str, Tensor], path: Path) -> None:
    writer = gguf.GGUFWriter(path, "smollm3")
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    for name, weights in adapter.items():
        writer.add_tensor(name, weights.detach().half().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
