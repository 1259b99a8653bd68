"""The customer chat. It is open to anyone, and uses no cookie, so that it works inside another site."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import FileResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field

from tierone.desk.chat import UnknownVisitor
from tierone.desk.desk import Desk
from tierone.domain.conversation.inquiry import Inquiry
from tierone.domain.fields import Email, Name
from tierone.domain.learning.teaching import Feedback, Satisfaction
from tierone.domain.records.chat import MAX_CHAT_TEXT, ChatText, Transcript, Visitor
from tierone.domain.records.customers import customer_id
from tierone.server.middleware.auth import TheDesk
from tierone.server.middleware.intake import TheIntake
from tierone.server.middleware.throttle import Throttle, network_address
from tierone.server.templating import STATIC, html

router = APIRouter(prefix="/chat", tags=["chat"])

_VISITORS_AT_ONE_ADDRESS = 4
_token = HTTPBearer(auto_error=False, scheme_name="VisitorToken")


class ChatAccess:
    """The limits on the chat's visitors."""

    def __init__(self, desk: Desk) -> None:
        rate, cause = desk.settings.chat_messages_per_minute, "That is a lot of messages at once."
        self.reads = Throttle(240, "This chat is open in too many windows.")
        self._by_visitor = Throttle(rate, cause)
        self._by_address = Throttle(rate * _VISITORS_AT_ONE_ADDRESS, cause)

    def count(self, request: Request, visitor: Visitor | None = None) -> None:
        if visitor:
            self._by_visitor.count(visitor.conversation_id or visitor.email)
        self._by_address.count(network_address(request))


async def _access_of(request: Request) -> ChatAccess:
    access: ChatAccess = request.app.state.chat_access
    return access


TheChatAccess = Annotated[ChatAccess, Depends(_access_of)]


async def _visitor(desk: TheDesk, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_token)]) -> Visitor:
    try:
        if not given:
            raise UnknownVisitor("Send the header `Authorization: Bearer TOKEN`.")
        return desk.chat.visitor(given.credentials)
    except UnknownVisitor as error:
        raise HTTPException(401, str(error), {"WWW-Authenticate": "Bearer"}) from None


TheVisitor = Annotated[Visitor, Depends(_visitor)]


class Beginning(BaseModel):
    email: Email


class VisitorToken(BaseModel):
    token: str


class ChatMessage(BaseModel):
    text: ChatText
    id: Name | None = Field(None, max_length=100, description="The same id again sends nothing new.")
    person: bool = Field(False, description="Go straight to staff.")


class ChatFeedback(BaseModel):
    message_id: Name
    satisfaction: Satisfaction
    comment: ChatText | None = None


@router.get("", include_in_schema=False)
def chat_page(desk: TheDesk, embedded: bool = False) -> Response:
    context = {"voice": desk.controls.voice(), "embedded": embedded, "longest": MAX_CHAT_TEXT}
    return html("chat.html", context, framed_by=["'self'", *desk.settings.chat_sites])


@router.get("/widget.js", include_in_schema=False)
def widget_script() -> Response:
    headers = {"Cache-Control": "max-age=300", "Cross-Origin-Resource-Policy": "cross-origin"}
    return FileResponse(STATIC / "widget.js", media_type="text/javascript", headers=headers)


@router.post("/conversations")
def begin_conversation(request: Request, desk: TheDesk, access: TheChatAccess, beginning: Beginning) -> VisitorToken:
    """Begin an unverified conversation. Its token lasts 30 days."""
    access.count(request)
    return VisitorToken(token=desk.chat.begin(beginning.email))


@router.get("/messages")
def read_chat(desk: TheDesk, access: TheChatAccess, visitor: TheVisitor, seen: bool = True) -> Transcript:
    """The visitor's latest 200 chat messages. Set `seen` to false while they are not looking."""
    access.reads.count(visitor.conversation_id or visitor.email)
    transcript = desk.chat.transcript(visitor)
    if seen and transcript.items and not visitor.conversation_id:
        desk.chat.seen(customer_id(visitor.email))
    return transcript


@router.post("/messages")
async def send_chat_message(
    request: Request, desk: TheDesk, access: TheChatAccess, intake: TheIntake, visitor: TheVisitor, message: ChatMessage
) -> Transcript:
    """Say something, and get the conversation with the reply."""
    access.count(request, visitor)
    inquiry = Inquiry(
        **visitor.model_dump(),
        text=message.text,
        verified=not visitor.conversation_id,
        message_id=message.id and f"chat:{message.id}",
    )
    await intake.run(lambda: desk.turns.finish(*desk.turns.accept([inquiry], wants_person=message.person)))
    return await to_thread.run_sync(read_chat, desk, access, visitor)


@router.post("/feedback")
def give_chat_feedback(
    request: Request, desk: TheDesk, access: TheChatAccess, visitor: TheVisitor, given: ChatFeedback
) -> Transcript:
    """Say whether an answer helped."""
    access.count(request, visitor)
    feedback = Feedback(satisfaction=given.satisfaction, comment=given.comment)
    desk.issues.feedback(desk.chat.issue_of(visitor, given.message_id), feedback, given.message_id)
    return read_chat(desk, access, visitor)
