import pytest

from model.evaluation import answers


def test_word_f1_ignores_case_punctuation_and_articles():
    assert answers.word_f1("The Orrin bridge,", "orrin bridge") == 1
    assert answers.word_f1("about 4,000 vehicles", "4,000") == pytest.approx(2 * 2 / (4 + 2))


def test_a_span_is_found_again_in_cleaned_text():
    assert answers.relocated("A  b\xad.  Orrin bridge", "A b. Orrin bridge", (8, 13)) == (5, 10)


def test_the_table_has_every_measure_for_us_and_the_backbone(pipeline, data):
    rows = {row["measure"]: row for row in answers.table(pipeline, data, None)}
    assert len(rows) == 6
    assert rows["passage holds the answer"]["fivews"] == rows["passage holds the answer"]["untouched backbone"] == 1
    assert rows["right side"]["untouched backbone"] is None
