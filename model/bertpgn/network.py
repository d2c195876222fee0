"""BERTPGN: a BERT encoder, a causal BERT language model, a transformer decoder and a copy gate.

All the questions of one context run as one sequence of N tokens, kept apart by a mask, so that they share the
context's keys and values. Training passes whole questions; the search passes one token for each beam.

Shapes in comments: C contexts, S source tokens, P prompts, N question tokens, V output words, D width, H heads.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from model.bert import Bert, Layer, Shape, Stack, attend, hide_unless, split_heads
from model.bertpgn.inputs import CLS, PAD, SEP, Batch, Tag
from model.bertpgn.prompts import Kind, Style
from model.stopwatch import stage

KeysAndValues = tuple[Tensor, Tensor]
TAG_SCALE = 10.0  # a tag must move a score by whole units, and Adam moves a weight by a learning rate a step
REACH = 3  # the pointer notices the question's last three tokens among the three source tokens before a position
PHRASE_CUES = 3 + REACH**2


@dataclass(frozen=True)
class Config:
    encoder: str = "intfloat/e5-small-v2"
    encoder_layers: int = 9
    frozen_encoder_layers: int = 7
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
    layers: list[KeysAndValues]  # [C, H, S, d] for each layer of the language model that reads the source
    decoder: list[KeysAndValues]
    echoes: Tensor  # [C, S, 2D] each token's state beside the next one's
    pointer_keys: Tensor  # [C, S, D]
    pointer_values: Tensor  # [C, S, 2D]


@dataclass(frozen=True)
class Focus:
    """Each of N question tokens' view of the source, by the prompt that it belongs to."""

    tags: Tensor  # [C, N, S]
    biases: list[Tensor]  # [C, H, N, S] for each layer that reads the source
    openings: Tensor  # [C, N, D]


@dataclass(frozen=True)
class Prediction:
    words: Tensor  # [C, N, V] the vocabulary's distribution
    pointer: Tensor  # [C, N, S] the distribution over source positions
    gate: Tensor  # [C, N, 1] the probability of generating, not copying

    def mixed(self, slots: Tensor) -> Tensor:
        """P(w) = gate P_vocabulary(w) + (1 - gate) sum of the pointer over w's positions: [C, N, V + S]"""
        generated = functional.pad(self.gate * self.words, (0, slots.shape[-1]))
        return generated.scatter_add(-1, slots[:, None].expand_as(self.pointer), (1 - self.gate) * self.pointer)


def later(marks: Tensor, distance: int) -> Tensor:
    """Each source position's mark, moved to the position that far after it."""
    return functional.pad(marks, (distance, -distance))


