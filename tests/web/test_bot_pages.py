import html
import json
import re
import shlex

import pytest

from tests.support.bot import Bot
from tests.support.human import text_of, unique

MARKUP = '<img src=x onerror="alert(1)">'


def snippets(page):
    return [html.unescape(text) for text in re.findall(r"<pre>(.*?)</pre>", page, re.S)]


async def test_a_token_is_shown_once_with_set_up_for_each_agent(host, human):
    name = unique("bot")
    created = await human.do("/new-bot/", {"name": name})
    assert created.headers["Cache-Control"] == "no-store"
    claude, cursor, generic = snippets(created.text)
    entry = json.loads(generic)["mcpServers"]["botharness"]
    token = entry["env"]["BOTHARNESS_TOKEN"]
    assert json.loads(cursor)["mcpServers"]["botharness"] == {"type": "stdio", **entry}
    assert shlex.split(claude.replace("\\\n", "")) == [
        *("claude", "mcp", "add", "botharness"),
        *("--env", f"BOTHARNESS_URL={host.url}", "--env", f"BOTHARNESS_TOKEN={token}"),
        *("--", entry["command"], *entry["args"]),
    ]
    async with Bot(host, name, token) as bot:
        assert await bot.tools() == []
    assert token not in await human.page(name)
    assert token.encode() not in b"".join(path.read_bytes() for path in host.home.glob("*.db*"))


@pytest.mark.parametrize("name", ["", "two words", "../up", "x" * 41, MARKUP])
async def test_a_bad_name_is_explained_and_the_form_keeps_what_was_typed(human, name):
    response = await human.post("/new-bot/", {"name": name, "profile": "work"})
    assert response.status_code == 400
    assert re.search("is required|1 to 40 letters", response.text)
    assert 'value="work"' in response.text
    assert MARKUP not in response.text


async def test_a_bot_is_exported_and_imported_through_the_pages(human):
    name = unique("bot")
    await human.create_bot(name, access=True, profile="work")
    export = await human.get(f"/bots/{name}/export/")
    assert export.headers["Content-Disposition"].startswith("attachment")
    upload = {"file": ("bot.json", export.content)}
    assert (await human.post("/import-bot/", files=upload)).status_code == 400
    await human.delete_bot(name)
    assert (await human.get(f"/bots/{name}/")).status_code == 404
    assert 'id="token"' in (await human.do("/import-bot/", files=upload)).text
    assert (await human.get(f"/bots/{name}/export/")).content == export.content


async def test_what_a_bot_writes_stays_text(human, make_bot):
    bot = await make_bot(label=MARKUP)
    await bot.send_message(MARKUP)
    await bot.put_file("<img src=x onerror=alert(1)>.txt", b"")
    asking = bot.start("browser_ask_human", reason=MARKUP)
    await human.card(bot)
    response = await human.get(f"/bots/{bot.name}/")
    pages = response.text + await human.read(f"/bots/{bot.name}/files/")
    assert "<img src=x" not in pages
    assert html.unescape(pages).count("<img src=x") >= 4
    assert "unsafe" not in response.headers["Content-Security-Policy"]
    await human.answer(bot, "declined")
    await asking


async def test_a_card_names_all_that_is_decided_and_takes_one_answer(human, make_bot):
    bot = await make_bot(allowed=False, role="assignment", label="night run", profile="work")
    call = bot.start("browser_open", url="http://127.0.0.1:1/orders")
    card = await human.card(bot)
    shown = text_of(re.search("<article.*</article>", await human.page(bot), re.S)[0])
    for fact in (bot.name, bot.session, "night run", "assignment", "local", "work", ":1/orders"):
        assert fact in shown
    assert (await human.post(f"/cards/{card}/", {"decision": "done"})).status_code == 400
    await human.deny(bot)
    assert (await call).code == "denied"
    late = await human.post(f"/cards/{card}/", {"decision": "once"})
    assert (late.status_code, late.headers["Content-Type"]) == (400, "text/plain; charset=utf-8")


async def test_a_waiting_card_is_never_buried_by_messages(human, make_bot):
    bot = await make_bot(allowed=False)
    call = bot.start("browser_files")
    card = await human.card(bot)
    for number in range(130):
        await bot.send_message(f"note {number}")
    redrawn = await human.read(f"/bots/{bot.name}/messages/?since=1")
    assert f"/cards/{card}/" in redrawn
    assert redrawn.count('class="bubble"') == 30
    await human.allow_once(bot)
    assert (await call).ok


async def test_a_bots_files_are_served_only_as_attachments(human, bot):
    content = b"<script>alert(1)</script>" * 100_000
    await bot.put_file("a b/100% ü#1.html", content)
    listing = await human.read(f"/bots/{bot.name}/files/")
    response = await human.get(re.search(r'href="([^"]+/files/[^"]+)"', listing)[1])
    assert response.content == content
    assert response.headers["Content-Type"] == "application/octet-stream"
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert response.headers["X-Content-Type-Options"] == "nosniff"


async def test_no_other_file_is_served(host, human, bot):
    await bot.put_file("own.txt", b"own")
    (bot.files_folder / "link").symlink_to(host.home / "secret_key")
    base = f"/bots/{bot.name}/files/"
    assert (await human.get(f"{base}own.txt")).content == b"own"
    for path in ("link", "%2E%2E/%2E%2E/secret_key", f"{host.home}/secret_key", "%00"):
        assert (await human.get(base + path)).status_code == 404
    for path in ("%2E%2E/models.py", "botharness/", "%00"):
        assert (await human.get(f"/static/{path}")).status_code == 404


async def test_a_bad_setting_is_named_and_nothing_is_saved_or_lost(human):
    response = await human.post("/settings/", {"idle_stop_seconds": "77", "public_url": "nonsense"})
    assert response.status_code == 400
    assert "Nothing was saved. public_url:" in response.text
    assert 'value="77"' in response.text
    assert 'value="77"' not in await human.read("/settings/")
