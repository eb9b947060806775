"""The socket, message by message."""

import json

import pytest

from browser_plugin import limits


def request(method, params=None, **more):
    return json.dumps({"jsonrpc": "2.0", "id": 77, "method": method, "params": params, **more})


BIG = {"name": "browser_type", "arguments": {"text": "x" * limits.MESSAGE_BYTES}}
DEEP = json.loads('{"a":' * limits.MESSAGE_DEPTH + "1" + "}" * limits.MESSAGE_DEPTH)
MALFORMED = [
    ("", None, "parse_error"),
    ("{nope", None, "parse_error"),
    (b"\xff\xfe", None, "parse_error"),
    ("[" * 100_000, None, "parse_error"),
    (request("dm/send", {"text": "\ud800"}), 77, "parse_error"),
    (f"[{request('tools/list')}]", None, "invalid_request"),
    (request("tools/list", jsonrpc="1.0"), 77, "invalid_request"),
    (request("tools/list", id=[1]), None, "invalid_request"),
    (request("tools/call", id=None), None, "invalid_request"),
    (request("tools/list", [1]), 77, "invalid_params"),
    (request("dm/send", {"text": " "}), 77, "invalid_params"),
    (request("dm/send", {"text": "x" * (limits.DM_CHARS + 1)}), 77, "invalid_params"),
    (request("session/open", {"role": "human"}), 77, "invalid_params"),
    (request("session/open", {"role": "assignment"}), 77, "session_open"),
    (request("session/approve"), 77, "unknown_method"),
    (request("tools/call", BIG), 77, "too_large"),
    (json.dumps({"method": "tools/call", "params": BIG, "id": "z"}), "z", "too_large"),
    (request("tools/call", DEEP), 77, "too_large"),
    (request("tools/call", {"name": "browser_eval"}), 77, "unknown_tool"),
    (request("tools/call", {"name": ["browser_open"]}), 77, "unknown_tool"),
    (request("tools/call", {"name": "browser_open", "arguments": [1]}), 77, "invalid_arguments"),
    (request("tools/call", {"name": "browser_open"}), 77, "invalid_arguments"),
]


async def test_bad_messages_get_a_clear_error_and_harm_no_other_call(bot, human, wire):
    socket = await wire(bot)
    await socket.open()
    waiting = await socket.start("browser_files")
    for message, request_id, code in MALFORMED:
        await socket.socket.send(message)
        assert await socket.code(request_id) == code, message[:80]
    await human.allow_once(bot)
    assert await socket.code(waiting) == "ok"


@pytest.mark.parametrize("method", ["tools/list", "tools/call", "dm/send", "session/close"])
async def test_a_method_needs_a_session(bot, wire, method):
    socket = await wire(bot)
    assert await socket.code(await socket.send(method)) == "no_session"


async def test_requests_sent_without_waiting_count_in_their_order(bot, wire):
    socket = await wire(bot)
    await socket.send("session/open", {"role": "orchestrator"})
    call = await socket.start("browser_files")
    cancel = {"method": "notifications/cancelled", "params": {"requestId": call}}
    await socket.socket.send(json.dumps({"jsonrpc": "2.0", **cancel}).encode())
    assert await socket.code(call) == "cancelled"
