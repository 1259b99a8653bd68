"""The MCP server as a channel: what calls its tools, and what checks them at the start and in `tierone doctor`."""

import logging
from collections.abc import Collection
from datetime import timedelta
from functools import partial

from tierone.channels.connector import Connector
from tierone.channels.tools.arguments import misfit, typed
from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import Delivery, Sender
from tierone.desk.runtime.jobs import Job
from tierone.domain.errors import Refused, Unavailable
from tierone.domain.records.actions import TOOLS
from tierone.domain.records.checks import Check
from tierone.domain.settings.settings import Settings

# A call that could not even be begun for so long is given to staff.
_PATIENCE = timedelta(minutes=10)

log = logging.getLogger(__name__)


class ToolSender:
    name, in_order = TOOLS, False
    events: Collection[str] = ()

    def __init__(self, desk: Desk) -> None:
        self._desk, self._outcomes = desk, desk.outcomes

    def send(self, delivery: Delivery) -> None:
        """All that may be tried again comes before `calling`, which marks the action as called."""
        from tierone.channels.tools.client import Tools

        if not self._outcomes.is_due(key := delivery.subject_id):
            return
        tools, action = Tools(self._desk.settings), self._desk.approvals.get(key)
        try:
            schema, rule = tools.schemas().get(action.name), self._desk.settings.actions.get(action.name)
            if rule and (why := misfit(action.name, rule, schema)):
                raise Refused(why)
            arguments = typed(action.arguments, schema or {}, key)
            self._outcomes.look_up(key)
        except (Refused, Unavailable) as error:
            if isinstance(error, Unavailable) and self._desk.clock() - delivery.created_at < _PATIENCE:
                raise
            self._outcomes.finish(key, "failed", f"{error} Nothing was called.")
            return
        with self._outcomes.calling(key) as cleared:
            if cleared:
                self._outcomes.finish(key, *tools.call(action.name, arguments))


def problems_in(settings: Settings) -> dict[str, str]:
    """By the action's name, or under none for the server as a whole."""
    if not settings.tools_url:
        return {"": "Set TIERONE_TOOLS_URL. Until then, actions are proposed but cannot be approved."}
    from tierone.channels.tools.client import Tools

    try:
        schemas = Tools(settings).schemas()
    except Unavailable as error:
        return {"": str(error)}
    return {name: why for name, rule in settings.actions.items() if (why := misfit(name, rule, schemas.get(name)))}


def watch(desk: Desk) -> None:
    desk.autonomy.set_problems(problems := problems_in(desk.settings))
    for problem in problems.values():
        log.warning("an action cannot be called", extra={"cause": problem})


def senders(desk: Desk) -> list[Sender]:
    return [ToolSender(desk)] if desk.settings.tools_url else []


def jobs(desk: Desk) -> list[Job]:
    return [Job("check-tools", 300, partial(watch, desk), local=True)] if desk.settings.actions else []


def checks(settings: Settings) -> list[Check]:
    """They call no tool."""
    if not settings.actions:
        return [Check(name="actions", ok=False, detail="Set TIERONE_ACTIONS.")] if settings.tools_url else []
    if "" in (problems := problems_in(settings)):
        return [Check(name="actions", ok=False, detail=problems[""])]
    return [
        Check(name="actions", ok=name not in problems, detail=problems.get(name, f"{name} fits its tool."))
        for name in settings.actions
    ]


CONNECTOR = Connector(senders, jobs, checks)
