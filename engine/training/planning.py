"""Writes a recipe for a user who has brought only a file."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from malbeot.errors import InputError, MalbeotError
from malbeot.models.checkpoint import Checkpoint
from malbeot.models.config import Cell, NetworkConfig, Task, TokenKind
from malbeot.models.library import load_model
from malbeot.text.language import detect_language
from malbeot.training.read_headers import language_named
from malbeot.training.readers import Table, read_table
from malbeot.training.recipe import Augment, Recipe, Source, Tokens, Training, read_recipe
from malbeot.translation.other_pairs import is_swapped

# (characters × minutes from which it is used, embedding, hidden, encoder layers, decoder layers)
_SIZES = ((0, 64, 128, 1, 1), (2e5, 128, 256, 1, 1), (5e6, 256, 256, 2, 1), (2e8, 384, 512, 2, 2))
_TEXT_SIZES = ((0, 32, 96, 0, 1), (5e4, 64, 192, 0, 1), (4e6, 64, 256, 0, 2), (3e8, 128, 512, 0, 2))
# Below this, the held-out rows are too few to pick the best weights by.
_ROWS_TO_TRUST_VALIDATION = 300
# So that setting up takes a small part of the time.
_ROWS_SAMPLED_A_MINUTE = 40_000
# One-hot vectors are as wide as the vocabulary, so it is kept small.
_ONE_HOT_TOKENS = 800
# In fine-tuning, the share of the examples that are the user's.
_OWN_SHARE = 0.3
_UNNAMED = ("1", "2")
_ENGLISH = re.compile(
    r"(?i)\b(?:the|is|are|you|your|it|of|and|this|that|what|my|not|please|he|she|we|they|with|have|like)\b|\bI\b"
)


class Shape(NamedTuple):
    """What the user has chosen about the network."""

    cell: Cell = "lstm"
    attention: bool = True
    tokens: TokenKind | None = None
    embeddings: str | None = None  # "one-hot", or the path of some word vectors


def plan_recipe(
    task: Task, source: Source, table: Table, minutes: float | None, shape: Shape, parent: Checkpoint | None
) -> Recipe:
    characters = sum(len(text) + 1 for row in table.rows for text in row)
    minutes = minutes or (2.0 if parent else round(min(10.0, max(0.5, characters / 50_000)), 1))
    sizes = _TEXT_SIZES if task == "text" else _SIZES
    _, embedding, hidden, encoders, decoders = max(size for size in sizes if size[0] <= characters * minutes)
    kind, one_hot = shape.tokens or ("char" if task == "text" else "subword"), shape.embeddings == "one-hot"
    size = min(_ONE_HOT_TOKENS if one_hot else 16_000, 400 + round(4 * math.sqrt(characters)))
    recipe = Recipe(
        task=task,
        sources=[source],
        languages=_languages(task, table),
        fallback_bytes=1_500_000 if task == "text" else 6_500_000,
        sample_rows=round(min(1_000_000, max(1.0, minutes) * _ROWS_SAMPLED_A_MINUTE)),
        network=NetworkConfig(
            shape.cell, embedding, hidden, encoders, decoders, attention=shape.attention, one_hot=one_hot
        ),
        tokens=Tokens(kind, size * 4 if kind == "word" and not one_hot else size),
        training=Training(
            minutes=minutes,
            batch_tokens=min(2500, max(1000 if task == "text" else 200, characters // 100)),
            rate=5e-3 if hidden < 512 else 2.5e-3,
            warmup_steps=20,
            cooldown=0.5,
            # A model that sees its data only a few times has no chance to learn it by heart.
            dropout=0.2 if characters < 300_000 * minutes else 0.05,
            max_tokens=64 if task == "text" else 400,
            word_vectors=str(Path(shape.embeddings).resolve()) if shape.embeddings and not one_hot else None,
            keep="best" if len(table.rows) >= _ROWS_TO_TRUST_VALIDATION or task == "text" else "last",
        ),
        augment=Augment(substituted=0.5, noise=0.1),
    )
    return _fine_tuning(recipe, table, parent) if parent else recipe


def resumed_recipe(earlier: Recipe, planned: Recipe, shape: Shape) -> Recipe:
    """A run goes on as it began, on today's file."""
    if shape != Shape() and _kind(earlier) != _kind(planned):
        raise InputError(
            "--resume keeps the run's network. Leave out --cell, --no-attention, --tokens and --embeddings."
        )
    same_file = earlier.task == planned.task and earlier.sources[0].path == planned.sources[0].path
    if same_file:
        return earlier
    sources = [planned.sources[0], *earlier.sources[1:]]
    return structs.replace(earlier, task=planned.task, languages=planned.languages, sources=sources)


