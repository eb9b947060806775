"""`botharness mcp`, under the SDK's own client."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

import pytest
from mcp_types.version import LATEST_PROTOCOL_VERSION

from tests.audit.rows import outcomes
from tests.support.bot import mcp_agent
from tests.support.host import PATIENCE, free_port, wait_until
from tests.support.human import Human, eventually, unique

each_revision = pytest.mark.parametrize("mode", ["auto", "legacy"])
GUIDANCE = "Credentials are the Human"


@pytest.fixture
def name():
    return unique("agent")


@pytest.fixture
async def token(human, name):
    yield await human.create_bot(name, access=True)
    await human.delete_bot(name)


@asynccontextmanager
async def listening_agent(url, token, mode):
    """Gives the agent, and a function that waits to be told that the tools changed."""
    told = asyncio.Queue()

    async def hear(message):
        if getattr(message, "method", "") == "notifications/tools/list_changed":
            told.put_nowait(message)

    async with mcp_agent(url, token, mode=mode, message_handler=hear) as agent:
        if mode == "legacy":
            yield agent, lambda: asyncio.wait_for(told.get(), PATIENCE)
        else:
            async with agent.mcp.listen(tools_list_changed=True) as events:
                yield agent, lambda: asyncio.wait_for(anext(events), PATIENCE)


async def waiting_call(agent, tool, **arguments):
    """Starts a call, and gives it with the progress message that says it waits for a Human."""
    said = asyncio.Queue()

    async def progress(progress, total, message):
        said.put_nowait(message)

    call = asyncio.create_task(agent.call_tool(tool, arguments, progress_callback=progress))
    return call, await asyncio.wait_for(said.get(), PATIENCE)


@each_revision
async def test_an_agent_is_allowed_and_works_a_page(host, human, site, name, token, mode):
    env = {"BOTHARNESS_ROLE": " Assignment", "BOTHARNESS_LABEL": "Weekly shop"}
    async with mcp_agent(host.url, token, mode=mode, env=env) as agent:
        assert (agent.mcp.protocol_version == LATEST_PROTOCOL_VERSION) == (mode == "auto")
        assert GUIDANCE in agent.mcp.instructions
        page = site.page("<button onclick=\"this.after('Thanks')\">Pay</button>")
        call, progress = await waiting_call(agent, "browser_open", url=page)
        assert f"/bots/{name}/" in progress
        assert "Weekly shop" in await human.page(name)
        await human.allow_once(name)
        opened = await call
        assert GUIDANCE not in opened.text
        assert "Thanks" in (await agent.do("browser_click", ref=opened.ref("button", "Pay"))).text
        assert (await agent.do("browser_screenshot")).images[0].startswith(b"\xff\xd8")
        assert (await agent.call("browser_click")).code == "invalid_arguments"
    wait_until(lambda: ("session_ended", name) in [(r["tool"], r["bot"]) for r in host.audit()])
    rows = [row for row in host.audit() if row["bot"] == name and row["session"]]
    assert {row["root_role"] for row in rows} == {"assignment"}
    assert rows[-1]["tool"] == "session_ended"


async def test_the_whole_catalog_is_under_ten_thousand_characters(host, token):
    async with mcp_agent(host.url, token) as agent:
        tools = (await agent.mcp.list_tools()).tools
    assert len(tools) == 18
    assert len(json.dumps([t.model_dump(by_alias=True, exclude_none=True) for t in tools])) < 10_000


@each_revision
async def test_tools_and_guidance_reach_an_agent_whose_access_comes_later(
    host, human, name, token, mode
):
    await human.set_access(name, False)
    async with listening_agent(host.url, token, mode) as (agent, changed):
        assert not agent.mcp.instructions
        assert await agent.tool_names() == ["message_human"]
        asked = await agent.do("message_human", text="May I browse?")
        assert "off" in asked.text
        assert "May I browse?" in await human.page(name)
        assert (await agent.call("browser_observe")).code == "access_off"

        await human.set_access(name, True)
        await changed()
        assert "browser_open" in await agent.tool_names()
        await human.say(name, "Go ahead")
        first, second = [(await agent.do("message_human", text="Thanks")).text for _ in range(2)]
        assert (first.count(GUIDANCE) > 0, first.count("Go ahead")) == (True, 1)
        assert GUIDANCE not in second
        assert "Go ahead" not in second

        await human.set_access(name, False)
        await changed()
        assert await agent.tool_names() == ["message_human"]


@each_revision
async def test_a_call_that_the_agent_cancels_never_runs(host, human, name, token, mode):
    async with mcp_agent(host.url, token, mode=mode) as agent:
        call, _ = await waiting_call(agent, "browser_files")
        call.cancel()
        await asyncio.to_thread(wait_until, lambda: outcomes(host, name) == ["cancelled"])
        call, _ = await waiting_call(agent, "browser_files")
        await human.say(name, "Only this once")
        await human.allow_once(name)
        assert "Only this once" in (await call).text
    wait_until(lambda: outcomes(host, name) == ["cancelled", "ok"])


@asynccontextmanager
async def cuttable_line(host):
    """Gives the address of a TCP relay to the Host, and the list of its open ends."""
    ends = []

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def relay(reader, writer):
        ends.append(writer)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", host.port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", ends


async def test_the_bridge_returns_to_its_session_when_the_socket_drops(host, human, name, token):
    async with cuttable_line(host) as (url, ends), mcp_agent(url, token) as agent:
        call = agent.start("browser_files")
        await human.allow_once(name)
        assert (await call).ok
        ends.pop().transport.abort()
        await asyncio.to_thread(wait_until, lambda: ends)
        await agent.do("browser_files")
    assert len({row["session"] for row in host.audit() if row["bot"] == name} - {""}) == 1


async def test_the_bridge_says_that_the_host_is_down_and_finds_it_when_it_starts(make_host):
    host = make_host(start=False, port=free_port())
    token = host.run("bot", "add", "early", "--access").stdout.split()[-1]
    async with listening_agent(host.url, token, "legacy") as (agent, changed):
        assert "botharness serve" in agent.mcp.instructions
        assert await agent.tool_names() == ["message_human"]
        refused = await agent.call("browser_observe")
        assert refused.code == "host_unreachable"
        assert host.url in refused.text

        host.start()
        await changed()
        assert "browser_open" in await agent.tool_names()
        assert GUIDANCE in (await agent.do("message_human", text="Hello")).text

        await Human.of(host).rotate_token("early")

        async def locked_out():
            return (await agent.call("message_human", text="Hello?")).code == "bad_token"

        await eventually(locked_out)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("BOTHARNESS_TOKEN", "wrong"),
        ("BOTHARNESS_TOKEN", ""),
        ("BOTHARNESS_URL", "ftp://127.0.0.1"),
        ("BOTHARNESS_ROLE", "boss"),
    ],
)
async def test_a_wrong_setting_is_named_to_the_agent(host, token, tmp_path, variable, value):
    env = {variable: value, "BOTHARNESS_HOME": str(tmp_path / "home")}
    async with mcp_agent(host.url, token, env=env) as agent:
        assert variable in agent.mcp.instructions
        assert variable in (await agent.mcp.list_tools()).tools[0].description
        result = await agent.call("message_human", text="Hello")
        assert not result.ok
        assert variable in result.text
    assert not (tmp_path / "home").exists()
