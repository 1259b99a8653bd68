"""How a message relates to a customer's issues: how alike they are, and whether it goes on from one."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.placement import Clues, Continuity
from tierone.models.local.classifier import built_in_examples, built_in_head, plain
from tierone.models.local.head import Head, read_examples
from tierone.models.text.embedder import Embedder

# Nearly all of the classifier's examples with a subject stand alone, and a share of them is enough to show that.
_EVERY = 4


def clues_for(embedder: Embedder, text: str, issues: Sequence[Issue]) -> Clues:
    if not issues:
        return Clues({})
    vector = embedder.embed(text)
    likeness = {
        issue.id: max(float(vector @ embedder.embed(words)) for words in (issue.question, issue.topic))
        for issue in issues
    }
    (chances,) = continuity_head(embedder).chances([plain(text)])
    continuity = Continuity(*(chances[label] for label in Continuity._fields))
    # Only the closest is read again, so that a turn costs the same however many issues there are.
    closest = max(issues, key=lambda issue: (issue.status != "resolved", likeness[issue.id]))
    (opening,) = built_in_head(embedder).chances([plain(closest.question)])
    return Clues(likeness, continuity, troubles=[closest.id] if opening["pressing"] >= 0.5 else [])


@cache
def continuity_head(embedder: Embedder) -> Head:
    messages, has = built_in_examples()
    leaning = np.flatnonzero(has["follow_up"] * (1 - has["vague"])).tolist()
    standing = np.flatnonzero(has["category:other"] + has["follow_up"] + has["answer_failed"] == 0)[::_EVERY].tolist()
    rows = read_examples("continuity.tsv")
    texts = [messages[place] for place in leaning + standing] + [row["text"] for row in rows]
    labels = np.array(["leans"] * len(leaning) + ["stands"] * len(standing) + [row["label"] for row in rows])
    targets = {label: (labels == label).astype(np.float32) for label in Continuity._fields}
    return Head("continuity", embedder, texts, targets)
