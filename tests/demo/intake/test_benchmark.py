import gzip
import json

import pytest

from demo.intake.benchmark import score_folder


def test_a_refused_page_costs_recall_but_not_precision(tmp_path, story, paragraphs):
    (tmp_path / "whole.html.gz").write_bytes(gzip.compress(f"<article><p>{'<p>'.join(paragraphs)}".encode()))
    (tmp_path / "empty.html.gz").write_bytes(gzip.compress(b"<html></html>"))
    (tmp_path / "gold.json").write_text(json.dumps({page: {"text": story.text} for page in ("whole", "empty")}))
    scores = score_folder(tmp_path)
    assert (scores["precision"], scores["recall"], scores["F1"]) == pytest.approx((1, 1 / 2, 2 / 3))
