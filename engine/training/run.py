"""One training run from start to finish: tokenizer, fallback, training, validation and export."""

import math
import random
import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import msgspec
import torch

from malbeot.errors import CheckpointError
from malbeot.files import write_atomically
from malbeot.models import checkpoint as parts
from malbeot.models.checkpoint import Checkpoint, Manifest, write_checkpoint
from malbeot.models.config import SIDES
from malbeot.ngram.build import build_fallback
from malbeot.training import calibration
from malbeot.training.card import FOOTER, model_card
from malbeot.training.chat_corpus import ChatCorpus
from malbeot.training.corpus import thinned
from malbeot.training.export import export
from malbeot.training.job import RESUME_STATE, Job, prepare
from malbeot.training.launch import is_leader
from malbeot.training.network import Network
from malbeot.training.samples import samples
from malbeot.training.trainer import Step, Trainer, keep_freed_memory
from malbeot.training.translation_corpus import TranslationCorpus

_SHORTEST_UNSAVED, _LONGEST_UNSAVED, _SAVES_A_LEG = 4, 300, 16  # seconds, seconds, a count


class Validation(NamedTuple):
    loss: float | None  # None when there was too little data to hold any out
    samples: list[tuple[str, str]]
    kept: bool  # whether these weights are now the checkpoint


class TrainingRun:
    def __init__(self, job: Job, announce: Callable[[str], None] = lambda _: None) -> None:
        began = time.monotonic()
        self._out, self._announce = job.out, announce
        keep_freed_memory()
        start = prepare(job, announce)
        self._recipe, self._recipe_text, self._corpus, self._tokenizer, network, self._earlier = start
        self.task = self._recipe.task
        self._fallback = (self._earlier_fallback() or self._build_fallback()) if is_leader() else b""
        self._held_out = self._corpus.held_out(self._tokenizer)
        self._shown = self._held_out or list(
            islice(self._corpus.one_pass(self._tokenizer, random.Random(0)), 3)
        )
        self.trainer = self._trainer_for(job, network, began)
        job.out.mkdir(parents=True, exist_ok=True)

    def events(self, interrupted: Callable[[], bool] = lambda: False) -> Iterator[Step | Validation]:
        """Train until the time is up, or until `interrupted`; either way, everything is saved."""
        progress, saved_at = self.trainer.progress, time.monotonic()
        interval = min(_LONGEST_UNSAVED, max(_SHORTEST_UNSAVED, progress.leg_budget / _SAVES_A_LEG))
        while self.trainer.share_done < 1 and not self.trainer.team.total(interrupted())[0]:
            if is_leader() and time.monotonic() - saved_at > interval:
                began = time.monotonic()
                yield self._validate()
                saved_at = time.monotonic()
                progress.leg_seconds += saved_at - began
            yield self.trainer.step()
        if is_leader():
            yield self._validate()
            if count := self.trainer.too_long:
                most = self._recipe.training.max_tokens
                self._announce(
                    f"Left out {count:,} examples of over {most} tokens. Split long rows into sentences."
                )
            if not interrupted():
                self._calibrate()
            self._write_card()

    def _trainer_for(self, job: Job, network: Network, began: float) -> Trainer:
        """One that stands where the last leg stopped, with this leg's time before it."""
        settings = self._recipe.training
        if job.minutes:
            settings = msgspec.structs.replace(settings, minutes=job.minutes, steps=None)
        trainer = Trainer(network, self._tokenizer, self._corpus, settings)
        torch.manual_seed(settings.seed + trainer.team.rank)  # so that each process drops other units
        if job.resume:
            trainer.restore(job.out / RESUME_STATE)
        elif self._earlier:
            progress, manifest = trainer.progress, self._earlier.manifest
            progress.seconds = manifest.training_seconds
            progress.tokens = progress.inherited_tokens = manifest.training_tokens
        if job.minutes or not job.resume or trainer.share_done >= 1:
            # Setting up counts against the time, but may not take more than half of it.
            budget = settings.minutes * 60
            trainer.begin_leg(max(budget / 2, budget - (time.monotonic() - began)))
        return trainer

    def _validate(self) -> Validation:
        progress, network = self.trainer.progress, self.trainer.network
        loss = self.trainer.loss_on(self._held_out) if self._held_out else None
        kept = self._recipe.training.keep == "last" or (loss or 0.0) <= (progress.best_loss or math.inf)
        kept = kept or not (self._out / parts.MANIFEST).exists()
        if kept:
            progress.best_loss = loss
            manifest = Manifest(
                task=self._recipe.task,
                network=network.config,
                languages=self._recipe.languages or (),
                training_seconds=round(progress.seconds),
                training_tokens=progress.tokens,
            )
            if self._earlier:  # until the run ends, and for good if it has too few rows to calibrate on
                earlier = self._earlier.manifest
                manifest = msgspec.structs.replace(
                    manifest, calibration=earlier.calibration, least_sense=earlier.least_sense
                )
            exported = export(network, self._tokenizer, self._corpus.languages) | {
                parts.NGRAM: self._fallback
            }
            write_checkpoint(self._out, manifest, exported)
            write_atomically(self._out / "recipe.toml", self._recipe_text)
        self.trainer.save(self._out / RESUME_STATE)
        return Validation(loss, samples(self._out, self._shown) if kept else [], kept)

    def _calibrate(self) -> None:
        checkpoint = Checkpoint(self._out)
        manifest = checkpoint.manifest
        if isinstance(self._corpus, ChatCorpus):
            messages = [(row.turns[-1], row.language) for row in self._corpus.validation]
            checkpoint.amend(
                least_sense=manifest.least_sense | calibration.calibrate_sense(self._out, messages)
            )
        elif isinstance(self._corpus, TranslationCorpus):
            pairs = [(pair.korean, pair.english) for pair in self._corpus.validation]
            checkpoint.amend(
                calibration=manifest.calibration | calibration.calibrate_confidence(self._out, pairs)
            )

    def _write_card(self) -> None:
        path, loss = self._out / "README.md", self.trainer.progress.best_loss
        if path.exists() and not path.read_bytes().endswith(FOOTER.encode()):
            return  # someone has made it their own
        parameters = sum(weight.numel() for weight in self.trainer.network.parameters())
        card = model_card(
            self._out.name, self._recipe, Checkpoint(self._out).manifest, parameters, loss and math.exp(loss)
        )
        write_atomically(path, card.encode())

    def _earlier_fallback(self) -> bytes | None:
        """A fine-tuned model keeps its parent's tables, which know far more words than the new data."""
        try:
            return self._earlier.verified(parts.NGRAM).read_bytes() if self._earlier else None
        except CheckpointError:
            return None

    def _build_fallback(self) -> bytes:
        self._announce("Counting n-grams for the fallback")
        recipe, (pairs, dictionary) = self._recipe, self._corpus.fallback_rows()
        pairs = thinned(pairs, recipe.sample_rows)
        languages = SIDES if recipe.languages else ("ko", "en")
        return build_fallback(
            recipe.task, self._tokenizer, pairs, recipe.fallback_bytes, dictionary, languages
        )
