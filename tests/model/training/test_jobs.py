import pytest

from model import weights
from model.errors import FivewsError
from model.pipeline import Pipeline
from model.training import jobs
from model.training.jobs import Job, run_job


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(jobs, "BATCH_TOKENS", dict.fromkeys(jobs.FILES, 200))


def test_training_goes_on_from_the_shipped_weights_and_the_product_runs_on_the_result(data, tmp_path, article):
    out = tmp_path / "out"
    for network, file in (("generator", weights.GENERATOR_FILE), ("reader", weights.READER_FILE)):
        record = run_job(Job(network, data, out, weights.SHIPPED, steps=1))
        assert weights.read_header(out / file)["runs"] == [*weights.read_header(weights.SHIPPED / file)["runs"], record]
    assert len(Pipeline(out).suggest(article).questions) >= 3


def test_the_entailment_model_is_tuned_from_its_backbone(data, tmp_path):
    record = run_job(Job("entailment", data, tmp_path / "out", weights.SHIPPED, steps=2))
    assert weights.read_header(tmp_path / "out" / weights.ENTAILMENT_FILE)["runs"] == [record]
    assert not weights.load_inference(tmp_path / "out").out_proj.bias.equal(weights.new_inference().out_proj.bias)


def test_training_from_the_backbones_starts_a_new_history(data, tmp_path):
    record = run_job(Job("generator", data, tmp_path / "out", None, steps=1))
    assert weights.read_header(tmp_path / "out" / weights.GENERATOR_FILE)["runs"] == [record]


def test_another_runs_checkpoint_is_not_resumed(data, tmp_path):
    run_job(Job("reader", data, tmp_path / "out", None, steps=1))
    with pytest.raises(FivewsError, match="another run's"):
        run_job(Job("reader", data, tmp_path / "out", weights.SHIPPED, steps=2))


def test_trained_weights_are_never_overwritten(data, tmp_path):
    (tmp_path / weights.READER_FILE).write_text("hours of work")
    for out in (tmp_path, weights.SHIPPED):
        with pytest.raises(FivewsError, match="would replace"):
            run_job(Job("reader", data, out, weights.SHIPPED))
    assert (tmp_path / weights.READER_FILE).read_text() == "hours of work"


def test_a_missing_data_file_is_named(tmp_path):
    with pytest.raises(FivewsError, match=r"questions\.train\.jsonl\.gz"):
        run_job(Job("reader", tmp_path, tmp_path / "out", weights.SHIPPED))
