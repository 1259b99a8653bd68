"""What every help desk's ticket comes down to."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from lxml import html

from tierone.domain.fields import MAX_TEXT_LENGTH, email_or_empty
from tierone.domain.learning.loading import PastTicket
from tierone.knowledge.ingest.articles.tree import check_size
from tierone.knowledge.ingest.rows.past_tickets import channel_named
from tierone.knowledge.ingest.rows.records import id_in

_QUOTED = "//blockquote | //script | //style | //*[contains(@class, '_quote') or contains(@class, 'signature')]"
# Also as references, which the parser lets into a tree and then refuses to move.
_CONTROL = re.compile(
    r"(?i)[\x00-\x1f\ud800-\udfff\ufffe\uffff]"
    r"|&#(?:0*(?:[1-9]|1[1-9]|2\d|3[01]|6553[45])(?!\d)|x0*(?:[1-9b-f]|1[\da-f]|fff[ef])(?![\da-f]));?"
)
_BLOCKS = ("p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "pre")
# A long thread of mail nests its history far deeper than a page.
_DEEPEST = 2_000


class NoMessages(Exception):
    """The export leaves out what was said. Its words say what to export instead."""


@dataclass(frozen=True)
class Said:
    """A public message by a person. Notes and bots' messages never become one."""

    by_staff: bool
    body: str
    is_html: bool

    @property
    def text(self) -> str:
        return _plain(self.body) if self.is_html else self.body.replace("\xa0", " ").strip()


@dataclass(frozen=True)
class Conversation:
    id: object
    email: object
    created_at: datetime | str | int | None
    subject: object = ""
    channel: object = "email"
    messages: list[Said] = field(default_factory=list)
    """The oldest first."""

    def as_ticket(self, place: str) -> PastTicket | None:
        """The question is what the customer wrote before staff answered. Nothing, if the customer never wrote."""
        asked, answers = list[str](), list[str]()
        for one in self.messages:
            if one.by_staff and asked:
                answers += filter(None, [one.text])
            elif not (one.by_staff or answers) and (text := one.text) not in ("", *asked):
                asked.append(text)
        if not asked:
            return None
        subject, text = _plain(str(self.subject or "")), "\n".join(asked)
        # The last reply is often only a goodbye, and the first a question back.
        response = max([one for one in answers if not one.endswith("?")] or answers, key=len, default="")
        fields: dict[str, Any] = {
            "id": id_in(self.id) if isinstance(self.id, float) else self.id,
            "email": email_or_empty(self.email) or None,
            "created_at": self.created_at,
        }
        return PastTicket(
            **fields,
            text=(text if subject.rstrip(".…") in text else f"{subject}\n{text}")[:MAX_TEXT_LENGTH],
            response=response[:MAX_TEXT_LENGTH] or None,
            channel=channel_named(self.channel),
            place=place,
        )


def _plain(markup: str) -> str:
    """With each link's address after its words, and without quoted history and signatures."""
    if not re.search("[<&]", markup):
        return markup.strip()
    one_line = _CONTROL.sub(" ", markup)
    check_size(one_line, _DEEPEST)
    root = html.document_fromstring(f"<body><div>{one_line}</div></body>")
    for quoted in root.xpath(_QUOTED):
        if quoted.tag not in ("html", "body"):
            quoted.drop_tree()
    for link in root.xpath("//a[starts-with(@href, 'http')]"):
        link.tail = f" ({link.get('href')})" * (link.get("href") not in link.text_content()) + (link.tail or "")
    for number, item in (pair for steps in root.iter("ol") for pair in enumerate(steps.findall("li"), 1)):
        item.text = f"{number}. {item.text or ''}"
    for block in root.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    return "\n".join(filter(None, (" ".join(line.split()) for line in root.text_content().split("\n"))))
