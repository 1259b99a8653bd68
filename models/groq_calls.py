"""One structured call to Groq, inside a deadline, with retries, and with a rest for a service that keeps failing."""

import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import groq
import httpx
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_json_schema
from langchain_groq import ChatGroq
from pydantic import BaseModel, ValidationError

from tierone.domain.errors import ModelFailed
from tierone.domain.settings import Settings
from tierone.domain.turn import Meter

Output = TypeVar("Output", bound=BaseModel)

_STRICT_MODELS = "openai/gpt-oss"
_MAX_TOKENS = 1_500
_MAX_TOKENS_THINKING_ALOUD = 4_000
# Kept back from the deadline for the local path and for recording the turn.
_RESERVE_SECONDS = 1.0
_LONGEST_WAIT = 5.0
_FAILURES_BEFORE_REST = 3
_REST_SECONDS = 30.0
_SETUP_REST_SECONDS = 120.0
_THOUGHTS = re.compile(r"\A.*</think>|```(?:json)?", re.S)


@dataclass
class _Fault(Exception):
    cause: str
    retry_in: float | None = None
    """Nothing, where another try is useless."""
    rest: float = 0.0
    """How long all calls should stop."""
    lasting: bool = True
    """False where only this one request was at fault."""


class GroqCaller:
    def __init__(self, settings: Settings) -> None:
        self._model = settings.model
        self._strict = settings.model.startswith(_STRICT_MODELS)
        self._http = httpx.Client()
        self._chat = ChatGroq(
            model_name=settings.model,
            api_key=settings.groq_api_key,
            base_url=settings.groq_api_base,
            temperature=0,
            max_retries=0,
            max_tokens=_MAX_TOKENS if self._strict else _MAX_TOKENS_THINKING_ALOUD,
            reasoning_effort="low" if self._strict else None,
            model_kwargs={"extra_body": settings.model_options},
            http_client=self._http,
        )
        # An HTTP timeout is for each read, so a trickle could outlast it. Waiting on another thread cannot.
        # That thread also knows nothing of the graph's run, so no token of a draft can be streamed from it.
        self._threads = ThreadPoolExecutor(128, "groq")
        self._guard = threading.Lock()
        self._failures, self._resting_until = 0, 0.0
        self.problem: str | None = None
        """Why Groq is not being used, until a call succeeds."""

    def call(self, schema: type[Output], instructions: str, data: dict[str, Any], meter: Meter) -> Output:
        """`data` goes as JSON in a message of its own, so that no text in it can pose as an instruction."""
        for last_try in (False, True):
            self._wait_until_worth_trying(meter)
            try:
                output = self._request(schema, instructions, json.dumps(data, ensure_ascii=False), meter)
            except _Fault as fault:
                self._note(fault)
                if last_try or fault.retry_in is None or fault.retry_in > self._patience(meter):
                    raise ModelFailed(fault.cause) from None
                time.sleep(fault.retry_in)
            else:
                with self._guard:
                    self._failures, self.problem = 0, None
                break
        return output

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._http.close()

    def _request(self, schema: type[Output], instructions: str, data: str, meter: Meter) -> Output:
        shape = _lean(convert_to_json_schema(schema, strict=True))
        form: dict[str, Any] = {
            "type": "json_schema",
            "json_schema": {"name": schema.__name__, "schema": shape, "strict": True},
        }
        if not self._strict:
            # Only some of Groq's models take a schema, but all have JSON mode.
            form, instructions = (
                {"type": "json_object"},
                f"{instructions}\nReply in JSON of this schema: {json.dumps(shape)}",
            )
        seconds = meter.remaining - _RESERVE_SECONDS
        messages = [("system", instructions), ("human", data)]
        meter.calls += 1
        try:
            reply: AIMessage = self._threads.submit(
                self._chat.invoke, messages, response_format=form, timeout=seconds
            ).result(seconds)
        except (TimeoutError, groq.APITimeoutError):
            raise _Fault("Groq did not answer in time") from None
        except groq.APIStatusError as error:
            raise self._fault(error) from None
        except groq.APIConnectionError:
            raise _Fault("Groq cannot be reached", retry_in=0.3) from None
        except Exception:  # A body that is no chat completion fails inside the client in many ways.
            raise _Fault("Groq's answer was not a chat completion", retry_in=0.3) from None
        if usage := reply.usage_metadata:
            meter.input_tokens += usage["input_tokens"]
            meter.output_tokens += usage["output_tokens"]
        if reply.response_metadata.get("finish_reason") == "length":
            raise _Fault("the model's reply was cut off")
        try:
            return schema.model_validate_json(_THOUGHTS.sub("", reply.text))
        except ValidationError:
            raise _Fault("the model's reply was not the JSON that was asked for", retry_in=0) from None

    def _fault(self, error: groq.APIStatusError) -> _Fault:
        """Groq's own message can quote the customer, so only its code is used."""
        body = error.body.get("error") if isinstance(error.body, dict) else None
        code, status = body.get("code") if isinstance(body, dict) else None, error.status_code
        if status in (401, 403):
            return _Fault("Groq refused the key: check GROQ_API_KEY", rest=_SETUP_REST_SECONDS)
        if status == 404 or code == "model_decommissioned":
            return _Fault(
                f"Groq has no model {self._model}: set TIERONE_MODEL to a current one", rest=_SETUP_REST_SECONDS
            )
        if code == "json_validate_failed":
            return _Fault("the model's reply was not the JSON that was asked for", retry_in=0)
        if status == 413 or code == "context_length_exceeded":
            return _Fault("the request was too large for the model or the plan", lasting=False)
        asked = re.fullmatch(r"\d{1,6}(\.\d+)?", error.response.headers.get("retry-after", ""))
        if status == 429 or asked:
            pause = float(asked[0]) if asked else 2.0
            return _Fault(f"Groq asked for a pause of {pause:g} s ({status})", retry_in=pause, rest=pause)
        return _Fault(f"Groq answered {status}", retry_in=0.3 if status >= 498 else None)

    def _note(self, fault: _Fault) -> None:
        with self._guard:
            self._failures += fault.lasting
            rest = fault.rest or (_REST_SECONDS if fault.lasting and self._failures >= _FAILURES_BEFORE_REST else 0)
            if rest:
                self._resting_until, self.problem = time.monotonic() + rest, fault.cause

    def _wait_until_worth_trying(self, meter: Meter) -> None:
        rest = self._resting_until - time.monotonic()
        if meter.remaining < _RESERVE_SECONDS + 0.1:
            raise ModelFailed("the turn ran out of time")
        if rest > 0 and (rest > self._patience(meter) or self._failures >= _FAILURES_BEFORE_REST):
            raise ModelFailed(self.problem or "Groq is being given a rest")
        time.sleep(max(rest, 0))

    @staticmethod
    def _patience(meter: Meter) -> float:
        return min(_LONGEST_WAIT, (meter.remaining - _RESERVE_SECONDS) / 2)


def _lean(schema: Any) -> Any:
    """Titles and descriptions cost tokens, and the prompts say it all."""
    if isinstance(schema, dict):
        return {key: _lean(value) for key, value in schema.items() if key not in ("title", "description")}
    return schema
