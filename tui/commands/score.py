"""`malbeot score`."""

from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from malbeot import limits
from malbeot.errors import InputError
from malbeot.files import read_text
from malbeot.models.config import EngineChoice
from malbeot.tui.commands.options import PATH, engine_option, flag
from malbeot.tui.commands.streams import json_line, warn, whole_input, write

if TYPE_CHECKING:
    from malbeot import Score

_TOKEN_WIDTH = 14


@click.command()
@click.argument("text", nargs=-1)
@click.option("--file", "-f", type=PATH, help="A text file.")
@click.option(
    "--model",
    metavar="NAME",
    multiple=True,
    help="Any model; repeat it to compare. NAME:ngram is its n-grams.",
)
@engine_option
@click.option("--source", default="", help="What the text translates, replies to, or follows.")
@flag("--summary", help="Leave out the tokens.")
@flag("--json", "as_json", help="One object a line for each model.")
def score(
    text: tuple[str, ...],
    file: Path | None,
    model: tuple[str, ...],
    engine: EngineChoice,
    source: str,
    summary: bool,
    as_json: bool,
) -> None:
    """Give each token's probability, and a text's perplexity.

    With no TEXT and no --file, standard input is read.
    """
    from malbeot.scoring import score as score_under
    from malbeot.writer import model_for

    if text and file:
        raise InputError("Give either text or --file, not both.")
    if text or file:
        scored = read_text(file) if file else " ".join(text)
    else:
        scored = whole_input(limits.SCORED_CHARACTERS)
    scores = []
    for name in model or [model_for(scored)]:
        chosen: EngineChoice = "ngram" if name.endswith(":ngram") else engine
        scores.append(score_under(scored, name.removesuffix(":ngram"), source=source, engine=chosen))
        if scores[-1].trouble:
            warn(f"the n-gram fallback scored, because {scores[-1].trouble}")
    if as_json:
        for each in scores:
            write(json_line({k: v for k, v in each.to_dict().items() if not (summary and k == "tokens")}))
    else:
        rows = zip_longest(*(_column(each, summary, max(len(s.tokens) for s in scores)) for each in scores))
        write("".join("  │  ".join(row).rstrip() + "\n" for row in rows))


def _column(scored: "Score", summary: bool, height: int) -> list[str]:
    """Padded by hand, since a Rich table takes minutes over a book's worth of rows."""
    from rich.cells import set_cell_size

    def line(name: str, first: str = "", second: str = "") -> str:
        figures = f"{first:>9}{second:>10}"
        return set_cell_size(name, _TOKEN_WIDTH + len(figures) - len(figures.lstrip())) + figures.lstrip()

    lines = [line(f"{scored.model} · {scored.engine}")]
    if not summary:
        lines.append(line("token", "prob.", "surprisal"))
        lines += (
            line(t.token.replace(" ", "␣"), f"{t.probability:.2%}", f"{t.surprisal:.2f}")
            for t in scored.tokens
        )
        lines += [line("")] * (height - len(scored.tokens) + 1)
    return [
        *lines,
        line("tokens", "", f"{len(scored.tokens):,}"),
        line("cross-entropy, nats", "", f"{scored.cross_entropy:.3f}"),
        line("perplexity", "", f"{scored.perplexity:.5g}"),
        line("nats a character", "", f"{scored.nats_per_character:.3f}"),
    ]