class Cache:
    """The keys and values that one layer attends to: the source's, if it reads that, then the questions' so far."""

    def __init__(self, source: KeysAndValues | None, room: int) -> None:
        self.held, self.room = source, room
        self.length = source[0].shape[2] if source else 0

    def extend(self, key: Tensor, value: Tensor) -> KeysAndValues:
        start, self.length = self.length, self.length + key.shape[2]
        if self.held is None or self.held[0].shape[2] < self.length:
            spare = key.new_empty(*key.shape[:2], self.room, key.shape[3])
            keys, values = ([held] for held in self.held) if self.held else ([], [])
            self.held = torch.cat([*keys, key, spare], 2), torch.cat([*values, value, spare], 2)
        else:
            self.held[0][:, :, start : self.length] = key
            self.held[1][:, :, start : self.length] = value
        return self.held[0][:, :, : self.length], self.held[1][:, :, : self.length]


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

    def consult(self, x: Tensor, source: KeysAndValues, bias: Tensor) -> Tensor:
        (query,) = split_heads(self.cross_query(x), 1, self.heads)
        return self.cross_norm(x + self.dropout(self.cross_out(attend(query, *source, bias))))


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
        self.initialise()

    @torch.no_grad()
    def initialise(self) -> None:
        for silent in (self.openings, self.answer_summary, self.echo, self.decoder_echo, self.capitals):
            for parameter in silent.parameters():
                parameter.zero_()
        self.tag_scores[..., Tag.ELSEWHERE] = -1 / TAG_SCALE
        self.tag_scores[..., Tag.PASSAGE :] = 1 / TAG_SCALE
        self.tag_scores[..., Tag.ANSWER] = 2 / TAG_SCALE
        self.pointer_cues.bias[len(Tag) : len(Tag) + 4] = torch.tensor([-2.0, 1.0, 2.0, 2.0])
        self.pointer_cues.bias[Tag.ELSEWHERE] = -2.0
        self.output.weight.copy_(torch.eye(self.output.in_features))
        for bert in (self.encoder, self.language_model):
            bert.words.requires_grad_(False)
        for frozen in (self.encoder.positions, self.encoder.types, self.encoder.norm):
            frozen.requires_grad_(not self.config.frozen_encoder_layers)
        self.encoder.layers[: self.config.frozen_encoder_layers].requires_grad_(False)
        for layer in (*self.language_model.layers, *self.decoder):
            layer.dropout.p = self.config.dropout

    @stage("encode")
    def encode(self, batch: Batch) -> Memory:
        ids, tags = batch.ids, batch.tags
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
        return Memory(
            ids, self.slots(ids, ids), tags, openings, layers[: self.reading_layers],
            [(key, value) for key, value in decoder], torch.cat([states, states.roll(-1, 1)], -1),
            self.pointer_key(values), values,
        )  # fmt: skip

    def slots(self, tokens: Tensor, source: Tensor) -> Tensor:
        """Where tokens stand in the output: at their word, else at V + their first place in the source, else at -1."""
        in_vocabulary = torch.searchsorted(self.vocabulary, tokens).clamp(max=len(self.vocabulary) - 1)
        matches = tokens[:, :, None] == source[:, None, :]
        in_source = torch.where(matches.any(-1), len(self.vocabulary) + matches.byte().argmax(-1), -1)
        return torch.where(self.vocabulary[in_vocabulary] == tokens, in_vocabulary, in_source)

    def focus(self, memory: Memory, prompts: Tensor) -> Focus:
        """`prompts` [C, N] says which of its context's prompts each question token answers."""
        dtype = memory.pointer_keys.dtype
        tags = memory.tags.take_along_dim(prompts[..., None], 1)
        one_hot = (tags.flatten(1)[:, None] == torch.arange(len(Tag), device=tags.device)[:, None]).to(dtype)
        padding = hide_unless(torch.arange(len(Tag), device=tags.device) != Tag.PADDING)
        scores = (TAG_SCALE * self.tag_scores + padding).to(dtype)
        biases = [(layer.expand(len(tags), -1, -1) @ one_hot).unflatten(-1, tags.shape[1:]) for layer in scores]
        return Focus(tags, biases, memory.openings.take_along_dim(prompts[..., None], 1))

    def caches(self, memory: Memory, room: int = 0) -> list[Cache]:
        """One for each layer of the question side, with room for that many tokens after the first ones."""
        count = len(self.language_model.layers) + len(self.decoder)
        return [Cache(memory.layers[i] if i < self.reading_layers else None, room) for i in range(count)]

    def forward(
        self, memory: Memory, focus: Focus, caches: list[Cache], history: Tensor, positions: Tensor, visible: Tensor
    ) -> Prediction:
        """Predict the token after each of N tokens.

        `history` [C, N, T] is each token's question so far, newest first, ending in [CLS] and padding; `positions`
        [C, N] its place there; `visible` [C, N, cached + N] the question tokens that it may attend to.
        """
        bert = self.language_model
        matches = [memory.ids[:, None, :] == history[..., back, None] for back in range(REACH)]  # [C, N, S]
        echo = self.selective_read(matches, memory, focus)
        x = bert.embed(history[..., 0], positions, bert.types.weight[0] + focus.openings + self.echo(echo) / TAG_SCALE)
        own = hide_unless(visible)[:, None].to(x.dtype)
        for index, layer in enumerate(bert.layers):
            bias = own
            if index < self.reading_layers:
                bias = torch.cat([focus.biases[index], own.expand(-1, layer.heads, -1, -1)], -1)
            query, key, value = layer.project(x)
            x = layer.feed_forward(layer.absorb(x, attend(query, *caches[index].extend(key, value), bias)))
        x = self.bridge(x) + self.decoder_echo(echo)
        for layer, cache, source, bias in zip(
            self.decoder, caches[len(bert.layers) :], memory.decoder, focus.biases[self.reading_layers :], strict=True
        ):
            query, key, value = layer.project(x)
            x = layer.absorb(x, attend(query, *cache.extend(key, value), own))
            x = layer.feed_forward(layer.consult(x, source, bias))

        pointer = self.point(x, memory, focus, history, matches)
        pointed_at = pointer.to(x.dtype) @ memory.pointer_values
        blended = functional.gelu(self.blend(torch.cat([x, pointed_at], -1)))
        # The word pointed at reaches the output directly: that is how "announced" in the source yields "announce".
        wanted = self.output(blended) + pointed_at[..., x.shape[-1] :] / 2
        logits = functional.linear(wanted, self.encoder.words(self.vocabulary) + self.output_change, self.output_bias)
        return Prediction(logits.float().softmax(-1), pointer, self.gate(blended).float().sigmoid())

    def selective_read(self, matches: list[Tensor], memory: Memory, focus: Focus) -> Tensor:
        """The source's state where the last token stands, so that the decoder knows its place (Gu et al. 2016)."""
        weights = matches[0] * (1 + 20 * later(matches[1], 1)) * (1 + 4 * (focus.tags >= Tag.BEFORE))
        return (weights / weights.sum(-1, keepdim=True).clamp(min=1)).to(memory.echoes.dtype) @ memory.echoes

    def point(self, x: Tensor, memory: Memory, focus: Focus, history: Tensor, matches: list[Tensor]) -> Tensor:
        """Attention over the source, with cues for going on with a phrase and for not saying a thing twice."""
        source = memory.ids[:, None, :]
        said = torch.zeros(*history.shape[:2], self.encoder.shape.words, dtype=torch.bool, device=x.device)
        said = said.scatter_(-1, history, True).gather(-1, source.expand_as(focus.tags))
        near = [later(match, distance) for match in matches for distance in range(1, REACH + 1)]
        follows_two = near[0] & near[REACH + 1]
        present = torch.stack([said, follows_two & near[2 * REACH + 2], follows_two, *near], -2).to(x.dtype)
        cues = self.pointer_cues(x)
        scores = (self.pointer_query(x) @ memory.pointer_keys.mT).float() * x.shape[-1] ** -0.5
        scores = scores + cues.gather(-1, focus.tags) + (cues[..., None, len(Tag) :] @ present).squeeze(-2)
        return (scores + hide_unless((source != PAD) & (source != CLS) & (source != SEP))).softmax(-1)
