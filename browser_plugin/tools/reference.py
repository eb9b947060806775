"""The text of docs/tools.md, from the catalog."""

from collections.abc import Iterator
from typing import Any

INTRODUCTION = """\
# Tools

<!-- Generated: python manage.py tool_reference > docs/tools.md -->

[Pages](pages.md) explains observations, refs, waiting and the error codes. Over MCP there is one
more tool, `message_human`: see [MCP](mcp.md)."""


def _type(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{choice}`" for choice in schema["enum"])
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "properties" in schema:
        return f"`{{{', '.join(schema['properties'])}}}`"
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    bounds = (
        f", {schema.get('minimum', 0):,} to {schema['maximum']:,}" if "maximum" in schema else ""
    )
    return f"{schema['type']}{bounds}"


def _section(tool: dict[str, Any]) -> Iterator[str]:
    schema = tool["inputSchema"]
    yield f"\n## `{tool['name']}`\n\n{tool['description']}\n"
    yield "| Argument | Type | Default | Note |\n|---|---|---|---|"
    for name, argument in schema["properties"].items():
        default = "required" if name in schema.get("required", ()) else argument.get("default", "")
        yield f"| `{name}` | {_type(argument)} | {default} | {argument.get('description', '')} |"


def markdown(tools: list[dict[str, Any]]) -> str:
    return "\n".join([INTRODUCTION, *(line for tool in tools for line in _section(tool))])
