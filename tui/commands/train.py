"""`malbeot train`."""

import math
import shlex
import signal
import threading
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import click

from malbeot.errors import InputError
from malbeot.models.config import Cell, Task, TokenKind
from malbeot.tui.commands.options import (
    PATH,
    flag,
    one_of,
)
from malbeot.tui.commands.streams import needing_train_extra, write

if TYPE_CHECKING:
    from malbeot.training.readers import Table
    from malbeot.training.recipe import Recipe

_COMMAND_FOR = {"translate": "translate", "chat": "chat", "text": "write"}


@click.command()
@click.argument("file", type=PATH)
@click.option("--task", type=one_of(Task), help="What to learn from a file of pairs or text.")
@click.option("--out", type=PATH, help="The checkpoint folder. Default: runs/NAME.")
@click.option("--minutes", type=float, help="Fit the run to this time.")
@flag("--resume", help="Continue the run in --out.")
@click.option("--from", "start_from", metavar="MODEL", help="Start from this model's weights.")
@flag("--overwrite", help="Replace the model in --out.")
@flag("--json", "as_json", help="One object a line for each step and validation.")
@click.option("--corpus", type=PATH, help="Recipe: the folder that its files are in.")
@click.option("--columns", metavar="A,B", help="File: the two columns, by number or name.")
@click.option("--aligned-with", type=PATH, help="File: a second file, with each line's other side.")
@flag("--dry-run", help="File: print it as read, and train nothing.")
@click.option("--cell", type=one_of(Cell), help="File: the recurrent cell. Default: lstm.")
@flag("--no-attention", help="File: the classic seq2seq form.")
@click.option(
    "--tokens", type=one_of(TokenKind), help="File: what a token is. Default: subword, or char for text."
)
@click.option(
    "--embeddings", metavar="FILE|one-hot", help="File: word2vec or GloVe vectors as text, or one-hot."
)
def train(
    file: Path,
    task: Task | None,
    out: Path | None,
    minutes: float | None,
    resume: bool,
    start_from: str | None,
    overwrite: bool,
    as_json: bool,
    corpus: Path | None,
    columns: str | None,
    aligned_with: Path | None,
    dry_run: bool,
    cell: Cell | None,
    no_attention: bool,
    tokens: TokenKind | None,
    embeddings: str | None,
) -> None:
    """Train a model from a file of your own, or from a recipe.

    FILE is a recipe in TOML or, with --task, a file of pairs or of text. Ctrl+C saves.
    """
    from rich.console import Console

    is_recipe, shaped = (
        file.suffix.lower() == ".toml" and task != "text",
        cell or no_attention or tokens or embeddings,
    )
    for mistaken, message in (
        (minutes is not None and not 0 < minutes < math.inf, "--minutes must be above 0."),
        (
            is_recipe and (task or columns or aligned_with or dry_run or shaped),
            "The options marked File, and --task, are not for a recipe. Set them in the recipe.",
        ),
        (not (is_recipe or task), f"Say what to learn from {file.name}: --task translate, chat or text."),
        (
            task == "text" and (columns or aligned_with),
            "--columns and --aligned-with are for pairs, not text.",
        ),
        (
            shaped and start_from,
            "--from keeps that model's network, so --cell, --no-attention, --tokens and --embeddings cannot apply.",
        ),
        (
            embeddings not in (None, "one-hot") and not Path(embeddings or "").is_file(),
            f"There is no file {embeddings}. --embeddings takes a word2vec or GloVe text file, or one-hot.",
        ),
    ):
        if mistaken:
            raise InputError(message)
    out = out or Path("runs") / (file.resolve().parent.name if file.stem == "recipe" else file.stem)
    with needing_train_extra("malbeot train"):
        from malbeot.models.library import find_checkpoint
        from malbeot.training.launch import is_leader
        from malbeot.training.planning import Shape, plan_recipe, resumed_recipe
        from malbeot.training.readers import read_table
        from malbeot.training.recipe import Source, read_recipe

        console = Console(
            stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True, quiet=not is_leader()
        )
        recipe: Path | Recipe = file
        if task:
            table = read_table(file, task, columns, aligned_with)
            console.print(table.summary)
            if dry_run:
                write(_as_read(table))
                return
            source = Source(
                str(file.resolve()), columns, str(aligned_with.resolve()) if aligned_with else None
            )
            shape = Shape(cell or "lstm", not no_attention, tokens, embeddings)
            parent = find_checkpoint(start_from) if start_from else None
            recipe = plan_recipe(task, source, table, minutes, shape, parent)
            if resume and (out / "recipe.toml").is_file():
                recipe = resumed_recipe(read_recipe(out / "recipe.toml"), recipe, shape)
        from malbeot.training.job import Job
        from malbeot.training.run import TrainingRun
        from malbeot.tui.commands.train_progress import show_bar, write_json

    run = TrainingRun(Job(recipe, out, corpus, minutes, resume, start_from, overwrite), console.print)
    interrupted = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: interrupted.set())
    if as_json and is_leader():
        write_json(run.events(interrupted.is_set), run.trainer)
    else:
        show_bar(run.events(interrupted.is_set), run.trainer, console)
    if interrupted.is_set():
        console.print(f"Saved in {out}. Add --resume to go on.")
        raise SystemExit(130)
    folder = shlex.quote(str(out) if out.parent.name or out.is_absolute() else f"./{out}")
    console.print(f"Saved in {out}. Try it: malbeot {_COMMAND_FOR[run.task]} --model {folder}")


def _as_read(table: "Table") -> str:
    lines = (map("\t".join, pairwise(row)) if len(row) > 1 else row for row in table.rows)
    return "".join(f"{line}\n" for row in lines for line in row)
