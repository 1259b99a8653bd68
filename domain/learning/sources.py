"""What an answer can cite."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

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
