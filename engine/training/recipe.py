"""A recipe: everything about a training run, as read from TOML."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from malbeot.errors import InputError
from malbeot.models.config import NetworkConfig, Task, TokenKind

Share = Annotated[float, Meta(ge=0, le=1)]


class _Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Source(_Section, frozen=True):
    path: str
    # Which two columns to read, where the file leaves that open.
    columns: str | None = None
    # A second file, with the other side of each line.
    aligned_with: str | None = None
    # For a pair other than Korean and English: its columns are in the other order than `languages`.
    swapped: bool = False
    # How many times a row is seen in one pass; 0.5 takes a different half each time.
    weight: Annotated[float, Meta(gt=0, le=1000)] = 1.0
    # Data that the starting weights were trained on, mixed in so that it is not forgotten. None is held out.
    rehearsal: bool = False
    # For text: the share to use, from the start. The rest is left for testing.
    head: Annotated[float, Meta(gt=0, le=1)] = 1.0
    # Words and phrases, rather than sentences: their endings say nothing about politeness.
    fragments: bool = False
    # For dialogues: keep only the rows of this style.
    style: str | None = None
    # For dialogues between a user and the bot: only every second turn is a reply to learn.
    alternating: bool = False
    # For dialogues between people: keep only the short replies that are not about the speaker.
    strangers: bool = False
    # For dialogues: train on the replies, on their translation, or only learn what makes sense.
    use: Literal["replies", "translated", "messages"] = "replies"


class Tokens(_Section, frozen=True):
    kind: TokenKind = "subword"
    size: Annotated[int, Meta(ge=1, le=200_000)] = 8000


class Training(_Section, frozen=True):
    minutes: Annotated[float, Meta(gt=0)] = 10.0
    # If given, the run lasts this many updates instead, which makes it repeatable.
    steps: Annotated[int, Meta(ge=1)] | None = None
    batch_tokens: Annotated[int, Meta(ge=1)] = 2500
    batches_per_step: Annotated[int, Meta(ge=1)] = 1
    # Longer examples are left out. For text, it is the length of each stretch.
    max_tokens: Annotated[int, Meta(ge=1)] = 100
    rate: Annotated[float, Meta(gt=0)] = 2.5e-3
    warmup_steps: Annotated[int, Meta(ge=1)] = 50
    # The last share of the run, in which the rate falls to zero.
    cooldown: Share = 0.3
    weight_decay: Annotated[float, Meta(ge=0)] = 0.1
    dropout: Annotated[float, Meta(ge=0, lt=1)] = 0.1
    label_smoothing: Share = 0.0
    clip_norm: Annotated[float, Meta(gt=0)] = 1.0
    # A Hugging Face encoder to start the embeddings from. Naming one asks for its download.
    embeddings_from: str | None = None
    # Or a word2vec or GloVe text file, whose width the embeddings then take.
    word_vectors: str | None = None
    # Which weights become the checkpoint: those with the lowest validation loss, or the latest.
    keep: Literal["best", "last"] = "best"
    seed: Annotated[int, Meta(ge=0)] = 1


class Augment(_Section, frozen=True):
    """The share of examples that get each treatment."""

    substituted: Share = 0.0
    other_level: Share = 0.0
    joined: Share = 0.0
    noise: Share = 0.0
    openings: Share = 0.0


class Recipe(_Section, frozen=True):
    task: Task
    sources: Annotated[list[Source], Meta(min_length=1)]
    # Names for the two columns' languages, unless they are Korean and English.
    languages: tuple[str, str] | None = None
    # With no files named here, some rows of the sources are held out.
    validation: list[str] = []
    fallback_bytes: Annotated[int, Meta(ge=100_000)] = 6_500_000
    # The most rows from which the tokenizer and the n-gram tables are learnt. The network sees them all.
    sample_rows: Annotated[int, Meta(ge=1)] = 1_000_000
    network: NetworkConfig = NetworkConfig()
    tokens: Tokens = Tokens()
    training: Training = Training()
    augment: Augment = Augment()


def read_recipe(path: Path) -> Recipe:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Recipe)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a valid recipe: {error}.") from error
