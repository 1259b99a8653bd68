"""A customer's export as a zip, which can hold their mails' attachments too."""

import re
from collections.abc import Callable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from tierone.channels.mail.parsing.letters import attachments
from tierone.domain.records.history import CustomerRecord


def archive_of(record: CustomerRecord, original: Callable[[str], bytes]) -> bytes:
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("customer.json", record.model_dump_json(indent=2))
        for mail in record.mails:
            archive.writestr(f"mail/{mail.id}/original.eml", raw := original(mail.id))
            for number, (name, data) in enumerate(attachments(raw), 1):
                harmless = re.sub(r"[^\w.() -]", "_", name)
                archive.writestr(f"mail/{mail.id}/{number}-{harmless}", data)
    return content.getvalue()
