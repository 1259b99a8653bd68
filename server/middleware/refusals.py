"""Every error becomes JSON whose `detail` names the cause."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from tierone.domain.errors import Conflict, NotFound, Outdated, Overtaken, TieroneError, Unavailable
from tierone.domain.fields import storable

RETRY_SECONDS = 5

_STATUSES = {NotFound: 404, Conflict: 409, Unavailable: 503}
_MOST_FAULTS = 10


def status_of(error: TieroneError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def refusal(status: int, cause: str) -> JSONResponse:
    headers = {"Retry-After": str(RETRY_SECONDS)} if status == 503 else None
    return JSONResponse({"detail": storable(cause)}, status, headers)


def add_refusals(app: FastAPI) -> None:
    @app.exception_handler(TieroneError)
    async def refused(_: Request, error: TieroneError) -> JSONResponse:
        response = refusal(status_of(error), str(error))
        if isinstance(error, Outdated):
            response.headers["X-Last-Seen"] = error.latest
        return response

    @app.exception_handler(Overtaken)
    async def overtaken(*_: object) -> JSONResponse:
        return refusal(409, "Someone else changed this issue at the same moment. Try again.")

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        """The input is not echoed: it may be long, or not even valid Unicode."""
        faults = [
            f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}"
            if isinstance(fault, dict)
            else str(fault)
            for fault in error.errors()[:_MOST_FAULTS]
        ]
        return refusal(422, "; ".join(faults))
