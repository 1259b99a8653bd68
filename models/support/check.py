"""The support check: whether a written draft says only what its sources say. The model that wrote it has no part."""

import re
from dataclasses import dataclass

from tierone.domain.text import clip
from tierone.models.support.claims import CLAIMS, claim_reader
from tierone.models.support.conditions import dropped_condition, is_sweeping
from tierone.models.support.evidence import Evidence, Sentence
from tierone.models.support.inference import infer
from tierone.models.support.numbers import unsupported_figures
from tierone.models.text.embedder import Embedder
from tierone.models.text.entailment import EntailmentModel, Inference
from tierone.models.text.words import sentences

_WELL_SUPPORTED = 0.75
_CONTRADICTED = 0.6
# The entailment that a sentence needs, as a share of `min_support`.
_IF_PLAIN, _IF_DOUBTFUL, _IF_SWEEPING = 0.1, 0.6, 1.4
_MOST_SENTENCES = 40
# A claim of an action or a hand-off has someone who acts, or a tense of something done or to come.
_MAY_CLAIM = re.compile(
    r"(?i)\b(?:i|we|me|our|will|been|being|was|were|has|now|team|someone|(?:is|are) (?:on|\w+ed))\b|['’]ll\b|ed[.!]"
)
_SPEAKS_FOR_ITSELF = re.compile(r"\bI\b|\b[Ww]e\b")
_DONE = re.compile(r"\bI\b|\b(?:has|have) been\b|['’]ve\b")
_THEIR_PLAN = re.compile(
    r"(?i)\b(?:you(?: are|['’]re) (?:\w+ )?(?:on|to) the(?= \w+ plan)|your (?:\w+ )?plan is) (?P<state>.*)"
)
_THEIR_STATUS = re.compile(
    r"(?i)\b(?:your (?:\w+ )?(?:order|invoice|payment|account)|order \S*\d)[^.;]{0,60}? (?:is|was|has) "
    r"(?!(?:been )?(?:placed|made|dated)\b)(?P<state>.*)"
)
# Frequent in English, and rare in any other language.
_ENGLISH = re.compile(r"(?i)\b(?:the|and|you|your|have|been|with|this|that|our|from|it|are|can|i['’](?:ve|ll|m))\b")


@dataclass(frozen=True)
class Support:
    score: float
    """From 0 to 1: the mean support of the sentences that state something, weighted by their words; 0 with none."""
    faults: list[str]


