"""The Write tab: a language model goes on from a prompt."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from malbeot.decoding.origin import Origin
from malbeot.tui.keys import key
from malbeot.tui.widgets.examples import Examples
from malbeot.tui.widgets.literal import literal
from malbeot.tui.widgets.pane import Pane, StopCheck
from malbeot.tui.widgets.text_box import TextBox
from malbeot.tui.wording import language, t

if TYPE_CHECKING:
    from malbeot import Writing

_LENGTH, _FRAME_SECONDS = 600, 0.04
_EXAMPLES = {"ROMEO:": "shakespeare", "그날 밤": "korean", "\\begin{proof}": "latex", "static int": "c"}


class WritePane(Pane):
    job = "text"
    BINDINGS = [
        key("ctrl+r", "again", "Another", "Write it again"),
        key("ctrl+l", "next_model", "Model", "Write with the next model"),
        key("f5", "copy", "Copy"),
    ]

    def __init__(self) -> None:
        super().__init__("write")
        self.box, self.page = TextBox(sends=True, id="prompt"), TextBox(read_only=True, id="page")
        self.page.types_into = self.box
        self._examples = Examples(list(_EXAMPLES))
        self._written: tuple[str, Writing] | None = None

    def compose(self) -> ComposeResult:
        self.page.display = False
        yield self.box
        yield self.notice
        yield self._examples
        yield self.page

    def relabel(self) -> None:
        self.box.border_title = literal(self.malbeot.settings.writer_model)
        self.box.placeholder = t("Type an opening, or nothing, and press Enter.")
        self._examples.relabel()

    def engines_changed(self) -> None:
        if self.page.display:
            self.action_again()

    def current_answer(self) -> tuple[str, Origin] | None:
        return (self._written[0], self._written[1].origin) if self._written else None

    def on_examples_chosen(self, event: Examples.Chosen) -> None:
        self.box.focus().set_text(event.text)
        self.malbeot.change_settings(writer_model=_EXAMPLES[event.text])
        self.action_again()

    def on_text_box_submitted(self) -> None:
        from malbeot.writer import DEFAULT_MODEL, model_for

        if self.malbeot.settings.writer_model == DEFAULT_MODEL != (suited := model_for(self.box.text)):
            self.malbeot.change_settings(writer_model=suited)
        self.action_again()

    def action_next_model(self) -> None:
        from malbeot.models.library import models_for

        names, current = models_for("text"), self.malbeot.settings.writer_model
        if names:
            following = names.index(current) + 1 if current in names else 0
            self.malbeot.change_settings(writer_model=names[following % len(names)])

    def action_copy(self) -> None:
        if self.page.text:
            self.malbeot.copy(self.page.text)

    def action_again(self) -> None:
        prompt, engines = self.box.text, self.malbeot.engines

        def write(stop: StopCheck) -> Iterator["str | Writing"]:
            draft, text, shown_at = engines.writer().stream(prompt, _LENGTH, stop), "", time.monotonic()
            for piece in draft:
                text += piece
                if time.monotonic() - shown_at > _FRAME_SECONDS:
                    shown_at = time.monotonic()
                    yield text
            yield draft.finished

        def show(result: "str | Writing") -> None:
            self._examples.display, self.page.display = False, True
            self.page.show_lines(str(result).split("\n"))
            self._written = None if isinstance(result, str) else (prompt, result)
            if not isinstance(result, str):
                origin = result.origin
                self.page.border_title = t("neural") if origin.speaker == "neural" else t("n-gram")
                self.notice.say(origin.why(language()) if origin.detail else "")
                self.page.move_cursor((0, 0))

        self.in_background("write", write, show)
