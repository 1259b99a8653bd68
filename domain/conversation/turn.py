"""What is known at each point of a turn."""

import time
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from tierone.domain.actions.calls import Call
from tierone.domain.conversation.drafts import Draft, Facts, Passage, Pattern
from tierone.domain.conversation.entities import words_in
from tierone.domain.conversation.inquiry import Channel, Priority, ReplyType, Suggestion
from tierone.domain.conversation.intent import Intent, Reading
from tierone.domain.conversation.issues import Attempt, Issue
from tierone.domain.conversation.quoting import Mark
from tierone.domain.conversation.waiting import Waiting
from tierone.domain.records.customers import Context, Role
from tierone.domain.settings.voice import Voice


class Line(BaseModel):
    """A message in the conversation's window, in the shape that Studio's chat shows."""

    id: str
    seq: int
    type: Literal["human", "ai"]
    role: Role
    content: str
    channel: str | None = None
    sent_at: datetime | None = None


class InThread(BaseModel):
    """The state of the thread in another help desk that a message came through."""

    id: str
    silent: bool = False
    """Staff have the thread, so nothing is said in it."""
    issue_id: str | None = None
    """The issue of their ticket."""


class Incoming(BaseModel):
    """An accepted message."""

    id: str
    seq: int = 0
    customer_id: str
    conversation_id: str
    verified: bool
    text: str
    subject: str | None = None
    sender_name: str | None = None
    channel: Channel
    sent_at: datetime
    issue_id: str | None = None
    """Set where staff have already put it on an issue."""
    thread_issue_id: str | None = None
    """The issue that its mail thread points to."""
    wants_person: bool = False
    """The writer pressed the button for one, whatever their words say."""
    has_unread: bool = False
    """It came with attachments or forwarded text, which no model reads."""
    for_staff: dict[str, str] = {}
    """Reasons, known before the turn, for which it goes straight to staff: it is capped, unreadable or failing."""
    thread: InThread | None = None

    @property
    def words(self) -> str:
        """A reply's subject only repeats the thread's, so it is left out."""
        fresh = self.subject and not self.thread_issue_id and self.subject not in self.text
        return f"{self.subject}\n{self.text}" if fresh else self.text


class Meter(BaseModel):
    """A turn's use of time and of the model. Model calls add to it."""

    started: float
    deadline: float
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    failure: str | None = None

    @classmethod
    def start(cls, seconds: float) -> "Meter":
        return cls(started=time.monotonic(), deadline=time.monotonic() + seconds)

    @property
    def remaining(self) -> float:
        return self.deadline - time.monotonic()


class HandOff(BaseModel):
    """What a ticket is made from."""

    reasons: dict[str, str]
    """Each code with its sentence."""
    priority: Priority
    team: str
    note: str = ""
    inquiry: str = ""
    facts: list[str] = []


class Recalled(BaseModel):
    """A turn after `recall`."""

    messages: list[Line] = []
    message: Incoming
    context: Context = Context()
    issues: list[Issue] = []
    """Those that the message might belong to, the latest first."""
    waiting: Waiting = Waiting()
    voice: Voice = Voice()
    queue_full: bool = False
    meter: Meter
    path: list[str] = []
    reading: Reading | None = None

    def issue_named(self, issue_id: str | None) -> Issue | None:
        return next((issue for issue in self.issues if issue.id == issue_id), None)

    def in_sitting(self, channel: str | None, at: datetime | None) -> bool:
        since = self.waiting.sitting_since
        return channel == self.message.channel and at is not None and since is not None and at >= since

    @property
    def has_replied(self) -> bool:
        """Whether the agent has said anything in this sitting."""
        return any(line.role != "customer" and self.in_sitting(line.channel, line.sent_at) for line in self.messages)

    @property
    def sent(self) -> list[Attempt]:
        """The answers of this sitting, the latest first."""
        return [one for issue in self.issues for one in issue.attempts[::-1] if self.in_sitting(one.channel, one.at)]

    @property
    def awaits_outcome(self) -> bool:
        """Whether the last thing that happened is an answer, of which the customer has not yet said if it helped."""
        if not (latest := next(iter(self.issues), None)) or latest.status != "open" or latest.offer:
            return False
        return bool(latest.attempts) and not latest.attempts[-1].failed

    @property
    def has_answered(self) -> bool:
        return bool(self.sent)


