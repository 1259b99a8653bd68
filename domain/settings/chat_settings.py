"""Settings of the console and the customer chat."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, PositiveInt, SecretStr

_ORIGIN = re.compile(r"https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?")


def _origin(site: str) -> str:
    """It goes into a header, so nothing else may pass."""
    if not _ORIGIN.fullmatch(site := site.strip().lower().removesuffix("/")):
        raise ValueError("write a site as https://www.example.com or https://*.example.com, with no path")
    return site


class ChatSettings(BaseModel):
    chat_sites: list[Annotated[str, AfterValidator(_origin)]] = Field(
        [], description="The sites that may embed the chat, such as `https://www.example.com`."
    )
    chat_secret: SecretStr | None = Field(
        None, min_length=32, description="With it a site signs a visitor's address. Unset: all visitors are unverified."
    )
    chat_messages_per_minute: PositiveInt = Field(
        15, description="From one visitor. One network address may send four times as many."
    )
