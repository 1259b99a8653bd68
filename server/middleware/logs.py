"""Logs as JSON lines, with no customers' text or addresses."""

import json
import logging
import time
import traceback
from datetime import UTC, datetime

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message", "asctime"}

log = logging.getLogger("tierone.request")


class JsonLines(logging.Formatter):
    """An exception's message and a library's arguments can quote a customer, so neither is written."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": str(record.msg).strip().partition("\n")[0],
        }
        extra = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if not record.name.startswith("tierone"):
            extra = {}
        if record.exc_info and record.exc_info[0]:
            frames = traceback.extract_tb(record.exc_info[2])
            extra |= {
                "error": record.exc_info[0].__name__,
                "at": [f"{one.filename}:{one.lineno}" for one in frames[-8:]],
            }
        return json.dumps(line | extra, default=str)


def log_as_json(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("tierone").setLevel(level)


def request_histogram() -> Histogram:
    return Histogram(
        "tierone_request_seconds", "Time to answer a request", ["method", "route", "status"], registry=None
    )


class AccessLog:
    """Paths hold addresses, so the route's template stands for the path."""

    def __init__(self, app: ASGIApp, seconds: Histogram) -> None:
        self._app, self._seconds = app, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def noted(message: Message) -> None:
            if message["type"] == "http.response.start":
                seconds, route = time.perf_counter() - started, getattr(scope.get("route"), "path", "")
                fields = {"method": scope["method"] if route else "", "route": route, "status": message["status"]}
                if message["status"] != 405:
                    self._seconds.labels(**fields).observe(seconds)
                log.info("request", extra=fields | {"ms": round(seconds * 1000, 1)})
            await send(message)

        await self._app(scope, receive, noted)
