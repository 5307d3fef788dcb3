"""The official client, on the real command."""

import json
import os
import sys
from contextlib import asynccontextmanager

import psutil
from mcp import Client, StdioServerParameters


class Agent:
    def __init__(self, client, server):
        self.client = client
        self.server = server
        self.progress = []
        self.images = []

    async def call(self, tool, **arguments):
        """The reply, which the client has checked against the tool's output schema."""
        result = await self.client.call_tool(tool, arguments, progress_callback=self._hear)
        text, *self.images = result.content
        assert not result.is_error, text.text
        assert json.loads(text.text) == result.structured_content
        assert len(text.text) < 8_000
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def _hear(self, progress, total, message):
        self.progress.append(message)

    def started(self):
        """The server's workers and their browsers."""
        return self.server.children(recursive=True)


@asynccontextmanager
async def agent_in(workspace, **options):
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "taskkit", "mcp", "-C", str(workspace)], env=dict(os.environ)
    )
    before = psutil.Process().children()
    async with Client(command, **options) as client:
        [server] = [child for child in psutil.Process().children() if child not in before]
        yield Agent(client, server)
