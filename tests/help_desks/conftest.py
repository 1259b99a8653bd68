from contextlib import ExitStack

import pytest

from tests.console.conftest import cheap_hashes  # noqa: F401
from tests.console.helpers import SECRET
from tests.help_desks.chatwoot import Chatwoot
from tests.help_desks.zendesk import Zendesk
from tierone.channels.registry import senders


@pytest.fixture
def join(open_desk, connect, clock):
    """Connects a desk to a stand-in, whose `settle` then lets the two talk until both are quiet."""

    def join(other, **settings):
        other.desk = desk = open_desk(senders=senders, chat_secret=SECRET, **other.settings | settings)
        other.client = connect(desk)

        def settle():
            for _ in range(3):
                other.flush()
                desk.threads.work_all()
                desk.turns.finish_abandoned(clock() - clock())
                for name in ("tools", "chatwoot", "zendesk"):
                    desk.deliveries.deliver_to(name)
            other.flush()

        other.settle = settle
        return other

    return join


@pytest.fixture
def running(clock):
    with ExitStack() as stack:
        yield lambda kind: stack.enter_context(kind(clock))


@pytest.fixture
def chatwoot(running, join):
    return join(running(Chatwoot))


@pytest.fixture
def zendesk(running, join):
    return join(running(Zendesk))
