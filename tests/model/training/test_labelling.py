import re

import pytest

from model.errors import FivewsError
from model.training import judged, labelling, own_labels
from model.training.datasets import read_rows


@pytest.fixture
def sheet(pipeline, data, tmp_path):
    path = tmp_path / "sheet.txt"
    labelling.write_sheet(pipeline, list(read_rows(data / "news" / "articles.train.jsonl.gz")), path)
    return path


def test_a_judges_lines_become_labels_without_the_articles_text(sheet, data, article, tmp_path, monkeypatch):
    asked = re.findall(r"^#\d+ (.+?)   \(for", sheet.read_text(), re.MULTILINE)
    lines = ["1 - B | Why did Orrin close its bridge?", "2 1-2 ok", "3 6-6 P S"]
    sheet.with_suffix(".marks").write_text("\n".join([*lines, *(f"{n} - N" for n in range(4, len(asked) + 1))]))
    labels = tmp_path / "labels.jsonl.gz"
    labelling.collect(sheet, labels)
    assert "Shop owners fear that they" not in str(list(read_rows(labels)))

    monkeypatch.setattr(own_labels, "labels_file", lambda split: labels)
    (row,) = judged.judged_questions(data, "train")
    broken, good, elsewhere, *_ = row.labels
    assert [verdict.question for verdict in row.labels] == asked
    assert (broken.good, broken.better) == (False, "Why did Orrin close its bridge?")
    assert good.introductory and good.answer == article.paragraphs[0]
    assert elsewhere.marks == {"A", "P", "S"}


@pytest.mark.parametrize("line", ["2 1-1 ok", "1 1-99 ok", "1 1-1 fine", "1 - N"])
def test_a_wrong_or_missing_line_is_refused(sheet, tmp_path, line):
    sheet.with_suffix(".marks").write_text(line)
    with pytest.raises(FivewsError, match="is not as"):
        labelling.collect(sheet, tmp_path / "labels.jsonl.gz")
