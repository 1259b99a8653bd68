"""Grouping the questions that nothing answered."""

from collections.abc import Sequence

import numpy as np

from tierone.domain.learning.teaching import Gap
from tierone.models.text.embedder import Vectors

_ALIKE = 0.6
_SHOWN = 5


def gap_of(questions: Sequence[str]) -> Gap:
    return Gap(size=len(questions), questions=list(dict.fromkeys(questions))[:_SHOWN])


def grouped(questions: Sequence[str], vectors: Vectors) -> list[list[str]]:
    """Takes the question with the most neighbours, with those neighbours, and goes on with the rest."""
    likeness = vectors @ vectors.T
    near = likeness >= _ALIKE
    neighbours, left = near.sum(axis=1), np.ones(len(questions), bool)
    gaps = []
    while left.any():
        centre = int((neighbours * left).argmax())
        members = np.flatnonzero(near[centre] & left)
        gaps.append([questions[member] for member in members[np.argsort(-likeness[centre, members])]])
        left[members] = False
        neighbours -= near[members].sum(axis=0)
    return gaps
