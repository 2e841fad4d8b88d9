"""A trained model on disk: a JSON description beside safetensors weights, and no pickle."""

from pathlib import Path
from typing import TypeVar

import msgspec
import torch
from safetensors.torch import load_model, save_file

_DESCRIPTION = "model.json"
_WEIGHTS = "weights.safetensors"

Description = TypeVar("Description")


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def write(folder: Path, description: object, network: torch.nn.Module) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _DESCRIPTION).write_bytes(msgspec.json.encode(description))
    # Copies, since cuDNN keeps an LSTM's weights as views of one buffer, which cannot be saved.
    weights = {
        name: w.to("cpu", copy=True).contiguous() for name, w in network.state_dict().items()
    }
    save_file(weights, folder / _WEIGHTS)


def read_description(folder: Path, shape: type[Description]) -> Description:
    return msgspec.json.decode((folder / _DESCRIPTION).read_bytes(), type=shape)


def read_weights(folder: Path, network: torch.nn.Module) -> None:
    load_model(network, folder / _WEIGHTS)
