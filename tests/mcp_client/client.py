"""Drives both of our servers with the official MCP SDK, and prints what it saw as JSON.

Usage: client.py FLANG MODE SOURCE
"""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, TextContent


def text_of(result: CallToolResult) -> str:
    (content,) = result.content
    if result.is_error or not isinstance(content, TextContent):
        raise ValueError(f"not a plain text result: {result}")
    return content.text


async def observe(flang: str, mode: str, source: str) -> dict[str, object]:
    verifier = StdioServerParameters(command=flang, args=["--mcp-mode", "--no-files"])
    pricing = ["serve", "--no-cache", "examples/pricing.flang"]
    async with (
        Client(verifier, mode=mode) as client,
        Client(StdioServerParameters(command=flang, args=pricing), mode=mode) as shop,
    ):
        check = {"source": source, "format": "json"}
        prove = {"source": source, "claim": "capped"}
        sales = [{"unit": "19.99", "quantity": count} for count in (3, 0)]
        totals = [await shop.call_tool("Line_total", sale) for sale in sales]
        return {
            "revision": client.protocol_version,
            "instructions": client.instructions,
            "tools": [tool.name for tool in (await client.list_tools()).tools],
            "check": json.loads(text_of(await client.call_tool("flang_check", check))),
            "prove": text_of(await client.call_tool("flang_prove", prove)),
            "refused": (await client.call_tool("flang_check", {})).is_error,
            "totals": [it.is_error or it.structured_content for it in totals],
        }


if __name__ == "__main__":
    print(json.dumps(asyncio.run(observe(*sys.argv[1:]))))
