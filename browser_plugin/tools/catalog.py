"""Every tool, as a Bot lists and calls it."""

from functools import cache
from typing import Any

from pydantic import ValidationError

from browser_plugin.engine.errors import BrowserError
from browser_plugin.tools.ask_human import AskHuman
from browser_plugin.tools.files_tool import Files
from browser_plugin.tools.page.entering import Fill, PressKey, Type, Upload
from browser_plugin.tools.page.going import Dialog, History, Open, Tabs
from browser_plugin.tools.page.pointing import Click, Drag, Hover, Scroll
from browser_plugin.tools.page.seeing import Observe, Screenshot, Wait
from browser_plugin.tools.tool import Tool

_ORDER: tuple[type[Tool], ...] = (
    Open, Observe, Screenshot, Click, Type, Fill, PressKey, Hover, Drag, Scroll, History, Tabs,
    Dialog, Wait, Upload, Files, AskHuman,
)  # fmt: skip
TOOLS = {tool.name: tool for tool in _ORDER}

# An agent pays for the catalog in every prompt. Validation still says these when they matter.
_UNSAID = {
    "title",
    "$defs",
    "minLength",
    "maxLength",
    "minItems",
    "pattern",
    "additionalProperties",
}


def _compact(schema: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_compact(one, definitions) for one in schema if one != {"type": "null"}]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _compact(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    kept = {
        key: _compact(value, definitions)
        for key, value in schema.items()
        if key not in _UNSAID and (key != "default" or value)
    }
    return kept.pop("anyOf")[0] | kept if len(kept.get("anyOf", ())) == 1 else kept


def _entry(tool: type[Tool]) -> dict[str, Any]:
    schema = tool.model_json_schema()
    description = " ".join(schema.pop("description").split())
    arguments = _compact(schema, schema.get("$defs", {}))
    return {"name": tool.name, "description": description, "inputSchema": arguments}


@cache
def listing() -> list[dict[str, Any]]:
    return [_entry(tool) for tool in _ORDER]


def parse(name: str, arguments: object) -> Tool:
    if name not in TOOLS:
        raise BrowserError("unknown_tool", f"There is no such tool. Use {', '.join(TOOLS)}.")
    try:
        return TOOLS[name].model_validate(arguments)
    except ValidationError as error:
        faults = [
            ": ".join(filter(None, (".".join(map(str, fault["loc"]))[:60], fault["msg"])))
            for fault in error.errors(include_input=False, include_url=False)[:5]
        ]
        takes = ", ".join(one.alias or key for key, one in TOOLS[name].model_fields.items())
        message = "; ".join(faults).replace("Value error, ", "")
        raise BrowserError("invalid_arguments", f"{message}. {name} takes {takes}.") from None
