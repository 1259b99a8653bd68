"""Who a chat visitor is, and what they may see."""

import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property

import jwt
from pydantic import ValidationError

from tierone.desk.chat_html import agent_html, customer_html, staff_html
from tierone.desk.runtime.engine import Engine
from tierone.domain.conversation.inquiry import Reply
from tierone.domain.conversation.replies import label_of, listing, preview_of
from tierone.domain.conversation.trace import Trace
from tierone.domain.errors import NotFound, TieroneError
from tierone.domain.records.chat import MAX_CHAT_TEXT, ChatChoice, ChatLine, ChatSource, Transcript, Visitor
from tierone.domain.settings.settings import revealed
from tierone.stores.conversations import chats
from tierone.stores.conversations.issues import of_ids
from tierone.stores.sql import shared
from tierone.stores.sql.tables import IssueRow, MessageRow

_PASS_LIFE, _LONGEST_SIGNATURE = timedelta(days=30), timedelta(days=7)
_NOTED_EVERY, _MOST_NOTED = timedelta(seconds=10), 10_000


class UnknownVisitor(TieroneError):
    """The token shows nobody."""


class Chat:
    def __init__(self, engine: Engine) -> None:
        self._db, self._site_secret = engine.db, revealed(engine.settings.chat_secret)
        self._policy, self._mails_replies = engine.policy, bool(engine.settings.smtp_url)
        self._noted: dict[str, datetime] = {}

    @cached_property
    def _secret(self) -> str:
        with self._db.write() as session:
            return str(shared.get_or_make(session, "chat", {"secret": secrets.token_hex(32)})["secret"])

    def begin(self, email: str) -> str:
        """The token of a new unverified conversation. It is signed, so it opens no conversation but its own."""
        visitor = Visitor(email=email, conversation_id=secrets.token_urlsafe(24))
        return jwt.encode(visitor.model_dump() | {"exp": self._db.clock() + _PASS_LIFE}, self._secret, "HS256")

    def visitor(self, token: str) -> Visitor:
        """By a token from `begin`, or by one in which the site has signed an address."""
        with suppress(jwt.PyJWTError):
            return Visitor.model_validate(self._claims(token, self._secret, _PASS_LIFE * 2))
        if not self._site_secret:
            raise UnknownVisitor("This chat does not know that token, and no chat_secret is set.")
        try:
            return Visitor.model_validate(
                {"email": self._claims(token, self._site_secret, _LONGEST_SIGNATURE)["email"]}
            )
        except (jwt.PyJWTError, ValidationError):
            raise UnknownVisitor("The token must hold an `email` and an `exp`, signed with HS256.") from None

    def transcript(self, visitor: Visitor) -> Transcript:
        with self._db.read() as session:
            said = chats.visible(session, visitor)
            rows = {row.id: row for row in of_ids(session, [one.issue_id for one in said if one.issue_id])}
            turns, members = chats.answers_to(session, said), chats.members_among(session, said)
        answers = [
            one for one in said if one.role == "staff" or (one.id in turns and turns[one.id][0].type == "automated")
        ]
        latest = {one.issue_id: one for one in answers}
        lines = []
        for one in said:
            line = self._line(one, *turns.get(one.id, (None, Trace())))
            # The name of a key or of another system means nothing to a customer.
            line.author = one.author if one.role == "staff" and one.author in members else None
            if latest.get(one.issue_id) is one and (issue := rows.get(one.issue_id or "")) and _is_final(one, issue):
                line.feedback = one.rating or (None if issue.rated_seq else issue.satisfaction) or "wanted"
            lines.append(line)
        return Transcript(
            items=lines,
            with_staff=any(issue.status == "with_staff" for issue in rows.values()),
            mailed=self._mails_replies and not visitor.conversation_id,
        )

    def _line(self, message: MessageRow, reply: Reply | None, trace: Trace) -> ChatLine:
        text, offered = message.text, reply.suggestions if reply else []
        if message.role == "agent":
            # Buttons take the place of the list, and of the sentence after it on how to pick.
            html = agent_html(text.partition(f"\n{listing(offered)}")[0] if offered else text, trace.marks)
        else:
            html = staff_html(text) if message.role == "staff" else customer_html(text)
        choices = [
            ChatChoice(label=label_of(one), preview=preview_of(one), text=f"{number}. {label_of(one)}"[:MAX_CHAT_TEXT])
            for number, one in enumerate(offered, 1)
        ]
        decline = self._policy.voice.say("none_of_these", trace.language)
        cited = reply.sources if reply and reply.type == "automated" else []
        return ChatLine(
            **{name: getattr(message, name) for name in ("id", "role", "author", "text", "sent_at")},
            html=html,
            sources=[ChatSource(title=one.title, url=one.url) for one in cited],
            choices=[*choices, ChatChoice(label=decline, preview="", text=decline)] if choices else [],
            feedback=message.rating,
            commented=bool(message.comment),
        )

    def issue_of(self, visitor: Visitor, message_id: str) -> str:
        with self._db.read() as session:
            for message in chats.visible(session, visitor):
                if message.id == message_id and message.issue_id:
                    return message.issue_id
        raise NotFound("There is no such answer in this conversation.")

    def seen(self, owner: str) -> None:
        """The chat has just given this verified customer their messages, so those need not be mailed."""
        now, last = self._db.clock(), self._noted.get(owner)
        if not self._mails_replies or (last and abs(now - last) < _NOTED_EVERY):
            return
        if len(self._noted) > _MOST_NOTED:
            self._noted.clear()
        with self._db.write() as session:
            chats.note_presence(session, owner)
        self._noted[owner] = now

    def _claims(self, token: str, secret: str, longest: timedelta) -> dict[str, object]:
        """The expiry is checked here, by the desk's clock."""
        claims = jwt.decode(
            token, secret, ["HS256"], {"require": ["exp", "email"], "verify_exp": False, "verify_iat": False}
        )
        ends, now = claims["exp"], self._db.clock().timestamp()
        if not (isinstance(ends, int | float) and ends <= now + longest.total_seconds()):
            raise UnknownVisitor(f"The token's `exp` must be in seconds, and at most {longest.days} days ahead.")
        if ends <= now:
            raise UnknownVisitor("This chat's sign-in has expired. Reload the page.")
        return claims


def _is_final(answer: MessageRow, issue: IssueRow) -> bool:
    """A rating is not asked for while staff are at work."""
    return issue.status == "resolved" if answer.role == "staff" else issue.status != "with_staff"
