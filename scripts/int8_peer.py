"""The T5 pipeline at its fastest, for `fivews bench --against`: its writer on CTranslate2, its reader on ONNX Runtime.

Both run in int8. It needs `pip install ctranslate2 onnxruntime onnxscript transformers`, which fivews doesn't.
"""

import argparse
import contextlib
import gzip
import json
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import ctranslate2
import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

WRITER, READER = "google/flan-t5-small", "deepset/tinyroberta-squad2"
STRIDE_WORDS, PASSAGE_WORDS = 50, 60
INPUTS = ("input_ids", "attention_mask")


def int8_reader(folder: Path, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    network = AutoModelForQuestionAnswering.from_pretrained(READER, attn_implementation="eager").eval()
    sample = {name: torch.ones(2, 16, dtype=torch.long) for name in INPUTS}
    shapes = {name: {0: "windows", 1: "tokens"} for name in INPUTS}
    exported = torch.onnx.export(network, kwargs=sample, dynamic_shapes=shapes).model_proto
    del exported.graph.value_info[:]  # the quantiser infers shapes again, and trips over these
    quantize_dynamic(exported, folder / "reader.onnx", ["MatMul"], per_channel=True)
    return onnxruntime.InferenceSession(folder / "reader.onnx", options)


class Peer:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cores = len(os.sched_getaffinity(0))
        converted = ctranslate2.converters.TransformersConverter(WRITER).convert(
            str(folder / "t5"), quantization="int8"
        )
        self.writer = ctranslate2.Translator(converted, compute_type="int8", intra_threads=cores)
        self.reader = int8_reader(folder, options)
        self.pieces, self.windows = AutoTokenizer.from_pretrained(WRITER), AutoTokenizer.from_pretrained(READER)

    def questions(self, text: str) -> set[str]:
        words = text.split()
        starts = range(0, max(len(words) - (PASSAGE_WORDS - STRIDE_WORDS), 1), STRIDE_WORDS)
        passages = (" ".join(words[start : start + PASSAGE_WORDS]) for start in starts)
        prompts = [self.pieces.encode(f"Generate a question about this news passage: {p}") for p in passages]
        sources = [self.pieces.convert_ids_to_tokens(prompt) for prompt in prompts]
        found = self.writer.translate_batch(sources, beam_size=3, max_decoding_length=32)
        return {self.pieces.convert_tokens_to_string(result.hypotheses[0]) for result in found}

    def answerability(self, question: str, text: str) -> float:
        cut = {"truncation": "only_second", "max_length": 384, "stride": 128, "return_overflowing_tokens": True}
        windows = self.windows(question, text, padding=True, return_tensors="np", **cut)
        start, end = self.reader.run(None, {name: windows[name] for name in INPUTS})
        best = (np.maximum.accumulate(start[:, 1:], 1) + end[:, 1:]).max(1)
        return float((best - start[:, 0] - end[:, 0]).max())

    def read(self, text: str) -> list[str]:
        return sorted(self.questions(text), key=lambda question: -self.answerability(question, text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="a .jsonl.gz file of rows with a text")
    articles = gzip.decompress(parser.parse_args().articles.read_bytes()).splitlines()
    with TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        peer = Peer(Path(folder))
    peer.read("The ferry sailed on time, which warms the models up.")
    for row in map(json.loads, articles):
        began = time.perf_counter()
        questions = peer.read(row["text"])
        print(json.dumps({"questions": questions, "seconds": time.perf_counter() - began}), flush=True)


if __name__ == "__main__":
    main()
