"""What the nearest example questions say of a source and of each of its sections."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tierone.domain.learning.lessons import Lesson
from tierone.domain.learning.sources import source_of_section
from tierone.knowledge.search.catalogue import Catalogue
from tierone.knowledge.search.examples import TextTable
from tierone.models.text.embedder import Vectors

# An example says nothing of a question under the first cosine, and from the second it is the same question.
_ALIKE = (0.55, 0.85)
# A verdict against a section is on that question alone: its neighbours may well be answered there.
_SAME = (0.75, 0.92)
_VERY_SAME = (0.96, 0.99)


class NearestLessons:
    def __init__(self, catalogue: Catalogue, lessons: Sequence[Lesson], table: TextTable) -> None:
        row, self._vectors = {text: number for number, text in enumerate(table.texts)}, table.vectors
        self._rows: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        self._pickers: dict[str | None, list[str | None]] = defaultdict(list)
        self._sections = {lesson.section_id for lesson in lessons}
        for entry in catalogue.entries:
            self._rows["answers", entry.citation.id] = [row[text] for text in entry.questions]
        # Of two verdicts on one question, the later stands.
        last = {
            (one.text, one.section_id or one.source_id): at for at, one in enumerate(lessons) if one.kind == "answers"
        }
        for at, lesson in enumerate(lessons):
            overruled = at < max(last.get((lesson.text, key), -1) for key in (lesson.section_id, lesson.source_id))
            if lesson.kind == "answers" and not lesson.section_id and lesson.source_id in catalogue.place:
                self._rows["confirms", lesson.source_id].append(row[lesson.text])
            if lesson.source_id in catalogue.place and not (lesson.kind == "wrong" and overruled):
                keys = [lesson.section_id, lesson.source_id] if lesson.kind == "answers" else [lesson.section_id]
                for key in keys:
                    self._rows[lesson.kind, key].append(row[lesson.text])
                self._pickers[lesson.section_id] += [lesson.customer_id] * (lesson.kind == "picked")

    def answers(self, key: str, vectors: Vectors) -> float:
        """From 0 to 1: how like these wordings the nearest example of this source or section is."""
        return float(self._likeness("answers", key, vectors, _ALIKE).max(initial=0))

    def is_example(self, key: str, vectors: Vectors) -> float:
        """Near 1 only for the very question, since one with another code or the opposite verb is close too."""
        return float(self._likeness("answers", key, vectors, _VERY_SAME).max(initial=0))

    def of_sections(
        self, section_ids: Sequence[str], vectors: Vectors, picks_needed: int
    ) -> dict[str, NDArray[np.float64]]:
        """Gives each kind of lesson's likeness to these wordings, for each section."""
        found = np.zeros((4, len(section_ids)))
        for place, key in enumerate(section_ids):
            if key in self._sections:
                wrong = self._wrong(key, vectors)
                found[:, place] = self.answers(key, vectors), wrong, *self._picked(key, vectors, picks_needed)
        return dict(zip(("taught", "wrong", "picked", "agreed_picks"), found, strict=True))

    def _wrong(self, section_id: str, vectors: Vectors) -> float:
        """A nearer example that the section does answer overrules the verdict."""
        against, in_favour = (self._cosines(kind, section_id, vectors).max(initial=0) for kind in ("wrong", "confirms"))
        return float(np.interp(against, _SAME, (0, 1))) if against >= in_favour - 1e-4 else 0.0

    def _picked(self, section_id: str, vectors: Vectors, needed: int) -> tuple[float, float]:
        """How like the nearest pick is, and how like the nearest that enough different customers stand behind."""
        likeness, by_customer = self._likeness("picked", section_id, vectors, _ALIKE), defaultdict[str, float](float)
        for customer, like in zip(self._pickers.get(section_id, []), likeness, strict=True):
            if customer:
                by_customer[customer] = max(by_customer[customer], like)
        agreed = sorted(by_customer.values(), reverse=True)[needed - 1 :]
        return float(likeness.max(initial=0)), float(agreed[0]) if agreed else 0.0

    def _likeness(self, kind: str, key: str, vectors: Vectors, span: tuple[float, float]) -> NDArray[np.float64]:
        return np.asarray(np.interp(self._cosines(kind, key, vectors), span, (0, 1)))

    def _cosines(self, kind: str, key: str, vectors: Vectors) -> Vectors:
        rows = self._rows.get((kind, key), [])
        if kind == "confirms":
            rows = [*self._rows.get(("answers", key), []), *self._rows.get(("confirms", source_of_section(key)), [])]
        cosines: Vectors = (self._vectors[rows] @ vectors.T).max(axis=1)
        return cosines
