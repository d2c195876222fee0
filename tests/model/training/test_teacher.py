import random
import sys

import pytest
import torch
from transformers import BartConfig, BartForConditionalGeneration

from model import backbone
from model.bertjoint.network import Config as ReaderConfig
from model.bertpgn.prompts import Kind, Prompt
from model.marks import MARKS
from model.training import own_labels
from model.training.datasets import write_rows
from model.training.lessons import Lesson, Target, taught_lesson
from model.training.likelihood import Packed
from model.training.own_labels import prompt_row
from model.training.taught import Taught, taught_questions
from model.training.teacher import __main__ as command
from model.training.teacher import network, sampling
from model.training.teacher.recipe import START, TeacherRecipe


@pytest.fixture
def bart(tmp_path, monkeypatch):
    """A tiny one, which the hub seems to hold under any name but the real backbones'."""
    torch.manual_seed(0)
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
    sides = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    reference = BartForConditionalGeneration(BartConfig(d_model=16, init_std=0.5, **sides)).eval()
    reference.save_pretrained(tmp_path / "bart")
    real = backbone.hub_file

    def hub_file(name, filename):
        if name != "tiny":
            return real(name, filename)
        return real(ReaderConfig.backbone, filename) if filename == "tokenizer.json" else tmp_path / "bart" / filename

    monkeypatch.setattr(backbone, "hub_file", hub_file)
    monkeypatch.setattr(network, "hub_file", hub_file)
    return reference


@pytest.fixture
def recipe(bart, data):
    return TeacherRecipe(network.new_teacher("tiny").eval(), backbone.load_tokenizer("tiny"), data, 200)


@torch.no_grad()
def test_the_untrained_teacher_is_bart(bart, recipe, article):
    prompts = [Prompt(Kind.PASSAGE, article.sentences[n]) for n in (0, 0, 4)]
    asked = ("Why did Orrin close its bridge?", "Who closed it?", "When was the bridge built?")
    batch = recipe.examples(Lesson(article, tuple(map(Target, prompts, asked))))
    for example, totals in zip(batch, recipe.found(batch).totals, strict=True):
        for ids, total in zip(example.questions, totals, strict=False):
            source, before = torch.tensor(example.context.ids)[None].long(), torch.tensor([[START, *ids[:-1]]])
            expected = bart(source, decoder_input_ids=before).logits[0].log_softmax(-1)[range(len(ids)), ids].sum()
            torch.testing.assert_close(total, expected, atol=1e-3, rtol=1e-5)


@torch.no_grad()
def test_a_sample_is_scored_as_it_would_be_in_training(recipe, article):
    torch.nn.init.normal_(recipe.network.critic[-1].weight)
    (example,) = recipe.examples(Lesson(article, (Target(Prompt(Kind.INTRO, article.sentences[0]), "Why?"),)))
    tokens, sampled = sampling.sample(recipe.network, recipe.network.encode(Packed.of([example]).contexts))
    assert len(tokens[0].unique(dim=0)) > 1
    again = type(example)(example.context, example.targets * sampling.SAMPLES, tuple(tokens[0].tolist()))
    torch.testing.assert_close(recipe.found([again]), sampled, atol=1e-3, rtol=1e-4)


def test_the_command_writes_the_teachers_marks_for_the_generators_drafts(bart, data, article, tmp_path, monkeypatch):
    monkeypatch.setattr(own_labels, "LABELS", tmp_path)
    prompt = prompt_row(Prompt(Kind.INTRO, article.sentences[0]))
    verdicts = [
        {**prompt, "question": f"Why {mark}?", "marks": mark, "answer": article.sentences[3 * (mark == "A")]}
        for mark in ("", *MARKS)
    ]
    judged = {"id": "orrin", "headline": True, "questions": [verdict | {"better": None} for verdict in verdicts]}
    write_rows(own_labels.labels_file("judged.train"), [judged])
    write_rows(own_labels.labels_file("judged.tune"), [])
    options = ["--backbone", "tiny", "--steps", "2", "--batch", "200"]
    monkeypatch.setattr(sys, "argv", ["teacher", str(data), str(tmp_path / "work"), *options])
    command.main()
    (taught,) = taught_questions(data)
    drafts = [attempt for exercise in taught.labels for attempt in exercise.pupil]
    assert any("bridge" in draft.question for draft in drafts)
    assert all(0 <= draft.good <= 1 for draft in drafts)


def test_only_the_teachers_passing_questions_are_imitated(article):
    fine, broken = [1] * len(MARKS), [90] * len(MARKS)
    asked = prompt_row(Prompt(Kind.INTRO, article.sentences[0]))
    asked |= {"teacher": [["Fine?", fine], ["Broken?", broken]], "pupil": [["Bland?", fine], ["Garbled?", broken]]}
    row = Taught({"headline": True, "prompts": [asked]}, {"title": article.title, "text": article.text})
    targets = [target for seed in range(40) for target in taught_lesson(row, random.Random(seed)).targets]
    assert {target.question for target in targets if target.imitated} == {"Fine?"}
    assert {target.question for target in targets if target.good < 0.5} == {"Broken?", "Garbled?"}
