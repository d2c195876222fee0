"""Whether a passage bears out or contradicts a statement, by a published inference model tuned on news."""

import re
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from model.backbone import load_tokenizer
from model.bert import Bert
from model.bertjoint.network import Config
from model.bertjoint.reader import Reader
from model.bertjoint.windows import CLS, PAD, SEP, WINDOW_TOKENS
from model.devices import ready_to_run
from model.lowrank import adapt, merge
from model.tokens import Tokens, padded
from model.yesno.detector import VERBS
from model.yesno.relevance import Floats

CONFIG = Config("cross-encoder/nli-MiniLM2-L6-H768", frozen_layers=2, rank=16)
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


def pair(passage: str, statement: str, tokenizer: Tokenizer) -> list[int]:
    premise, claim = (Tokens.of(text, tokenizer).ids[:WINDOW_TOKENS] for text in (passage, statement))
    return [CLS, *premise, SEP, SEP, *claim, SEP]


class Inference(nn.Module):
    def __init__(self, config: Config, bert: Bert) -> None:
        super().__init__()
        self.config, self.bert = config, bert.requires_grad_(False)
        adapt(bert.layers[config.frozen_layers :].requires_grad_(True), config.rank)
        self.dense = nn.Linear(bert.shape.width, bert.shape.width).requires_grad_(False)
        self.out_proj = nn.Linear(bert.shape.width, len(YES_NO_NEITHER))

    def forward(self, pairs: Sequence[list[int]]) -> Tensor:
        """[pairs, 3]: bears it out, contradicts it, neither."""
        ids = padded(pairs, PAD, self.dense.weight.device)
        positions = torch.arange(ids.shape[1], device=ids.device)
        states, _ = self.bert(self.bert.embed(ids, positions, self.bert.types.weight[0]), ids != PAD)
        return self.out_proj(self.dense(states[:, 0]).tanh()).float()[:, YES_NO_NEITHER]


class Entailment:
    def __init__(self, network: Inference, beside: Reader) -> None:
        """On the reader's device and in its number format."""
        merge(network)
        ready_to_run(network, beside.device, beside.network.span.weight.dtype)
        self.network, self.tokenizer = network, load_tokenizer(network.config.backbone)

    @torch.inference_mode()
    def logits(self, passages: Sequence[str], statement: str) -> Floats:
        pairs = [pair(passage, statement, self.tokenizer) for passage in passages]
        found = torch.empty(len(pairs), len(YES_NO_NEITHER))
        for batch in torch.tensor([len(ids) for ids in pairs]).argsort(stable=True).split(BATCH):
            found[batch] = self.network([pairs[i] for i in batch]).cpu()
        return found.numpy()
