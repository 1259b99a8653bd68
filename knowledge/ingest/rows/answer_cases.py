"""Questions with phrases that their answers must hold: a row for each question, or for each conversation."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tierone.domain.errors import UnreadableFile
from tierone.domain.learning.eval_cases import AnswerCase
from tierone.knowledge.ingest.rows.past_tickets import COLUMNS, channel_named
from tierone.knowledge.ingest.rows.records import read_each, validated, with_own_names
from tierone.knowledge.ingest.rows.tables import TABLES, Row, read_rows

_COLUMNS = {
    "text": COLUMNS["text"],
    "phrases": ("phrases", "phrase", "answer holds", "must say"),
    "turns": ("turns",),
    "channel": ("channel", "via"),
    "kind": ("kind",),
    "language": ("language",),
}


def read_answer_cases(path: Path, own_names: Mapping[str, str]) -> list[AnswerCase]:
    """Gives nothing for a file with no phrases, whose questions are labelled by their sources."""
    columns = with_own_names(_COLUMNS, {name: own for name, own in own_names.items() if name in _COLUMNS})
    rows = read_rows(path, columns, []) if path.suffix.lower() in TABLES else []
    if not any("phrases" in row.values or "turns" in row.values for row in rows):
        return []
    return read_each(rows, lambda row: validated(AnswerCase, _fields(path, row), path, row.number))


def _fields(path: Path, row: Row) -> dict[str, Any]:
    values = dict(row.values) | {"place": f"{path}, row {row.number}"}
    if "channel" in values:
        values["channel"] = channel_named(values["channel"])
    if "turns" not in values:
        if (cell := values.get("phrases")) is None:
            raise UnreadableFile(path, "it has no phrases; write 'none' where nothing answers the question", row.number)
        phrases = cell if isinstance(cell, list) else [one.strip() for one in str(cell).split("|") if one.strip()]
        needs = [{"any": phrases}] if phrases and str(cell).casefold() != "none" else []
        values["turns"] = [{"text": str(values.get("text", "")), "needs": needs}]
    return values
