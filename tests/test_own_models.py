"""Models trained from a user's file: text, any pair of languages, chosen embeddings, and several processes."""

import json
import re
import subprocess
import sys

import msgspec
import pytest
import torch
from helpers import assert_refused, run
from safetensors.torch import load_file

from malbeot import Chatbot, Decoding, Translator, Writer, score
from malbeot.errors import InputError
from malbeot.models.checkpoint import Checkpoint
from malbeot.models.library import find_checkpoint
from malbeot.training.embeddings import read_word_vectors
from malbeot.training.evaluation import evaluate_other_pair
from malbeot.training.export import load_network
from malbeot.training.job import RESUME_STATE, Job
from malbeot.training.planning import Shape, plan_recipe
from malbeot.training.readers import read_table
from malbeot.training.recipe import Source, Tokens
from malbeot.training.run import TrainingRun
from malbeot.training.vocabulary import learn_tokenizer

RHYME = "one small boat\n\tsails far away\n\n"
ANIMALS = {"chat": "кота", "chien": "пса", "loup": "волка"}
VERBS = {"vois": "вижу", "cherche": "ищу", "dessine": "рисую"}
FRENCH = [(f"Je {v} le {a}.", f"Я {VERBS[v]} {ANIMALS[a]}.") for v in VERBS for a in ANIMALS]


@pytest.fixture
def planned(tmp_path):
    def plan(content, task="translate", parent=None, steps=60, **shape):
        path = tmp_path / "data.txt"
        path.write_text(content if isinstance(content, str) else "".join(f"{a}\t{b}\n" for a, b in content))
        recipe = plan_recipe(task, Source(str(path)), read_table(path, task), 0.1, Shape(**shape), parent)
        training = msgspec.structs.replace(
            recipe.training, steps=steps, warmup_steps=2, rate=0.01, batch_tokens=300
        )
        return msgspec.structs.replace(recipe, training=training)

    return plan


def trained(recipe, out):
    list(TrainingRun(Job(recipe, out)).events())
    return out


@pytest.mark.parametrize("tokens", ["char", "subword", "word"])
def test_a_text_model_learns_its_text_with_its_layout(planned, tmp_path, tokens):
    model = trained(planned(RHYME * 400, "text", steps=40, tokens=tokens), tmp_path / "m")
    for engine in ("neural", "ngram"):
        writer = Writer(model, decoding=Decoding("greedy", block_loops=False), engine=engine)
        assert writer.write("one small", 80).text.startswith(RHYME * 2)
        assert (
            score(RHYME, model, engine=engine).perplexity
            < score(RHYME[::-1], model, engine=engine).perplexity
        )


def test_any_pair_of_languages_is_translated_both_ways(planned, tmp_path):
    model = trained(planned([("French", "Russian"), *FRENCH], steps=120), tmp_path / "m")
    french, russian = FRENCH[4]
    for engine in ("neural", "ngram"):
        translator = Translator(model, engine=engine)
        assert translator.translate(f"{french}\n\n  {russian}\n").text == f"{russian}\n\n  {french}\n"
    assert Translator(model).trace(french, "Russian").text == russian
    assert score(russian, model, source=french).perplexity < 1.5
    with pytest.raises(InputError, match="french or russian"):
        translator.translate(french, "ko")
    backwards = [pair[::-1] for pair in FRENCH]
    assert evaluate_other_pair(Translator(model), backwards, "ru", "neural").chrf > 90
    assert planned(backwards, parent=Checkpoint(model)).sources[0].swapped
    assert not planned(FRENCH, parent=Checkpoint(model)).sources[0].swapped
    with pytest.raises(InputError, match="other languages"):
        TrainingRun(Job(planned([("물", "water")]), model, resume=True))


def test_rows_that_are_too_long_are_counted(planned, tmp_path):
    said, recipe = [], planned([*FRENCH, ("chat " * 200, "кота")], steps=3, tokens="char")
    list(TrainingRun(Job(recipe, tmp_path / "m"), said.append).events())
    assert "Left out 2 examples" in said[-1]


def test_a_table_keeps_its_own_punctuation_and_loses_its_rule(tmp_path):
    (tmp_path / "table.txt").write_text(
        "| 日本語 | Inglés |\n| --- | :--- |\n| 猫です。 | A cat. |\n| 何？ | What? |\n"
    )
    assert read_table(tmp_path / "table.txt", "translate").rows == [("猫です。", "A cat."), ("何？", "What?")]


