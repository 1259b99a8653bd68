"""What admins can change while the agent runs. It wins over the settings."""

from pydantic import BaseModel, Field

from tierone.domain.fields import Name
from tierone.domain.settings.rule_settings import OpenShare
from tierone.domain.settings.voice import Voice


class Automation(BaseModel):
    max_wrong_rate: OpenShare | None = Field(None, description="The error budget. Null: as the settings say.")
    draft_only: bool | list[Name] | None = Field(
        None, description="For all, or these categories. Null: as the settings say."
    )


class Controls(Automation):
    pins: dict[str, int] = {}
    """Thresholds by category."""
    voice: Voice | None = None

    @property
    def overrides(self) -> dict[str, object]:
        return self.model_dump(include=set(Automation.model_fields), exclude_none=True) | dict(self.voice or {})
