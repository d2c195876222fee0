"""BERTPGN: a BERT encoder, a causal BERT language model, a transformer decoder and a copy gate.

Ours adds a critic: a head that marks each question as it is written, at next to no cost.

All the questions of one context run as one sequence of N tokens, kept apart by a mask, so that they share the
context's keys and values. Training passes whole questions; the search passes one token for each beam.

Shapes in comments: C contexts, S source tokens, P prompts, N question tokens, V output words, D width, H heads.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from model.bert import Bert, Layer, Shape, Stack, hide_unless, split_heads
from model.bertpgn.attention import Cache, Source, attend_to
from model.bertpgn.inputs import CLS, PAD, SEP, Batch, Tag
from model.bertpgn.prompts import Kind, Style
from model.marks import MARKS
from model.stopwatch import stage

TAG_SCALE = 10.0  # a tag must move a score by whole units, and Adam moves a weight by a learning rate a step
CRITIC_SCALE = 4.0  # a question's dozen tokens all add to its marks
REACH = 3  # the pointer notices the question's last three tokens among the three source tokens before a position
PHRASE_CUES = 3 + REACH**2


@dataclass(frozen=True)
class Config:
    encoder: str = "intfloat/e5-small-v2"
    encoder_layers: int = 9
    frozen_encoder_layers: int = 2
    frozen_words: bool = True  # both BERTs' word embeddings
    language_model: str = "intfloat/e5-small-v2"
    language_model_layers: int = 9
    language_model_reads_source: bool = True  # each layer also attends to the encoder's layer of the same depth
    tags_in_encoder: bool = False  # as token types, which takes one encoder pass for each prompt
    decoder_layers: int = 2
    decoder_inner: int = 768
    output_words: int = 4096
    context_tokens: int = 488
    question_tokens: int = 24
    dropout: float = 0.1
    # The paper's ablations. Its other two are language_model_layers=0 and encoder_layers=2.
    pointer: bool = True
    answer_tags: bool = True
    pretrained_encoder: bool = True

    @property
    def prompts_a_context(self) -> int:
        """A context's questions all attend over one another's cache, which costs their number squared."""
        return 1 if self.tags_in_encoder else 10


@dataclass(frozen=True)
class Memory:
    """All that the question side needs of the source. It stays the same through a search."""

    ids: Tensor  # [C, S]
    slots: Tensor  # [C, S] where each source token stands in the output distribution
    tags: Tensor  # [C, P, S]
    openings: Tensor  # [C, P, D] style, kind and answer, for the language model's first token
    layers: list[Source]  # for each layer of the language model that reads the source
    decoder: list[Source]
    echoes: Tensor  # [C, S, 2D] each token's state beside the next one's
    pointer_keys: Tensor  # [C, S, D]
    pointer_values: Tensor  # [C, S, 2D]
    output_words: Tensor  # [V, D]


@dataclass(frozen=True)
class Prediction:
    words: Tensor  # [C, N, V] the vocabulary's distribution
    pointer: Tensor  # [C, N, S] the distribution over source positions
    gate: Tensor  # [C, N, 1] the probability of generating, not copying
    marks: Tensor  # [C, N, 8] summed over a question, the log-odds that an editor gives it each of MARKS

    def mixed(self, slots: Tensor) -> Tensor:
        """P(w) = gate P_vocabulary(w) + (1 - gate) sum of the pointer over w's positions: [C, N, V + S]"""
        generated = functional.pad(self.gate * self.words, (0, slots.shape[-1]))
        return generated.scatter_add(-1, slots[:, None].expand_as(self.pointer), (1 - self.gate) * self.pointer)


def later(marks: Tensor, distance: int) -> Tensor:
    """Each source position's mark, moved to the position that far after it."""
    return functional.pad(marks, (distance, -distance))


