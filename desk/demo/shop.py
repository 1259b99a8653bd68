"""The sample company's own system: an MCP server with two tools, which remembers what it has done until it stops."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError


def shop() -> MCPServer:
    server, settled = MCPServer("Quillfeather shop", log_level=None), dict[str, str]()

    def settle(order_id: str, key: str, result: str) -> str:
        if settled.setdefault(order_id, key) != key:
            raise ToolError(f"Order {order_id} has been refunded or cancelled already.")
        return f"Order {order_id} is {result}."

    @server.tool()
    def refund_order(order_id: str, email: str, idempotency_key: str) -> str:
        """Refund an order in full."""
        return settle(order_id, idempotency_key, f"refunded to {email}")

    @server.tool()
    def cancel_order(order_id: str, idempotency_key: str) -> str:
        """Cancel an order that has not been shipped."""
        return settle(order_id, idempotency_key, "cancelled")

    return server


@contextmanager
def serving_tools(tools: MCPServer) -> Iterator[str]:
    """On loopback, in a thread. Gives its address."""
    config = uvicorn.Config(tools.streamable_http_app(), log_config=None, ws="none", timeout_graceful_shutdown=1)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            thread.join()
