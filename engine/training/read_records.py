"""JSON lines, JSON arrays and ChatterBot YAML."""

from pathlib import Path
from typing import NamedTuple, TypeGuard

import msgspec

from malbeot import limits
from malbeot.errors import InputError
from malbeot.training.read_delimited import Grid, split_lines
from malbeot.training.read_headers import named_pair

_TURN_KEYS = ("turns", "messages", "conversation", "conversations", "dialogue", "dialog")
_MOST_YAML_GROWTH = 20


class Record(NamedTuple):
    line: int
    turns: list[str]  # empty if the line cannot be read
    group: str | None = None
    style: str | None = None


def parse_json(text: str) -> list[Record] | Grid:
    """Dialogues, or a table if the objects have a field for each column."""
    values = _json_values(text)
    records = [_record(line, value) for line, value in values]
    if any(record.turns for record in records):
        return records
    objects = [(line, _fields(value)) for line, value in values]
    names = list(dict.fromkeys(name for _, fields in objects for name in fields))
    blanks = sum(len(names) - len(fields) for _, fields in objects)
    limits.check_size("The JSON table", blanks, limits.BLANK_CELLS, "blank cells")
    # A line that cannot be read keeps one cell, so that it counts as skipped and not as blank.
    rows = [
        (line, [fields.get(name, "") for name in names] if any(fields.values()) else ["?"])
        for line, fields in objects
    ]
    return Grid([(0, names), *rows], "JSON", named=True)


def parse_yaml(text: str, path: Path) -> list[Record]:
    try:
        import yaml
    except ImportError as error:
        raise InputError(f"Reading {path} needs PyYAML. Install malbeot[train].") from error

    def turn(node: yaml.Node) -> str:
        if isinstance(node, yaml.ScalarNode):
            return str(node.value)
        # To YAML, an unquoted "Note: this" is a mapping and "[laughs]" is a list.
        return text[node.start_mark.index : node.end_mark.index].partition("\n")[0]

    try:
        # Nodes keep their line numbers, and "No" or "1.50" as it was written.
        documents = list(yaml.compose_all(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{path} is not valid YAML{f' at line {mark.line + 1}' if mark else ''}.") from error
    records, room = [], _MOST_YAML_GROWTH * len(text)
    for root in documents:
        lists = [root]
        if isinstance(root, yaml.MappingNode):
            lists = [value for key, value in root.value if key.value == "conversations"]
        for node in (item for found in lists if isinstance(found, yaml.SequenceNode) for item in found.value):
            turns = list(map(turn, node.value)) if isinstance(node, yaml.SequenceNode) else []
            room -= 1 + len(turns) + sum(map(len, turns))
            if room < 0:
                raise InputError(f"{path} repeats too much through YAML aliases. Write the dialogues out.")
            records.append(Record(node.start_mark.line + 1, turns))
    return records


def is_json_object(line: str) -> bool:
    return isinstance(_decode(line), dict)


def _decode(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return None


def _json_values(text: str) -> list[tuple[int, object]]:
    """Each value with its line, or with its position if the file is one array."""
    whole = _decode(text)
    if whole is not None:
        return list(enumerate(_rows_in(whole), start=1))
    lines = enumerate(split_lines(text), start=1)
    return [(number, _decode(line.strip().removesuffix(","))) for number, line in lines if line.strip()]


def _rows_in(whole: object) -> list[object]:
    """The rows of an array, of an object that wraps one, or of a map from each text to its partner."""
    if not isinstance(whole, dict):
        return whole if _is_rows(whole) else [whole]
    wrapped = [rows for rows in whole.values() if _is_rows(rows)]
    if len(wrapped) == 1 and not all(_record(0, whole).turns or [""]):
        return wrapped[0]
    is_map = all(isinstance(text, str) for text in whole.values()) and not named_pair(list(whole), True)
    return [list(pair) for pair in whole.items()] if is_map else [whole]


def _is_rows(value: object) -> TypeGuard[list[object]]:
    return isinstance(value, list) and all(isinstance(item, list | dict) for item in value)


def _record(line: int, value: object) -> Record:
    fields: dict[str, object] = value if isinstance(value, dict) else {"turns": value}
    turns = next((found for key in _TURN_KEYS if isinstance(found := fields.get(key), list)), [])
    spoken = [turn for turn in turns if not (isinstance(turn, dict) and turn.get("role") == "system")]
    texts = [turn.get("content", turn.get("text")) if isinstance(turn, dict) else turn for turn in spoken]
    group, style = _text(fields.get("group")), _text(fields.get("style"))
    return Record(line, list(map(_text, texts)), group or None, style or None)


def _fields(value: object) -> dict[str, str]:
    """One level of nesting is opened, for {"translation": {"ko": ..., "en": ...}}."""
    fields: dict[str, str] = {}
    for name, field in value.items() if isinstance(value, dict) else ():
        inner = field if isinstance(field, dict) else {name: field}
        fields |= {key: _text(item) for key, item in inner.items()}
    return fields


def _text(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""
