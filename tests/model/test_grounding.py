from model.grounding import Grounding


def test_a_spliced_question_is_told_from_one_that_follows_the_text(article):
    grounding, passage = Grounding(article), article.sentences[5]
    faithful = grounding.features("What did last winter's floods do?", passage)
    spliced = grounding.features("What is the ferry's winter mystery?", passage)
    names = ("new possessives", "words that no one sentence holds", "words not in the article")
    assert [faithful[name] for name in names] == [0, 0, 0]
    assert [spliced[name] for name in names] == [1, 1, 1]
    assert (faithful["share in copied runs"], spliced["share in copied runs"]) == (0.4, 0)
