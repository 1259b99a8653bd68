"""A source's sections cut into chunks short enough to embed well, and what else search keeps of its text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from tierone.domain.conversation.entities import LINK
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.sections import Section, sections_of
from tierone.models.text.words import names_in, pack, sentences, terms, words_of
from tierone.stores.knowledge.vectors import key_of

VERSION = 2
"""Raise it with any change to how sources are cut or analysed. Stored sources are then analysed again."""
_CHUNK_LENGTH = 350
_TITLE_WEIGHT = 2


@dataclass(frozen=True)
class Chunk:
    lead: str
    """The title and the headings, which say what a lone step or sentence is about."""
    words: str
    section: int

    @property
    def text(self) -> str:
        return f"{self.lead}\n{self.words}"


class Analysis(BaseModel):
    """What search needs of a source's text."""

    version: int = VERSION
    chunk_keys: list[str]
    heading_keys: list[str]
    text_key: str
    """Copies of one text have the same."""
    words: dict[str, int]
    spellings: str
    """Its words, unstemmed: a name with its capital, and with a `^` before it a word that may or may not be one."""


def chunks_of(source: Source, sections: Sequence[Section]) -> list[Chunk]:
    chunks = []
    for number, section in enumerate(sections):
        lead = "\n".join(dict.fromkeys([source.title, *section.headings[-2:]]))
        # The rows of a list share its introduction, which would make them all alike.
        text = section.text[section.text.find("- ") :] if section.is_row and "- " in section.text else section.text
        chunks += [Chunk(lead, words, number) for words in pack(sentences(readable(text)), _CHUNK_LENGTH) or [""]]
    return chunks


def heading_of(source: Source, section: Section) -> str:
    return section.headings[-1] if section.headings else source.title


def analyse(source: Source) -> tuple[Analysis, list[str], list[str]]:
    """Gives the analysis, the texts of the chunks, and the headings."""
    sections = sections_of(source)
    chunks = chunks_of(source, sections)
    texts, headings = [chunk.text for chunk in chunks], list({heading_of(source, one): 0 for one in sections})
    body = "\n".join([*(heading for heading in headings if heading != source.title), *(one.words for one in chunks)])
    analysis = Analysis(
        chunk_keys=[key_of(text) for text in texts],
        heading_keys=[key_of(heading) for heading in headings],
        text_key=key_of(" ".join(words_of(body))),
        words=Counter(terms(" ".join([*[source.title] * _TITLE_WEIGHT, body]))),
        spellings=" ".join(_spellings(" ".join([source.title, *headings]), [chunk.words for chunk in chunks])),
    )
    return analysis, texts, headings


def readable(text: str) -> str:
    return LINK.sub("", text).replace(" ()", "")


def _spellings(headings: str, prose: Sequence[str]) -> list[str]:
    """Headings and labels give every word a capital, so only running text shows what is a name."""
    written = set(re.findall(r"[^\W\d_]{3,30}", " ".join([headings, *prose])))
    small = {word for word in written if word.islower()}
    names = {name for name in names_in("\n".join(prose)) if name.lower() not in small}
    return sorted(small | names | {f"^{word.lower()}" for word in written - small - names if word.lower() not in small})
