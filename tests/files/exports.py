"""One model-written history, in the shape of each help desk's export."""

import csv
import io
import json
from xml.sax.saxutils import escape

QUESTION, ANSWER = "Is the lid safe in a dishwasher?", "Yes, on the top rack. See https://help.example/lid"
NOTE, BOT = (
    "Private: the supplier has recalled a batch of these, so tread carefully here.",
    "Beep, this is a long automatic reply from our friendly robot.",
)
# Who wrote each message, and its words. The second ticket has no address.
TICKETS = {
    7: (
        "kim@example.com",
        [
            ("customer", QUESTION),
            ("bot", BOT),
            ("note", NOTE),
            ("staff", "Which lid?"),
            ("customer", "Glass."),
            ("staff", ANSWER),
            ("staff", "Bye!"),
        ],
    ),
    8: (None, [("customer", "Do you deliver on Sundays?"), ("staff", "We do not.")]),
}


def _at(place):
    return f"2026-03-02T09:{place:02}:00Z"


def _html(words):
    return "<p>{}</p>".format(
        words.replace("https://help.example/lid", '<a href="https://help.example/lid">https://help.example/lid</a>')
    )


def zendesk(tickets=TICKETS):
    def ticket(key, email, said):
        authors = {"customer": 1, "bot": -1}
        comments = [
            {
                "author_id": authors.get(who, 2),
                "public": who != "note",
                "body": words,
                "html_body": _html(words),
                "created_at": _at(place),
            }
            for place, (who, words) in enumerate(said)
        ]
        people = {"requester": {"id": 1, "email": email, "role": "end-user"}, "submitter": {"id": 1}}
        return {
            "id": key,
            "via": {"channel": "email"},
            "created_at": _at(0),
            "description": said[0][1],
            **people,
            "comments": comments,
        }

    return "\n".join(json.dumps(ticket(key, *own)) for key, own in tickets.items())


def freshdesk():
    def ticket(key, email, said):
        notes = [
            {
                "body": _html(words),
                "incoming": who == "customer",
                "private": who == "note",
                "source": 6 if who == "bot" else 0,
                "created_at": _at(place),
            }
            for place, (who, words) in enumerate(said[1:])
        ]
        return {
            "id": key,
            "description_text": said[0][1],
            "source": 1,
            "created_at": _at(0),
            "requester": {"email": email},
            "conversations": notes,
        }

    return json.dumps([ticket(key, *own) for key, own in TICKETS.items()], indent=2)


def freshdesk_xml():
    def note(place, who, words):
        flags = f"<incoming>{who == 'customer'}</incoming><private>{who in ('note', 'bot')}</private>".lower()
        return (
            f"<helpdesk-note><body>{escape(words)}</body>{flags}<created-at>{_at(place)}</created-at></helpdesk-note>"
        )

    tickets = "".join(
        f"<helpdesk-ticket><id>90{key}</id><display-id>{key}</display-id><requester-id>{key}</requester-id>"
        f"<created-at>{_at(0)}</created-at><description>{said[0][1]}</description>"
        f"<notes>{''.join(note(place, *one) for place, one in enumerate(said[1:]))}</notes></helpdesk-ticket>"
        for key, (_, said) in TICKETS.items()
    )
    return f'<?xml version="1.0"?><helpdesk-tickets>{tickets}</helpdesk-tickets>'


FRESHDESK_USERS = "<users><user><id>7</id><email>kim@example.com</email></user></users>"


def intercom():
    def conversation(key, email, said):
        authors = {
            "customer": {"type": "user", "email": email},
            "bot": {"type": "admin", "email": "operator+a@intercom.io"},
        }
        first, *parts = (
            {
                "part_type": "note_and_reopen" if who == "note" else "comment",
                "body": _html(words),
                "author": authors.get(who, {"type": "admin"}),
            }
            for who, words in said
        )
        return {
            "type": "conversation",
            "id": str(key),
            "created_at": 1772442000,
            "source": first | {"type": "email"},
            "conversation_parts": {"conversation_parts": parts},
        }

    return json.dumps({"conversations": [conversation(key, *own) for key, own in TICKETS.items()]})


def help_scout():
    def conversation(key, email, said):
        kinds, authors = {"customer": "customer", "note": "note"}, {"customer": "customer", "bot": "system_user"}
        threads = [
            {
                "type": kinds.get(who, "message"),
                "state": "published",
                "body": _html(words),
                "createdBy": {"type": authors.get(who, "user")},
                "createdAt": _at(place),
            }
            for place, (who, words) in enumerate(said)
        ]
        threads.append(
            {"type": "message", "state": "draft", "body": NOTE, "createdBy": {"type": "user"}, "createdAt": _at(59)}
        )
        return {
            "id": 100 + key,
            "number": key,
            "type": "email",
            "createdAt": _at(0),
            "primaryCustomer": {"email": email},
            "_embedded": {"threads": threads[::-1]},
        }

    return "\n".join(
        json.dumps({"_embedded": {"conversations": [conversation(key, *own)]}}) for key, own in TICKETS.items()
    )


def message_rows(separator=","):
    rows = [
        [
            "Conversation ID",
            "Message body",
            "Message type",
            "Message created at",
            "Message author type",
            "Message author email",
        ]
    ]
    for key, (email, said) in TICKETS.items():
        authors = {"customer": ("user", email), "bot": ("bot", "")}
        own = [
            [
                key,
                words,
                "note" if who == "note" else "comment",
                _at(place),
                *authors.get(who, ("admin", "sam@example.com")),
            ]
            for place, (who, words) in enumerate(said)
        ]
        rows += own[::-1]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()
