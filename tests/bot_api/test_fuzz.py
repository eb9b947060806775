"""Whatever a Bot sends, it gets a well-formed answer, and the Host does not fail."""

import json
from contextlib import suppress

import hypothesis
import pytest
from hypothesis import strategies as st
from websockets.sync.client import connect

from browser_plugin.tools.catalog import TOOLS
from browser_plugin.web.bot_api import rpc
from tests.support.host import PATIENCE

METHODS = ["session/open", "session/status", "session/close", "tools/list", "dm/send"]
PARAMS = ["role", "label", "resume", "text", "name", "arguments", "requestId"]
WORDS = ["orchestrator", "e1", "list", "open", "down", "back", "Control+a", "\0", "..", "http://["]
scalars = (
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(WORDS)
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)


def call_of(tool):
    names = [field.alias or name for name, field in tool.model_fields.items()]
    arguments = st.fixed_dictionaries({}, optional=dict.fromkeys(names, scalars | values))
    return st.fixed_dictionaries({"name": st.just(tool.name), "arguments": arguments | values})


def request_of(method, params):
    fields = {"jsonrpc": st.just("2.0"), "id": st.just(1), "method": method, "params": params}
    return st.fixed_dictionaries(fields)


requests = (
    request_of(st.just("tools/call"), st.sampled_from(list(TOOLS.values())).flatmap(call_of))
    | request_of(st.sampled_from(METHODS), st.dictionaries(st.sampled_from(PARAMS), scalars))
    | request_of(values, values)
)
spliced = st.builds(
    lambda request, at, junk: (data := json.dumps(request).encode())[:at] + junk + data[at + 1 :],
    requests,
    st.integers(0, 120),
    st.binary(max_size=3),
)


def seeded(examples):
    return hypothesis.settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )


@seeded(300)
@hypothesis.given(spliced | st.binary() | values.map(lambda value: json.dumps(value).encode()))
def test_any_bytes_are_a_request_or_an_error_that_can_be_sent(data):
    try:
        request = rpc.parse(data)
    except rpc.Malformed as fault:
        answer = rpc.error(fault.request_id, fault)
    else:
        assert request.method == json.loads(data)["method"]
        answer = rpc.result(request.id, request.params)
    assert json.loads(answer)["jsonrpc"] == "2.0"


@pytest.fixture
async def held_bot(make_bot, human):
    """Allowed, so that its calls go deep, and paused, so that no made-up address is opened."""
    bot = await make_bot(allowed=False)
    call = bot.start("browser_files")
    await human.always_allow(bot)
    await call
    await human.pause(bot)
    return bot


def test_every_request_gets_one_answer_and_none_is_a_fault(held_bot, host):
    headers, logged = {"Authorization": f"Bearer {held_bot.token}"}, len(host.log)
    socket = connect(f"{host.ws_url}/ws/bot/", additional_headers=headers, proxy=None)

    def ask(request):
        socket.send(json.dumps(request))
        while "id" not in (answer := json.loads(socket.recv(PATIENCE))):
            with suppress(KeyError):  # Nobody will answer a request for help.
                cancel = {"requestId": answer["params"]["requestId"]}
                note = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": cancel}
                socket.send(json.dumps(note))
        return answer

    @seeded(500)
    @hypothesis.given(requests)
    def exchange(request):
        opening = {"method": "session/open", "params": {"role": "assignment"}}
        assert ask({"jsonrpc": "2.0", "id": 0, **opening})["id"] == 0
        answer = ask(request)
        # The id of what is not JSON, such as NaN, is found only past a plain method name.
        findable = request["method"] in (*METHODS, "tools/call")
        assert answer["id"] == 1 or (not findable and answer["error"]["code"] == -32700)
        assert ("result" in answer) != ("error" in answer)
        assert answer.get("result", {}).get("code") != "internal_error"

    with socket:
        exchange()
    assert "Traceback" not in host.log[logged:]
