"""The trained generator at work: an article and prompts in, spelled questions out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from model.article import Article
from model.backbone import load_tokenizer
from model.bertpgn.inputs import PAD, Batch, Context, Framer
from model.bertpgn.network import BertPgn
from model.bertpgn.prompts import Prompt
from model.bertpgn.search import IMPOSSIBLE, search
from model.bertpgn.surface import Piece, Surface
from model.devices import ready_to_run
from model.reading import Beam, Trace
from model.stopwatch import stage
from model.tokens import padded
from model.words import FUNCTION_WORDS

CONTEXT_TOKENS = 400


@dataclass(frozen=True)
class Draft:
    question: str
    prompt: Prompt
    trace: Trace
    marks: Sequence[float]  # the critic's log-odds


class Generator:
    def __init__(self, network: BertPgn, device: torch.device, dtype: torch.dtype) -> None:
        ready_to_run(network, device, dtype)
        self.network = network
        self.tokenizer = load_tokenizer(network.config.encoder)
        numbers = self.tokenizer.get_vocab()
        self.pieces = sorted(numbers, key=numbers.__getitem__)
        self.common = {piece for piece, lower in zip(self.pieces, network.usually_lower.tolist(), strict=True) if lower}
        content = [piece.isalpha() and len(piece) > 3 and piece not in FUNCTION_WORDS for piece in self.pieces]
        self.once_only = torch.tensor(content, device=device)

    @stage("search")
    @torch.inference_mode()
    def write(
        self,
        article: Article,
        prompts: Sequence[Prompt],
        floor: float = IMPOSSIBLE,
        context_tokens: int = CONTEXT_TOKENS,
    ) -> list[list[Draft]]:
        """For each prompt that gave any, its beams that spell a whole question, best first.

        A beam whose log-probability falls to `floor` is given up.
        """
        config, device = self.network.config, self.once_only.device
        contexts = Framer(article, self.tokenizer).contexts(
            prompts, min(context_tokens, config.context_tokens), config.prompts_a_context
        )
        if not contexts:
            return []
        batch, openings = Batch.of(contexts, device), [self.openings(context) for context in contexts]
        found = search(self.network, batch, padded(openings, PAD, device), self.once_only, floor)
        parts = found.tokens, found.scores, found.marks, found.copied, found.sources
        results = zip(*(x.tolist() for x in parts), strict=True)
        surface = Surface(article, self.common.__contains__)
        return [
            drafts
            for context, result in zip(contexts, results, strict=True)
            for drafts in self.spell(surface, context, result)
            if drafts
        ]

    def openings(self, context: Context) -> Tensor:
        choices = [[self.tokenizer.token_to_id(word) or PAD for word in p.openings] or [PAD] for p in context.prompts]
        return padded(choices, PAD, torch.device("cpu"))

    def spell(self, surface: Surface, context: Context, result: tuple[list, ...]) -> Iterator[list[Draft]]:
        source = surface.source_words(context, [self.pieces[piece] for piece in context.ids.tolist()])
        for prompt, *beams in zip(context.prompts, *result, strict=False):  # the results are padded
            spelled = {}
            for tokens, score, marks, copied, sources in zip(*beams, strict=True):
                steps = zip(tokens, copied, sources, strict=True)
                pieces = [Piece(self.pieces[token], share, place) for token, share, place in steps if token != PAD]
                if score > IMPOSSIBLE / 100 and (words := surface.spell(pieces, source)):
                    spelled[Beam("".join(word.text for word in words), round(score, 3))] = words, marks
            yield [
                Draft(
                    beam.question,
                    prompt,
                    Trace(words, beam.score, tuple(b for b in spelled if b != beam), prompt.answer),
                    marks,
                )
                for beam, (words, marks) in spelled.items()
            ]
