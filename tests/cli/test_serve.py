import json
import logging
import socket
import sqlite3
import stat
from contextlib import closing

import httpx
import psutil
import pytest
import websockets

from botharness import address, home
from botharness.log import SecretlessFormatter
from browser_plugin import limits
from tests.support.host import free_port
from tests.support.human import Human


def test_a_new_home_is_its_owners_alone_and_has_a_key_of_its_own(host, make_host):
    other = make_host(start=False)
    other.home.mkdir(mode=0o777)
    other.run("bot", "list")
    for path in [other.home, *other.home.rglob("*")]:
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path
    for name in ("botharness.db", "logs.db"):
        with closing(sqlite3.connect(other.home / name)) as database:
            assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    keys = {(own.home / "secret_key").read_text() for own in (host, other)}
    assert len(keys) == 2
    assert min(map(len, keys)) >= 50


def test_a_second_host_on_the_same_home_refuses_to_start(host):
    second = host.run("serve", "--port", 0, check=False)
    assert second.returncode == 1
    assert "already running" in second.stderr
    assert httpx.get(f"{host.url}/healthz", trust_env=False).status_code == 200
    assert host.run("login-link").stdout.split()[-1].startswith(f"{host.url}/sign-in/")
    assert ":4321/sign-in/" in host.run("login-link", "--port", 4321).stdout


def test_a_port_in_use_and_a_home_that_cannot_be_made_are_named(host, make_host):
    other = make_host(start=False)
    assert "already in use" in other.run("serve", "--port", host.port, check=False).stderr
    other.env["BOTHARNESS_HOME"] = str(host.home / "secret_key" / "home")
    refusal = other.run("bot", "list", check=False).stderr
    assert "Set BOTHARNESS_HOME" in refusal
    assert "Traceback" not in refusal


def test_a_database_that_cannot_be_used_is_named_without_its_password(make_host):
    for url in ("postgress://u:hunter2@db/x", f"postgres://u:hunter2@127.0.0.1:{free_port()}/x"):
        host = make_host(env={"BOTHARNESS_DATABASE_URL": url}, start=False)
        refusal = host.run("bot", "list", check=False).stderr
        assert "BOTHARNESS_DATABASE_URL" in refusal
        assert "hunter2" not in refusal
        assert "Traceback" not in refusal


async def test_the_settings_of_a_users_own_project_are_not_read(make_host):
    foreign = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL", "SECRET_KEY", "ASGI_THREADS")
    names = (*foreign, "CELERY_BROKER_URL", "CELERY_CONFIG_MODULE")
    host = make_host(env=dict.fromkeys(names, "theirs") | {"DEBUG": "1"})
    human = Human.of(host)
    assert "URLconf" not in (await human.get("/nowhere/")).text
    assert [name.startswith("botharness_") for name in human.cookies] == [True, True]
    assert host.log == ""


async def test_sigterm_ends_the_host_and_its_browser_cleanly(make_host, make_bot, site):
    host = make_host()
    bot = await make_bot(host)
    await bot.open(site.page("<p>Hello"))
    children = psutil.Process(host.process.pid).children()
    assert children
    async with Human.of(host).socket("/ws/changes/"):
        assert host.stop() == 0
    assert not [child for child in children if child.is_running()]
    assert host.log == ""


async def test_results_may_be_large_but_requests_may_not(host, make_bot, site):
    bot = await make_bot()
    await bot.open(site.page("<pre>" + ("ж" * 99 + "\n") * 6000))
    assert len((await bot.observe(max_chars=1_000_000)).text.encode()) > limits.MIB

    token = {"Authorization": f"Bearer {bot.token}"}
    address = f"{host.ws_url}/ws/bot/"
    async with websockets.connect(address, additional_headers=token, proxy=None) as raw:
        await raw.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}))
        await raw.recv()
        with pytest.raises(websockets.ConnectionClosed):  # noqa: PT012 (it may end during either)
            await raw.send("x" * (limits.SOCKET_BYTES + 1))
            await raw.recv()
    assert (await bot.call("browser_files")).ok


def test_an_oversized_request_is_refused_before_its_body_is_read(host):
    with socket.create_connection(("127.0.0.1", host.port), timeout=60) as connection:
        connection.sendall(
            b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999\r\n\r\n"
        )
        assert connection.recv(1000).startswith(b"HTTP/1.1 413")


def test_the_log_drops_links_tickets_queries_and_credentials():
    secret = "Zk3-vQ9_x0PqLmN8sTu7wXyZ12abCDef"
    said = (
        f"/sign-in/{secret}/ path=b'/desktop/{secret}/x' /ws/?ticket=short redis://u:pw@db/0 "
        "/tests/test_a_rather_long_module_name.py"
    )
    line = SecretlessFormatter().format(logging.makeLogRecord({"msg": said}))
    assert line.endswith(
        "/sign-in/…/ path=b'/desktop/…/x' /ws/?… redis://db/0 "
        "/tests/test_a_rather_long_module_name.py"
    )


def test_the_models_and_their_migrations_agree(host):
    assert "No changes" in host.run("makemigrations", "--check", "--dry-run").stdout


async def test_createsuperuser_makes_an_administrator(make_host):
    host = make_host(start=False)
    host.env["DJANGO_SUPERUSER_PASSWORD"] = password = "correct horse battery"
    host.run("createsuperuser", "--noinput", "--username", "Root", "--email", "root@example.com")
    root = Human(host.start())
    await root.sign_in("root", password)
    assert "Root" in await root.read("/people/")


def test_a_folder_that_every_user_shares_is_not_made_a_home(make_host):
    host = make_host(start=False)
    host.home.mkdir()
    host.home.chmod(0o1777)
    assert "shared by every user" in host.run("bot", "list", check=False).stderr
    assert stat.S_IMODE(host.home.stat().st_mode) == 0o1777


def test_a_key_that_was_never_written_is_made_again(tmp_path):
    (tmp_path / "secret_key").touch()
    assert home.secret_key(tmp_path) == home.secret_key(tmp_path) != ""


@pytest.mark.parametrize(
    ("host", "url"),
    [("0.0.0.0", "http://127.0.0.1:80"), ("::", "http://[::1]:80"), ("box", "http://box:80")],
)
def test_links_name_an_address_that_the_host_listens_on(host, url):
    assert address.direct_url(host, 80) == url
