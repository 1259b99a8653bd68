"""The support check: code, not a model, decides whether a written draft says only what its sources say."""

import re
from dataclasses import dataclass

from tierone.domain.figures import unsupported_figures
from tierone.domain.notes import clip
from tierone.models.embedder import Embedder
from tierone.models.evidence import Evidence, Sentence
from tierone.models.head import Head
from tierone.models.words import sentences

_LONGEST_COURTESY = 160
_ON_RECORD = 0.7
_CLAIMS = {"action": "claims an action that was not taken", "hand_off": "announces a hand-off"}
_CLAUSE_END = re.compile(r"[,;] (?:and|but|so) |; | [—–] |—")
_PHRASE_END = re.compile(r"[,;:] | [—–] |—")
# A claim of an action or a hand-off has someone who acts, or a tense of something done or to come.
_MAY_CLAIM = re.compile(
    r"(?i)\b(?:i|we|me|our|will|been|being|was|were|has|now|team|someone|(?:is|are) (?:on|\w+ed))\b|['’]ll\b|ed[.!]"
)
_SPEAKS_FOR_ITSELF = re.compile(r"\bI\b|\b[Ww]e\b")
_I_DID = re.compile(r"\bI(?:['’]ve|['’]ll| have| will| just)\b|\b[Ww]e(?:['’]ve| have \w+ed)\b")
_DONE = re.compile(r"\bI\b|\b(?:has|have) been\b|['’]ve\b")
_THEIR_PLAN = re.compile(
    r"(?i)\b(?:you(?: are|['’]re) (?:\w+ )?(?:on|to) the(?= \w+ plan)|your (?:\w+ )?plan is) (?P<state>.*)"
)
_THEIR_STATUS = re.compile(
    r"(?i)\b(?:your (?:\w+ )?(?:order|invoice|payment|account)|order \S*\d)[^.;]{0,60}? (?:is|was|has) "
    r"(?!(?:been )?(?:placed|made|dated)\b)(?P<state>.*)"
)
# No other common language has these words.
_ENGLISH = re.compile(r"(?i)\b(?:the|and|you|your|have|been|with|this|that|our|from|it|are|can|i['’](?:ve|ll|m))\b")


@dataclass(frozen=True)
class Support:
    score: float
    """From 0 to 1: the mean support of the sentences that state something, weighted by their words; 0 with none."""
    faults: list[str]


