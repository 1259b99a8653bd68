"""Who a chat visitor is, and what they may see."""

import secrets
from contextlib import suppress
from datetime import timedelta

import jwt
from pydantic import ValidationError
from sqlalchemy import exists, select

from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import NotFound, TieroneError
from tierone.domain.records.chat import ChatLine, ChatSource, Transcript, Visitor
from tierone.domain.records.customers import customer_id, visitor_id
from tierone.domain.settings.settings import revealed
from tierone.stores.sql import shared
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow, IssueRow, MessageRow, TurnRow

_PASS_LIFE, _LONGEST_SIGNATURE = timedelta(days=30), timedelta(days=7)
_LINES = 200


class UnknownVisitor(TieroneError):
    """The token shows nobody."""


class Chat:
    def __init__(self, engine: Engine) -> None:
        self._db, self._site_secret = engine.db, revealed(engine.settings.chat_secret)
        with self._db.write() as session:
            self._secret: str = shared.get_or_make(session, "chat", {"secret": secrets.token_hex(32)})["secret"]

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
            said = _visible(session, visitor)
            on_issues = select(IssueRow).where(IssueRow.id.in_({one.issue_id for one in said}))
            issues = {row.id: row for row in session.scalars(on_issues)}
            sent = select(TurnRow.reply_message_id, TurnRow.reply).where(
                TurnRow.message_id.in_([one.id for one in said]), TurnRow.type == "automated"
            )
            sources = {key: (reply or {})["sources"] for key, reply in session.execute(sent)}
        answers = {one.issue_id: one for one in said if one.id in sources or one.role == "staff"}
        rated = {one.id: issues[key] for key, one in answers.items() if key in issues and _is_final(one, issues[key])}
        lines = [
            ChatLine(
                **{name: getattr(one, name) for name in ("id", "role", "author", "text", "sent_at")},
                sources=[ChatSource.model_validate(source) for source in sources.get(one.id, [])],
                feedback=rated[one.id].satisfaction or "wanted" if one.id in rated else None,
            )
            for one in said
        ]
        return Transcript(items=lines, with_staff=any(issue.status == "with_staff" for issue in issues.values()))

    def issue_of(self, visitor: Visitor, message_id: str) -> str:
        with self._db.read() as session:
            for message in _visible(session, visitor):
                if message.id == message_id and message.issue_id:
                    return message.issue_id
        raise NotFound("There is no such answer in this conversation.")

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


def _visible(session: Transaction, visitor: Visitor) -> list[MessageRow]:
    """Chat messages, not staff's records of contacts. A linked conversation shows none from before it began."""
    key = visitor_id(visitor.conversation_id) if visitor.conversation_id else customer_id(visitor.email)
    if not (row := session.get(CustomerRow, key)):
        return []
    query = select(MessageRow).where(MessageRow.customer_id == (row.linked_to or row.id), MessageRow.channel == "chat")
    query = query.where((MessageRow.role != "customer") | exists().where(TurnRow.message_id == MessageRow.id))
    query = query.where(MessageRow.sent_at >= row.first_seen_at) if row.linked_to else query
    return list(session.scalars(query.order_by(MessageRow.seq.desc()).limit(_LINES)))[::-1]


def _is_final(answer: MessageRow, issue: IssueRow) -> bool:
    """Feedback is on the issue, so it is asked for under its last answer, and not while staff are at work."""
    return issue.status == "resolved" if answer.role == "staff" else issue.status != "with_staff"