class DecoderLayer(Layer):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.cross_query = nn.Linear(shape.width, shape.width)
        self.cross_source = nn.Linear(shape.width, 2 * shape.width)
        self.cross_out = nn.Linear(shape.width, shape.width)
        self.cross_norm = nn.LayerNorm(shape.width, shape.epsilon)
        for branch in (self.out, self.cross_out, self.down):  # start as the identity, so as not to drown BERT out
            nn.init.zeros_(branch.weight)
            nn.init.zeros_(branch.bias)

    def consult(self, x: Tensor, source: Source, prompts: Tensor) -> Tensor:
        (query,) = split_heads(self.cross_query(x), 1, self.heads)
        return self.absorb_source(x, attend_to(source.part(query, prompts)))

    def absorb_source(self, x: Tensor, attended: Tensor) -> Tensor:
        return self.cross_norm(x + self.dropout(self.cross_out(attended)))


class BertPgn(nn.Module):
    vocabulary: Tensor  # [V] the word pieces that can be generated; every other one can only be copied
    usually_lower: Tensor  # for each word piece, whether the training articles keep it in lower case mid-sentence

    def __init__(self, config: Config, encoder: Bert, language_model: Bert) -> None:
        super().__init__()
        self.config, self.encoder, self.language_model = config, encoder, language_model
        width, own_width = encoder.shape.width, language_model.shape.width
        self.reading_layers = len(language_model.layers) if config.language_model_reads_source else 0
        self.register_buffer("vocabulary", torch.arange(config.output_words))
        self.register_buffer("usually_lower", torch.zeros(encoder.shape.words, dtype=torch.bool))

        self.openings = nn.Embedding(len(Style) * len(Kind), own_width)
        self.answer_summary = nn.Linear(width, own_width)
        self.echo = nn.Linear(2 * width, own_width)
        self.decoder_echo = nn.Linear(2 * width, width)
        self.capitals = nn.Embedding(2, width)
        self.tag_scores = nn.Parameter(
            torch.zeros(self.reading_layers + config.decoder_layers, encoder.shape.heads, len(Tag))
        )
        self.bridge = nn.Linear(own_width, width) if own_width != width else nn.Identity()
        decoder_shape = replace(encoder.shape, inner=config.decoder_inner)
        self.decoder: Stack[DecoderLayer] = Stack(DecoderLayer(decoder_shape) for _ in range(config.decoder_layers))
        self.pointer_query = nn.Linear(width, width)
        self.pointer_key = nn.Linear(2 * width, width)
        self.pointer_cues = nn.Linear(width, len(Tag) + PHRASE_CUES)
        self.blend = nn.Linear(3 * width, width)
        self.gate = nn.Linear(width, 1)
        self.output = nn.Linear(width, width)
        self.output_bias = nn.Parameter(torch.zeros(config.output_words))
        self.output_change = nn.Parameter(torch.zeros(config.output_words, width))
        self.critic = nn.Sequential(nn.Linear(2 * width, width // 2), nn.GELU(), nn.Linear(width // 2, len(MARKS)))
        self.initialise()

    @torch.no_grad()
    def initialise(self) -> None:
        for silent in (
            self.openings,
            self.answer_summary,
            self.echo,
            self.decoder_echo,
            self.capitals,
            self.critic[-1],
        ):
            for parameter in silent.parameters():
                parameter.zero_()
        self.tag_scores[..., Tag.ELSEWHERE] = -1 / TAG_SCALE
        self.tag_scores[..., Tag.PASSAGE :] = 1 / TAG_SCALE
        self.tag_scores[..., Tag.ANSWER] = 2 / TAG_SCALE
        self.pointer_cues.bias[len(Tag) : len(Tag) + 4] = torch.tensor([-2.0, 1.0, 2.0, 2.0])
        self.pointer_cues.bias[Tag.ELSEWHERE] = -2.0
        self.output.weight.copy_(torch.eye(self.output.in_features))
        for bert in (self.encoder, self.language_model):
            bert.words.requires_grad_(not self.config.frozen_words)
        for frozen in (self.encoder.positions, self.encoder.types, self.encoder.norm):
            frozen.requires_grad_(not self.config.frozen_encoder_layers)
        self.encoder.layers[: self.config.frozen_encoder_layers].requires_grad_(False)
        if not self.config.pretrained_encoder:
            self.encoder.requires_grad_(True).forget()
        for layer in (*self.language_model.layers, *self.decoder):
            layer.dropout.p = self.config.dropout

    @stage("encode")
    def encode(self, batch: Batch) -> Memory:
        ids, tags = batch.ids, batch.tags if self.config.answer_tags else (batch.tags != Tag.PADDING) * Tag.PASSAGE
        positions = torch.arange(ids.shape[1], device=ids.device)
        has_span = (tags == Tag.ANSWER).any(-1, keepdim=True)
        answer = torch.where(has_span, tags == Tag.ANSWER, tags >= Tag.PASSAGE)
        # A cross-encoder backbone was taught to find the question first, and the text after it as the second type.
        shift = self.config.question_tokens if self.reading_layers else 0
        types = answer[:, 0].long() if self.config.tags_in_encoder else torch.ones_like(ids)
        states, layers = self.encoder(self.encoder.embed(ids, positions + shift, self.encoder.types(types)), ids != PAD)
        states = states + self.capitals(batch.capitals).to(states.dtype)

        summary = (answer / answer.sum(-1, keepdim=True).clamp(min=1)).to(states.dtype) @ states
        openings = self.openings(batch.styles * len(Kind) + batch.kinds) + self.answer_summary(summary) / TAG_SCALE
        words = functional.layer_norm(self.encoder.words(ids), states.shape[-1:]).to(states.dtype)
        values = torch.cat([states, words], -1)
        heads = self.encoder.shape.heads
        decoder = [split_heads(layer.cross_source(states), 2, heads) for layer in self.decoder]
        padding = hide_unless(torch.arange(len(Tag), device=ids.device) != Tag.PADDING)
        one_hot = (tags.mT.flatten(1)[:, None] == torch.arange(len(Tag), device=ids.device)[:, None]).to(states.dtype)
        sources = [
            Source.of(key, value, (scores.expand(len(ids), -1, -1) @ one_hot).unflatten(-1, (-1, tags.shape[1])))
            for (key, value), scores in zip(
                [*layers[: self.reading_layers], *decoder],
                (TAG_SCALE * self.tag_scores + padding).to(states.dtype),
                strict=True,
            )
        ]
        return Memory(
            ids, self.slots(ids, ids), tags, openings, sources[: self.reading_layers], sources[self.reading_layers :],
            torch.cat([states, states.roll(-1, 1)], -1), self.pointer_key(values), values,
            self.encoder.words(self.vocabulary) + self.output_change,
        )  # fmt: skip

    def slots(self, tokens: Tensor, source: Tensor) -> Tensor:
        """Where tokens stand in the output: at their word, else at V + their first place in the source, else at -1."""
        in_vocabulary = torch.searchsorted(self.vocabulary, tokens).clamp(max=len(self.vocabulary) - 1)
        matches = tokens[:, :, None] == source[:, None, :]
        in_source = torch.where(matches.any(-1), len(self.vocabulary) + matches.byte().argmax(-1), -1)
        return torch.where(self.vocabulary[in_vocabulary] == tokens, in_vocabulary, in_source)

    def caches(self) -> list[Cache]:
        return [Cache() for _ in (*self.language_model.layers, *self.decoder)]

    def forward(
        self, memory: Memory, caches: list[Cache], prompts: Tensor, history: Tensor, positions: Tensor, visible: Tensor
    ) -> Prediction:
        """Predict the token after each of N tokens.

        `prompts` [C, N] says which of its context's prompts each token answers; `history` [C, N, T] is its question
        so far, newest first, ending in [CLS] and padding; `positions` [C, N] its place there; `visible`
        [C, N, cached + N] the question tokens that it may attend to.
        """
        bert = self.language_model
        contexts = torch.arange(len(prompts), device=prompts.device)[:, None]
        tags, openings = memory.tags[contexts, prompts], memory.openings[contexts, prompts]
        matches = memory.ids[:, None, None, :] == history[..., :REACH, None]  # [C, N, REACH, S]
        echo = self.selective_read(matches, memory, tags)
        x = bert.embed(history[..., 0], positions, bert.types.weight[0] + openings + self.echo(echo) / TAG_SCALE)
        own = hide_unless(visible)[:, None].to(x.dtype)
        whose = (prompts[:, None, :, None] == torch.arange(memory.tags.shape[1], device=x.device)).to(x.dtype)
        for index, layer in enumerate(bert.layers):
            query, key, value = layer.project(x)
            read = [source.part(query, whose) for source in memory.layers[index : index + 1]]
            x = layer.feed_forward(layer.absorb(x, attend_to(*read, caches[index].part(query, key, value, own))))
        x = self.bridge(x) + self.decoder_echo(echo)
        for layer, cache, source in zip(self.decoder, caches[len(bert.layers) :], memory.decoder, strict=True):
            query, key, value = layer.project(x)
            x = layer.absorb(x, attend_to(cache.part(query, key, value, own)))
            x = layer.feed_forward(layer.consult(x, source, whose))

        pointer = self.point(x, memory, tags, history, matches)
        pointed_at = (pointer if self.config.pointer else 0 * pointer).to(x.dtype) @ memory.pointer_values
        blended = functional.gelu(self.blend(torch.cat([x, pointed_at], -1)))
        # The word pointed at reaches the output directly: that is how "announced" in the source yields "announce".
        wanted = self.output(blended) + pointed_at[..., x.shape[-1] :] / 2
        words = functional.linear(wanted, memory.output_words, self.output_bias).float().softmax(-1)
        marks = self.critic(torch.cat([x, blended], -1)).float() / CRITIC_SCALE
        gate = self.gate(blended).float().sigmoid()
        return Prediction(words, pointer, gate if self.config.pointer else torch.ones_like(gate), marks)

    def selective_read(self, matches: Tensor, memory: Memory, tags: Tensor) -> Tensor:
        """The source's state where the last token stands, so that the decoder knows its place (Gu et al. 2016)."""
        last, before = matches[..., 0, :].float(), matches[..., 1, :].float()
        weights = last * (1 + 20 * later(before, 1)) * (1 + 4 * (tags >= Tag.BEFORE).float())
        return (weights / weights.sum(-1, keepdim=True).clamp(min=1)).to(memory.echoes.dtype) @ memory.echoes

    def point(self, x: Tensor, memory: Memory, tags: Tensor, history: Tensor, matches: Tensor) -> Tensor:
        """Attention over the source, with cues for going on with a phrase and for not saying a thing twice."""
        source = memory.ids[:, None, :]
        said = torch.zeros(*history.shape[:2], self.encoder.shape.words, dtype=torch.bool, device=x.device)
        said = said.scatter_(-1, history, True).gather(-1, source.expand_as(tags))
        near = [later(match, distance) for match in matches.unbind(-2) for distance in range(1, REACH + 1)]
        follows_two = near[0] & near[REACH + 1]
        present = torch.stack([said, follows_two & near[2 * REACH + 2], follows_two, *near], -2).to(x.dtype)
        cues = self.pointer_cues(x)
        scores = (self.pointer_query(x) @ memory.pointer_keys.mT).float() * x.shape[-1] ** -0.5
        scores = scores + cues.gather(-1, tags) + (cues[..., None, len(Tag) :] @ present).squeeze(-2)
        return (scores + hide_unless((source != PAD) & (source != CLS) & (source != SEP))).softmax(-1)
