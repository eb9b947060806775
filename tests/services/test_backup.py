"""The manual's own commands, run as they are written."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.bot import Bot
from tests.support.docker import IMAGE, Resources
from tests.support.human import Human
from tests.support.postgres import programs
from tests.targets.helpers import SIGN_IN, signed_in

MANUAL = Path(__file__).parents[2] / "docs/deploy.md"


def follow(heading, part, folder, env):
    section = MANUAL.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(r"```sh\n(.*?)```", section, re.DOTALL)
    script = dict(zip(("home", "databases", "volume"), blocks, strict=True))[part]
    env = {**env, "PATH": f"{programs()}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", script], cwd=folder, env=env, check=True)


@pytest.mark.parametrize("parts", [["home"], ["home", "databases"]], ids=["sqlite", "postgresql"])
async def test_a_restored_backup_has_everything(parts, make_host, site, tmp_path, request):
    def new_host():
        env = request.getfixturevalue("postgres").env() if "databases" in parts else None
        return make_host(env=env, start=False)

    old, new = new_host().start(), new_host()
    token = await (human := Human.of(old)).create_bot("keeper", access=True)
    async with Bot(old, "keeper", token) as bot:
        opening = bot.start("browser_open", url=site.page(SIGN_IN))
        await human.always_allow(bot)
        assert (await opening).ok
        await bot.put_file("notes.txt", b"kept")
        await bot.send_message("Before the backup")
    assert old.stop() == 0
    rows = old.audit()

    for part in parts:
        follow("Back up", part, tmp_path, old.env)
    shutil.rmtree(old.home)
    for part in parts:
        follow("Restore", part, tmp_path, new.env)

    assert new.audit() == rows
    new.admin = Human(new.start())
    new.admin.cookies = human.cookies
    assert "Before the backup" in await new.admin.page("keeper")
    async with Bot(new, "keeper", token) as bot:
        assert await signed_in(bot, site)
        assert await bot.get_file("notes.txt") == b"kept"
    assert await new.admin.create_bot("newcomer")


async def test_a_restored_volume_has_its_sign_ins(
    engine, container_host, container_site, make_bot, tmp_path
):
    bot = await make_bot(container_host, profile="backed-up")
    resources = Resources(engine, container_host, "backed-up")

    async def with_the_volume(heading):
        await bot.human.stop_browser(bot)
        follow(
            heading, "volume", tmp_path, {**os.environ, "VOLUME": resources.name, "IMAGE": IMAGE}
        )

    await bot.open(container_site.page(SIGN_IN))
    await with_the_volume("Back up")
    resources.volume.remove()
    assert not await signed_in(bot, container_site)
    await with_the_volume("Restore")
    assert await signed_in(bot, container_site)
