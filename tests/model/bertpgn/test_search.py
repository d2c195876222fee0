import pytest
import torch

from model.bertpgn import attention
from model.bertpgn.inputs import CLS, PAD, QUESTION_MARK, Batch, Framer
from model.bertpgn.prompts import Kind, Prompt, Style
from model.bertpgn.search import FEWEST_TOKENS, IMPOSSIBLE, search
from model.training.lessons import Example, Target
from model.training.likelihood import Packed, likelihoods

CPU = torch.device("cpu")
AS_IN_THE_PAPER = {"tags_in_encoder": True, "language_model_reads_source": False}
pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture
def prompts(article):
    sentences = article.sentences
    return [
        Prompt(Kind.INTRO, sentences[0]),
        Prompt(Kind.SHORT, sentences[1], (sentences[1][0] + 18, sentences[1][0] + 28)),
        Prompt(Kind.PASSAGE, (sentences[2][0], sentences[3][1]), style=Style.NQ),
        Prompt(Kind.YES_NO, sentences[5]),
    ]


def next_token_likelihoods(network, context, prompt, tokens):
    """From nothing but the tokens so far: no cache, no other beam, no other context."""
    memory = network.encode(Batch.of([context], CPU))
    count = len(tokens) + 1
    history = torch.tensor([[[*tokens[:n][::-1], CLS, *[PAD] * (10 - n)] for n in range(count)]])
    prompts = torch.full((1, count), prompt)
    causal = torch.ones(1, count, count, dtype=torch.bool).tril()
    prediction = network(memory, network.caches(), prompts, history, torch.arange(count)[None], causal)
    slots = zip(
        [*network.vocabulary.tolist(), *context.ids.tolist()], prediction.mixed(memory.slots)[0, -1], strict=True
    )
    return {token: likelihood for token, likelihood in slots if likelihood > 0}


def plain_search(network, context, prompt, once_only):
    beams = [([], 0.0)]
    for step in range(network.config.question_tokens):
        offers = [beam for beam in beams if beam[0][-1:] == [QUESTION_MARK]]
        for tokens, total in beams:
            if tokens[-1:] != [QUESTION_MARK]:
                for token, likelihood in next_token_likelihoods(network, context, prompt, tokens).items():
                    too_soon = token == QUESTION_MARK and step < FEWEST_TOKENS
                    if not too_soon and not (once_only[token] and token in tokens):
                        offers.append(([*tokens, token], total + float(likelihood.log())))
        beams = sorted(offers, key=lambda beam: -beam[1] / len(beam[0]))[:3]
    return [(tokens, total / len(tokens)) for tokens, total in beams]


def run(network, contexts, once_only=None, openings=(PAD,), floor=IMPOSSIBLE):
    batch = Batch.of(contexts, network.vocabulary.device)
    once_only = torch.zeros(30522, dtype=torch.bool) if once_only is None else once_only
    openings = batch.kinds.new_tensor(openings).expand(*batch.kinds.shape, -1)
    return search(network, batch, openings, once_only.to(batch.ids.device), floor)


@pytest.mark.parametrize("settings", [{}, AS_IN_THE_PAPER, {**AS_IN_THE_PAPER, "own_width": 16}])
def test_cached_batched_search_equals_a_plain_one(tiny_generator, tokenizer, article, prompts, settings):
    network = tiny_generator(jolt=0.1, **settings)
    network.output_bias[0] += 2  # the question mark, so that some beams finish early
    contexts = Framer(article, tokenizer).contexts(prompts, 400, min(3, network.config.prompts_a_context))
    once_only = torch.arange(30522) > QUESTION_MARK
    found = run(network, contexts, once_only)
    assert len(contexts) > 1 and (found.tokens == QUESTION_MARK).any()
    for c, context in enumerate(contexts):
        for p in range(len(context.prompts)):
            tokens, scores = zip(*plain_search(network, context, p, once_only), strict=True)
            assert [[t for t in beam if t != PAD] for beam in found.tokens[c, p].tolist()] == list(tokens)
            assert found.scores[c, p].tolist() == pytest.approx(scores, abs=1e-4)


