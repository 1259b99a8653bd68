"""What an answer can cite."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tierone.domain.fields import Article, Line, Link, Name, Text

SourceType = Literal["doc", "faq", "resolution"]


class Source(BaseModel):
    """A help article (`doc`, in Markdown or plain text), a saved reply (`faq`) or an approved staff answer."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Name
    title: Line
    text: Article
    type: SourceType = "doc"
    url: Link | None = None
    questions: list[Text] = []


class SourceTitle(BaseModel):
    id: str
    type: SourceType
    title: str
    url: str | None


def source_of_section(section_id: str) -> str:
    return section_id.rpartition("#")[0]


class Naming(BaseModel):
    """What staff say answers a question."""

    source_ids: list[Name] | None = Field(
        None, max_length=20, description="The sources that answer it. Empty: none does. Left out: unknown."
    )
    section_ids: list[Line] | None = Field(
        None, max_length=20, description="The sections that answer it. Their sources need not be named too."
    )

    @model_validator(mode="after")
    def _with_their_sources(self) -> Self:
        if self.section_ids is not None:
            sources = [*(self.source_ids or []), *filter(None, map(source_of_section, self.section_ids))]
            self.source_ids = list(dict.fromkeys(sources))
        return self
