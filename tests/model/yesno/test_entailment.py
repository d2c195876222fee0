import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from model.yesno.entailment import BACKBONE


def test_it_agrees_with_the_reference_implementation(pipeline):
    statement = "The bridge is closed."
    passages = ["Police shut the bridge on Monday.", "The bridge is open as usual.", "Tolls may rise on the bridge."]
    reference = AutoModelForSequenceClassification.from_pretrained(BACKBONE)
    inputs = AutoTokenizer.from_pretrained(BACKBONE)(passages, [statement] * 3, padding=True, return_tensors="pt")
    columns = [reference.config.label2id[label] for label in ("entailment", "contradiction", "neutral")]
    with torch.no_grad():
        expected = reference(**inputs).logits[:, columns].numpy()
    found = pipeline.voter.models.entailment.logits(passages, statement)
    assert found[:2].argmax(1).tolist() == [0, 1]
    np.testing.assert_allclose(found, expected, atol=0.5)  # ours may run in 8 bits
