"""Settings, from the environment or `tierone.toml`."""

from pathlib import Path

from pydantic import AliasChoices, Field, NonNegativeFloat, PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, TomlConfigSettingsSource

from tierone.domain.fields import Link
from tierone.domain.rules import Rules


class Settings(BaseSettings, Rules):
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
    company: str = Field("", description="The company's name, as customers know it.")
    retention_days: PositiveInt | None = Field(None, description="Resolved issues older than this are erased.")

    embedder: str = Field("Xenova/all-MiniLM-L6-v2", description="A model on Hugging Face, or a folder that holds one.")
    embedder_file: str = Field("onnx/model_quantized.onnx", description="The ONNX file within it.")

    groq_api_key: SecretStr | None = Field(
        None, validation_alias=AliasChoices("groq_api_key", "GROQ_API_KEY"), description="Turns the Groq path on."
    )
    groq_api_base: Link | None = Field(
        None, validation_alias=AliasChoices("groq_api_base", "GROQ_API_BASE"), description="Another address for Groq."
    )
    model: str = Field("openai/gpt-oss-120b", description="The Groq model.")
    model_options: dict[str, object] = Field({}, description="Extra fields for the body of each request to it.")
    input_price: NonNegativeFloat = Field(0.15, description="Dollars for a million tokens sent. Check Groq's prices.")
    output_price: NonNegativeFloat = Field(0.60, description="Dollars for a million tokens received.")
    turn_deadline_seconds: PositiveFloat = Field(20, description="The longest that a turn takes, retries included.")

    lookup_url: Link | None = Field(None, description="The team's own system, asked for account facts.")
    lookup_token: SecretStr | None = Field(None, description="The bearer token sent to it.")
    hindsight_url: Link | None = Field(None, description="A Hindsight server.")
    hindsight_api_key: SecretStr | None = Field(None, description="Its key, if it needs one.")
    hindsight_secret: SecretStr | None = Field(
        None, description="Keys the pseudonyms. Unset: made and kept in the database."
    )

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
