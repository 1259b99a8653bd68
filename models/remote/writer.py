"""The model that writes, on Groq. Whatever a customer or staff wrote passes through `said` on its way out."""

import re
from functools import cache
from importlib.resources import files
from math import sqrt

from tierone.domain.conversation.drafts import Draft, Evaluation
from tierone.domain.conversation.entities import find_entities
from tierone.domain.conversation.intent import Entity, Intent, Reading, Signal
from tierone.domain.conversation.masking import mask_secrets
from tierone.domain.conversation.notices import notice
from tierone.domain.conversation.tone import touches
from tierone.domain.conversation.turn import Meter, Recalled, Turn
from tierone.domain.errors import ModelFailed
from tierone.domain.policy.hand_off_note import Case, clip, compose_note
from tierone.domain.records.history import History, plain_summary
from tierone.domain.settings.rule_settings import Rules
from tierone.models.remote.groq_calls import GroqCaller
from tierone.models.remote.outputs import Assessment, Classification, Digest, Note, answer_citing, classification_into
from tierone.models.remote.token_budget import ASIDE, MESSAGE_TO_ANSWER, MESSAGE_TO_CLASSIFY, affordable, quoted, said
from tierone.models.support.check import SupportCheck

_MARKUP = re.compile(r"\*\*|`|^#+ | ?[\[【(]S\d+(?:, ?S\d+)*[\]】)]", re.M)
_MARKDOWN_LINK = re.compile(r"\[([^\]\n]+)\]\((\S+?)\)")
# Some models set numbers and units with these, which would hide a link or a figure from the checks.
_TYPESETTING = str.maketrans({"\u2010": "-", "\u2011": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u200b": ""})


class GroqModel:
    def __init__(self, caller: GroqCaller, support: SupportCheck, rules: Rules) -> None:
        self._call, self._support, self._rules = caller.call, support, rules
        self._classification = classification_into(tuple(rules.all_categories))
        listing = "\n".join(
            " ".join([f"- {name}: {clip(one.description, 160)}", *(f'"{clip(text, 60)}"' for text in one.examples[:2])])
            for name, one in rules.all_categories.items()
        )
        self._how_to_classify = prompt("classify").format(categories=listing)

    def classify(self, turn: Recalled) -> Reading:
        earlier = [line for line in turn.messages if line.id != turn.message.id][-3:]
        data = {
            "customer": turn.context.model_dump(exclude={"name", "lookup_failed"}, exclude_defaults=True),
            "earlier": [f"{line.role}: {said(line.content, ASIDE)}" for line in earlier],
            "message": said(turn.message.words, MESSAGE_TO_CLASSIFY),
        }
        found = self._call(self._classification, self._how_to_classify, data, turn.meter)
        language = _language(found.language)
        signals: list[Signal] = [signal for signal in dict.fromkeys(found.signals) if signal != "other_language"]
        intent = Intent(
            **found.model_dump(exclude={"entities", "signals"}),
            entities=_entities(found, turn.message.words),
            signals=signals if language == "en" else [*signals, "other_language"],
        )
        translation = None if language == "en" else clip(found.english_query, 500)
        return Reading(intent=intent, language=language, translation=translation or None)

    def draft(self, turn: Turn) -> Draft | None:
        given = {f"S{number}": one for number, one in enumerate(affordable(turn.passages, turn.facts.lines), 1)}
        needs_no_source = turn.facts.confidence or turn.intent.is_upset
        if not (given or needs_no_source):
            return None
        data = _inquiry(turn) | {
            "tone": [touch.instruction for touch in touches(turn, self._rules)],
            "approaches": [said(pattern.approach, ASIDE) for pattern in turn.patterns],
            "sources": {name: quoted(passage) for name, passage in given.items()},
        }
        answer = self._call(answer_citing(tuple(given)), prompt("draft"), data, turn.meter)
        # Models name the facts among their sources, which is no fault where there are some.
        allowed = {*given, "account_facts"} if turn.facts.lines else {*given}
        if not allowed.issuperset(answer.cited):
            raise ModelFailed("the model cited a source that it was not given")
        if not answer.can_answer and not turn.intent.is_upset:
            return None
        cited = [passage for name, passage in given.items() if name in answer.cited]
        text = _MARKDOWN_LINK.sub(r"\1 (\2)", _MARKUP.sub("", answer.reply.translate(_TYPESETTING))).strip()
        if not text or not (cited or needs_no_source):
            raise ModelFailed("the model gave no reply, or cited no source for it")
        return Draft(text=text, writer="groq", passages=cited, score=0.0)

    def check(self, turn: Turn) -> Draft | None:
        """Code goes first. A draft that it stops is not evaluated, so no praise can overrule it."""
        if (draft := turn.draft) is None:
            return None
        sources = [quoted(passage) for passage in draft.passages]
        links = [source.url for source in draft.sources if source.url]
        known, facts = "\n\n".join([*sources, *links]), "\n".join(turn.facts.lines)
        if faults := self._support(draft.text, known, turn.language, facts).faults:
            return draft.model_copy(update={"unsupported": faults})
        data = _inquiry(turn) | {"sources": sources, "reply": draft.text}
        found = self._call(Assessment, prompt("evaluate"), data, turn.meter)
        evaluation = Evaluation(**found.model_dump())
        more = [notice("more", turn.language, url=link) for link in links[:1] if link not in draft.text]
        update = {"text": "\n\n".join([draft.text, *more]), "evaluation": evaluation, "unsupported": _faults(found)}
        return draft.model_copy(update=update | {"score": _score(turn, draft, evaluation)})

    def note(self, case: Case, meter: Meter) -> str:
        first, latest = said(case.issue.question, 200), said(case.latest, 200)
        data = {
            "first_message": first,
            "latest_message": latest if latest != first else "",
            "reasons": list(case.reasons),
            "tried": [f"{attempt.title}{' (did not help)' * attempt.failed}" for attempt in case.issue.attempts[-5:]],
            "account_facts": case.facts,
            "sources": [source.title for source in case.draft.sources] if case.draft else [],
            "approaches": [said(pattern.approach, 60) for pattern in case.patterns],
            "remembered": [said(memory, 60) for memory in case.memories],
        }
        note = self._call(Note, prompt("note"), data, meter)
        return compose_note(case, clip(note.wants, 600), clip(note.approach, 600))

    def summarise(self, history: History, meter: Meter) -> str:
        issues = [issue.model_copy(update={"question": mask_secrets(issue.question)}) for issue in history.issues]
        data = {
            "issues": plain_summary(History(issues=issues, messages=[])),
            "messages": [
                f"{one.sent_at:%Y-%m-%d} {one.role} by {one.channel}: {said(one.text, 60)}"
                for one in history.messages[-30:]
            ],
            "remembered": [said(memory, 60) for memory in history.memories],
        }
        if summary := self._call(Digest, prompt("summarise"), data, meter).summary.strip():
            return summary
        raise ModelFailed("the model gave an empty summary")


@cache
def prompt(name: str) -> str:
    return (files("tierone.models.remote") / "prompts" / f"{name}.md").read_text("utf-8")


def _language(named: str) -> str:
    code = re.split(r"[-_]", named.strip().lower())[0]
    if code in ("english", ""):
        return "en"
    return code if re.fullmatch(r"[a-z]{2}", code) else "und"


def _entities(found: Classification, text: str) -> list[Entity]:
    """Those with a shape come from code. The model adds others, if the message really holds them."""
    entities = find_entities(text)
    for entity in found.entities[:10]:
        value = entity.value.strip().casefold()
        is_known = any(value in one.value.casefold() or one.value.casefold() in value for one in entities)
        is_no_id = entity.type == "order_id" and not re.fullmatch(r"\S*\d\S*", value)
        if value and value in text.casefold() and not (is_known or is_no_id):
            entities.append(Entity(**entity.model_dump()))
    return entities


def _inquiry(turn: Turn) -> dict[str, object]:
    """A follow-up such as "still broken" means nothing without its issue."""
    topic = turn.issue.question if turn.issue and turn.language == "en" else turn.query
    return {
        "topic": said(topic, 2 * ASIDE) if turn.query != turn.message.words else "",
        "message": said(turn.message.words, MESSAGE_TO_ANSWER),
        "language": turn.language,
        "account_facts": turn.facts.lines,
    }


def _faults(found: Assessment) -> list[str]:
    return [
        *(f'"{clip(sentence, 100)}" is not in the sources' for sentence in found.unsupported if sentence.strip()),
        *["it claims an action that was not taken"] * found.claims_action,
        *["it announces a hand-off"] * found.announces_hand_off,
    ]


def _score(turn: Turn, draft: Draft, evaluation: Evaluation) -> float:
    """The evaluation can lift a draft whose sources were a close call, but not one whose sources were a poor fit."""
    found = max(min(sum(source.relevance for source in draft.sources), 1), turn.facts.confidence)
    substance = min(evaluation.relevance, evaluation.accuracy, sqrt(evaluation.completeness))
    return sqrt(found) * substance * min(1, 2 * evaluation.tone)
