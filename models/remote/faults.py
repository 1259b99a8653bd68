"""What a failed request means. A server's own message can quote the customer, so it is never passed on."""

import re
from typing import Any

from tierone.models.remote.circuit_breaker import Fault
from tierone.models.remote.services import ModelService

NOT_JSON = "the model's reply was cut off, or was not the JSON that was asked for"

_RETRY_SECONDS = 0.3
_USUAL_PAUSE, _SETUP_PAUSE, _LONGEST_PAUSE = 2.0, 120.0, 86_400.0
_TOO_LONG = re.compile(r"(?i)context[ _](?:length|size|window)")
_OF_THE_FORM = re.compile(r"(?i)response_format|json_schema|json_object|grammar")


def fault_of(error: Exception, service: ModelService, model: str) -> Fault:
    name = service.name
    if isinstance(error, TimeoutError | service.errors.APITimeoutError):
        return Fault(f"{name} did not answer in time")
    if isinstance(error, service.errors.APIStatusError):
        return _refusal(error, service, model)
    if isinstance(error, service.errors.APIConnectionError):
        return Fault(f"{name} cannot be reached: check the network and {service.address_setting}", _RETRY_SECONDS)
    if isinstance(error, UnicodeEncodeError):
        return Fault(f"the key has a character that no key has: check {service.key_setting}", pause=_SETUP_PAUSE)
    return Fault(f"{name}'s answer was not a chat completion: check {service.address_setting}", _RETRY_SECONDS)


def _refusal(error: Any, service: ModelService, model: str) -> Fault:
    body = error.body.get("error", error.body) if isinstance(error.body, dict) else None
    code, status, name = body.get("code") if isinstance(body, dict) else None, error.status_code, service.name
    if cause := _wrong_setting(status, code, service, model):
        return Fault(cause, pause=_SETUP_PAUSE)
    # A reply that ran out of tokens under a strict schema comes like this too.
    if code == "json_validate_failed":
        return Fault(NOT_JSON, retry_in=0, answered=True)
    if status == 413 or (status != 429 and _TOO_LONG.search(str(error.body))):
        return Fault("the request was too large for the model or the plan: lower TIERONE_MODEL_SECTIONS", counts=False)
    asked = re.fullmatch(r"\d+(\.\d+)?", error.response.headers.get("retry-after", ""))
    if status == 429 or asked:
        pause = min(float(asked[0]), _LONGEST_PAUSE) if asked else _USUAL_PAUSE
        return Fault(f"{name} asked for a pause of {pause:g} s ({status})", retry_in=pause, pause=pause)
    if status >= 498:
        return Fault(f"{name} answered {status}", _RETRY_SECONDS, of_form=bool(_OF_THE_FORM.search(str(error.body))))
    return Fault(f"{name} refused the request ({status}): check TIERONE_MODEL and TIERONE_MODEL_OPTIONS", of_form=True)


def _wrong_setting(status: int, code: object, service: ModelService, model: str) -> str | None:
    name, key = service.name, service.key_setting
    if code in ("model_not_found", "model_decommissioned"):
        return f"{name} has no model {model}: set TIERONE_MODEL to a current one"
    if code in ("blocked_api_access", "insufficient_quota") or status == 402:
        return f"{name} has stopped this account at its spending limit: raise the limit in its billing settings"
    return {
        401: f"{name} refused the key: check {key}",
        403: f"{name} does not let this key use {model}: check {key} and its project's permissions",
        404: f"{name} answered 404: check TIERONE_MODEL, and that {service.address_setting} {service.address_rule}",
    }.get(status)
