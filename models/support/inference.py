"""Having the entailment model read a draft's sentences against the parts of the sources that bear on them."""

import re

from tierone.models.support.evidence import Evidence, Sentence, as_prose
from tierone.models.text.entailment import EntailmentModel, Inference

# In words. The model's time grows with the premise, so a long one is read only where a short one leaves doubt.
_FOR_SENTENCE, _FOR_CLAUSE, _IN_CONTEXT = 56, 30, 110
_SURE = 0.8
_DOUBTFUL = 0.3
_CLAUSE_END = re.compile(r",? (?:while|whereas|but) |, and |; ")


def infer(model: EntailmentModel, written: list[Sentence], evidence: Evidence) -> dict[str, Inference]:
    """A quotation needs no reading, and a lead-in or an item of one word is no statement to read."""
    claims = [
        one for one in written if len(one.words) > 1 and as_prose(one.text)[-1] != ":" and not evidence.quotes(one)
    ]
    clauses = {one.text: _clauses(one) for one in claims}
    pairs = [(evidence.premise(one, _FOR_SENTENCE), one.text) for one in claims]
    pairs += [(evidence.premise(one, _FOR_CLAUSE), one.text) for own in clauses.values() for one in own]
    read = _read(model, pairs)
    doubtful = [one for one in claims if one.text in read and read[one.text].entailment < _DOUBTFUL]
    again = _read(model, [(evidence.around(one, _IN_CONTEXT), one.text) for one in doubtful])
    read |= {text: found for text, found in again.items() if found.entailment >= _SURE}
    # Two facts that have changed places pass as one sentence, and not as two.
    for text, own in clauses.items():
        if against := [read[one.text] for one in own if one.text in read and read[one.text].contradiction >= _SURE]:
            read[text] = against[0]
    return read


def _clauses(sentence: Sentence) -> list[Sentence]:
    parts = [Sentence.of(text) for text in _CLAUSE_END.split(sentence.text)]
    return [one for one in parts if len(one.words) > 2] if len(parts) > 1 else []


def _read(model: EntailmentModel, pairs: list[tuple[str, str]]) -> dict[str, Inference]:
    given = {text: (premise, as_prose(text)) for premise, text in pairs if premise}
    return dict(zip(given, model.infer(list(given.values())), strict=True))
