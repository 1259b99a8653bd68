from pathlib import Path

from hypothesis import settings

from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.outline import split
from tierone.knowledge.ingest.sources import read_sources

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def write(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def sources_of(path: Path, base_url: str | None = None) -> list[Source]:
    results = list(read_sources(path, base_url))
    assert [result.error for result in results if result.error] == []
    return [source for result in results for source in result.sources]


def source_of(path: Path, base_url: str | None = None) -> Source:
    [source] = sources_of(path, base_url)
    return source


def error_of(path: Path) -> str:
    [result] = read_sources(path, None)
    assert result.sources == []
    assert str(result.error).startswith(str(path))
    return str(result.error)


def blocks_of(text: str) -> list[str]:
    return [block for section in split(text) for block in section.blocks]
