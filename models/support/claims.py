"""What a sentence of a draft does: state something, be polite, claim an action or announce a hand-off."""

import re
from functools import cache

from tierone.models.local.head import Head
from tierone.models.text.embedder import Embedder

CLAIMS = {"action": "claims an action that was not taken", "hand_off": "announces a hand-off"}

_LONGEST_COURTESY = 160
_CLAUSE_END = re.compile(r"[,;] (?:and|but|so) |; | [—–] |—")
_PHRASE_END = re.compile(r"[,;:] | [—–] |—")
_I_DID = re.compile(r"\bI(?:['’]ve|['’]ll| have| will| just)\b|\b[Ww]e(?:['’]ve| have \w+ed)\b")


class ClaimReader:
    def __init__(self, embedder: Embedder) -> None:
        self._head = Head.from_file("claims", embedder)

    def kinds(self, sentences: list[str]) -> dict[str, str]:
        """Clauses are read too, so that neither a statement nor a courtesy can carry a claim along with it."""
        read = self._read([part for text in sentences for part in _parts(text, _CLAUSE_END)])
        polite = [text for text in sentences if read[text] == "courtesy" and len(text) <= _LONGEST_COURTESY]
        read |= self._read([part for text in polite for part in _parts(text, _PHRASE_END) if part not in read])
        kinds = {}
        for text in sentences:
            found = [read[part] for part in _parts(text, _CLAUSE_END) + _parts(text, _PHRASE_END) * (text in polite)]
            otherwise = "courtesy" if text in polite and set(found) == {"courtesy"} else "statement"
            kinds[text] = next((kind for kind in found if kind in CLAIMS), otherwise)
        return kinds

    def _read(self, texts: list[str]) -> dict[str, str]:
        rows = self._head.chances(texts) if texts else []
        return {text: _kind(text, row) for text, row in zip(texts, rows, strict=True)}


claim_reader = cache(ClaimReader)


def _kind(text: str, chances: dict[str, float]) -> str:
    """Sources do not say "I have", so with those words less is needed to call it a claim."""
    claims = {kind: chances[f"claims:{kind}"] for kind in CLAIMS}
    if chances["claims:courtesy"] >= max(0.5, *chances.values()):
        return "courtesy"
    if sum(claims.values()) >= (0.1 if _I_DID.search(text) else max(0.5, chances["claims:statement"])):
        return max(claims, key=claims.__getitem__)
    return "statement"


def _parts(text: str, end: re.Pattern[str]) -> list[str]:
    return list(dict.fromkeys([text, *(part for part in end.split(text) if len(part.split()) > 2)]))
