"""What the settings connect the desk to."""

from tierone.desk.deliveries import Sender
from tierone.desk.desk import Desk
from tierone.desk.jobs import Job
from tierone.domain.checks import Check
from tierone.domain.settings import Settings


def senders(desk: Desk) -> list[Sender]:
    return []


def jobs(desk: Desk) -> list[Job]:
    return []


def checks(settings: Settings) -> list[Check]:
    return []
