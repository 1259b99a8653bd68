"""A source cut by heading into chunks short enough to embed well."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from tierone.domain.conversation.entities import LINK
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.outline import Section, split
from tierone.models.text.words import pack, sentences, terms
from tierone.stores.knowledge.vectors import key_of

_CHUNK_LENGTH = 350
_TITLE_WEIGHT = 2


@dataclass(frozen=True)
class Chunk:
    text: str
    section: int
    block: int


class Analysis(BaseModel):
    """What search needs of a source's text."""

    chunk_keys: list[str]
    words: dict[str, int]


def sections_of(source: Source) -> list[Section]:
    """Without a first line that only repeats the title."""
    first, _, rest = source.text.partition("\n")
    text = rest if first.strip() == source.title and rest.strip() else source.text
    return split(text) or [Section((), (source.text,))]


def chunks_of(source: Source, sections: Sequence[Section]) -> list[Chunk]:
    """Each starts with the title and its headings, which say what a lone step or sentence is about."""
    chunks: list[Chunk] = []
    for number, section in enumerate(sections):
        lead = "\n".join(dict.fromkeys([source.title, *section.headings[-2:]]))
        length = _CHUNK_LENGTH
        for place, block in enumerate(section.blocks):
            for piece in pack(sentences(_readable(block)), _CHUNK_LENGTH):
                if length + len(piece) < _CHUNK_LENGTH:
                    last = chunks.pop()
                    chunks.append(Chunk(f"{last.text} {piece}", number, last.block))
                    length += len(piece)
                else:
                    chunks.append(Chunk(f"{lead}\n{piece}", number, place))
                    length = len(piece)
    return chunks or [Chunk(source.title or source.text, 0, 0)]


def analyse(source: Source) -> tuple[Analysis, list[str]]:
    """The analysis, and the texts of its chunks."""
    sections = sections_of(source)
    texts = [chunk.text for chunk in chunks_of(source, sections)]
    body = [text for section in sections for text in (*section.headings[-1:], *section.blocks)]
    words = Counter(terms(_readable(" ".join([*[source.title] * _TITLE_WEIGHT, *body]))))
    return Analysis(chunk_keys=[key_of(text) for text in texts], words=words), texts


def _readable(text: str) -> str:
    return LINK.sub("", text).replace(" ()", "")
