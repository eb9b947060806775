"""JSON-RPC 2.0, as far as Bots need it. Plain functions: no I/O."""

import re
from dataclasses import dataclass
from typing import Any

import orjson

from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError

Json = dict[str, Any]
RequestId = str | int

_NUMBERS = {
    "parse_error": -32700,
    "invalid_request": -32600,
    "too_large": -32600,
    "unknown_method": -32601,
    "invalid_params": -32602,
    "internal_error": -32603,
}
_OTHER = -32000
_ID_CHARS = 200
_ID = r'"id"\s*:\s*(\d{1,18}|"[\w.:-]{0,200}")\s*'
_ID_FIRST = re.compile(r'\s*\{\s*(?:"\w+"\s*:\s*"[^"\\]*"\s*,\s*)*' + _ID + ",", re.ASCII)
_ID_LAST = re.compile(r",\s*" + _ID + r'(?:,\s*"\w+"\s*:\s*"[^"\\]*"\s*)*\}\s*\Z', re.ASCII)


class Malformed(BrowserError):
    def __init__(self, code: str, message: str, request_id: RequestId | None = None) -> None:
        super().__init__(code, message)
        self.request_id = request_id


@dataclass(frozen=True)
class Request:
    #: None in a notification.
    id: RequestId | None
    method: str
    params: Json


def parse(data: bytes) -> Request:
    if len(data) > limits.MESSAGE_BYTES:
        advice = f"A message may be {limits.MESSAGE_BYTES:,} bytes at most. Put files over HTTP."
        raise Malformed("too_large", advice, _id_unparsed(data))
    try:
        message = orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise Malformed("parse_error", f"This is not JSON: {error}", _id_unparsed(data)) from None
    if not isinstance(message, dict):
        raise Malformed("invalid_request", "Send one JSON object a message, and no batches.")
    return _request(message)


def _request(message: Json) -> Request:
    request_id, method, params = message.get("id"), message.get("method"), message.get("params")
    if not (request_id is None or _is_id(request_id)):
        raise Malformed("invalid_request", "An id is an integer or a short string.")
    if message.get("jsonrpc") != "2.0" or not isinstance(method, str):
        raise Malformed("invalid_request", 'Give "jsonrpc": "2.0" and a "method".', request_id)
    if not isinstance(params, dict | None):
        raise Malformed("invalid_params", '"params" must be an object.', request_id)
    if _too_deep(message):
        advice = f"A message may nest {limits.MESSAGE_DEPTH} levels deep at most."
        raise Malformed("too_large", advice, request_id)
    return Request(request_id, method, params or {})


def _is_id(value: object) -> bool:
    return type(value) is int or (isinstance(value, str) and len(value) <= _ID_CHARS)


def _too_deep(message: Json) -> bool:
    level: list[Any] = [message]
    for _ in range(limits.MESSAGE_DEPTH):
        members = (m for each in level for m in (each.values() if type(each) is dict else each))
        if not (level := [member for member in members if type(member) in (dict, list)]):
            return False
    return True


def _id_unparsed(data: bytes) -> RequestId | None:
    """The id at either end of a message that cannot be parsed, so that its caller is answered."""
    head, tail = data[:512].decode("latin-1"), data[-512:].decode("latin-1")
    if not (found := _ID_FIRST.match(head) or _ID_LAST.search(tail)):
        return None
    return int(found[1]) if found[1].isdigit() else found[1].strip('"')


def result(request_id: RequestId, value: Json) -> str:
    return _dump({"jsonrpc": "2.0", "id": request_id, "result": value})


def error(request_id: RequestId | None, fault: BrowserError) -> str:
    number = _NUMBERS.get(fault.code, _OTHER)
    body = {"code": number, "message": fault.message, "data": {"code": fault.code}}
    return _dump({"jsonrpc": "2.0", "id": request_id, "error": body})


def notification(method: str, params: Json) -> str:
    return _dump({"jsonrpc": "2.0", "method": method, "params": params})


def _dump(message: Json) -> str:
    return orjson.dumps(message).decode()
