"""The channels that a desk can be connected to."""

from tierone.channels.chatwoot import connector as chatwoot
from tierone.channels.connector import Connector
from tierone.channels.mail import connector as mail
from tierone.channels.tools import connector as tools
from tierone.channels.webhooks.sender import WebhookSender
from tierone.channels.zendesk import connector as zendesk
from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import Sender
from tierone.desk.runtime.jobs import Job
from tierone.domain.records.checks import Check
from tierone.domain.settings.settings import Settings

CONNECTORS = [
    mail.CONNECTOR,
    chatwoot.CONNECTOR,
    zendesk.CONNECTOR,
    tools.CONNECTOR,
    Connector(senders=lambda desk: [WebhookSender(desk)]),
]


def senders(desk: Desk) -> list[Sender]:
    return [sender for connector in CONNECTORS for sender in connector.senders(desk)]


def jobs(desk: Desk) -> list[Job]:
    return [job for connector in CONNECTORS for job in connector.jobs(desk)]


def checks(settings: Settings) -> list[Check]:
    return [check for connector in CONNECTORS for check in connector.checks(settings)]
