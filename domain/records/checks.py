"""One finding of `tierone doctor`."""

from collections.abc import Callable

from pydantic import BaseModel

from tierone.domain.errors import TieroneError


class Check(BaseModel):
    name: str
    ok: bool
    detail: str
    """What was found and, for a fault, how to mend it."""


def checked(name: str, probe: Callable[[], str], remedy: str = "") -> Check:
    try:
        return Check(name=name, ok=True, detail=probe())
    except TieroneError as error:
        return Check(name=name, ok=False, detail=f"{str(error).rstrip('.')}. {remedy}".strip())