class SupportCheck:
    def __init__(self, embedder: Embedder, min_support: float) -> None:
        self._embed, self._min_support = embedder.embed, min_support
        self._claims = Head.from_file("claims", embedder)

    def __call__(self, draft: str, sources: str, language: str = "en", facts: str = "") -> Support:
        """Sentences in another language cannot be compared with the sources here. The evaluation judges those."""
        known = f"{sources}\n\n{facts}"
        faults = [f'"{figure}" is not what the sources say' for figure in unsupported_figures(draft, known, language)]
        evidence, record = Evidence(known), Evidence(facts)
        written = [Sentence.of(text) for text in sentences(draft) if language == "en" or _is_english(text)]
        supported = stated = 0.0
        for sentence, kind in zip(written, self._kinds(written, evidence), strict=True):
            if kind == "courtesy":
                continue
            support = evidence.supports(sentence.words)
            supported, stated = supported + support * len(sentence.words), stated + len(sentence.words)
            if kind in _CLAIMS and not _is_on(record, sentence):
                faults.append(f'"{clip(sentence.text, 100)}" {_CLAIMS[kind]}')
            elif _misstates(record, sentence, has_facts=bool(facts)):
                faults.append(f'"{clip(sentence.text, 100)}" is not what their record says')
            elif fault := self._fault(sentence, support, evidence):
                faults.append(f'"{clip(sentence.text, 100)}" {fault}')
        # A bare "Yes, of course!" answers the question, and nothing in it can be checked.
        if sources and language == "en" and not (stated or faults or re.search(r"\d", draft)):
            faults.append("it states nothing that its sources say")
        return Support(supported / max(stated, 1), faults)

    def _fault(self, sentence: Sentence, support: float, evidence: Evidence) -> str | None:
        if not sentence.words or evidence.quotes(sentence):
            return None
        names = evidence.foreign_names(sentence)
        if names and not sentence.denies:
            return f"names {names[0]}, which the sources do not offer"
        # To say "not to Brazil" where the sources list other countries is no invention.
        if names:
            support = evidence.supports(Sentence.of(re.sub("|".join(names), "", sentence.text)).words)
        if support < self._min_support and (support + self._likeness(sentence, evidence)) / 2 < self._min_support:
            return "is not in the sources"
        return "reverses what the sources say" if evidence.contradicts(sentence) else None

    def _likeness(self, sentence: Sentence, evidence: Evidence) -> float:
        """Other words may still say the same."""
        vector = self._embed(sentence.text)
        return max((float(vector @ self._embed(other)) for other in evidence.closest(sentence, 2)), default=0.0)

    def _kinds(self, written: list[Sentence], evidence: Evidence) -> list[str]:
        """Clauses are read too, so that neither a statement nor a courtesy can carry a claim along with it."""
        doubtful = [one.text for one in written if self._is_doubtful(one, evidence)]
        read = self._read([part for text in doubtful for part in _parts(text, _CLAUSE_END)])
        polite = [text for text in doubtful if read[text] == "courtesy" and len(text) <= _LONGEST_COURTESY]
        read |= self._read([part for text in polite for part in _parts(text, _PHRASE_END) if part not in read])
        kinds = {}
        for text in doubtful:
            found = [read[part] for part in _parts(text, _CLAUSE_END) + _parts(text, _PHRASE_END) * (text in polite)]
            otherwise = "courtesy" if text in polite and set(found) == {"courtesy"} else "statement"
            kinds[text] = next((kind for kind in found if kind in _CLAIMS), otherwise)
        return [kinds.get(one.text, "statement") for one in written]

    def _is_doubtful(self, sentence: Sentence, evidence: Evidence) -> bool:
        """Reading a sentence's kind takes most of the time, and a plain, supported one needs no reading."""
        if evidence.quotes(sentence):
            return bool(_DONE.search(sentence.text))
        is_plain = evidence.supports(sentence.words) >= _ON_RECORD and not evidence.contradicts(sentence)
        return not is_plain or bool(_MAY_CLAIM.search(sentence.text))

    def _read(self, texts: list[str]) -> dict[str, str]:
        rows = self._claims.chances(texts) if texts else []
        return {text: _kind(text, row) for text, row in zip(texts, rows, strict=True)}


def _kind(text: str, chances: dict[str, float]) -> str:
    """Sources do not say "I have", so with those words less is needed to call it a claim."""
    claims = {kind: chances[f"claims:{kind}"] for kind in _CLAIMS}
    if chances["claims:courtesy"] >= max(0.5, *chances.values()):
        return "courtesy"
    if sum(claims.values()) >= (0.1 if _I_DID.search(text) else max(0.5, chances["claims:statement"])):
        return max(claims, key=claims.__getitem__)
    return "statement"


def _parts(text: str, end: re.Pattern[str]) -> list[str]:
    return list(dict.fromkeys([text, *(part for part in end.split(text) if len(part.split()) > 2)]))


def _is_on(record: Evidence, sentence: Sentence) -> bool:
    """That an order has been shipped or refunded is a fact, and no claim, where the customer's record says so."""
    return record.supports(sentence.words) >= 0.75 and not _SPEAKS_FOR_ITSELF.search(sentence.text)


def _misstates(record: Evidence, sentence: Sentence, *, has_facts: bool) -> bool:
    """An article names every plan and every status, so only the record can say which is this customer's."""
    said = _THEIR_PLAN.search(sentence.text) or (_THEIR_STATUS.search(sentence.text) if has_facts else None)
    words = (
        [word for word in Sentence.of(said["state"]).words[:1] if sentence.polarity.get(word) == "affirmed"]
        if said
        else []
    )
    return bool(words) and not record.supports(words)


def _is_english(text: str) -> bool:
    """A draft does not escape the check because a model was talked into calling it Spanish."""
    return len(_ENGLISH.findall(text)) >= max(len(text.split()) / 7, 1)
