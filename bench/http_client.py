"""The daemon's HTTP listener as a client sees it: MCP, and the page's API."""
from __future__ import annotations

import http.client
import json
from pathlib import Path
from urllib.parse import urlencode

from harness import Fgd


class Http:
    """One connection, with an MCP session on it. Every request must succeed."""

    def __init__(self, fgd: Fgd, root: Path) -> None:
        page = json.loads(fgd.run("ui", "--no-open", "--json", root))
        self.root = root
        self.connection = http.client.HTTPConnection("127.0.0.1", page["port"])
        self.headers = {"Authorization": f"Bearer {page['token']}", "Content-Type": "application/json",
                        "Accept": "application/json, text/event-stream"}
        client = {"name": "bench", "version": "0"}
        self.send("initialize", id=1, params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send("notifications/initialized")

    def fetch(self, path: str, body: dict | None = None, query: dict[str, str] | None = None) -> None:
        payload = json.dumps(body).encode() if body else None
        address = f"{path}?{urlencode((query or {}) | {'root': str(self.root)})}"
        self.connection.request("POST" if body else "GET", address, payload, self.headers)
        response = self.connection.getresponse()
        text = response.read()
        if response.status >= 300 or b'"isError":true' in text:
            raise RuntimeError(f"{path} answered {response.status}: {text[:300]!r}")
        if session := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session

    def send(self, method: str, **message: object) -> None:
        self.fetch("/mcp", {"jsonrpc": "2.0", "method": method, **message})

    def call(self, tool: str, **arguments: object) -> None:
        self.send("tools/call", id=2, params={"name": tool, "arguments": arguments})

    def call_as_page(self, tool: str, **arguments: object) -> None:
        self.fetch(f"/api/tools/{tool}", arguments | {"root": str(self.root)})
