import asyncio
import hashlib
import random

import pytest

from botharness.celery import run_task
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets.config import TargetConfig
from browser_plugin.engine.targets.container import ContainerTarget
from browser_plugin.engine.targets.inside import DOWNLOADS, PIECE, UPLOADS
from tests.support.docker import IMAGE, Resources, remove_leftovers
from tests.support.human import unique
from tests.targets.helpers import delete_data, until

FORM = """<input type=file aria-label=File id=f>
<button onclick="f.files[0].text().then(text => this.after(`read ${f.files[0].name}: ${text}`))">
Send</button>"""
MIB = 1 << 20


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


@pytest.fixture
async def running(engine, container_bot, container_site):
    await container_bot.open(container_site.page(FORM))
    return Resources(engine, container_bot.host)


async def test_an_upload_is_a_copy_that_a_form_can_read_later_and_submits_nothing(
    running, container_bot
):
    bot, file = container_bot, container_bot.files_folder / "Zoë's $(notes).txt"
    file.write_text("private words")
    result = await bot.do("browser_upload", path=file.name, ref=await bot.ref("button", "File"))
    assert "private words" not in result.text
    file.unlink()
    await bot.do("browser_click", ref=await bot.ref("button", "Send"))
    await bot.do("browser_wait", text=f"read {file.name}: private words")
    assert not [
        word for word in ("notes", "private", str(bot.host.home)) if word in str(bot.audit())
    ]


async def test_a_run_takes_128_mib_of_uploads_and_a_failed_copy_returns_its_share(
    engine, container_host, make_bot, container_site
):
    own = Resources(engine, container_host, unique("profile"))
    bot = await make_bot(container_host, profile=own.profile)
    sparse(bot.files_folder / "large", 64 * MIB)
    sparse(bot.files_folder / "small", 1)

    async def upload(name):
        ref = (await bot.open(container_site.page(FORM))).ref("button", "File")
        return (await bot.call("browser_upload", path=name, ref=ref)).code

    assert await upload("large") is None
    own.sh(f"chmod 500 {UPLOADS}")
    assert await upload("large") == "upload_failed"
    own.sh(f"chmod 700 {UPLOADS}")
    assert [await upload("large"), await upload("small")] == [None, "upload_quota"]
    await bot.human.stop_browser(bot)
    assert await upload("small") is None
    assert own.sh(f"ls {UPLOADS}/*") == "small"
    await delete_data(container_host, own.profile, "container")


async def test_a_download_lands_in_the_bots_folder(running, container_bot, container_site):
    page = """<a id=a download=report.txt>Get</a>
      <script>a.href = URL.createObjectURL(new Blob(['line\\n'.repeat(500000)]))</script>"""
    ref = (await container_bot.open(container_site.page(page))).ref("link", "Get")
    await container_bot.do("browser_click", ref=ref)
    saved = container_bot.files_folder / "report.txt"
    await until(lambda: saved.exists() and saved.read_text() == "line\n" * 500_000, "the download")


@pytest.fixture
async def runtime(engine, tmp_path):
    """With no engine attached, for what a Bot cannot bring about."""
    config = TargetConfig(tmp_path / "home", container_image=IMAGE)
    started = await ContainerTarget(config, run_task).start("default")
    started.sh = Resources(engine, config).sh
    reader = asyncio.create_task(started.receive())
    yield started
    await started.stop()
    await reader
    remove_leftovers(engine, config.home)


async def test_files_cross_unchanged_within_the_limit_and_only_regular_ones_come_out(
    runtime, tmp_path
):
    out = tmp_path / "out"
    for size in (0, PIECE, 3 * MIB + 1):
        (source := tmp_path / "file").write_bytes(data := random.Random(size).randbytes(size))
        copy = await runtime.stage_upload(source)
        assert runtime.sh(f"sha256sum {copy}").split()[0] == hashlib.sha256(data).hexdigest()
        runtime.sh(f"mv {copy} {DOWNLOADS}/")
        await runtime.collect_download("file", out)
        assert (out.read_bytes(), runtime.sh(f"ls {DOWNLOADS}")) == (data, "")

    with pytest.raises(BrowserError, match="64 MiB"):
        await runtime.stage_upload(sparse(tmp_path / "big", 64 * MIB + 1))
    for make in ("true", "ln -s /etc/hostname", "mkfifo", "mkdir"):
        runtime.sh(f"{make} {DOWNLOADS}/odd")
        with pytest.raises(BrowserError, match="regular file"):
            await runtime.collect_download("odd", out)
        assert not out.exists()
