"""A file with a source in each row: knowledge rows in JSON Lines, or saved replies in a spreadsheet."""

import json
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tierone.domain.errors import UnreadableFile
from tierone.domain.fields import explain
from tierone.domain.learning.placeholders import placeholder_in, without_form_of_address
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.articles import html
from tierone.knowledge.ingest.articles.links import absolute
from tierone.knowledge.ingest.limits import parsing
from tierone.knowledge.ingest.publication import FIELDS, is_unpublished
from tierone.knowledge.ingest.rows.records import id_in
from tierone.knowledge.ingest.rows.tables import JSON_LINES, Row, read_rows

COLUMNS = {
    "id": ("id", "source id", "article id", "reply id", "macro id", "key", "slug"),
    "title": ("title", "name", "question", "subject", "topic", "macro", "shortcut"),
    "text": ("text", "answer", "reply", "body", "response", "saved reply", "content", "message"),
    "type": ("type",),
    "url": ("html url", "url", "link"),
    "questions": ("questions", "examples", "example questions", "sample questions", "question"),
}

_NAMED = 10


def read_replies(path: Path) -> tuple[list[Source], list[str]]:
    """Gives the sources, and a note on each kind of row that customers will not be sent."""
    sources, unpublished = [], []
    rows_by_id: dict[str, int] = {}
    for row in read_rows(path, COLUMNS | {name: (name,) for name in FIELDS}, required=("title", "text")):
        if is_unpublished(row.values):
            unpublished.append(row.number)
            continue
        source = _source(path, row)
        if (first := rows_by_id.setdefault(source.id, row.number)) != row.number:
            fix = "give each row its own id" if "id" in row.values else "change a title or add an id column"
            raise UnreadableFile(path, f"the id {source.id!r} is also that of row {first}; {fix}", row.number)
        sources.append(source)
    if not (sources or unpublished):
        raise UnreadableFile(path, "it has no rows")
    unfilled = [rows_by_id[one.id] for one in sources if placeholder_in(one.type, one.text)]
    kinds = {"passed over as drafts, archived or restricted": unpublished, "never sent, for a placeholder": unfilled}
    return sources, [f"{path}: {why}: {_rows(numbers)}" for why, numbers in kinds.items() if numbers]


def _rows(numbers: list[int]) -> str:
    more = f" and {len(numbers) - _NAMED:,} more" * (len(numbers) > _NAMED)
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_NAMED]))}{more}"


def _source(path: Path, row: Row) -> Source:
    for field in ("title", "text"):
        if field not in row.values:
            raise UnreadableFile(path, f"its {field} is empty", row.number)
    values = _fields(row, is_json=path.suffix.lower() in JSON_LINES)
    if values["type"] not in ("doc", "faq"):
        raise UnreadableFile(path, f"its type is {values['type'][:40]!r}, and must be doc or faq", row.number)
    try:
        source = Source.model_validate(values)
        text = _without_html(path, source)
        return Source.model_validate(values | {"text": without_form_of_address(text)})
    except ValidationError as error:
        raise UnreadableFile(path, explain(error), row.number) from None


def _fields(row: Row, *, is_json: bool) -> dict[str, Any]:
    values = dict(row.values) if is_json else {field: str(value) for field, value in row.values.items()}
    if isinstance(values["title"], str):
        values["title"] = " ".join(values["title"].split())
    if "id" not in values:
        values["id"] = "-".join(re.findall(r"\w+", str(values["title"]).casefold()))[:200] or values["title"]
    elif not is_json:
        values["id"] = id_in(values["id"])
    values["type"] = str(values.get("type", "doc" if is_json else "faq")).lower()
    values["questions"] = _questions(values.get("questions", []))
    return values


def _questions(value: Any) -> Any:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value) if value.startswith('["') else value
    if isinstance(value, str):
        value = re.split(r"[|\n]", value)
    return [one for one in value if one is not None and str(one).strip()] if isinstance(value, list) else value


def _without_html(path: Path, source: Source) -> str:
    """Help desks export the text of a reply or an article as HTML."""
    if not re.match(r"(?is)<(?:p|div|h[1-6]|ul|ol|table|span|html)[ >].*</", source.text):
        return source.text
    with parsing(path, "HTML"):
        return html.to_markdown(html.parse(source.text), partial(absolute, page_url=source.url))
