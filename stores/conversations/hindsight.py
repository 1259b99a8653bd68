"""Hindsight: long-term memory beside SQL. Banks are named by keyed hashes, since tags do not isolate."""

import asyncio
import hmac
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from tierone.domain.conversation.masking import mask_secrets
from tierone.domain.errors import Unavailable
from tierone.domain.policy.decisions import Decision
from tierone.domain.records.customers import Message

if TYPE_CHECKING:
    from hindsight_client import Hindsight

Result = TypeVar("Result")

_RECALL_SECONDS, _WRITE_SECONDS, _REST_SECONDS = 3.0, 60.0, 30.0
_MOST_MEMORIES = 5
_PAGE = 100
_OURS = "tierone"
# By default the server drops what is unlike the query, but a colleague's remark matters whatever the topic.
_NO_FLOOR = {"semantic": 0.0}

log = logging.getLogger(__name__)


class Memory:
    def __init__(self, url: str, api_key: str | None, secret: str) -> None:
        try:
            from hindsight_client import Hindsight
        except ImportError:
            raise Unavailable("Hindsight needs an extra: install Tierone with `pip install '.[hindsight]'`.") from None
        self._connect: Callable[[], Hindsight] = lambda: Hindsight(
            base_url=url.rstrip("/"), api_key=api_key, max_attempts=1
        )
        self._secret, self._resting_until = secret.encode(), 0.0

    def bank_of(self, customer_id: str) -> str:
        """The customer's own bank, whose name is also their pseudonym."""
        return f"customer-{hmac.new(self._secret, customer_id.encode(), 'sha256').hexdigest()[:32]}"

    def recall(self, customer_id: str, query: str, seconds: float = _RECALL_SECONDS) -> list[str]:
        """What others retained comes first, since SQL has our own. An outage gives nothing, and soon costs no time."""
        if time.monotonic() < self._resting_until or seconds <= 0:
            return []
        bank, asked = self.bank_of(customer_id), mask_secrets(query)[:500] or "history"
        try:
            found = self._call(
                lambda client: client.arecall(bank, asked, min_scores=_NO_FLOOR), min(seconds, _RECALL_SECONDS)
            )
        except Unavailable as error:
            log.warning("recall failed", extra={"cause": str(error)})
            self._resting_until = time.monotonic() + _REST_SECONDS
            return []
        results = sorted(found.results if found else [], key=lambda result: _OURS in (result.tags or []))
        results = [result for result in results if not result.text.startswith("The agent wrote")]
        return list(dict.fromkeys(result.text for result in results if asked[:200] not in result.text))[:_MOST_MEMORIES]

    def retain_message(self, customer_id: str, message: Message) -> None:
        content = f"The {message.role} wrote by {message.channel}: {mask_secrets(message.text)}"
        fields = {"timestamp": message.sent_at, "document_id": message.id, "context": "customer support"}
        self._retain(self.bank_of(customer_id), content, fields)

    def retain_decision(self, decision: Decision, pseudonym: str) -> None:
        content = (
            f"A {decision.category} issue was {decision.decision} at contact {decision.contact_count}, "
            f"with a threshold of {decision.threshold_used}. Outcome: {decision.outcome or 'not known yet'}."
        )
        metadata = {"record": decision.model_dump_json(), "pseudonym": pseudonym}
        fields = {"timestamp": decision.decided_at, "document_id": decision.id, "metadata": metadata}
        self._retain(category_bank(decision.category), content, fields)

    def decisions(self, category: str) -> Iterator[tuple[Decision, str]]:
        """Each with its pseudonym. From the list of documents, since recall ranks and leaves records out."""
        offset = 0
        while documents := self._documents(category_bank(category), offset):
            for document in documents:
                metadata = document["document_metadata"]
                yield Decision.model_validate_json(metadata["record"]), metadata["pseudonym"]
            offset += len(documents)

    def forget(self, bank: str, document_id: str | None = None) -> None:
        if document_id:
            self._call(lambda client: client.documents.delete_document(bank, document_id))
        else:
            self._call(lambda client: client.adelete_bank(bank))

    def check(self) -> None:
        self._documents(category_bank("faq"), 0)

    def _retain(self, bank: str, content: str, fields: dict[str, Any]) -> None:
        if self._call(lambda client: client.aretain(bank, content, tags=[_OURS], **fields)) is None:
            raise Unavailable("Hindsight answered 404: check TIERONE_HINDSIGHT_URL.")

    def _documents(self, bank: str, offset: int) -> list[dict[str, Any]]:
        page: Any = self._call(
            lambda client: client.documents.list_documents(bank, tags=[_OURS], limit=_PAGE, offset=offset)
        )
        return page.to_dict()["items"] if page else []

    def _call(
        self, request: Callable[["Hindsight"], Awaitable[Result]], seconds: float = _WRITE_SECONDS
    ) -> Result | None:
        """Nothing, where the bank or document does not exist. The client is bound to a loop, so each call has both."""

        async def call() -> Result:
            client = self._connect()
            try:
                return await asyncio.wait_for(request(client), seconds)
            finally:
                await client.aclose()  # type: ignore[no-untyped-call]

        try:
            return asyncio.run(call())
        except Exception as error:  # The client raises its own errors, its HTTP library's and the system's.
            if (status := getattr(error, "status", None)) == 404:
                return None
            raise Unavailable(f"Hindsight cannot be used ({status or type(error).__name__}).") from None


def category_bank(category: str) -> str:
    return f"tierone-decisions-{category}"
