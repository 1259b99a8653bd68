"""Parameters that several routes take."""

from typing import Annotated

from fastapi import Path, Query

from tierone.domain.fields import Email, Name

Id = Annotated[Name, Path()]
Address = Annotated[Email, Path()]
Cursor = Annotated[str | None, Query(max_length=100, description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=500)]
