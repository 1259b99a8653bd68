"""The hand-off note: what the customer wants, why it was escalated, what was tried, and what to do."""

from pydantic import BaseModel

from tierone.domain.conversation.drafts import Draft, Pattern
from tierone.domain.conversation.issues import Issue
from tierone.domain.text import clip, listed

_ADVICE = {
    "security": "Confirm who they are by a route that an intruder would not control, then secure the account.",
    "legal": "Bring in whoever handles disputes before promising anything.",
    "churn_risk": "Ask what would make them stay.",
    "frustrated": "Apologise first.",
    "complaint": "Acknowledge the complaint and say what happens next.",
    "repeat_contact": "Read the earlier contacts, so that they need not explain again.",
    "reopened": "Find out why the earlier resolution did not hold.",
    "unsupported_claim": "Check the draft against its sources before using any of it.",
}


class Case(BaseModel):
    """The facts that a note is written from."""

    issue: Issue
    latest: str = ""
    verified: bool
    reasons: dict[str, str]
    facts: list[str] = []
    draft: Draft | None = None
    patterns: list[Pattern] = []
    memories: list[str] = []
    double_charge: bool = False
    has_proposal: bool = False


def compose_note(case: Case, wants: str | None = None, approach: str | None = None) -> str:
    """A model may word `wants` and `approach`. The reasons and the facts always come from code."""
    parts = {
        "Wants": wants or _wants(case),
        "Identity": "" if case.verified else "Unverified. Share no account details until you know who this is.",
        "Why escalated": " ".join(case.reasons.values()),
        "Tried": _tried(case.issue),
        "Account": " ".join(case.facts),
        "Remembered": "; ".join(clip(memory, 200) for memory in case.memories),
        "Suggested": approach or _approach(case),
    }
    return "\n".join(f"{heading}: {text}" for heading, text in parts.items() if text)


def _wants(case: Case) -> str:
    first, latest = clip(case.issue.open_question, 400), clip(case.latest, 300)
    return f'"{first}"' if latest[:100] in first else f'"{first}" Latest: "{latest}"'


def _tried(issue: Issue) -> str:
    contacts = f"{issue.contact_count} contact{'s' * (issue.contact_count != 1)} by {listed(issue.channels)}."
    answers = [f'Sent "{a.title}" by {a.channel}{", which did not help" * a.failed}.' for a in issue.attempts[-5:]]
    return " ".join([contacts, *(answers or ["No answer has been sent."])])


def _approach(case: Case) -> str:
    steps = [_ADVICE[code] for code in case.reasons if code in _ADVICE]
    if case.has_proposal:
        steps.append("Approve the proposed action, or reject it with a reply.")
    elif case.draft and case.draft.section_id in [one.section_id for one in case.issue.attempts if one.section_id]:
        steps.append("They have had the best answer that the knowledge holds, so find out what it left open.")
    elif case.draft and case.draft.sources:
        steps.append(f'Check the draft from "{case.draft.passages[0].label}".')
    elif not case.issue.has_subject:
        steps.append("Ask what they need.")
    else:
        steps.append("No source fits: answer in your own words, and the answer can be saved for next time.")
    # A category has many problems, and what worked with another source is no advice for this one.
    titles = [source.title for source in case.draft.sources] if case.draft else []
    fitting = [
        pattern.approach
        for pattern in case.patterns
        if pattern.applies_to == case.issue.category or any(title in pattern.applies_to for title in titles)
    ]
    return " ".join([*steps, *(f"Has worked before: {approach}" for approach in fitting[:1])])
