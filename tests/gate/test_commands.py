"""`botharness bot` and `botharness config`."""

import json
import re
from pathlib import Path

import pytest

from browser_plugin.actions import settings, transfer
from browser_plugin.actions.base import ActionError
from browser_plugin.models import Installation
from tests.support.bot import Bot
from tests.support.human import unique

EXPORT = {"version": 1, "name": "scout", "access": True, "profile": "work"}


async def test_a_bot_added_while_the_host_runs_connects_with_access_off(host):
    name = unique("added")
    token = host.run("bot", "add", name).stdout.split()[-1]
    async with Bot(host, name, token) as bot:
        assert await bot.tools() == []
    assert "already exists" in host.run("bot", "add", name.upper(), check=False).stderr


async def test_access_and_profile_survive_export_and_import_but_token_and_rules_do_not(
    make_bot, human, host, tmp_path
):
    bot = await make_bot(allowed=False, profile="work")
    call = bot.start("browser_files")
    await human.always_allow(bot)
    assert (await call).ok
    (file := tmp_path / "bot.json").write_text(host.run("bot", "export", bot.name).stdout)
    assert json.loads(file.read_text()) == EXPORT | {"name": bot.name}
    assert "already exists" in host.run("bot", "import", file, check=False).stderr
    await human.delete_bot(bot)
    token = host.run("bot", "import", file).stdout.split()[-1]
    assert token != bot.token
    async with Bot(host, bot.name, token) as imported:
        assert imported.access
        assert await human.rules(imported) == []
    assert re.search(rf"{bot.name} +access on +profile work", host.run("bot", "list").stdout)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_is_read_however_an_editor_saved_it(encoding):
    saved = json.dumps(EXPORT, indent="\t").replace("\n", "\r\n").encode(encoding)
    assert transfer.parse(saved).model_dump() == EXPORT


@pytest.mark.parametrize("version", [1.0, "1"])
def test_a_version_is_read_however_a_tool_wrote_the_number(version):
    assert transfer.parse(json.dumps(EXPORT | {"version": version}).encode()).model_dump() == EXPORT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ("[" * 50_000, "not JSON"),
        (" " * 100_000, "larger than"),
        ("[]", "no JSON object"),
        (json.dumps(EXPORT | {"version": 2, "new": 1}), "version 2"),
        (json.dumps(EXPORT | {"access": "no"}), "'access'"),
        (json.dumps(EXPORT | {"token": "mine"}), "'token'"),
        ('{"access": false, "access": true}', "two different values"),
    ],
    ids=range(8),
)
def test_a_bad_export_is_refused_with_its_cause(text, cause):
    with pytest.raises(ActionError, match=cause):
        transfer.parse(text.encode())


@pytest.mark.parametrize("field", ["name", "profile"])
async def test_an_export_cannot_name_a_path(field):
    with pytest.raises(ActionError, match="letters, digits"):
        await transfer.import_bot(json.dumps(EXPORT | {field: "../x"}).encode(), actor="test")


def test_config_takes_values_as_people_type_them(make_host):
    host = make_host(start=False)
    host.run("config", "Auto-Allow", " True ")
    host.run("config", "public_url", "HTTPS://Browser.Example/")
    shown = host.run("config").stdout.splitlines()
    assert {"auto_allow = true", "public_url = https://browser.example"} < set(shown)
    assert host.run("config", "target").stdout == "local\n"


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("colour", "red", "The settings are: auto_allow"),
        ("auto_allow", "maybe", "True or False"),
        ("target", "cloud", "local or container"),
        ("idle_stop_seconds", "0", "greater than or equal to 1"),
        ("idle_stop_seconds", "soon", "integer"),
        ("public_url", "https://a.example/path", "no path"),
        ("public_url", "https://a.example:99999", "at most 65535"),
        ("container_network", "host", "publish"),
        ("container_image", "--privileged", "not a Docker image"),
    ],
)
async def test_a_bad_setting_is_refused_with_its_cause(key, value, cause):
    with pytest.raises(ActionError, match=cause):
        await settings.change({key: value}, actor="test")


def test_config_points_to_the_settings_page_while_a_host_runs(host):
    refused = host.run("config", "auto_allow", "true", check=False)
    assert (refused.returncode, f"{host.url}/settings/" in refused.stderr) == (1, True)
    assert host.run("config", "auto_allow").stdout == "false\n"


def test_every_setting_is_documented_with_its_default():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    documented = dict(re.findall(r"^\| `([a-z_]+)` \| (.+?) \|", page, re.MULTILINE))
    assert list(documented) == Installation.keys()
    for key, shown in documented.items():
        default = getattr(Installation(), key)
        if key != "container_image":
            assert shown == (f"`{str(default).lower()}`" if default != "" else "empty")
