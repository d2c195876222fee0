"""Where the networks run, and in which number format."""

from functools import cache

import torch

from model.errors import FivewsError


def find_device(name: str | None = None) -> torch.device:
    """The named device, else CUDA or MPS where torch finds one, else the CPU."""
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
