import pytest
import torch
from torch import nn

from model.quantise import Int8Linear


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@torch.no_grad()
def test_eight_bit_products_are_close_and_do_not_depend_on_other_tokens(dtype):
    torch.manual_seed(0)
    linear, x = nn.Linear(64, 32), torch.randn(4, 100, 64)
    x[0] *= 1000
    exact, quantised = linear(x)[1:], Int8Linear(linear.to(dtype))
    found = quantised(x.to(dtype))
    torch.testing.assert_close(found[1:].float(), exact, atol=0.05, rtol=0)
    assert torch.equal(quantised(x[1:2].to(dtype)), found[1:2])
