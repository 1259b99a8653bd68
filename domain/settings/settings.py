"""Settings, from the environment or `tierone.toml`."""

import re
from pathlib import Path
from typing import Self

from pydantic import AliasChoices, Field, NonNegativeFloat, PositiveFloat, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, TomlConfigSettingsSource

from tierone.domain.fields import Link
from tierone.domain.settings.action_settings import ActionSettings
from tierone.domain.settings.chat_settings import ChatSettings
from tierone.domain.settings.help_desk_settings import HelpDeskSettings
from tierone.domain.settings.mail_settings import ChannelSettings
from tierone.domain.settings.rule_settings import Rules
from tierone.domain.settings.site_settings import SiteSettings


class Settings(BaseSettings, Rules, ChatSettings, ChannelSettings, SiteSettings, HelpDeskSettings, ActionSettings):
    """Arguments win over the environment, which wins over `tierone.toml` in the working folder."""

    model_config = SettingsConfigDict(
        env_prefix="TIERONE_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        toml_file="tierone.toml",
        hide_input_in_errors=True,
    )

    home: Path = Field(Path(".tierone"), description="The data folder.")
    api_key: SecretStr | None = Field(
        None, description="The key with full rights. Unset: made and kept in the data folder."
    )

    retention_days: PositiveInt | None = Field(None, description="Resolved issues older than this are erased.")
    database_url: SecretStr | None = Field(None, description="A PostgreSQL database. Unset: SQLite in the data folder.")
    chroma_url: Link | None = Field(
        None, description="A Chroma server, with a database as its path if need be. Unset: embedded."
    )
    max_turns: PositiveInt = Field(100, description="Inquiries that a server holds at once. More get a 503.")

    embedder: str = Field("Xenova/all-MiniLM-L6-v2", description="A model on Hugging Face, or a folder that holds one.")
    embedder_file: str = Field("onnx/model_quantized.onnx", description="The ONNX file within it.")

    reranker: str = Field(
        "cross-encoder/ms-marco-MiniLM-L6-v2", description="The model that ranks sections again, or `none`."
    )

    groq_api_key: SecretStr | None = Field(
        None, validation_alias=AliasChoices("groq_api_key", "GROQ_API_KEY"), description="Turns the Groq path on."
    )
    groq_api_base: Link | None = Field(
        None, validation_alias=AliasChoices("groq_api_base", "GROQ_API_BASE"), description="Another address for Groq."
    )
    model_url: Link | None = Field(None, description="An OpenAI-compatible API, to use in place of Groq.")
    model_key: SecretStr | None = Field(None, description="Its key, if it needs one.")
    model: str = Field("openai/gpt-oss-120b", description="The model's name, at Groq or on that server.")
    model_sections: int = Field(12, ge=1, le=12, description="The sections that it reads. Fewer take fewer tokens.")
    entailment: str = Field(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        description="The local model that checks its drafts against their sources, or `none`.",
    )
    model_options: dict[str, object] = Field({}, description="Extra fields for the body of each request to it.")
    input_price: NonNegativeFloat = Field(
        0.15, description="Dollars for a million tokens sent. Check your provider's prices."
    )
    output_price: NonNegativeFloat = Field(0.60, description="Dollars for a million tokens received.")
    turn_deadline_seconds: PositiveFloat = Field(20, description="The longest that a turn takes, retries included.")

    lookup_url: Link | None = Field(None, description="The team's own system, asked for account facts.")
    lookup_token: SecretStr | None = Field(None, description="The bearer token sent to it.")
    hindsight_url: Link | None = Field(None, description="A Hindsight server.")
    hindsight_api_key: SecretStr | None = Field(None, description="Its key, if it needs one.")
    hindsight_secret: SecretStr | None = Field(
        None, description="Keys the pseudonyms. Unset: made and kept in the database."
    )

    @field_validator("database_url")
    @classmethod
    def _is_postgresql(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not re.match(r"postgres(ql)?(\+\w+)?://", url.get_secret_value()):
            raise ValueError("write it as postgresql://user:password@host/database, or leave it unset for SQLite")
        return url

    @property
    def is_shared(self) -> bool:
        """Whether all storage is on servers, so that any number of processes can use it."""
        return bool(self.database_url and self.chroma_url)

    @property
    def has_remote_model(self) -> bool:
        return bool(self.model_url or self.groq_api_key)

    def without_remote_model(self) -> Self:
        return self.model_copy(update={"groq_api_key": None, "model_url": None})

    def for_scratch(self, home: Path) -> Self:
        """The same rules and models, on a folder of their own, with no tie to the team's other systems."""
        ties = [
            "database_url",
            "chroma_url",
            "lookup_url",
            "hindsight_url",
            "retention_days",
            "tools_url",
            "tools_token",
            *ChannelSettings.model_fields,
            *HelpDeskSettings.model_fields,
        ]
        return self.model_copy(update={"home": home} | {name: Settings.model_fields[name].default for name in ties})

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, TomlConfigSettingsSource(settings_cls)


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
