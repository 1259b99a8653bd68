"""The sources as search sees them, in memory."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from tierone.domain.conversation.inquiry import Citation
from tierone.knowledge.search.vocabulary import Vocabulary
from tierone.knowledge.search.words_index import WordsIndex
from tierone.models.text.embedder import Vectors
from tierone.models.text.ngrams import Row, stacked_terms


@dataclass(frozen=True)
class Entry:
    citation: Citation
    digest: str
    updated_at: datetime
    questions: list[str]
    chunk_keys: list[str]
    opening: Vectors
    """The vector of its first chunk, which says what the whole is about."""
    words: Row
    heading_keys: list[str]
    text_key: str
    spellings: str

    @property
    def examples(self) -> list[str]:
        """The title counts as one, so that a source with no questions still competes."""
        return list(dict.fromkeys(filter(None, [self.citation.title, *self.questions])))


class Catalogue:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.place = {entry.citation.id: number for number, entry in enumerate(entries)}
        self.openings = np.array([entry.opening for entry in entries])
        self.words = WordsIndex(stacked_terms([entry.words for entry in entries]))
        self.vocabulary = Vocabulary([entry.spellings for entry in entries])
        self.texts = np.unique([entry.text_key for entry in entries], return_inverse=True)[1]
        """A number for each source, which copies of one text share."""
        owners = defaultdict(list)
        for number, entry in enumerate(entries):
            for key in entry.chunk_keys:
                owners[key].append(number)
        self.owners = dict(owners)
