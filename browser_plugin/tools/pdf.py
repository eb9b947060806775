"""A PDF's text, read in a process of its own: a hostile file can cost any time or memory."""

import asyncio
import logging
import resource
import sys
from contextlib import suppress
from pathlib import Path

from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError

_LOCKED = 3
_readers = asyncio.Semaphore(4)


async def text(path: Path, offset: int, length: int) -> str:
    try:
        async with asyncio.timeout(limits.PDF_SECONDS), _readers:
            status, output = await _in_process(path, offset, length)
    except TimeoutError:
        raise BrowserError(
            "timeout", f"Reading this PDF took over {limits.PDF_SECONDS} s. Fetch it over HTTP."
        ) from None
    if status:
        cause = "needs a password" if status == _LOCKED else "is damaged, or too complex to read"
        raise BrowserError("not_text", f"This PDF {cause}. Ask a Human to read it.")
    return output.decode()


async def _in_process(path: Path, offset: int, length: int) -> tuple[int | None, bytes]:
    reader = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, path, str(offset), str(length)),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,  # The parser's complaints quote the file.
    )
    try:
        output, _ = await reader.communicate()
    finally:
        with suppress(ProcessLookupError):
            reader.kill()
        await reader.wait()
    return reader.returncode, output


def _extract(path: str, offset: int, length: int) -> str:
    import pypdf

    try:
        pages = pypdf.PdfReader(path).pages
        parts, chars = [], 0
        for number, page in enumerate(pages, 1):
            words = page.extract_text().strip() or "(no text; it may be a scan)"
            parts.append(f"--- Page {number} of {len(pages)} ---\n{words}\n")
            chars += len(parts[-1])
            if chars >= offset + length:
                break
    except pypdf.errors.FileNotDecryptedError:
        sys.exit(_LOCKED)
    return "".join(parts)[offset : offset + length]


def _main(path: str, offset: str, length: str) -> None:
    logging.disable()
    # The CPU limit also ends a reader whose Host was killed.
    resource.setrlimit(resource.RLIMIT_CPU, (limits.PDF_SECONDS,) * 2)
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (limits.PDF_MEMORY_BYTES,) * 2)
    sys.stdout.buffer.write(_extract(path, int(offset), int(length)).encode(errors="replace"))


if __name__ == "__main__":
    _main(*sys.argv[1:])
