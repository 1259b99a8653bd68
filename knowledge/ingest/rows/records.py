"""What the readers of past tickets and of profiles share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from tierone.domain.errors import Refused, UnreadableFile
from tierone.domain.fields import explain
from tierone.knowledge.ingest.rows.tables import Row

Record = TypeVar("Record", bound=BaseModel)

_FAULTS_SHOWN = 10


def with_own_names(columns: Mapping[str, Sequence[str]], own: Mapping[str, str]) -> dict[str, Sequence[str]]:
    """A column that the team has named for a field serves that field and no other."""
    if unknown := own.keys() - columns.keys():
        raise Refused(f"There is no field {', '.join(sorted(unknown))}. The fields are: {', '.join(columns)}.")
    taken = {name.casefold() for name in own.values()}
    return {
        field: [own[field]] if field in own else [name for name in names if name not in taken]
        for field, names in columns.items()
    }


def validated(record: type[Record], values: Mapping[str, Any], path: Path, row: int) -> Record:
    try:
        return record.model_validate(values)
    except ValidationError as error:
        empty = [str(fault["loc"][0]) for fault in error.errors() if fault["type"] == "missing"]
        raise UnreadableFile(path, f"it has no {' and no '.join(empty)}" if empty else explain(error), row) from None


def read_each(rows: Iterable[Row], read: Callable[[Row], Record]) -> list[Record]:
    """All or none. Several bad rows are named at once, so that a long export is not mended one run at a time."""
    records, faults = [], []
    for row in rows:
        try:
            records.append(read(row))
        except UnreadableFile as error:
            faults.append(str(error))
    if faults:
        more = [f"{len(faults):,} rows cannot be read in all."] if len(faults) > _FAULTS_SHOWN else []
        raise Refused("\n".join(faults[:_FAULTS_SHOWN] + more))
    return records


def address_in(cell: object) -> str:
    """Exports write `Ann Lee <ann@example.com>` or `mailto:ann@example.com` as often as the bare address."""
    return str(cell).rpartition("<")[2].rstrip("> ").removeprefix("mailto:")


def id_in(cell: object) -> str:
    """A spreadsheet may save the id 12 as 12.0."""
    whole, _, fraction = str(cell).partition(".")
    return whole if whole.isdigit() and fraction == "0" else str(cell)