class SupportCheck:
    def __init__(self, embedder: Embedder, min_support: float, entailment: EntailmentModel | None) -> None:
        self._embed, self._min_support, self._entailment = embedder.embed, min_support, entailment
        self._claims = claim_reader(embedder)

    def __call__(
        self, draft: str, sources: str, language: str = "en", facts: str = "", sources_language: str = "en"
    ) -> Support:
        """Only English sentences can be compared with English sources here. The evaluation judges the others."""
        draft, known = _listed(draft), f"{sources}\n\n{facts}"
        faults = [f'"{figure}" is not what the sources say' for figure in unsupported_figures(draft, known, language)]
        evidence, record, whole = Evidence(known), Evidence(facts), Evidence(draft)
        written = [Sentence.of(text) for text in sentences(draft) if language == "en" or _is_english(text)]
        if len(written) > _MOST_SENTENCES:
            return Support(0, [f"it has more than {_MOST_SENTENCES} sentences, which is too long to check"])
        kinds = self._claims.kinds([one.text for one in written if _is_doubtful(one, evidence)])
        written = [one for one in written if kinds.get(one.text) != "courtesy"]
        compared = written if sources_language == "en" else []
        inferred = infer(self._entailment, compared, evidence) if self._entailment else {}
        for sentence in written:
            if (kind := kinds.get(sentence.text)) in CLAIMS and not _is_on(record, sentence):
                faults.append(f'"{clip(sentence.text, 100)}" {CLAIMS[kind]}')
            elif _misstates(record, sentence, has_facts=bool(facts)):
                faults.append(f'"{clip(sentence.text, 100)}" is not what their record says')
            elif compared and (fault := self._fault(sentence, whole, evidence, inferred.get(sentence.text))):
                faults.append(f'"{clip(sentence.text, 100)}" {fault}')
        # A bare "Yes, of course!" answers the question, and nothing in it can be checked.
        if (
            sources
            and language == "en"
            and not (any(one.words for one in written) or faults or re.search(r"\d", draft))
        ):
            faults.append("it states nothing that its sources say")
        supported = sum(len(one.words) * _support(one, evidence, inferred.get(one.text)) for one in compared)
        return Support(supported / max(sum(len(one.words) for one in compared), 1), faults)

    def _fault(self, sentence: Sentence, draft: Evidence, evidence: Evidence, found: Inference | None) -> str | None:
        """The model and the words each see what the other misses. A sure entailment clears a free paraphrase."""
        if not sentence.words or evidence.quotes(sentence):
            return None
        if condition := dropped_condition(sentence, draft, evidence):
            return f'leaves out the condition "{clip(condition, 100)}"'
        by_words = self._by_words(sentence, evidence.supports(sentence.words), evidence)
        if not found or (by_words or "").startswith("names"):
            return by_words
        if found.contradiction >= _CONTRADICTED:
            return "contradicts the sources"
        if is_sweeping(sentence, evidence) and found.entailment < _IF_SWEEPING * self._min_support:
            return by_words or "promises more than the sources do"
        if found.entailment < (_IF_DOUBTFUL if by_words else _IF_PLAIN) * self._min_support:
            return by_words or "does not follow from the sources"
        return None

    def _by_words(self, sentence: Sentence, support: float, evidence: Evidence) -> str | None:
        names = evidence.foreign_names(sentence)
        if names and not sentence.denies:
            return f"names {names[0]}, which the sources do not offer"
        # To say "not to Brazil" where the sources list other countries is no invention.
        if names:
            support = evidence.supports(Sentence.of(re.sub("|".join(names), "", sentence.text)).words)
        if support < self._min_support and (support + self._likeness(sentence, evidence)) / 2 < self._min_support:
            return "is not in the sources"
        return "contradicts the sources" if evidence.contradicts(sentence) else None

    def _likeness(self, sentence: Sentence, evidence: Evidence) -> float:
        """Other words may still say the same."""
        vector = self._embed(sentence.text)
        return max((float(vector @ self._embed(other)) for other in evidence.closest(sentence, 2)), default=0.0)


def _support(sentence: Sentence, evidence: Evidence, found: Inference | None) -> float:
    by_words = evidence.supports(sentence.words)
    return (by_words + found.entailment) / 2 if found else by_words


def _listed(draft: str) -> str:
    """Gives each step of a list that runs on in one line a line of its own, so that its number is no figure."""
    steps = re.findall(r"(?<!\S)(\d{1,2})\. ", draft)
    is_list = len(steps) > 1 and steps == [str(number + 1) for number in range(len(steps))]
    return re.sub(r" +(?=\d{1,2}\. )", "\n", draft) if is_list else draft


def _is_doubtful(sentence: Sentence, evidence: Evidence) -> bool:
    """Reading a sentence's kind takes most of the time, and a plain, supported one needs no reading."""
    if evidence.quotes(sentence):
        return bool(_DONE.search(sentence.text))
    is_plain = evidence.supports(sentence.words) >= _WELL_SUPPORTED and not evidence.contradicts(sentence)
    return not is_plain or bool(_MAY_CLAIM.search(sentence.text))


def _is_on(record: Evidence, sentence: Sentence) -> bool:
    """That an order has been shipped or refunded is a fact, and no claim, where the customer's record says so."""
    return record.supports(sentence.words) >= _WELL_SUPPORTED and not _SPEAKS_FOR_ITSELF.search(sentence.text)


def _misstates(record: Evidence, sentence: Sentence, *, has_facts: bool) -> bool:
    """An article names every plan and every status, so only the record can say which is this customer's."""
    said = _THEIR_PLAN.search(sentence.text) or (_THEIR_STATUS.search(sentence.text) if has_facts else None)
    state = Sentence.of(said["state"]).words[:1] if said else []
    return any(sentence.polarity.get(word) == "affirmed" and not record.supports([word]) for word in state)


def _is_english(text: str) -> bool:
    """A draft does not escape the check because a model was talked into calling it Spanish."""
    return len(_ENGLISH.findall(text)) >= max(len(text.split()) / 7, 1)
