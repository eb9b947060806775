"""A renderer that dies, and a site that cannot be trusted."""

import ssl
import subprocess
import threading

import pytest

from browser_plugin.engine import acting, keyboard, looking, navigation
from browser_plugin.engine.errors import BrowserError
from tests.support.site import Handler, Server


async def test_a_crashed_page_is_a_clear_error_and_other_tabs_live(seat, site):
    await navigation.open_url(seat, site.page("survivor"))
    await navigation.open_url(seat, site.page("doomed"), new_tab=True)
    seat.tab.session.post("Page.crash")
    with pytest.raises(BrowserError, match="crashed"):
        await looking.wait(seat, "never", None, 30)
    assert "survivor" in await navigation.select_tab(seat, "t1")
    assert "next" in await navigation.open_url(seat, site.page("next"))


async def test_a_new_sign_in_reaches_the_disk_while_chrome_runs(seat, site, tmp_path):
    await navigation.open_url(seat, site.page("", headers={"Set-Cookie": "signed_in_mark=1"}))
    await seat.browser.cookies.save()
    assert b"signed_in_mark" in next(tmp_path.rglob("Cookies")).read_bytes()


async def test_a_dialog_that_a_human_closed_is_gone(seat, site):
    await navigation.open_url(seat, site.page("<script>alert('Hello')</script>after"))
    await seat.tab.session.send("Page.handleJavaScriptDialog", accept=True)
    await seat.tab.session.send("Runtime.evaluate", expression="0")
    assert (await looking.look(seat, looking.Query())).endswith("\nafter")


async def test_a_bad_certificate_is_named_and_cannot_be_clicked_past(seat, tmp_path):
    pem = tmp_path / "self-signed.pem"
    make = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x -keyout {pem} -out {pem}"
    subprocess.run(make.split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with Server(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with pytest.raises(BrowserError, match="certificate") as refused:
            await navigation.open_url(seat, f"https://127.0.0.1:{server.server_port}/slow")
        server.shutdown()
    assert refused.value.code == "bad_certificate"
    assert "button" not in await looking.look(seat, looking.Query())
    with pytest.raises(BrowserError, match="Nothing was done"):
        await acting.act(seat, lambda step: keyboard.press_key(step, "Tab"))
