"""A Bot's pages cannot reach the Host that serves it, by any road."""

import pytest


@pytest.mark.parametrize("name", ["127.0.0.1", "LOCALHOST.", "a.localhost", "0x7f.1", "[::1]"])
async def test_by_any_spelling_of_its_address(bot, host, name):
    result = await bot.call("browser_open", url=f"http://{name}:{host.port}/healthz")
    assert result.code == "blocked_url"


async def test_by_a_redirect_or_a_link(bot, host, site):
    redirect = site.page("", status=302, headers={"Location": f"{host.url}/healthz"})
    assert (await bot.call("browser_open", url=redirect)).code == "blocked_url"
    page = await bot.open(site.page(f"<a href={redirect}>Go</a>"))
    assert (await bot.call("browser_click", ref=page.ref("link"))).code == "blocked_url"


async def test_by_a_frame_a_request_or_a_worker(bot, host, site):
    def attempt(url):
        return f"fetch('{url}', {{mode: 'no-cors'}}).then(() => 'reached', () => 'refused')"

    script = {"Content-Type": "text/javascript"}
    worker = site.page(
        f"{attempt(f'{host.url}/healthz')}.then(postMessage)".encode(), headers=script
    )
    page = await bot.open(
        site.page(f"""<iframe src={host.url}/healthz></iframe><p id=out></p><script>
            {attempt("/slow")}.then(said => out.append(' site ' + said));
            {attempt(f"{host.url}/healthz")}.then(said => out.append(' page ' + said));
            new Worker('{worker}').onmessage = ({{data}}) => out.append(' worker ' + data)
            </script>""")
    )
    assert "A request of the page was refused" in page.text
    for words in ("site reached", "page refused", "worker refused"):
        await bot.do("browser_wait", text=words)
