"""Some weeks of made-up history, played through a real desk whose clock is set back."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import cycle
from random import Random
from sched import scheduler

import yaml
from pydantic import BaseModel

from tierone.desk.demo.sample_company import SAMPLE
from tierone.desk.desk import Desk
from tierone.domain.conversation.inquiry import Channel, Inquiry, Interaction, Reply
from tierone.domain.learning.teaching import Approval, Feedback, Judgement
from tierone.domain.progress import report_progress
from tierone.domain.records.customers import Profile
from tierone.domain.records.staff import NewMember
from tierone.domain.records.tickets import Resolution
from tierone.domain.settings.settings import Settings
from tierone.stores.sql import shared

_WEEKS, _HOUR = 5, 3_600
# What is newer than this is left for whoever tries the console.
_UNREVIEWED_HOURS = 72


class Handling(BaseModel):
    by: str | None = None
    note: str | None = None
    reply: str | None = None
    resolve: str | None = None
    one_off: bool = False


class Story(BaseModel):
    who: str
    says: list[str]
    at: float = 0
    gap: float = 0.02
    channels: list[Channel] = ["chat"]
    verified: bool = True
    staff: Handling | None = None
    approve: str | None = None
    """The title under which its proposal is approved."""
    reject: bool = False

    @property
    def email(self) -> str:
        """As in customers.csv."""
        return f"{self.who.removesuffix(' Sample').lower().replace(' ', '.')}@example.com"

    def channel_of(self, turn: int) -> Channel:
        return self.channels[turn % len(self.channels)]

    def inquiry(self, turn: int) -> Inquiry:
        return Inquiry(email=self.email, text=self.says[turn], verified=self.verified, channel=self.channel_of(turn))


class Script(BaseModel):
    staff: list[str]
    """The admin first."""
    first_names: list[str]
    last_names: list[str]
    everyday: dict[str, list[str]]
    stories: list[Story]
    live: list[Story]


def read_script() -> Script:
    return Script.model_validate(yaml.safe_load((SAMPLE / "history.yaml").read_text(encoding="utf-8")))


def make_history(settings: Settings) -> None:
    """For a folder that has the sample. It runs on the local models, and so costs nothing."""
    player = _Player(read_script())
    with Desk(settings.without_remote_model(), clock=player.clock) as desk:
        player.play(desk)


class _Player:
    """Times are seconds from now, and so never above zero."""

    def __init__(self, script: Script) -> None:
        self._script, self._random, self._today = script, Random(1), datetime.now(UTC)
        self._now = -_WEEKS * 168.0 * _HOUR
        self._events = scheduler(lambda: self._now, self._wait)

    def clock(self) -> datetime:
        return self._today + timedelta(seconds=self._now)

    def play(self, desk: Desk) -> None:
        self._desk, script = desk, self._script
        desk.engine.services.random.seed(1)
        with desk.engine.db.write() as session:
            shared.put(session, "sample", {"sample": True})
        for place, name in enumerate(script.staff):
            desk.staff.add(NewMember(name=name, password=secrets.token_urlsafe(), role="agent" if place else "admin"))
        asked = [(question, source) for source, questions in script.everyday.items() for question in questions]
        people = [f"{first} {last}" for last in script.last_names for first in script.first_names]
        self._random.shuffle(asked)
        for place, ((question, source), who) in enumerate(zip(asked, cycle(people))):
            at = _WEEKS * 168 * (1 - (place + self._random.uniform(0.1, 0.9)) / len(asked))
            story = Story(who=who, says=[question], channels=["email" if self._random.random() < 0.3 else "chat"])
            self._at(-at, self._everyday, story, source)
        for story in script.stories:
            self._at(-story.at, self._story, story, 0)
        for week in range(_WEEKS):
            self._at(-168 * week, desk.learn)
        self._events.run()

    def _everyday(self, story: Story, source: str) -> None:
        reply, by = self._say(story, 0), self._random.choice(self._script.staff)
        if reply.type == "clarification" and reply.suggestions:
            fitting = (str(number) for number, one in enumerate(reply.suggestions, 1) if one.source_id == source)
            reply = self._desk.ask(story.inquiry(0).model_copy(update={"text": next(fitting, "None of these")}))
        is_right = bool(reply.sources) and reply.sources[0].id == source
        if reply.ticket_id:
            self._later(self._answer, reply.ticket_id, source, is_right, by)
        elif reply.type == "automated" and reply.issue_id and self._random.random() < 0.45:
            self._desk.issues.feedback(
                reply.issue_id, Feedback(satisfaction="satisfied" if is_right else "dissatisfied")
            )
        if reply.review_id and self._now < -_UNREVIEWED_HOURS * _HOUR:
            self._desk.teaching.judge(reply.review_id, Judgement(correct=is_right, source_ids=[source]))
            self._desk.staff.record(by, "judge_review", reply.review_id, f"correct: {is_right}")

    def _answer(self, ticket_id: str, source_id: str, is_right: bool, by: str) -> None:
        draft, source = self._desk.queue.get(ticket_id).draft, self._desk.knowledge.get(source_id)
        own = f"{source.title}: {source.url}" if source.url else source.text
        self._resolve(
            ticket_id, Resolution(response=draft.text if draft and is_right else own, source_ids=[source_id]), by
        )

    def _story(self, story: Story, turn: int) -> None:
        """It goes on until staff have it, or there is no more to say."""
        is_last = turn == len(story.says) - 1
        if story.channel_of(turn) == "phone":
            self._desk.contacts.record(Interaction(email=story.email, channel="phone", text=story.says[turn]))
        elif (reply := self._say(story, turn)).issue_id and story.staff and (is_last or reply.ticket_id):
            self._later(self._handle, story, story.staff, reply.issue_id)
            return
        if not is_last:
            self._at(self._now / _HOUR + story.gap, self._story, story, turn + 1)

    def _handle(self, story: Story, handling: Handling, issue_id: str) -> None:
        desk, by = self._desk, handling.by or self._random.choice(self._script.staff)
        ticket = desk.issues.take_over(issue_id, by, handling.reply)
        if handling.note:
            desk.queue.add_note(ticket.id, handling.note, by)
        if handling.resolve:
            self._resolve(
                ticket.id, Resolution(response=handling.resolve, source_ids=[], successful=not handling.one_off), by
            )
        for proposal in [one for one in desk.teaching.proposals().items if one.issue_id == issue_id]:
            if story.approve:
                desk.teaching.approve(proposal.id, Approval(title=story.approve))
            elif story.reject:
                desk.teaching.reject(proposal.id)

    def _resolve(self, ticket_id: str, resolution: Resolution, by: str) -> None:
        self._desk.queue.resolve(ticket_id, resolution, by)
        self._desk.staff.record(by, "resolve_ticket", ticket_id)

    def _say(self, story: Story, turn: int) -> Reply:
        introduce(self._desk, story)
        return self._desk.ask(story.inquiry(turn))

    def _at(self, hours: float, action: Callable[..., object], *arguments: object) -> None:
        self._events.enterabs(min(hours * _HOUR, 0), 0, action, arguments)

    def _later(self, action: Callable[..., object], *arguments: object) -> None:
        self._at(self._now / _HOUR + self._random.uniform(0.1, 0.5), action, *arguments)

    def _wait(self, seconds: float) -> None:
        self._now += seconds
        days = 7 * _WEEKS
        report_progress("Making up days of history", days + round(self._now / 24 / _HOUR), days)


def introduce(desk: Desk, story: Story) -> None:
    """Those who are not in customers.csv get a name and a plan."""
    if story.verified and not story.who.endswith(" Sample"):
        desk.customers.put(
            story.email, Profile(name=story.who, plan=Random(story.who).choice(["Free", "Plus", "Family"]))
        )
