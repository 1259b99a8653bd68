"""Categories by a team's own examples: those in its settings, and staff's corrections.

Five examples among thousands would barely move the trained head, so these are matched apart from it.
That also needs no fit, and puts nothing that a customer wrote in the cache folder.
"""

from collections.abc import Sequence

import numpy as np

from tierone.domain.chances import logistic
from tierone.domain.settings.categories import BUILT_IN
from tierone.models.text.embedder import Vectors, unit

# From this likeness a message is a rewording of an example, and takes its category.
_REWORDING = 0.65
# A category of the team's own also takes in its topic: what is nearly as close to it as its examples are.
_SHARE_OF_USUAL, _LEAST_CLOSENESS = 0.75, 0.28
_SAY_OF_NEAREST = 0.4
_STEEPNESS = 15


class TeamExamples:
    def __init__(self, categories: Sequence[str], vectors: Vectors, ordinary: Vectors) -> None:
        """`ordinary` is the average support message. What all messages share says nothing, so it is taken off."""
        self._categories, self._ordinary = categories, ordinary
        self._vectors = unit(vectors - ordinary)
        names = np.array(categories)
        own = {name: self._vectors[names == name] for name in dict.fromkeys(categories) if name not in BUILT_IN}
        self._topics = {name: (members, _line(members)) for name, members in own.items()}

    def reworded(self, vector: Vectors) -> tuple[str, float] | None:
        """The category of the example that this repeats, with a confidence. Of equal examples the first counts."""
        alike = self._vectors @ unit(vector - self._ordinary)
        nearest = int(alike.round(4).argmax())
        return _claim(self._categories[nearest], alike[nearest] - _REWORDING)

    def topic(self, vector: Vectors) -> tuple[str, float] | None:
        """The team's own category that this falls in, with a confidence."""
        vector = unit(vector - self._ordinary)
        margins = [(name, _closeness(vector, members) - line) for name, (members, line) in self._topics.items()]
        return _claim(*max(margins, key=lambda pair: pair[1])) if margins else None


def _claim(category: str, margin: float) -> tuple[str, float] | None:
    return (category, float(logistic(_STEEPNESS * margin))) if margin >= 0 else None


def _closeness(vector: Vectors, members: Vectors) -> float:
    to_middle, to_nearest = vector @ unit(members.mean(axis=0)), (members @ vector).max()
    return float((1 - _SAY_OF_NEAREST) * to_middle + _SAY_OF_NEAREST * to_nearest)


def _line(members: Vectors) -> float:
    """A narrow category asks for more closeness than a broad one. Each example is measured against the rest."""
    if len(members) == 1:
        return _SHARE_OF_USUAL * _REWORDING
    usual = np.median([_closeness(one, np.delete(members, row, axis=0)) for row, one in enumerate(members)])
    return max(_SHARE_OF_USUAL * float(usual), _LEAST_CLOSENESS)
