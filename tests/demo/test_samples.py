from demo.samples import samples


def test_each_sample_is_a_whole_article_with_a_headline():
    assert [sample.section for sample in samples()] == ["Local", "Science", "Business"]
    for sample in samples():
        assert sample.article.title and sample.article.title not in sample.article.text
        assert 450 <= len(sample.article.text.split()) <= 650
