"""How the agent sounds. The settings give it, and an admin can change it in the console."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, field_validator

from tierone.domain.conversation.notices import TEMPLATES, check_rewording, default_wording, filled
from tierone.domain.fields import storable

Wording = Annotated[str, StringConstraints(strip_whitespace=True, max_length=400), BeforeValidator(storable)]


class Voice(BaseModel):
    company: str = Field("", description="The company's name, as customers know it.")
    agent_name: Wording = Field("", max_length=60, description="The name that the agent goes by.")
    signature: Wording = Field("", description="Ends each mail. Unset: the company's name.")
    tone: Literal["friendly", "formal"] = Field("friendly", description="`friendly` or `formal`.")
    notices: dict[str, dict[str, Wording]] = Field({}, description="Reworded notices, by language and then by name.")

    @field_validator("notices")
    @classmethod
    def _known(cls, notices: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
        for language, reworded in notices.items():
            for name, text in reworded.items():
                check_rewording(language, name, text)
        return notices

    def say(self, name: str, language: str = "en", /, **values: object) -> str:
        """Gives a notice: the team's wording, or else ours in that language, or else the English one."""
        language = language if language in TEMPLATES or name in self.notices.get(language, {}) else "en"
        text = self.notices.get(language, {}).get(name) or default_wording(name, language, self.tone)
        return filled(text, {"company": self.company, "agent": self.agent_name, **values})
