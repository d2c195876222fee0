import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from model.weights import load_inference
from model.yesno.entailment import CONFIG, Entailment

BACKBONE = CONFIG.backbone


def test_a_folder_with_no_changes_to_it_gets_the_published_model(pipeline, tmp_path):
    statement = "The bridge is closed."
    passages = ["Police shut the bridge on Monday.", "The bridge is open as usual.", "Tolls may rise on the bridge."]
    reference = AutoModelForSequenceClassification.from_pretrained(BACKBONE)
    inputs = AutoTokenizer.from_pretrained(BACKBONE)(passages, [statement] * 3, padding=True, return_tensors="pt")
    columns = [reference.config.label2id[label] for label in ("entailment", "contradiction", "neutral")]
    with torch.no_grad():
        expected = reference(**inputs).logits[:, columns].numpy()
    found = Entailment(load_inference(tmp_path), pipeline.reader).logits(passages, statement)
    assert found[:2].argmax(1).tolist() == [0, 1]
    np.testing.assert_allclose(found, expected, atol=0.5)  # ours may run in 8 bits
