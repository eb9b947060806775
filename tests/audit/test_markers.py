"""A real run with a marker in every place that the audit and the log must not keep."""

from tests.support.human import Human

PAGE = """<!doctype html><title>zebratitle</title><h1>zebratext</h1>
<label>zebralabel <input></label>
<label>Password <input type=password></label>
<label>Size <select><option>small<option>zebraoption</select></label>
<label>Receipt <input type=file></label>
<button disabled>zebradisabled</button>
<button onclick="prompt('zebraprompt')">zebrabutton</button>
<script>console.error('zebraconsole'); throw new Error('zebraerror')</script>
"""


async def test_no_marker_reaches_the_databases_or_the_log(make_host, make_bot, site):
    host = make_host()
    bot = await make_bot(host, allowed=False)
    page = site.page(PAGE, name="checkout")
    secret_url = page.replace("://", "://zebrauser:zebrapass@") + "?q=zebraquery#zebrafragment"
    first = bot.start("browser_open", url=secret_url)
    await Human.of(host).allow_once(bot)
    await first
    seen = await bot.open(f"{page}?q=zebraquery#zebrafragment")
    assert "zebratext" in seen.text
    field, password = seen.ref("textbox", "zebralabel"), seen.ref("textbox", "Password")
    await bot.put_file("zebrafile.txt", b"zebracontent")

    await bot.do("browser_type", ref=field, text="zebratyped")
    await bot.do("browser_type", ref=password, text="zebrasecret")
    await bot.do("browser_press_key", key="Ж")
    choice = {"ref": seen.ref("combobox", "Size"), "value": "zebraoption"}
    await bot.do("browser_fill", fields=[{"ref": field, "value": "zebrafilled"}, choice])
    await bot.do("browser_observe", find="zebratext")
    await bot.do("browser_wait", text="zebratext")
    await bot.do("browser_upload", path="zebrafile.txt", ref=seen.ref(name="Receipt"))
    await bot.do("browser_files", path="zebrafile.txt")
    picture = (await bot.do("browser_screenshot")).content[-1]["data"]
    await bot.do("browser_click", ref=seen.ref("button", "zebrabutton"))
    await bot.do("browser_dialog", accept=True, text="zebraanswer")
    await bot.call("browser_open", url=f"{site.origin}/files/zebra7Hq2xK9dPw4/")
    for tool, arguments in [
        ("browser_click", {"ref": "zebra ref"}),
        ("browser_click", {"ref": "zebraref"}),
        ("browser_press_key", {"key": "zebrakey"}),
        ("browser_observe", {"cursor": "zebracursor"}),
        ("browser_tabs", {"action": "select", "tab": "zebratab"}),
        ("browser_scroll", {"direction": "zebradirection"}),
        ("browser_type", {"zebraname": "zebravalue"}),
        ("browser_open", {"url": "file:///zebrapath"}),
        ("browser_open", {"url": "javascript:zebrascript"}),
        ("browser_upload", {"path": str(host.home / "zebramissing")}),
        ("zebratool", {}),
    ]:
        assert not (await bot.call_tool(tool, arguments)).ok
    disabled = (await bot.open(page)).ref("button", "zebradisabled")
    assert not (await bot.call("browser_click", ref=disabled)).ok

    # While the Host runs, the write-ahead logs still hold each row's earlier states.
    kept = {path.name: path.read_bytes() for path in host.home.glob("*.db*")}
    host.stop()
    kept |= {"log": host.log.encode(), "export": host.run("audit", "export").stdout.encode()}
    assert b"browser_type" in kept["logs.db-wal"]
    for place, data in kept.items():
        for marker in ("zebra", bot.token, bot.resume, picture[200:260]):
            at = data.find(marker.encode())
            assert at < 0, (place, data[max(at - 150, 0) : at + 50])
    for marker in ("Ж", str(host.home)):
        assert marker.encode() not in kept["export"]
    typed = next(row for row in host.audit() if row["tool"] == "browser_type")
    assert typed["url"] == f"{page}?q=***"
    assert len("zebratyped") in typed["summary"].values()
