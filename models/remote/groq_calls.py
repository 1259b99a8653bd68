"""One structured call to Groq, inside a deadline, with one retry."""

import json
import re
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import groq
import httpx
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_json_schema
from langchain_groq import ChatGroq
from pydantic import BaseModel, SecretStr, ValidationError

from tierone.domain.conversation.turn import Meter
from tierone.domain.errors import ModelFailed
from tierone.domain.settings.settings import Settings, revealed
from tierone.models.remote.circuit_breaker import Breaker, Fault
from tierone.models.remote.outputs import Probe

Output = TypeVar("Output", bound=BaseModel)

_STRICT_MODELS = "openai/gpt-oss"
_MAX_TOKENS = 1_500
_MAX_TOKENS_THINKING_ALOUD = 4_000
# Kept back from the deadline for the local path and for recording the turn.
_RESERVE_SECONDS = 1.0
_LONGEST_WAIT = 5.0
_RETRY_SECONDS = 0.3
_USUAL_PAUSE, _SETUP_PAUSE, _LONGEST_PAUSE = 2.0, 120.0, 86_400.0
_WRAPPING = re.compile(r"\A(?!\s*\{)(?:.*?</think>)?\s*(?:```(?:json)?)?|```\s*\Z", re.S)
_NOT_JSON = "the model's reply was not the JSON that was asked for"


@cache
def _tls() -> ssl.SSLContext:
    """Loading the authorities' certificates is slow."""
    return httpx.create_ssl_context()


