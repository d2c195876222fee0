"""Where the networks run, and in which number format."""

from functools import cache

import torch
from torch import nn

from model.errors import FivewsError
from model.quantise import quantise


def find_device(name: str | None = None) -> torch.device:
    """The named device, else CUDA or MPS where torch finds one, else the CPU."""
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for every shape, and ours seldom come again
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise FivewsError(f"There is no device {name!r} here: leave --device out, or give --device cpu.") from error


@cache
def fastest_format(device: torch.device) -> torch.dtype:
    """bfloat16 is four times faster than float32 on CPUs that have instructions for it, and far slower on the rest."""
    if device.type != "cpu":
        native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float32
    # The public way to ask is newer than torch 2.8, which ZeroGPU has.
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def ready_to_run(network: nn.Module, device: torch.device, dtype: torch.dtype) -> None:
    """Change the network in place, after which it can't be trained."""
    network.eval().requires_grad_(False).to(device, dtype)
    if device.type == "cpu" and torch.cpu._is_vnni_supported():  # without it, 8-bit products are far slower
        quantise(network)
