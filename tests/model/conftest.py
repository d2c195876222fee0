import gzip
import json

import pytest
import torch

from model.backbone import load_tokenizer
from model.bert import Bert, Shape
from model.bertpgn.network import BertPgn, Config
from model.segment import make_article


@pytest.fixture(scope="session")
def article(brief):
    return make_article(brief, "Orrin closes its only bridge")


@pytest.fixture(scope="session")
def tokenizer():
    return load_tokenizer(Config.encoder)


@pytest.fixture
def tiny_generator(tokenizer):
    """Makes a small untrained BERTPGN that can generate a dozen words and must copy the rest."""

    def make(*, jolt=0.0, own_width=32, **settings):
        torch.manual_seed(0)
        words = sorted(tokenizer.encode("? what why who how is did the of in say to", add_special_tokens=False).ids)
        config = Config(
            frozen_encoder_layers=0, decoder_inner=32, output_words=len(words), question_tokens=8, dropout=0, **settings
        )
        encoder, language_model = (Bert(Shape(30522, 512, 2, 2, width, 2, 32)) for width in (32, own_width))
        network = BertPgn(config, encoder, language_model)
        with torch.no_grad():
            network.vocabulary.copy_(torch.tensor(words))
            for bert in (encoder, language_model):
                bert.words.weight /= 10
            for parameter in network.parameters():  # many start at zero, which would hide a fault
                parameter += jolt * torch.randn_like(parameter)
        return network.eval()

    return make


@pytest.fixture
def data(tmp_path, article):
    """A data folder of one article."""

    def write(name, *rows):
        path = tmp_path / "data" / f"{name}.jsonl.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))

    year = article.text.index("1931")
    row = {"id": "orrin", "title": article.title, "text": article.text, "sentences": article.sentences}
    questions = [
        {"kind": "intro", "question": "Why did Orrin close its bridge?", "passage": article.sentences[0], "span": None},
        {"kind": "long", "question": "What do shop owners fear?", "passage": article.sentences[3], "span": None},
        {"kind": "short", "question": "When was it built?", "passage": article.sentences[4], "span": [year, year + 4]},
        {"kind": "yes", "question": "Will Orrin have a ferry?", "passage": article.sentences[2], "span": None},
        {"kind": "none", "question": "Who built the bridge?", "passage": None, "span": None},
    ]
    for split in ("train", "dev"):
        write(f"news/questions.{split}", {**row, "questions": questions})
    votes = [{"vote": "yes", "passage": article.sentences[0]}]
    write("news/votes.train", {**row, "questions": [{"question": "Is the bridge unsafe?", "votes": votes}]})
    write("news/articles.train", row)
    write(
        "news/newsqa.dev",
        {**row, "questions": [{"question": "When was the bridge built?", "spans": [[year, year + 4]]}]},
    )
    context = {"title": "Ferry", "context": "A ferry carries people over water.", "span": None}
    for name, kind in (("nq", "long"), ("squad_du", "long"), ("boolq", "yes")):
        write(f"qa/{name}.train", {**context, "kind": kind, "question": "does a ferry carry people"})
    write(
        "qa/nq.dev",
        *(
            {**context, "question": "what does a ferry carry", **kind}
            for kind in ({"kind": "long"}, {"kind": "short", "span": [16, 22]})
        ),
    )
    write("qa/squad_du.test", {**context, "kind": "long", "question": "What does a ferry carry?"})
    write(
        "news/cnn_highlights",
        {"id": "orrin", "text": f"ORRIN (CNN) -- {article.text}", "highlights": ["The bridge is shut"]},
    )
    return tmp_path / "data"
