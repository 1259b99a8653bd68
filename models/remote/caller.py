"""One structured call to the remote model, inside a deadline, with one retry."""

import json
import re
import ssl
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import httpx
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_json_schema
from pydantic import ValidationError

from tierone.domain.conversation.turn import Meter
from tierone.domain.errors import ModelFailed
from tierone.domain.settings.settings import Settings
from tierone.models.remote.circuit_breaker import Breaker, Fault
from tierone.models.remote.faults import NOT_JSON, fault_of
from tierone.models.remote.outputs import Output, Probe
from tierone.models.remote.services import Form, service_for

Wanted = TypeVar("Wanted", bound=Output)

# Kept back from the deadline for the local path and for recording the turn.
_RESERVE_SECONDS = 1.0
_WRAPPING = re.compile(r"\A(?!\s*\{)(?:.*?</think>)?[^{]*|(?<=\})[^}]*\Z", re.S)


@cache
def _tls() -> ssl.SSLContext:
    """Loading the authorities' certificates is slow."""
    return httpx.create_ssl_context()


class ModelCaller:
    def __init__(self, settings: Settings, breaker: Breaker | None = None) -> None:
        self._model, self._deadline = settings.model, settings.turn_deadline_seconds
        self._breaker, self._has_answered = breaker or Breaker(), False
        self._http = httpx.Client(verify=_tls(), limits=httpx.Limits(max_connections=None))
        self.service = service_for(settings, self._http, httpx.AsyncClient(verify=_tls()))
        self.form = self.service.forms[0]
        """The strictest that the server has not refused."""
        self._options = dict(settings.model_options)
        self._max_tokens = int(str(self._options.pop("max_tokens", 0)))
        self.used = Counter[str]()
        """The `calls`, `input_tokens`, `output_tokens` and `failures` since it was opened."""
        self._counting = threading.Lock()
        # An HTTP timeout is for each read, so a trickle could outlast it. Waiting on another thread cannot.
        # That thread also knows nothing of the graph's run, so no token of a draft can be streamed from it.
        self._threads = ThreadPoolExecutor(2 * settings.max_turns, "model")

    @property
    def problem(self) -> str | None:
        """Why the model is not being used, until a call succeeds."""
        return self._breaker.problem

    def call(self, schema: type[Wanted], instructions: str, data: dict[str, Any], meter: Meter) -> Wanted:
        """`data` goes as JSON in a message of its own, so that no text in it can pose as an instruction."""
        given = json.dumps({name: value for name, value in data.items() if value}, ensure_ascii=False)
        try:
            return self._call(schema, instructions, given, meter)
        except ModelFailed:
            self._count(failures=1)
            raise

    def probe(self) -> bool:
        """One tiny call. Any reply proves the key and the model. Gives whether it was the JSON that was asked for."""
        self._breaker.admit(patience=0)
        meter, is_json = Meter.start(self._deadline + _RESERVE_SECONDS), True
        try:
            self._request(Probe, 'Reply with the JSON {"ok": true}.', "{}", meter, self._room(Probe))
        except Fault as fault:
            if not fault.answered:
                self._breaker.failed(fault)
                raise ModelFailed(fault.cause) from None
            is_json = False
        self._breaker.succeeded()
        self._has_answered = True
        return is_json

    def watch(self) -> None:
        """Keeps `problem` true while no customer writes. It makes no call while all is known to be well."""
        if self.problem or not self._has_answered:
            with suppress(ModelFailed):
                self.probe()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._http.close()

    def _call(self, schema: type[Wanted], instructions: str, data: str, meter: Meter) -> Wanted:
        retried, room = False, self._room(schema)
        while True:
            if meter.remaining <= _RESERVE_SECONDS:
                raise ModelFailed("the turn ran out of time")
            time.sleep(self._breaker.admit(self._patience(meter)))
            try:
                output = self._request(schema, instructions, data, meter, room)
            except Fault as fault:
                self._breaker.failed(fault)
                if retried or fault.retry_in is None or fault.retry_in > self._patience(meter):
                    raise ModelFailed(fault.cause) from None
                time.sleep(fault.retry_in)
                # The same request would be cut off at the same place.
                retried, room = True, room * (2 if fault.answered else 1)
            else:
                self._breaker.succeeded()
                self._has_answered = True
                return output

    def _room(self, schema: type[Output]) -> int:
        return self._max_tokens or schema.max_tokens * self.service.room

    def _patience(self, meter: Meter) -> float:
        return min(self._deadline / 4, (meter.remaining - _RESERVE_SECONDS) / 2)

    def _count(self, **amounts: int) -> None:
        with self._counting:
            self.used.update(amounts)

    def _request(self, schema: type[Wanted], instructions: str, data: str, meter: Meter, room: int) -> Wanted:
        forms = self.service.forms
        for form in forms[forms.index(self.form) :]:
            try:
                reply = self._complete(schema, form, instructions, data, meter, room)
            except Fault as fault:
                if not fault.of_form or form == forms[-1]:
                    raise
            else:
                self.form = form
                break
        if reply.response_metadata.get("finish_reason") != "length":
            with suppress(ValidationError):
                return schema.model_validate_json(_WRAPPING.sub("", reply.text))
        raise Fault(NOT_JSON, retry_in=0, answered=True)

    def _complete(
        self, schema: type[Output], form: Form, instructions: str, data: str, meter: Meter, room: int
    ) -> AIMessage:
        # In the body's extras, the form is sent as it is, and the client leaves the parsing to us.
        shape = _shape(schema, self.service.unknown_keywords)
        body: dict[str, Any] = {} if form == "text" else {"response_format": {"type": form}}
        if form == "json_schema":
            body["response_format"][form] = {"name": schema.__name__, "schema": shape, "strict": True}
        if not self.service.shows_schema:
            instructions += f"\nReply in JSON of this schema: {json.dumps(shape, separators=(',', ':'))}"
        seconds, messages = meter.remaining - _RESERVE_SECONDS, [("system", instructions), ("human", data)]
        options: dict[str, Any] = self.service.options | {
            "timeout": seconds,
            "max_tokens": room,
            "extra_body": body | self._options,
        }
        meter.calls += 1
        self._count(calls=1)
        try:
            reply: AIMessage = self._threads.submit(self.service.chat.invoke, messages, **options).result(seconds)
        except Exception as error:  # A body that is no chat completion fails inside the client in many ways.
            raise fault_of(error, self.service, self._model) from None
        if usage := reply.usage_metadata:
            meter.input_tokens += usage["input_tokens"]
            meter.output_tokens += usage["output_tokens"]
            self._count(input_tokens=usage["input_tokens"], output_tokens=usage["output_tokens"])
        return reply


@cache
def _shape(schema: type[Output], unknown_keywords: tuple[str, ...]) -> Any:
    """Titles and descriptions cost tokens, and the prompts say it all."""
    return _without(convert_to_json_schema(schema, strict=True), ("title", "description", *unknown_keywords))


def _without(schema: Any, keywords: tuple[str, ...]) -> Any:
    if isinstance(schema, dict):
        return {key: _without(value, keywords) for key, value in schema.items() if key not in keywords}
    return schema
