"""A small PDF can cost any time and memory, so its reader is a process with limits."""

import resource
from contextlib import suppress

import psutil
import pytest

from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError
from browser_plugin.tools import pdf
from tests.gate.test_files import pdf_of
from tests.targets.helpers import until


@pytest.fixture(scope="module")
def costly():
    return pdf_of("a) Tj (" * 4_000_000)


def readers(parent):
    found = []
    for child in psutil.Process(parent).children():
        with suppress(psutil.Error):
            if pdf.__name__ in child.cmdline():
                found.append(child)
    return found


async def test_a_reader_is_bounded_holds_up_nobody_and_ends_with_its_call(bot, make_bot, costly):
    await bot.put_file("costly.pdf", costly)
    call = bot.start("browser_files", path="costly.pdf")
    [reader] = await until(lambda: readers(bot.host.process.pid), "the reader")
    memory = (limits.PDF_MEMORY_BYTES,) * 2
    await until(lambda: reader.rlimit(resource.RLIMIT_AS) == memory, "its memory limit")
    assert reader.rlimit(resource.RLIMIT_CPU) == (limits.PDF_SECONDS,) * 2
    other = await make_bot()
    await other.put_file("light.pdf", pdf_of("Light"))
    assert "Light" in (await other.do("browser_files", path="light.pdf")).text
    call.cancel()
    await until(lambda: not reader.is_running(), "the reader to end")
    await bot.do("browser_files")


async def test_a_reader_that_runs_out_of_memory_is_a_clear_error(bot, costly):
    await bot.put_file("costly.pdf", costly)
    call = bot.start("browser_files", path="costly.pdf")
    [reader] = await until(lambda: readers(bot.host.process.pid), "the reader")
    await until(lambda: reader.memory_info().rss > 100 * limits.MIB, "the reader to grow")
    reader.rlimit(resource.RLIMIT_AS, (reader.memory_info().vms,) * 2)
    result = await call
    assert (result.code, "too complex" in result.text) == ("not_text", True)


async def test_a_reader_that_runs_out_of_time_is_ended(costly, tmp_path, monkeypatch):
    (path := tmp_path / "costly.pdf").write_bytes(costly)
    monkeypatch.setattr(limits, "PDF_SECONDS", 0.5)
    with pytest.raises(BrowserError, match="took over"):
        await pdf.text(path, 0, 100)
    await until(lambda: not readers(None), "the reader to end")
