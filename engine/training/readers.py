"""Training files, as people save them, as pairs or dialogues."""

import re
from collections.abc import Callable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from malbeot.errors import InputError
from malbeot.files import read_text
from malbeot.models.config import Task
from malbeot.text.normalise import compose, normalise, printable
from malbeot.training.read_delimited import Grid, delimited_grid, split_lines
from malbeot.training.read_layout import find_layout, is_korean
from malbeot.training.read_records import Record, is_json_object, parse_json, parse_yaml
from malbeot.training.read_workbook import workbook_grid

_SAMPLE_ROWS = 500
_LISTED_LINES = 10
_RULE = re.compile(" *(:?-{3,}:? *)?")
_NORMAL_CHARACTERS = re.compile("[ -~가-힣]*")


class Table(NamedTuple):
    rows: list[tuple[str, ...]]  # pairs to translate, the turns of dialogues, or single lines of text
    skipped: list[int]  # line numbers, from 1
    summary: str
    groups: Sequence[str | None] = ()  # one for each row, if the format has them
    names: Sequence[str] = ()  # of the two columns, if there is a header


def read_pairs(path: Path, columns: str | None = None, as_written: bool = False) -> list[tuple[str, str]]:
    """Korean first if one side is Korean. Pairs are normalised, unless they are references to score against."""
    return [(row[0], row[1]) for row in read_table(path, "translate", columns, as_written=as_written).rows]


def read_table(
    path: Path,
    task: Task,
    columns: str | None = None,
    aligned_with: Path | None = None,
    *,
    style: str | None = None,
    as_written: bool = False,
) -> Table:
    try:
        if task == "text":
            table = _from_text(path)
        elif aligned_with is not None:
            table = _from_aligned(path, aligned_with, task)
        else:
            table = _from_file(path, task, columns, style, str.strip if as_written else _normalise)
    except OSError as error:
        raise InputError(f"{error.filename or path} cannot be read: {error.strerror}.") from error
    if not table.rows:
        raise InputError(f"There is nothing to train on in {table.summary}")
    return table


def _from_file(
    path: Path, task: Task, columns: str | None, style: str | None, tidy: Callable[[str], str]
) -> Table:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is a kind of spreadsheet that cannot be read. Save it as .xlsx or CSV.")
    if suffix in (".xlsx", ".xlsm"):
        return _from_grid(workbook_grid(path), path, task, columns, tidy)
    text = read_text(path).removeprefix("\ufeff")
    opening = text[:100_000].lstrip().partition("\n")[0]
    if suffix in (".yml", ".yaml") or opening.rstrip() in ("categories:", "conversations:"):
        parsed, kind = parse_yaml(text, path), "YAML"
    elif suffix in (".jsonl", ".ndjson", ".json") or is_json_object(opening):
        found = parse_json(text)
        if isinstance(found, Grid):
            return _from_grid(found, path, task, columns, tidy)
        parsed, kind = found, "JSON"
    else:
        return _from_grid(delimited_grid(text), path, task, columns, tidy)
    if task == "chat" and columns is None:
        return _from_records(_in_style(parsed, style, path), path, kind)
    rows = [(record.line, record.turns or ["?"]) for record in _in_style(parsed, style, path)]
    return _from_grid(Grid(rows, kind), path, task, columns, tidy)


