"""Real work through MCP, by observations and refs alone."""

import re
import sqlite3
from contextlib import closing

import pytest

from tests.support.bot import mcp_agent


@pytest.fixture
async def connect(host, make_bot):
    """The SDK's client must be entered and left in one task, so the test does that."""
    bot = await make_bot(host, allowed=False)
    asking = bot.start("browser_files")
    await bot.notification("notifications/approval_pending")
    await bot.human.always_allow(bot)
    await asking
    return lambda: mcp_agent(host.url, bot.token)


async def click(agent, seen, role, name):
    return await agent.do("browser_click", ref=seen.ref(role, name))


async def test_a_record_is_made_in_the_django_admin(connect, django_admin, tmp_path):
    async with connect() as agent:
        page = await agent.open(django_admin)
        await agent.do("browser_type", ref=page.ref("textbox", "Username:"), text="keeper")
        password = page.ref("textbox", "Password:")
        await agent.do("browser_type", ref=password, text="shelf-key-41", submit=True)
        form = await agent.open(f"{django_admin}auth/book/add/")
        await agent.do("browser_type", ref=form.ref("textbox", "Title:"), text="Tides")

        opened = await agent.do("browser_click", ref=form.ref("combobox"))
        found = await agent.do("browser_type", ref=opened.ref("searchbox"), text="editor37")
        await click(agent, found, "option", "editor37")

        popped = await click(agent, form, "link", "Add another group")
        tab = re.search(r"new tab opened: (\w+)", popped.text)[1]
        popup = await agent.do("browser_tabs", action="select", tab=tab)
        await agent.do("browser_type", ref=popup.ref("textbox", "Name:"), text="Oceans")
        assert 'value="Oceans"' in (await click(agent, popup, "button", "Save")).text

        picker = next(one for one in form.controls() if "Choose a Date" in one.state)
        calendar = await agent.do("browser_click", ref=picker.ref)
        await click(agent, calendar, "link", "15")
        row = await click(agent, form, "button", "Add another Chapter")
        await agent.do("browser_type", ref=row.controls("textbox")[-1].ref, text="The moon")
        assert "added successfully" in (await click(agent, form, "button", "Save")).text

    with closing(sqlite3.connect(tmp_path / "db")) as database:
        stored = database.execute("""
            select title, username, name, substr(published, 9), heading from auth_book
            join auth_user on auth_user.id = editor_id join auth_group on auth_group.id = shelf_id
            join auth_chapter on book_id = auth_book.id""").fetchall()
    assert stored == [("Tides", "editor37", "Oceans", "15", "The moon")]


async def test_the_python_docs_are_searched(connect, python_docs):
    async with connect() as agent:
        page = await agent.open(f"{python_docs}/index.html")
        box = page.ref("textbox", "Quick search")
        await agent.do("browser_type", ref=box, text="JSONDecodeError", submit=True)
        await agent.do("browser_wait", text="Search finished", ms=40_000)
        article = await click(agent, await agent.observe(), "link", "json.JSONDecodeError")
    assert "Subclass of" in article.text[:1500]


async def test_a_notebook_is_made_and_run_in_jupyterlab(connect, jupyterlab):
    async with connect() as agent:
        await agent.open(jupyterlab)
        await agent.do("browser_wait", text="Python 3 (ipykernel)", ms=40_000)
        page = await agent.observe()
        card = next(one for one in page.controls() if "Python 3" in one.name)
        await agent.do("browser_click", ref=card.ref)
        await agent.do("browser_wait", text="| Idle", ms=40_000)
        page = await agent.observe()
        cell = page.controls("textbox")[-1].ref
        typed = await agent.do("browser_type", ref=cell, text="n = 6\nprint('got', [n * 7])")
        assert "differs" not in typed.text
        await agent.do("browser_press_key", key="Shift+Enter")
        await agent.do("browser_wait", text="got [42]", ms=40_000)
        assert "[1]:" in (await agent.observe()).text
