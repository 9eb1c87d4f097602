"""What the tabs have in common: the app, an error line, and work that never blocks the interface."""

import gc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar, cast

from textual.containers import Vertical

from malbeot.decoding.origin import Origin
from malbeot.errors import Cancelled, MalbeotError
from malbeot.models.config import Task
from malbeot.tui.widgets.literal import Notice
from malbeot.tui.widgets.text_box import TextBox

if TYPE_CHECKING:
    from malbeot.tui.app import MalbeotApp

Result = TypeVar("Result")
StopCheck = Callable[[], bool]
_OBJECTS_BETWEEN_COLLECTIONS = 3000


def describe(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.filename or ''}: {error.strerror or error}".lstrip(": ")
    return str(error) if isinstance(error, MalbeotError) else f"{type(error).__name__}: {error}"


class Pane(Vertical):
    box: TextBox
    job: Task = "translate"  # of the model whose answers it shows

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.notice = Notice()
        self._requests: Counter[str] = Counter()

    @property
    def malbeot(self) -> "MalbeotApp":
        return cast("MalbeotApp", self.app)

    def on_mount(self) -> None:
        self.relabel()

    def on_unmount(self) -> None:
        self.withdraw(*self._requests)

    def relabel(self) -> None:
        """Write the labels in the interface's language."""

    def engines_changed(self) -> None:
        """Another model, engine or strategy has been chosen."""

    def current_answer(self) -> tuple[str, Origin] | None:
        """The input and the origin of what the Inspector should open on."""
        return None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a failure on the error line."""
        try:
            yield
        except (MalbeotError, OSError) as error:
            self.notice.say(describe(error))
        else:
            self.notice.say(self.malbeot.database.notice or "")

    def withdraw(self, *groups: str) -> None:
        self._requests.update(groups)

    def in_background(
        self, group: str, work: Callable[[StopCheck], Iterable[Result]], show: Callable[[Result], object]
    ) -> None:
        """Run `work` in a thread, and `show` what it yields, unless a newer request in the group has come."""
        self.withdraw(group)
        request = self._requests[group]

        def withdrawn() -> bool:
            return self._requests[group] != request

        def deliver(action: Callable[[Result], object], result: Result) -> None:
            if not withdrawn():
                action(result)

        def run() -> None:
            try:
                for result in () if withdrawn() else work(withdrawn):
                    self.call_later(deliver, show, result)
            except Cancelled:
                pass
            except Exception as error:  # even a fault of ours must not cost the user their text
                self.call_later(deliver, self.notice.say, describe(error))

        self.run_worker(run, group=group, thread=True, exit_on_error=False)

    def warm_up(self, load: Callable[[], None]) -> None:
        """Load a model once the first screen is drawn, while the user starts to type."""

        def work(_: StopCheck) -> Iterable[None]:
            load()
            # From here on a long pause would be felt, so collections come often and skip all that has loaded.
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            return ()

        self.call_after_refresh(self.in_background, "warm", work, lambda _: None)
