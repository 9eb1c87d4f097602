"""What int8 costs against the fp32 network of a run: python benchmarks/precision.py CORPUS RUN_FOLDER

The fp32 weights of the run's resume state go through the same graphs and the same product, unrounded.
"""

import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from safetensors.torch import load_file

from malbeot import Translator
from malbeot.models.checkpoint import NGRAM, Checkpoint, write_checkpoint
from malbeot.training import export, graphs
from malbeot.training.evaluation import evaluate
from malbeot.training.job import RESUME_STATE
from malbeot.training.readers import read_pairs


def unrounded(network):
    tensors = {}
    for name, parameter in network.named_parameters():
        weight = parameter.detach().numpy()
        if weight.ndim == 2:
            tensors[f"{name}.scale"] = np.ones(len(weight), dtype=np.float32)
        tensors[name] = np.ascontiguousarray(weight if name == "embedding.weight" else weight.T)
    return tensors


def exact_product(x, matrix, scale, *bias):
    return sum(bias, start=x @ matrix)


def main(corpus: str, run: str) -> None:
    rounded = Checkpoint(Path(run))
    network = export.load_network(rounded)
    network.load_state_dict(load_file(Path(run, RESUME_STATE)), strict=False)
    with (
        mock.patch.object(export, "_quantise", unrounded),
        mock.patch.object(graphs, "_unit_product", exact_product),
    ):
        parts = export.export(network, rounded.tokenizer, ("ko", "en"))
    pairs = read_pairs(Path(corpus, "translation/eval/tatoeba-unseen.test.tsv"), as_written=True)
    with tempfile.TemporaryDirectory() as exact:
        write_checkpoint(Path(exact), rounded.manifest, parts | {NGRAM: rounded.verified(NGRAM).read_bytes()})
        for name, folder in (("int8", run), ("fp32", exact)):
            scores = evaluate(Translator(Path(folder)), pairs, "en")
            print(
                f"{name}: BLEU {scores.bleu:.2f}, chrF {scores.chrf:.2f}, perplexity {scores.perplexity:.3f}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
