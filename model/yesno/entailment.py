"""Whether a passage bears out or contradicts a statement, by a published inference model that is used as it is."""

import re
from collections.abc import Sequence
from hashlib import sha256

import torch
from torch import nn

from model.backbone import load_bert, load_checkpoint, load_tokenizer
from model.bertjoint.reader import Reader
from model.bertjoint.windows import CLS, PAD, SEP, WINDOW_TOKENS
from model.devices import ready_to_run
from model.tokens import Tokens, padded
from model.yesno.detector import VERBS
from model.yesno.relevance import Floats

BACKBONE, LAYERS = "cross-encoder/nli-MiniLM2-L6-H768", 6
BATCH = 12
YES_NO_NEITHER = [1, 0, 2]  # its labels are contradiction, entailment and neutral
OPENING_VERB = re.compile(rf"(^\W*|[,:;.] )(?:{'|'.join(sorted(VERBS))}|ca|wo)(?:n['’]?t|not)? ", re.IGNORECASE)


def asks_for_opinion(question: str) -> bool:
    opening = OPENING_VERB.search(question)
    return bool(opening and "should" in opening[0].lower())


def as_statement(question: str) -> str:
    """The question without its opening verb. The model forgives the grammar, but not a question left as it is."""
    statement = OPENING_VERB.sub(r"\1", question, count=1).rstrip("?!. ")
    if asks_for_opinion(question):  # no passage entails "The city close the road", but one can show support
        statement = f"They support the idea that {statement}"
    return f"{statement[:1].upper()}{statement[1:]}."


class Entailment:
    def __init__(self, beside: Reader) -> None:
        """On the reader's device and in its number format."""
        self.device, self.tokenizer, self.bert = beside.device, load_tokenizer(BACKBONE), load_bert(BACKBONE, LAYERS)
        ready_to_run(self.bert, self.device, beside.network.span.weight.dtype)
        width, checkpoint = self.bert.shape.width, load_checkpoint(BACKBONE)
        self.head = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 3))
        for layer, name in ((self.head[0], "dense"), (self.head[2], "out_proj")):
            layer.load_state_dict({part: checkpoint[f"classifier.{name}.{part}"] for part in ("weight", "bias")})
        self.head.to(self.device)
        self.digest = sha256(checkpoint["classifier.dense.weight"].numpy().tobytes()).hexdigest()  # retraining shows

    @torch.inference_mode()
    def logits(self, passages: Sequence[str], statement: str) -> Floats:
        """[passages, 3]: bears it out, contradicts it, neither."""
        claim, *premises = (Tokens.of(text, self.tokenizer).ids[:WINDOW_TOKENS] for text in (statement, *passages))
        rows = [[CLS, *premise, SEP, SEP, *claim, SEP] for premise in premises]
        found = torch.empty(len(rows), 3)
        for batch in torch.tensor([len(row) for row in rows]).argsort(stable=True).split(BATCH):
            ids = padded([rows[i] for i in batch], PAD, self.device)
            positions = torch.arange(ids.shape[1], device=self.device)
            states, _ = self.bert(self.bert.embed(ids, positions, self.bert.types.weight[0]), ids != PAD)
            found[batch] = self.head(states[:, 0].float()).cpu()
        return found[:, YES_NO_NEITHER].numpy()