def test_a_result_does_not_depend_on_padding_or_batch_mates(tiny_generator, tokenizer, article, prompts):
    network, framer = tiny_generator(jolt=0.1), Framer(article, tokenizer)
    (short,), (long,) = framer.contexts(prompts[:1], 400, 10), framer.contexts(prompts, 400, 10)
    alone, together = run(network, [short]), run(network, [long, short])
    assert len(short.ids) < len(long.ids)
    assert together.tokens[1, 0, :, : alone.tokens.shape[-1]].tolist() == alone.tokens[0, 0].tolist()
    torch.testing.assert_close(together.scores[1, 0], alone.scores[0, 0])


def test_the_output_distribution_sums_to_one(tiny_generator, tokenizer, article, prompts):
    network = tiny_generator(jolt=0.3)
    (context,) = Framer(article, tokenizer).contexts(prompts, 400, 10)
    likelihoods = next_token_likelihoods(network, context, 1, context.ids[3:6].tolist())
    assert float(sum(likelihoods.values())) == pytest.approx(1, abs=1e-5)
    assert tokenizer.token_to_id("bridge") in likelihoods and tokenizer.token_to_id("tunnel") not in likelihoods


def test_every_beam_opens_with_one_of_the_words_allowed(tiny_generator, tokenizer, article, prompts):
    allowed = [tokenizer.token_to_id(word) for word in ("is", "did")]
    found = run(
        tiny_generator(jolt=0.1), Framer(article, tokenizer).contexts(prompts, 400, 10), openings=[*allowed, PAD]
    )
    assert set(found.tokens[..., 0].flatten().tolist()) <= set(allowed)


def test_the_critic_gives_the_same_marks_in_the_search_as_in_training(tiny_generator, tokenizer, article, prompts):
    network = tiny_generator(jolt=0.1)
    network.output_bias[0] += 2
    (context,) = Framer(article, tokenizer).contexts(prompts, 400, 10)
    found = run(network, [context])
    best = tuple([token for token in beams[0] if token != PAD] for beams in found.tokens[0].tolist())
    packed = Packed.of([Example(context, tuple(Target(prompt, "") for prompt in prompts), best)])
    torch.testing.assert_close(likelihoods(network, packed).marks, found.marks[:, :, 0])


def test_the_gpus_attention_gives_what_the_cpus_does(tiny_generator, tokenizer, article, prompts, monkeypatch):
    network, contexts = tiny_generator(jolt=0.1), Framer(article, tokenizer).contexts(prompts, 400, 3)
    expected = run(network, contexts)
    monkeypatch.setattr(attention, "piecewise", attention.fused)
    found = run(network, contexts)
    assert found.tokens[0].equal(expected.tokens[0])
    torch.testing.assert_close(found.scores[0], expected.scores[0])


def test_a_hopeless_beam_is_given_up(tiny_generator, tokenizer, article, prompts):
    network, contexts = tiny_generator(jolt=0.1), Framer(article, tokenizer).contexts(prompts, 400, 10)
    found = run(network, contexts, floor=-1.0)
    assert found.tokens.shape[-1] < FEWEST_TOKENS and not (found.tokens == QUESTION_MARK).any()


def test_the_search_stays_on_its_device_and_reads_one_value_a_step(
    tiny_generator, tokenizer, article, prompts, monkeypatch
):
    """A meta tensor has no values to read, and can't be mixed with one that was made on the CPU."""
    monkeypatch.setattr("model.bertpgn.search.most_writing", lambda idle: idle.shape[1])
    found = run(tiny_generator().to("meta"), Framer(article, tokenizer).contexts(prompts, 400, 2))
    assert found.tokens.is_meta and found.tokens.shape == (2, 2, 3, 8)
