"""Field types shared by the records that come from outside."""

import re
import unicodedata
from datetime import UTC, datetime
from typing import Annotated

from email_validator import EmailNotValidError, validate_email
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationError

MAX_TEXT_LENGTH = 20_000

# Databases and tokenizers reject NUL and lone surrogates; terminals obey the other control characters.
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def storable(value: object) -> object:
    return _UNSTORABLE.sub("", value) if isinstance(value, str) else value


def normal_email(address: str) -> str:
    """The key of a customer: their address, trimmed and case-folded."""
    address = unicodedata.normalize("NFC", address.strip().casefold())
    try:
        validate_email(address, check_deliverability=False, test_environment=True)
    except EmailNotValidError as error:
        raise ValueError(f"not an email address: {error}") from None
    return address


def email_or_empty(given: object) -> str:
    """For a field of another system, which may hold no address."""
    try:
        return normal_email(str(given or ""))
    except ValueError:
        return ""


def in_utc(moment: datetime) -> datetime:
    """A time with no zone is taken as UTC."""
    if not 1900 < moment.year < 3000:
        raise ValueError("the year must be between 1900 and 3000")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def explain(error: ValidationError) -> str:
    """A validation error as one line that names each field and its fault."""
    faults = (
        (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")) for fault in error.errors()
    )
    return "; ".join(f"{field}: {fault}" if field else fault for field, fault in faults)


_Clean = BeforeValidator(storable)

Email = Annotated[
    str,
    StringConstraints(max_length=320),
    Field(json_schema_extra={"format": "email"}),
    _Clean,
    AfterValidator(normal_email),
]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), _Clean]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1_000), _Clean]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_LENGTH), _Clean]
Article = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000_000), _Clean]
Link = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=2_000, pattern=r"^(?i:https?)://\S+$"), _Clean
]
Moment = Annotated[datetime, AfterValidator(in_utc)]