def _from_grid(grid: Grid, path: Path, task: Task, columns: str | None, tidy: Callable[[str], str]) -> Table:
    filled = (row for row in grid.rows if any(map(str.strip, row[1])))
    sample = list(islice(filled, _SAMPLE_ROWS))
    layout = find_layout(sample, str(path), task == "translate", columns, grid.named)
    first, second = layout.columns
    last = max(layout.columns)
    rows: list[tuple[str, ...]] = []
    skipped = [] if layout.header else [line for line, _ in sample[: layout.start]]
    for line, cells in chain(sample[layout.start :], filled):
        # The header comes again where files were joined, and a Markdown table has a rule under it.
        if cells == layout.header or all(map(_RULE.fullmatch, cells)):
            continue
        fits = len(cells) > last and not (grid.may_overflow and any(cells[max(layout.width, last + 1) :]))
        if fits and all(pair := (tidy(cells[first]), tidy(cells[second]))):
            rows.append(pair)
        else:
            skipped.append(line)
    if grid.may_overflow and columns is None and not layout.header and len(skipped) > len(rows) + 1:
        raise InputError(
            f"{path} does not look like a table: line {skipped[0]} and most others lack two columns. "
            "Put a tab between the two sides, or read the rest with --columns A,B."
        )
    how = f"{grid.kind}, columns {first + 1} and {second + 1}"
    if layout.header and not grid.named:
        how += f", header on line {sample[layout.start - 1][0]}"
    names = [layout.header[at] for at in layout.columns] if len(layout.header) > last else []
    return Table(rows, skipped, _summary(path.name, how, len(rows), "pair", skipped), names=names)


def _in_style(records: list[Record], style: str | None, path: Path) -> list[Record]:
    styles = {record.style for record in records if record.style}
    if style is not None and styles and style not in styles:
        raise InputError(f"{path} has no style {style!r}. It has {normalise(', '.join(sorted(styles)))}.")
    return [record for record in records if style is None or record.style in (style, None)]


def _from_records(records: list[Record], path: Path, kind: str) -> Table:
    rows, groups, skipped = [], [], []
    for record in records:
        turns = tuple(map(_normalise, record.turns))
        # Closing the gap left by an empty turn would make a speaker answer themselves.
        if len(turns) > 1 and all(turns):
            rows.append(turns)
            groups.append(record.group)
        else:
            skipped.append(record.line)
    return Table(rows, skipped, _summary(path.name, kind, len(rows), "dialogue", skipped), groups)


def _from_aligned(path: Path, other: Path, task: Task) -> Table:
    left, right = (list(map(_normalise, split_lines(read_text(file)))) for file in (path, other))
    shorter = min(len(left), len(right))
    if any(left[shorter:]) or any(right[shorter:]):  # blank lines at the end do not count
        raise InputError(
            f"{path} has {len(left):,} lines but {other} has {len(right):,}. Aligned files must be equal."
        )
    if task == "translate" and is_korean(right[:_SAMPLE_ROWS]) and not is_korean(left[:_SAMPLE_ROWS]):
        left, right = right, left
    pairs = list(zip(left, right, strict=False))
    rows: list[tuple[str, ...]] = [pair for pair in pairs if all(pair)]
    skipped = [line for line, pair in enumerate(pairs, start=1) if any(pair) and not all(pair)]
    return Table(rows, skipped, _summary(path.name, f"aligned with {other.name}", len(rows), "pair", skipped))


def _from_text(path: Path) -> Table:
    """Indents and blank lines are kept, since a language model learns them too."""
    text = read_text(path).removeprefix("\ufeff")
    lines = split_lines(text) if text.strip() else []
    rows: list[tuple[str, ...]] = [(compose(printable(line)),) for line in lines]
    return Table(rows, [], _summary(path.name, "plain text", len(rows), "line", []))


def _normalise(cell: str) -> str:
    """The same as `normalise`, and several times quicker on the many cells that it would not change."""
    return (
        cell.strip() if _NORMAL_CHARACTERS.fullmatch(cell) and "  " not in cell else normalise(cell).strip()
    )


def _summary(name: str, how: str, count: int, noun: str, skipped: list[int]) -> str:
    summary = f"{name} ({how}): {count:,} {noun}{'' if count == 1 else 's'}"
    if skipped:
        lines = ", ".join(map(str, skipped[:_LISTED_LINES])) + (", ..." if skipped[_LISTED_LINES:] else "")
        summary += f"; skipped {len(skipped):,} ({'line' if len(skipped) == 1 else 'lines'} {lines})"
    return normalise(summary + ".")
