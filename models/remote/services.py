"""What differs between Groq and another OpenAI-compatible server: the client, the request and the remedies."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any, Literal

import httpx
from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from tierone.domain.settings.settings import Settings, revealed

Form = Literal["json_schema", "json_object", "text"]
"""How a reply is held to its shape: by a strict schema, by JSON mode, or only by the prompt."""

_STRICT_MODELS = "openai/gpt-oss"
# Tokens for a model whose reasoning cannot be turned down, as a multiple of the usual.
_THINKING_ALOUD = 3


@dataclass(frozen=True)
class ModelService:
    name: str
    chat: BaseChatModel
    errors: ModuleType
    """The library whose exceptions the client raises."""
    forms: tuple[Form, ...]
    """The strictest first. A server that refuses one is asked in the next."""
    shows_schema: bool
    """Whether the service itself shows a strict schema to the model."""
    unknown_keywords: tuple[str, ...]
    """Those that it may refuse in a schema."""
    room: int
    options: dict[str, Any]
    key_setting: str
    address_setting: str
    address_rule: str


def service_for(settings: Settings, http: httpx.Client, unused: httpx.AsyncClient) -> ModelService:
    """Each client is slow to import, and would make an asynchronous HTTP client of its own."""
    common: dict[str, Any] = {"temperature": 0, "max_retries": 0, "http_client": http, "http_async_client": unused}
    return _compatible(settings, common) if settings.model_url else _groq(settings, common)


def _groq(settings: Settings, common: dict[str, Any]) -> ModelService:
    import groq
    from langchain_groq import ChatGroq

    # Only some of Groq's models take a schema, but all have JSON mode.
    is_strict = settings.model.startswith(_STRICT_MODELS)
    key = SecretStr((revealed(settings.groq_api_key) or "").strip())
    return ModelService(
        name="Groq",
        chat=ChatGroq(model_name=settings.model, api_key=key, base_url=settings.groq_api_base, **common),
        errors=groq,
        forms=("json_schema" if is_strict else "json_object",),
        shows_schema=is_strict,
        unknown_keywords=("maxItems",),
        room=1 if is_strict else _THINKING_ALOUD,
        # ChatGroq would send these as nulls, and some models refuse the very field.
        options={"reasoning_format": groq.omit, "reasoning_effort": "low" if is_strict else groq.omit},
        key_setting="GROQ_API_KEY",
        address_setting="GROQ_API_BASE",
        address_rule="ends before /openai/v1",
    )


def _compatible(settings: Settings, common: dict[str, Any]) -> ModelService:
    import openai
    from langchain_openai import ChatOpenAI

    # With no key at all, the client would send OPENAI_API_KEY to this server.
    key = SecretStr((revealed(settings.model_key) or "").strip() or "none")
    address = str(settings.model_url).rstrip("/").removesuffix("/chat/completions")
    return ModelService(
        name="The model server",
        chat=ChatOpenAI(model=settings.model, api_key=key, base_url=address, use_responses_api=False, **common),
        errors=openai,
        forms=("json_schema", "json_object", "text"),
        shows_schema=False,
        unknown_keywords=(),
        room=_THINKING_ALOUD,
        options={},
        key_setting="TIERONE_MODEL_KEY",
        address_setting="TIERONE_MODEL_URL",
        address_rule="has the API's whole path, which usually ends in /v1",
    )
