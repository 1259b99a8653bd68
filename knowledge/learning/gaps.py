"""Grouping the questions that nothing answered."""

from collections.abc import Sequence

import numpy as np

from tierone.domain.learning.teaching import Gap
from tierone.models.text.embedder import Vectors

_ALIKE = 0.6
_SHOWN = 5


def group(questions: Sequence[str], vectors: Vectors) -> list[Gap]:
    """Take the question with the most neighbours, with those neighbours, and go on with the rest."""
    likeness = vectors @ vectors.T
    near = likeness >= _ALIKE
    neighbours, left = near.sum(axis=1), np.ones(len(questions), bool)
    gaps = []
    while left.any():
        centre = int((neighbours * left).argmax())
        members = np.flatnonzero(near[centre] & left)
        typical = dict.fromkeys(questions[member] for member in members[np.argsort(-likeness[centre, members])])
        gaps.append(Gap(size=len(members), questions=list(typical)[:_SHOWN]))
        left[members] = False
        neighbours -= near[members].sum(axis=0)
    return gaps
