"""Writing with a language model: a network or an n-gram model that reads no input."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from malbeot import limits
from malbeot.decoding.loop import Search, StopCheck
from malbeot.decoding.origin import Origin, Run, reason_for
from malbeot.decoding.settings import WRITING_DECODING, Decoding
from malbeot.errors import Cancelled, InputError
from malbeot.models.config import EngineChoice, checked_engine
from malbeot.models.library import load_model
from malbeot.text.language import detect_language
from malbeot.text.normalise import as_written
from malbeot.text.readable import streamed

DEFAULT_MODEL, DEFAULT_LENGTH = "shakespeare", 400


def model_for(text: str) -> str:
    """The shipped model for a text's language."""
    return "korean" if detect_language(text[:1000]) == "ko" else DEFAULT_MODEL


class Writing(Struct, frozen=True):
    text: str  # the prompt, and what the model added
    origin: Origin

    def __str__(self) -> str:
        return self.text


class Draft:
    """Iterate over it for the text as it is written, in whole characters. Then `finished` holds it all."""

    def __init__(self, writer: "Writer", prompt: str, length: int, should_stop: StopCheck) -> None:
        limits.check_size("The prompt", len(prompt), limits.MESSAGE_CHARACTERS)
        self._model, self._should_stop = writer.model, should_stop
        self._prefix = tuple(self._model.tokenizer.encode(as_written(prompt)))
        if not 1 <= length <= limits.OUTPUT_TOKENS - len(self._prefix):
            raise InputError(
                f"The length must be from 1 to {limits.OUTPUT_TOKENS:,} tokens, with the prompt."
            )
        self._decoding = writer.decoding.but(max_tokens=len(self._prefix) + length, count=1).seeded()
        self.engine, self.trouble = self._model.pick_engine(writer.engine, None)
        self._search = Search(self._model.engine(self.engine), [()], None, self._decoding, self._prefix)

    def __iter__(self) -> Iterator[str]:
        return streamed(self._model.tokenizer, self._tokens())

    @property
    def finished(self) -> Writing:
        model, tokens = self._model, self._search.results[0][0].tokens
        run = Run(
            model.name,
            model.fingerprint(self.engine),
            self.engine,
            (),
            None,
            self._decoding,
            tokens,
            self._prefix,
        )
        reason = reason_for(self.engine, self.trouble)
        return Writing(
            "".join(streamed(model.tokenizer, tokens)), Origin(self.engine, reason, self.trouble, run)
        )

    def _tokens(self) -> Iterator[int]:
        searching = self._decoding.strategy == "beam"
        for moment in self._search:
            if self._should_stop and self._should_stop():
                raise Cancelled("The request was withdrawn.")
            if not searching:
                yield int(moment.tokens[0, 0])
        if searching:  # a beam decides only at the end
            yield from self._search.results[0][0].tokens


class Writer:
    """Goes on from a prompt, in the style of the text that its model was trained on. Threads may share one.

    `model` is an installed text model's name or a checkpoint folder.
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_MODEL,
        *,
        decoding: Decoding | None = None,
        engine: EngineChoice = "auto",
    ) -> None:
        self.model = load_model(model, "text")
        self.decoding = decoding or WRITING_DECODING
        self.engine = checked_engine(engine)

    def write(self, prompt: str = "", length: int = DEFAULT_LENGTH, should_stop: StopCheck = None) -> Writing:
        """The prompt and `length` more tokens."""
        draft = self.stream(prompt, length, should_stop)
        for _ in draft:
            pass
        return draft.finished

    def stream(self, prompt: str = "", length: int = DEFAULT_LENGTH, should_stop: StopCheck = None) -> Draft:
        """Like `write`, a piece at a time."""
        return Draft(self, prompt, length, should_stop)
