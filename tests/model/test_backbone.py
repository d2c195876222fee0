import pytest
import torch
from transformers import AutoModel

from model.backbone import load_bert, load_tokenizer
from model.bertjoint.network import Config as ReaderConfig
from model.bertpgn.network import Config as GeneratorConfig


@pytest.mark.parametrize("name", [GeneratorConfig.encoder, ReaderConfig.backbone])
@torch.no_grad()
def test_our_layers_equal_the_reference_implementation(name):
    ids = torch.tensor([load_tokenizer(name).encode("The ferry to Orrin costs $4.60.").ids])
    expected = AutoModel.from_pretrained(name, dtype=torch.float32)(ids, output_hidden_states=True).hidden_states[3]
    bert = load_bert(name, 3)
    states, _ = bert(bert.embed(ids, torch.arange(ids.shape[1]), bert.types.weight[0]), ids >= 0)
    torch.testing.assert_close(states, expected, atol=1e-4, rtol=0)
