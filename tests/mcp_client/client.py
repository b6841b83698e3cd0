"""Drives `flang --mcp-mode` with the official MCP SDK, and prints what it saw as JSON.

Usage: client.py FLANG MODE SOURCE
"""

import asyncio
import json
import sys

from mcp import Client, MCPError, StdioServerParameters
from mcp.types import CallToolResult, TextContent


def text_of(result: CallToolResult) -> str:
    (content,) = result.content
    if result.is_error or not isinstance(content, TextContent):
        raise ValueError(f"not a plain text result: {result}")
    return content.text


async def error_code_of(client: Client, tool: str) -> int | None:
    try:
        await client.call_tool(tool, {})
    except MCPError as error:
        return error.code
    return None


async def observe(flang: str, mode: str, source: str) -> dict[str, object]:
    server = StdioServerParameters(command=flang, args=["--mcp-mode", "--no-files"])
    async with Client(server, mode=mode) as client:
        check = {"source": source, "format": "json"}
        prove = {"source": source, "claim": "capped"}
        return {
            "revision": client.protocol_version,
            "tools": [tool.name for tool in (await client.list_tools()).tools],
            "check": json.loads(text_of(await client.call_tool("flang_check", check))),
            "prove": text_of(await client.call_tool("flang_prove", prove)),
            "error": await error_code_of(client, "flang_check"),
        }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(observe(*sys.argv[1:]))))
