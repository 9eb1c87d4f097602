"""Dialogues as examples, filtered to one voice: short, kind, polite, and with no life of its own."""

import random
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from malbeot.chat.guards import is_safe_reply
from malbeot.chat.prompt import EARLIER_TURNS, NONSENSE, SENSE, prompt, sense_prompt
from malbeot.errors import InputError
from malbeot.text.language import Language, detect_language, has_foreign_letters
from malbeot.text.politeness import levels_in
from malbeot.text.tokenizer import Tokenizer
from malbeot.training.batches import Example
from malbeot.training.corpus import Pairs, draw, read_source
from malbeot.training.noise import add_noise
from malbeot.training.nonsense import Nonsense
from malbeot.training.recipe import Recipe, Source
from malbeot.translator import Translator

_LONGEST = 110  # characters
_ABOUT_ITSELF = re.compile(
    r"\b(I(?!'m (sorry|glad|sure)| hope| bet| see)|[Mm]y|[Mm]e|[Ww]e|[Oo]ur)\b|(?<=[a-z,] )[A-Z][a-z]|\["
)
_HELD_OUT_ONE_IN = 30
_OPENING_TOKENS = 7
# Shares of the examples: with unrelated turns before them; with no message; judged for sense.
_DISTRACTED, _NO_MESSAGE, _JUDGED = 0.25, 0.12, 0.6


class Exchange(NamedTuple):
    turns: tuple[str, ...]  # ending with the message
    reply: str
    language: Language


class ChatCorpus:
    languages = ("ko", "en")

    def __init__(self, recipe: Recipe, folders: Sequence[Path]) -> None:
        self._augment = recipe.augment
        self._sources: list[tuple[list[Exchange], Source]] = []
        self.validation = [
            exchange for name in recipe.validation for _, exchange in _read(Source(name), folders)
        ]
        for source in recipe.sources:
            rows = _read(source, folders)
            hold = (
                not (recipe.validation or source.rehearsal or source.style) and len(rows) >= _HELD_OUT_ONE_IN
            )
            held = {group for group, _ in rows if hold and zlib.crc32(group.encode()) % _HELD_OUT_ONE_IN == 0}
            training = [exchange for group, exchange in rows if group not in held]
            if source.use != "messages":
                self.validation += [exchange for group, exchange in rows if group in held][:200]
            self._sources.append((_translated(training) if source.use == "translated" else training, source))
        if not any(exchanges for exchanges, _ in self._sources):
            raise InputError("The recipe's sources hold no exchange that can be trained on.")
        everything = [row for rows, _ in self._sources for row in rows]
        self._nonsense = {
            language: Nonsense(row.turns[-1] for row in everything if row.language == language)
            for language in self.languages
        }

    def texts(self, rng: random.Random) -> list[str]:
        return [text for rows, _ in self._sources for row in rows for text in (row.turns[-1], row.reply)]

    def exchanges(self) -> Pairs:
        """Each message with the reply that the network is to learn."""
        taught = (rows for rows, source in self._sources if source.use != "messages")
        return [(row.turns[-1], row.reply) for rows in taught for row in rows]

    def fallback_rows(self) -> tuple[Pairs, Pairs]:
        voiced = (rows for rows, source in self._sources if source.use != "messages" and source.style is None)
        pairs = [(row.turns[-1], row.reply) for rows in voiced for row in rows]
        return pairs or self.exchanges(), []

    def held_out(self, tokenizer: Tokenizer) -> list[Example]:
        return [_example(tokenizer, row.turns, row) for row in self.validation]

    def one_pass(self, tokenizer: Tokenizer, rng: random.Random) -> Iterator[Example]:
        drawn = [(row, source) for rows, source in self._sources for row in draw(rows, source.weight, rng)]
        rng.shuffle(drawn)
        earlier: dict[Language, tuple[str, ...]] = {}
        for row, source in drawn:
            *context, message = row.turns
            # Once a pass at most: messages learnt by heart would make every new one look like nonsense.
            if source.use == "messages" or rng.random() < _JUDGED / max(1.0, source.weight):
                for text, verdict in (
                    (message, SENSE),
                    (self._nonsense[row.language](message, rng), NONSENSE),
                ):
                    if text:
                        yield Example(list(sense_prompt(tokenizer, text)), [verdict], row.language)
            if source.use == "messages":
                continue
            if rng.random() < self._augment.noise:
                message = add_noise(message, rng)
            if rng.random() < self._augment.openings:
                yield _opening(_example(tokenizer, [*context, message], row))
                continue
            # People change the subject, so the model must learn to answer the last message.
            if not context and rng.random() < _DISTRACTED:
                context = list(earlier.get(row.language, ()))
            yield _example(tokenizer, [*context, message], row)
            if rng.random() < _NO_MESSAGE:
                yield _example(tokenizer, [], row)
            earlier[row.language] = (
                *earlier.get(row.language, ())[-1:] * rng.randint(0, 1),
                row.turns[-1],
                row.reply,
            )


def _example(tokenizer: Tokenizer, turns: Sequence[str], row: Exchange) -> Example:
    target = tokenizer.encode_output(row.reply, row.language)
    return Example(list(prompt(tokenizer, turns, row.language)), target, row.language)


def _opening(example: Example) -> Example:
    """A reply is chosen in its first tokens. The rest follows from them, and teaches little about the message."""
    is_whole = len(example.target) < _OPENING_TOKENS
    return example._replace(target=example.target[:_OPENING_TOKENS], ends=is_whole)


def _read(source: Source, folders: Sequence[Path]) -> list[tuple[str, Exchange]]:
    """Each exchange, with the name of the group that must stay on one side of the split."""
    rows = []
    table = read_source(source, "chat", folders)
    for number, (turns, group) in enumerate(zip_longest(table.rows, table.groups)):
        found: list[tuple[tuple[str, ...], str]]
        if source.use == "messages":
            found = [((turn,), turn) for turn in turns if len(turn.encode()) <= _LONGEST]
        else:
            replies = range(1, len(turns), 2 if source.alternating else 1)
            found = [(tuple(turns[max(0, at - 1 - EARLIER_TURNS) : at]), turns[at]) for at in replies]
            found = [(context, reply) for context, reply in found if _in_voice(context[-1], reply, source)]
        for context, reply in found:
            # Any other script shares the output layer of English.
            if language := detect_language(reply) or (has_foreign_letters(reply) and "en"):
                rows.append((group or str(number), Exchange(context, reply, language)))
    return rows


def _in_voice(message: str, reply: str, source: Source) -> bool:
    if source.strangers and (max(len(message), len(reply)) > _LONGEST or _ABOUT_ITSELF.search(reply)):
        return False
    return is_safe_reply(reply) and not (source.strangers and levels_in(reply) - {"polite", "formal"})


def _translated(rows: list[Exchange]) -> list[Exchange]:
    """The exchanges in the other language, where the translator is sure enough of both sides."""
    texts = list(Translator().translate_many(text for row in rows for text in (row.turns[-1], row.reply)))
    return [
        Exchange((message.text,), reply.text, "en" if row.language == "ko" else "ko")
        for row, message, reply in zip(rows, texts[::2], texts[1::2], strict=True)
        if not (message.doubtful or reply.doubtful) and is_safe_reply(reply.text)
    ]