def _kind(recipe: Recipe) -> tuple[object, ...]:
    network = recipe.network
    return network.cell, network.attention, network.one_hot, recipe.tokens.kind, recipe.training.word_vectors


def _fine_tuning(recipe: Recipe, table: Table, parent: Checkpoint) -> Recipe:
    """Gently, and among what the model knew before, so that the rest of it survives."""
    training = structs.replace(
        recipe.training, rate=2.4e-4, warmup_steps=5, weight_decay=0.0, dropout=0.1, batch_tokens=1200
    )
    recipe = structs.replace(recipe, network=parent.manifest.network, training=training)
    if recipe.task != parent.manifest.task:
        return structs.replace(recipe, training=structs.replace(training, rate=1e-3))
    names, own = parent.manifest.languages, recipe.languages
    if own and names and (_UNNAMED in (own, names) or set(own) == set(names)):
        swapped = recipe.task == "translate" and is_swapped(load_model(parent.folder), table.rows)
        return structs.replace(
            recipe, languages=names, sources=[structs.replace(recipe.sources[0], swapped=swapped)]
        )
    known = [] if recipe.languages else _kept_beside(parent)
    known_rows = sum(len(read_table(Path(s.path), recipe.task, s.columns).rows) for s in known)
    weight = max(0.01, len(table.rows) / _OWN_SHARE * (1 - _OWN_SHARE) / max(1, known_rows))
    rehearsed = [
        structs.replace(source, weight=round(min(1.0, weight), 3), rehearsal=True) for source in known
    ]
    return structs.replace(recipe, sources=[*recipe.sources, *rehearsed])


def _kept_beside(parent: Checkpoint) -> list[Source]:
    """The parent's own training files, where they are in its folder."""
    folder = parent.folder.resolve()
    try:
        sources = read_recipe(parent.inside("recipe.toml")).sources
    except (MalbeotError, OSError):
        return []
    paths = ((source, (folder / source.path).resolve()) for source in sources if not source.aligned_with)
    return [
        structs.replace(source, path=str(path))
        for source, path in paths
        if path.is_relative_to(folder) and path.is_file()
    ]


def _languages(task: Task, table: Table) -> tuple[str, str] | None:
    """None for Korean and English, which have rules of their own."""
    rows = table.rows[:: len(table.rows) // 500 + 1]
    if task == "text":
        return None
    if task == "chat":
        return None if _most([detect_language(row[1]) is not None for row in rows]) else _UNNAMED
    names = [language_named(name) for name in table.names]
    if _most([detect_language(row[0]) == "ko" for row in rows]) and (
        "english" in names or (set(names) <= {"korean", None} and _is_english([row[1] for row in rows]))
    ):
        return None
    return (names[0], names[1]) if names and names[0] and names[1] else _UNNAMED


def _is_english(texts: list[str]) -> bool:
    sentences = [text for text in texts if text.count(" ") >= 3]
    if len(sentences) >= 10:
        return sum(bool(_ENGLISH.search(text)) for text in sentences) > len(sentences) / 4
    return sum(text.isascii() for text in texts) >= 0.9 * len(texts)


def _most(found: list[bool]) -> bool:
    return sum(found) >= len(found) / 2
