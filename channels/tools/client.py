"""Talking to the team's MCP server. The client is slow to import, so this is imported only where there is one."""

from typing import Any

import anyio
import mcp
from anyio.from_thread import start_blocking_portal
from mcp.client.oauth import AuthorizationRequiredError, BearerAuth

from tierone.channels.tools.arguments import Schema
from tierone.desk.actions.outcomes import Outcome
from tierone.domain.errors import Outage
from tierone.domain.settings.settings import Settings, revealed

_SECONDS, _MOST_PAGES = 15, 50


class Tools:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def schemas(self) -> dict[str, Schema]:
        try:
            with start_blocking_portal() as portal:
                return portal.call(self._schemas)
        except Exception as error:
            if any(isinstance(one, AuthorizationRequiredError) for one in _causes(error)):
                raise Outage("The MCP server does not accept TIERONE_TOOLS_TOKEN.") from None
            raise Outage(f"The MCP server cannot be reached ({type(_causes(error)[0]).__name__}).") from None

    def call(self, name: str, arguments: dict[str, Any]) -> tuple[Outcome, str]:
        """Whatever goes wrong once the call is on its way, the tool may have done its work."""
        outcome: list[tuple[Outcome, str]] = []
        try:
            with start_blocking_portal() as portal:
                portal.call(self._call, name, arguments, outcome)
        except Exception as error:
            cause = type(_causes(error)[0]).__name__
            if not outcome:
                return "failed", f"The MCP server could not be reached ({cause}), so nothing was called."
            return outcome[-1] if len(outcome) > 1 else ("unknown", f"The tool gave no answer ({cause}).")
        return outcome[-1]

    def _client(self) -> mcp.Client:
        token = (revealed(self._settings.tools_token) or "").strip()
        # A tool that asks for more input would be called again with it.
        return mcp.Client(
            str(self._settings.tools_url),
            auth=BearerAuth(token) if token else None,
            input_required_max_rounds=0,
            validate_tool_results=False,
        )

    async def _schemas(self) -> dict[str, Schema]:
        found, cursor = dict[str, Schema](), None
        with anyio.fail_after(_SECONDS):
            async with self._client() as client:
                for _ in range(_MOST_PAGES):
                    page = await client.list_tools(cursor=cursor)
                    found |= {tool.name: tool.input_schema for tool in page.tools}
                    if not (cursor := page.next_cursor):
                        break
        return found

    async def _call(self, name: str, arguments: dict[str, Any], outcome: list[tuple[Outcome, str]]) -> None:
        seconds = self._settings.tools_timeout_seconds
        with anyio.fail_after(seconds + _SECONDS):
            async with self._client() as client:
                outcome.append(("unknown", "The tool gave no answer."))
                result = await client.call_tool(name, arguments, seconds)
                said = " ".join(part.text for part in result.content if part.type == "text")
                outcome.append(("failed" if result.is_error else "done", said))


def _causes(error: BaseException) -> list[BaseException]:
    return (
        [one for inner in error.exceptions for one in _causes(inner)]
        if isinstance(error, BaseExceptionGroup)
        else [error]
    )
