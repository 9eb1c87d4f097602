"""What a run is asked to do, checked, and the corpus and network that it starts with."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec
import torch

from malbeot.errors import CheckpointError, InputError
from malbeot.models.checkpoint import MANIFEST, Checkpoint
from malbeot.models.library import find_checkpoint
from malbeot.text.tokenizer import Tokenizer
from malbeot.training.chat_corpus import ChatCorpus
from malbeot.training.corpus import Corpus
from malbeot.training.export import load_network
from malbeot.training.fresh import fresh_network
from malbeot.training.network import Network
from malbeot.training.pair_corpus import PairCorpus
from malbeot.training.recipe import Recipe, read_recipe
from malbeot.training.text_corpus import TextCorpus
from malbeot.training.trainer import read_saved_run
from malbeot.training.translation_corpus import TranslationCorpus

RESUME_STATE = "resume.safetensors"


class Job(NamedTuple):
    recipe: Path | Recipe
    out: Path
    corpus: Path | None = None
    minutes: float | None = None
    resume: bool = False
    start_from: str | None = None
    overwrite: bool = False


class Start(NamedTuple):
    recipe: Recipe
    recipe_text: bytes
    corpus: Corpus
    tokenizer: Tokenizer
    network: Network
    earlier: Checkpoint | None  # what it goes on from, if that did the same job


def prepare(job: Job, announce: Callable[[str], None]) -> Start:
    if isinstance(job.recipe, Path):
        recipe, text, beside = read_recipe(job.recipe), job.recipe.read_bytes(), job.recipe.parent
    else:
        recipe, text, beside = job.recipe, msgspec.toml.encode(job.recipe), Path()
    _check_folder(job)
    parent = _parent_for(job, recipe)
    earlier = _if_alike(job.out if job.resume else parent.folder if parent else None, recipe)
    if job.resume and not earlier and _if_intact(job.out):
        raise InputError(f"The run in {job.out} has another task or other languages. Use another --out.")

    announce("Reading the corpus")
    folders = [*([job.corpus] if job.corpus else []), beside]
    corpus = _corpus_for(recipe, folders)
    torch.manual_seed(recipe.training.seed)
    if job.resume:
        tokenizer, config = read_saved_run(job.out / RESUME_STATE)
        network = Network(config, tokenizer.size, recipe.training.dropout)
    elif parent:
        tokenizer, network = parent.tokenizer, load_network(parent, recipe.training.dropout)
    else:
        tokenizer, network = fresh_network(recipe, corpus, folders, announce)
    _check_shape(recipe, network)
    return Start(recipe, text, corpus, tokenizer, network, earlier)


def _parent_for(job: Job, recipe: Recipe) -> Checkpoint | None:
    parent = find_checkpoint(job.start_from) if job.start_from else None
    if parent and (parent.manifest.task == "text") != (recipe.task == "text"):
        task = parent.manifest.task
        raise InputError(
            f"{job.start_from} is a {task} model, so a {recipe.task} model cannot start from it."
        )
    return parent


def _corpus_for(recipe: Recipe, folders: list[Path]) -> Corpus:
    if recipe.task == "translate":
        return PairCorpus(recipe, folders) if recipe.languages else TranslationCorpus(recipe, folders)
    return ChatCorpus(recipe, folders) if recipe.task == "chat" else TextCorpus(recipe, folders)


def _if_intact(folder: Path | None) -> Checkpoint | None:
    try:
        return Checkpoint(folder) if folder else None
    except CheckpointError:
        return None


def _if_alike(folder: Path | None, recipe: Recipe) -> Checkpoint | None:
    earlier, job = _if_intact(folder), (recipe.task, recipe.languages or ())
    return earlier if earlier and (earlier.manifest.task, earlier.manifest.languages) == job else None


def _check_shape(recipe: Recipe, network: Network) -> None:
    if recipe.task == "text" and network.config.encoder_layers:
        raise InputError("A text model has no encoder: set `encoder_layers` to 0.")
    if recipe.task != "text" and not network.config.encoder_layers:
        raise InputError(f"A {recipe.task} model must read its input: set `encoder_layers` to 1 or more.")


def _check_folder(job: Job) -> None:
    resumable = (job.out / RESUME_STATE).exists()
    if job.out.is_file():
        raise InputError(f"{job.out} is a file. Give --out a folder.")
    if job.resume and job.overwrite:
        raise InputError("--resume continues a run and --overwrite replaces it. Give only one of them.")
    if job.resume and not resumable:
        raise InputError(f"{job.out} holds no run to resume. To go on from a checkpoint, use --from.")
    if not (job.resume or job.overwrite) and (resumable or (job.out / MANIFEST).exists()):
        raise InputError(f"{job.out} already holds a model. Use --resume, --overwrite, or another --out.")