class Request(BaseModel):
    """The customer asks for one of the team's actions."""

    name: str
    chance: float
    words: str = ""
    order_id: str | None = None
    """The order that they chose when they were asked."""


class Question(BaseModel):
    """One thing that a message asks. Each stage fills in its own fields, which are in the stages' order."""

    text: str
    focus: str = ""
    """The words that ask. `place` completes those of a follow-up."""
    standalone: str = ""
    """A remote model's wording of it, which needs no earlier message."""
    intent: Intent
    choice: int | None = None
    """The number that it picks from the open offer, or 0 for none of them."""
    resumed: bool = False
    """It is an earlier message's question, whose offer had to wait."""
    request: Request | None = None
    withdraws: bool = False
    """The message takes back what was asked for, or cannot be read and so might."""
    query: str = ""
    follows: Literal["question", "detail"] | None = None
    """How it goes on from its issue's last question."""
    issue: Issue | None = None
    """With this message counted. A greeting has none, and nor has thanks for nothing."""
    returned: bool = False
    """Whether the message is a new contact on a known issue, or reopens one."""
    threshold: int = 0
    draft_only: bool = False

    facts: Facts = Facts()
    skip: list[str] = []
    """The sources and sections that the handler rules out."""
    candidates: list[list[Passage]] | None = None
    """The first stage's sections, for each wording that was searched. None if nothing was. `rerank` empties it."""
    passages: list[Passage] = []
    patterns: list[Pattern] = []
    read_by_model: bool = False
    """Whether a remote model has said which of the passages answer."""
    draft: Draft | None = None
    stopped: list[str] = []
    """What was wrong with a written draft, whether or not a quotation took its place."""
    line: float | None = None
    review_chance: float = 0.0

    call: Call | None = None
    no_call: str = ""
    """Why its request leads to no proposal."""
    ending: ReplyType | None = None
    answer: str = ""
    marks: list[Mark] = []
    suggestions: list[Suggestion] = []
    queued: bool = False
    """Its offer waits for another to be settled."""
    tells_status: bool = False
    hand_off: HandOff | None = None

    @property
    def wording(self) -> str:
        """What it is reviewed and learned as."""
        return self.focus if self.follows == "question" else self.query

    @property
    def searched(self) -> bool:
        return self.candidates is not None

    @property
    def confidence(self) -> float:
        """A missing confidence counts as a low one."""
        return (self.draft.confidence or 0.0) if self.draft else 0.0


class Turn(Recalled):
    """A turn after `classify`. Its questions go through the later stages one at a time."""

    reading: Reading
    questions: list[Question]

    @property
    def language(self) -> str:
        return self.reading.language

    def say(self, name: str, /, **values: object) -> str:
        return self.voice.say(name, self.language, **values)

    @property
    def is_silent(self) -> bool:
        """In another help desk, draft-only mode shows the customer nothing at all."""
        thread = self.message.thread
        return bool(thread and (thread.silent or all(one.draft_only for one in self.questions)))

    @property
    def other_wordings(self) -> list[str]:
        """What is searched besides, so that the reader has the sections of its own wording and of the customer's."""
        question = self.question
        if not question.standalone:
            return []
        own = [self.message.words] if self.language != "en" or question.text == question.standalone else []
        return [text for text in dict.fromkeys([question.standalone, *own]) if text != question.query]

    @property
    def repeats_answer(self) -> bool:
        """Whether the draft in hand is of a section that this sitting has had, and that was not asked for again."""
        question = self.question
        if not (question.draft and question.draft.section_id) or question.choice:
            return False
        earlier = [one for one in self.sent if one.section_id == question.draft.section_id]
        return bool(earlier) and all(words_in(one.question) != words_in(question.text) for one in earlier)

    @property
    def question(self) -> Question:
        """The question in hand is the first that has not ended."""
        return next((one for one in self.questions if not one.ending), self.questions[-1])