def test_korean_beside_another_language_is_not_taken_for_english(planned):
    assert planned([(f"고양이 {n}마리를 봐요.", f"Je vois {n} chats noirs.") for n in range(20)]).languages
    assert not planned([(f"고양이 {n}마리를 봐요.", f"I see {n} black cats.") for n in range(20)]).languages


def test_a_chatbot_can_learn_another_script(planned, tmp_path):
    model = trained(planned([("привет", "добрый день"), ("пока", "до встречи")], "chat"), tmp_path / "m")
    assert Chatbot(model).reply("пока").text == "до встречи"


def test_one_hot_embeddings_stay_one_hot(planned, tmp_path):
    model = trained(planned(RHYME * 50, "text", steps=3, embeddings="one-hot"), tmp_path / "m")
    table = load_network(Checkpoint(model)).embedding.weight
    assert torch.allclose(table, torch.eye(Checkpoint(model).tokenizer.size))
    assert not table.requires_grad


@pytest.mark.parametrize(("header", "encoding"), [("", "utf-8"), ("2 3\n", "utf-16"), ("2 3\r\n", "cp949")])
def test_word_vectors_are_read_from_glove_and_word2vec_files(tmp_path, header, encoding):
    tokenizer, path = learn_tokenizer(["Boat 바다 sky"], Tokens("word", 400)), tmp_path / "vectors.txt"
    path.write_bytes(f"{header}boat 3 0 4\n\n바다 0 -2 0 \n".encode(encoding))
    found = {tokenizer.decode([token]): v.tolist() for token, v in read_word_vectors(path, tokenizer).items()}
    assert found == {"Boat": pytest.approx([0.6, 0, 0.8]), "바다": [0, -1, 0]}
    path.write_text("boat 3 0 4\nsky 1 nan 2\n")
    with pytest.raises(InputError, match="Row 2"):
        read_word_vectors(path, tokenizer)


def test_word_vectors_set_the_width_and_the_start(planned, tmp_path):
    (tmp_path / "v.txt").write_text("loup " + "1 " * 16)
    run = TrainingRun(
        Job(planned(FRENCH, tokens="subword", embeddings=str(tmp_path / "v.txt")), tmp_path / "m")
    )
    assert [0.25] * 16 in run.trainer.network.embedding.weight.tolist()


def test_fine_tuning_rehearses_what_the_model_knew(planned):
    own, *rehearsed = planned(
        [("문 닫아요.", "We are shut.")] * 200, parent=find_checkpoint("translator")
    ).sources
    assert not own.rehearsal
    assert rehearsed
    assert all(source.rehearsal and source.weight < 0.2 for source in rehearsed)


def test_two_processes_agree_with_one(planned, tmp_path):
    recipe = planned(FRENCH * 20, steps=4, attention=False)
    for processes in (1, 2):
        training = msgspec.structs.replace(
            recipe.training, dropout=0.0, batches_per_step=4 // processes, rate=1e-3
        )
        (tmp_path / f"{processes}.toml").write_bytes(
            msgspec.toml.encode(msgspec.structs.replace(recipe, training=training))
        )
    # In fp32, so that only the order of a sum can differ.
    script = tmp_path / "train.py"
    script.write_text(
        "import torch, malbeot.training.trainer as t, malbeot.tui.cli as c\n"
        "t.choose_hardware = lambda: (torch.device('cpu'), torch.float32)\nc.main()"
    )
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    reports = []
    for processes, launcher in ((1, []), (2, torchrun)):
        job = ["train", tmp_path / f"{processes}.toml", "--out", tmp_path / str(processes), "--json"]
        done = subprocess.run([sys.executable, *launcher, script, *job], capture_output=True, timeout=120)
        assert done.returncode == 0, done.stderr.decode()
        reports.append(
            [line for line in map(json.loads, re.findall(rb"{.*", done.stdout)) if line["event"] == "step"]
        )
    for figure in ("tokens", "loss", "gradient_norm"):
        alone, together = ([step[figure] for step in report] for report in reports)
        assert len(alone) == 4
        assert together == pytest.approx(alone, rel=1e-3)
    alone, together = (load_file(tmp_path / name / RESUME_STATE)["target_in.weight"] for name in "12")
    assert torch.allclose(alone, together, atol=1e-4)


def test_a_dry_run_of_text_prints_its_lines(tmp_path):
    (tmp_path / "poem.txt").write_bytes(RHYME.replace("\n", "\r\n").encode("utf-16"))
    assert run("train", tmp_path / "poem.txt", "--task", "text", "--dry-run").stdout == RHYME
    assert_refused(run("train", tmp_path / "poem.txt", "--task", "text", "--embeddings", "absent"), "one-hot")
