import json

import pytest
import torch
from safetensors.torch import load_file, save_file

from model import weights
from model.bertpgn.network import Config
from model.errors import FivewsError

SMALL = Config(encoder_layers=2, frozen_encoder_layers=1, language_model_layers=1, output_words=64)


@pytest.fixture
def saved(tmp_path):
    torch.manual_seed(0)
    network = weights.new_generator(SMALL)
    with torch.no_grad():
        for parameter in network.parameters():
            parameter += parameter.requires_grad * 0.02 * torch.randn_like(parameter)
    weights.save(network, tmp_path / weights.GENERATOR_FILE, [{"steps": 7}])
    return network


def test_weights_come_back_within_eight_bits(saved, tmp_path):
    torch.testing.assert_close(weights.load_generator(tmp_path).state_dict(), saved.state_dict(), atol=5e-3, rtol=0)
    assert weights.read_header(tmp_path / weights.GENERATOR_FILE)["runs"] == [{"steps": 7}]


def test_a_file_from_before_the_critic_opens_whole(saved, tmp_path):
    path = tmp_path / weights.GENERATOR_FILE
    expected = weights.load_generator(tmp_path).state_dict()
    header = {key: json.dumps(value) for key, value in weights.read_header(path).items()}
    older = {name: tensor.clone() for name, tensor in load_file(path).items() if not name.startswith("critic.")}
    save_file(older, path, header)
    opened = weights.load_generator(tmp_path)
    assert all(tensor.equal(expected[name]) for name, tensor in opened.state_dict().items() if "critic" not in name)
    assert not opened.critic(torch.ones(opened.critic[0].in_features)).any()


def test_a_changed_backbone_is_an_error(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "backbone_hashes", lambda config: {config.encoder: "another"})
    with pytest.raises(FivewsError, match="e5-small-v2 is not the version"):
        weights.load_generator(tmp_path)


def test_a_damaged_file_is_an_error(tmp_path):
    (tmp_path / weights.READER_FILE).write_text("version https://git-lfs.example/spec/v1")
    with pytest.raises(FivewsError, match="not a fivews weights file"):
        weights.load_reader(tmp_path)


def test_the_shipped_weights_are_small_and_say_how_they_were_trained():
    assert sum(file.stat().st_size for file in weights.SHIPPED.iterdir()) < 45 * 2**20
    for file in (weights.GENERATOR_FILE, weights.READER_FILE):
        runs = weights.read_header(weights.SHIPPED / file)["runs"]
        assert runs and all({"steps", "seed", "rate"} < run.keys() for run in runs)
