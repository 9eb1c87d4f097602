"""`malbeot write`."""

from typing import TYPE_CHECKING

import click

from malbeot import limits
from malbeot.decoding.settings import WRITING_DECODING
from malbeot.tui.commands import streams
from malbeot.tui.commands.options import ModelOptions, with_model_options

if TYPE_CHECKING:
    from malbeot import Writer


def make_writer(options: ModelOptions, prompt: str = "") -> "Writer":
    from malbeot.writer import Writer, model_for

    decoding = options.decoding(WRITING_DECODING)
    return Writer(options.model or model_for(prompt), decoding=decoding, engine=options.engine)


@click.command()
@click.argument("prompt", nargs=-1)
@click.option("--length", default=400, help="How many tokens to add. Default: 400.")
@with_model_options
def write(options: ModelOptions, prompt: tuple[str, ...], length: int) -> None:
    """Stream text from a language model, going on from PROMPT, or from standard input if that is `-`.

    The shipped ones are shakespeare, korean, latex and c. The default follows the prompt's language.
    """
    text = streams.whole_input(limits.MESSAGE_CHARACTERS) if prompt == ("-",) else " ".join(prompt)
    draft, last = make_writer(options, text).stream(text, length), ""
    if draft.trouble:
        streams.warn(f"the n-gram fallback is writing, because {draft.trouble}")
    for last in draft:
        streams.write(last)
    streams.write("" if last.endswith("\n") else "\n")