class GroqCaller:
    def __init__(self, settings: Settings, breaker: Breaker | None = None) -> None:
        self._model, self._deadline = settings.model, settings.turn_deadline_seconds
        self._strict = settings.model.startswith(_STRICT_MODELS)
        self._breaker, self._has_answered = breaker or Breaker(), False
        self._http = httpx.Client(verify=_tls(), limits=httpx.Limits(max_connections=None))
        self._chat = ChatGroq(
            model_name=settings.model,
            api_key=SecretStr((revealed(settings.groq_api_key) or "").strip()),
            base_url=settings.groq_api_base,
            temperature=0,
            max_retries=0,
            max_tokens=_MAX_TOKENS if self._strict else _MAX_TOKENS_THINKING_ALOUD,
            model_kwargs={"extra_body": settings.model_options},
            http_client=self._http,
            http_async_client=httpx.AsyncClient(verify=_tls()),  # Unused, but ChatGroq would make its own.
        )
        # An HTTP timeout is for each read, so a trickle could outlast it. Waiting on another thread cannot.
        # That thread also knows nothing of the graph's run, so no token of a draft can be streamed from it.
        self._threads = ThreadPoolExecutor(2 * settings.max_turns, "groq")

    @property
    def problem(self) -> str | None:
        """Why Groq is not being used, until a call succeeds."""
        return self._breaker.problem

    def call(self, schema: type[Output], instructions: str, data: dict[str, Any], meter: Meter) -> Output:
        """`data` goes as JSON in a message of its own, so that no text in it can pose as an instruction."""
        given = json.dumps({name: value for name, value in data.items() if value}, ensure_ascii=False)
        retried = False
        while True:
            if meter.remaining <= _RESERVE_SECONDS:
                raise ModelFailed("the turn ran out of time")
            time.sleep(self._breaker.admit(_patience(meter)))
            try:
                output = self._request(schema, instructions, given, meter)
            except Fault as fault:
                self._breaker.failed(fault)
                if retried or fault.retry_in is None or fault.retry_in > _patience(meter):
                    raise ModelFailed(fault.cause) from None
                time.sleep(fault.retry_in)
                retried = True
            else:
                self._breaker.succeeded()
                self._has_answered = True
                return output

    def probe(self) -> None:
        """One tiny call. Any reply proves the key and the model, whatever it says."""
        self._breaker.admit(patience=0)
        try:
            self._complete(Probe, 'Reply with the JSON {"ok": true}.', "{}", self._deadline)
        except Fault as fault:
            if not fault.answered:
                self._breaker.failed(fault)
                raise ModelFailed(fault.cause) from None
        self._breaker.succeeded()
        self._has_answered = True

    def watch(self) -> None:
        """Keeps `problem` true while no customer writes. It makes no call while all is known to be well."""
        if self.problem or not self._has_answered:
            with suppress(ModelFailed):
                self.probe()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._http.close()

    def _request(self, schema: type[Output], instructions: str, data: str, meter: Meter) -> Output:
        meter.calls += 1
        reply = self._complete(schema, instructions, data, meter.remaining - _RESERVE_SECONDS)
        if usage := reply.usage_metadata:
            meter.input_tokens += usage["input_tokens"]
            meter.output_tokens += usage["output_tokens"]
        if reply.response_metadata.get("finish_reason") == "length":
            raise Fault("the model's reply was cut off")
        try:
            return schema.model_validate_json(_WRAPPING.sub("", reply.text))
        except ValidationError:
            raise Fault(_NOT_JSON, retry_in=0) from None

    def _complete(self, schema: type[BaseModel], instructions: str, data: str, seconds: float) -> AIMessage:
        # ChatGroq would send these as nulls, and some models refuse the very field.
        options: dict[str, Any] = dict.fromkeys(["reasoning_format", "reasoning_effort"], groq.omit)
        if self._strict:
            form = {"name": schema.__name__, "schema": _shape(schema), "strict": True}
            options |= {"response_format": {"type": "json_schema", "json_schema": form}, "reasoning_effort": "low"}
        else:
            # Only some of Groq's models take a schema, but all have JSON mode.
            options["response_format"] = {"type": "json_object"}
            instructions += f"\nReply in JSON of this schema: {json.dumps(_shape(schema), separators=(',', ':'))}"
        messages = [("system", instructions), ("human", data)]
        try:
            return self._threads.submit(self._chat.invoke, messages, timeout=seconds, **options).result(seconds)
        except (TimeoutError, groq.APITimeoutError):
            raise Fault("Groq did not answer in time") from None
        except groq.APIStatusError as error:
            raise self._fault(error) from None
        except groq.APIConnectionError:
            raise Fault("Groq cannot be reached: check the network and GROQ_API_BASE", _RETRY_SECONDS) from None
        except UnicodeEncodeError:
            raise Fault("the key has a character that no key has: check GROQ_API_KEY", pause=_SETUP_PAUSE) from None
        except Exception:  # A body that is no chat completion fails inside the client in many ways.
            raise Fault("Groq's answer was not a chat completion", _RETRY_SECONDS) from None

    def _fault(self, error: groq.APIStatusError) -> Fault:
        """Groq's own message can quote the customer, so only its code is used."""
        body = error.body.get("error") if isinstance(error.body, dict) else None
        code, status = body.get("code") if isinstance(body, dict) else None, error.status_code
        if cause := self._wrong_setting(status, code):
            return Fault(cause, pause=_SETUP_PAUSE)
        if code == "json_validate_failed":
            return Fault(_NOT_JSON, retry_in=0, answered=True)
        if status == 413 or code == "context_length_exceeded":
            return Fault("the request was too large for the model or the plan", counts=False)
        asked = re.fullmatch(r"\d+(\.\d+)?", error.response.headers.get("retry-after", ""))
        if status == 429 or asked:
            pause = min(float(asked[0]), _LONGEST_PAUSE) if asked else _USUAL_PAUSE
            return Fault(f"Groq asked for a pause of {pause:g} s ({status})", retry_in=pause, pause=pause)
        if status >= 498:
            return Fault(f"Groq answered {status}", _RETRY_SECONDS)
        return Fault(f"Groq refused the request ({status}): check TIERONE_MODEL and TIERONE_MODEL_OPTIONS")

    def _wrong_setting(self, status: int, code: object) -> str | None:
        if code in ("model_not_found", "model_decommissioned"):
            return f"Groq has no model {self._model}: set TIERONE_MODEL to a current one"
        return {
            401: "Groq refused the key: check GROQ_API_KEY",
            403: f"Groq does not let this key use {self._model}: check GROQ_API_KEY and its project's permissions",
            404: "Groq answered 404: check TIERONE_MODEL, and that GROQ_API_BASE ends before /openai/v1",
        }.get(status)


def _patience(meter: Meter) -> float:
    return min(_LONGEST_WAIT, (meter.remaining - _RESERVE_SECONDS) / 2)


@cache
def _shape(schema: type[BaseModel]) -> Any:
    return _lean(convert_to_json_schema(schema, strict=True))


def _lean(schema: Any) -> Any:
    """Titles and descriptions cost tokens, and the prompts say it all."""
    if isinstance(schema, dict):
        return {key: _lean(value) for key, value in schema.items() if key not in ("title", "description")}
    return schema
