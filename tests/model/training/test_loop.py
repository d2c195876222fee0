from dataclasses import dataclass
from itertools import count

import pytest
import torch

from model.bertpgn.inputs import PAD, Batch
from model.bertpgn.prompts import Kind, Prompt
from model.bertpgn.search import search
from model.segment import make_article
from model.training import loop
from model.training.feed import Shard
from model.training.lessons import Lesson, Target, examples
from model.training.likelihood import Packed, likelihoods, loss
from model.training.loop import Run, train

CPU = torch.device("cpu")


@dataclass
class Copying:
    """Ask "what is ...?" of the two words that are tagged, among random words that can't be generated."""

    network: object
    tokenizer: object
    stop_at: int | None = None

    def example(self, rng):
        words = [self.tokenizer.id_to_token(piece) for piece in rng.sample(range(2500, 9000), 20)]
        words = [word for word in words if word.isalpha() and word.isascii()][:8]
        article, at = make_article(" ".join(words)), rng.randrange(6)
        start, wanted = len(" ".join([*words[:at], ""])), " ".join(words[at : at + 2])
        target = Target(Prompt(Kind.SHORT, article.sentences[0], (start, start + len(wanted))), f"what is {wanted}")
        return examples(Lesson(article, (target,)), self.network.config, self.tokenizer)[0]

    def learning_rate(self, parameter):
        return 1e-2

    def batches(self, shard):
        rng = shard.dice()
        for step in count():
            if step == self.stop_at:
                raise KeyboardInterrupt
            yield [self.example(rng) for _ in range(8)]

    def loss(self, batch):
        packed = Packed.of(batch)
        return loss(likelihoods(self.network, packed), packed)

    def figures(self):
        return {}


def test_a_tiny_network_learns_to_copy_words_that_it_never_saw(tiny_generator, tokenizer, tmp_path):
    recipe = Copying(tiny_generator(), tokenizer)
    train(recipe, Run(200, tmp_path / "checkpoint", CPU))
    unseen = next(recipe.batches(Shard(99)))
    batch = Batch.of([example.context for example in unseen], CPU)
    with torch.no_grad():
        found = search(recipe.network, batch, torch.full_like(batch.kinds, PAD)[..., None], torch.zeros(30522).bool())
    assert found.tokens[:, 0, 0, :5].tolist() == [example.questions[0] for example in unseen]
    assert (found.copied[:, 0, 0, 2:4] > 0.99).all()


def test_a_resumed_run_ends_where_an_unbroken_one_does(tiny_generator, tokenizer, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", -1)
    unbroken, resumed = Copying(tiny_generator(), tokenizer), Copying(tiny_generator(), tokenizer)
    train(unbroken, Run(6, tmp_path / "unbroken", CPU))
    with pytest.raises(KeyboardInterrupt):
        train(Copying(tiny_generator(), tokenizer, stop_at=3), Run(6, tmp_path / "broken", CPU))
    train(resumed, Run(6, tmp_path / "broken", CPU))
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict(), atol=0, rtol=0)


def test_a_faulty_question_is_made_less_likely_than_a_good_one_and_the_critic_marks_it(
    tiny_generator, tokenizer, article
):
    network, prompt = tiny_generator(), Prompt(Kind.INTRO, article.sentences[0])
    targets = (
        Target(prompt, "why did the bridge closed", {"B": True}, imitated=False),
        Target(prompt, "what did inspectors say", {"B": False}),
    )
    batch = Packed.of(examples(Lesson(article, targets), network.config, tokenizer))
    optimiser = torch.optim.Adam(network.parameters(), 3e-3)
    for _ in range(30):
        optimiser.zero_grad()
        loss(likelihoods(network, batch), batch).backward()
        optimiser.step()
    found = likelihoods(network, batch)
    ((faulty, good),) = found.scores.tolist()
    assert good > -0.5 and faulty < -2
    assert found.marks[0, 0, 0] > 0.5 and found.marks[0, 1, 0] < -0.5
