"""The gate's side of the audit: one row for each call, whatever becomes of it."""

from tests.support.gate import audited, running


async def test_each_call_leaves_one_attributed_row(make_bot, human, site):
    bot = await make_bot(role="assignment")
    url = site.page("<h1>marker-page</h1><input aria-label=marker-name>")
    page = await bot.open(f"{url}?key=marker-query")
    await bot.do("browser_type", ref=page.ref("textbox"), text="marker-typed")
    await bot.do("browser_screenshot")
    await bot.call("marker-tool")
    await bot.call("browser_click", marker_argument="marker-value")
    await human.pause(bot)
    await bot.call("browser_press_key", key="q")
    await bot.observe()
    await audited(bot, "browser_observe")
    rows = [row for row in bot.audit() if row["duration_ms"] is not None]
    assert [(row["tool"].removeprefix("browser_"), row["outcome"]) for row in rows] == [
        ("files", "ok"),
        ("open", "ok"),
        ("type", "ok"),
        ("screenshot", "ok"),
        ("unknown", "unknown_tool"),
        ("click", "invalid_arguments"),
        ("press_key", "paused"),
        ("observe", "ok"),
    ]
    assert {(row["session"], row["root_role"]) for row in rows} == {(bot.session, "assignment")}
    assert all(row["url"].startswith(site.origin) for row in rows[1:])
    assert {row["actor"] for row in rows if row["outcome"] == "ok"} == {human.name}
    assert "12" in str(rows[2]["summary"])
    assert "marker" not in str(rows)


async def test_the_row_is_stored_before_the_action(bot, site):
    call = await running(bot, site)
    assert [row["outcome"] for row in bot.audit() if row["tool"] == "browser_open"] == ["running"]
    call.cancel()
    assert [row["outcome"] for row in await audited(bot, "browser_open")] == ["cancelled"]


async def test_a_humans_decisions_are_rows_too(bot, human):
    await human.pause(bot)
    await human.resume(bot)
    await human.set_access(bot, False)
    await audited(bot, "access_off")
    decisions = [row for row in bot.audit() if row["actor"] and row["duration_ms"] is None]
    assert [(row["tool"], row["session"]) for row in decisions] == [
        ("bot_created", ""),
        ("allow_once", bot.session),
        ("pause", ""),
        ("resume", ""),
        ("access_off", ""),
    ]
