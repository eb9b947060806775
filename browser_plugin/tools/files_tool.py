"""Listing and reading the files that a Bot may use."""

import asyncio
from collections.abc import Collection
from pathlib import Path

from pydantic import Field

from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError
from browser_plugin.tools import file_rules, pdf
from browser_plugin.tools.passage import Passage
from browser_plugin.tools.tool import Call, Kind, Result, Tool

LISTED = 200


class Files(Tool):
    """List your files (downloads, shared folders), or read one as text, PDFs too."""

    name = "browser_files"
    audited = ("offset",)

    path: str | None = None
    offset: int = Field(0, ge=0, le=limits.FILE_BYTES)

    @property
    def kind(self) -> Kind:
        return Kind.ASIDE

    async def run(self, call: Call) -> Result:
        assert isinstance(call, Passage)
        async with call.bot.reading:
            return await self._list_or_read(call)

    async def _list_or_read(self, call: Passage) -> Result:
        own, shared = call.bot.owner.files, set(call.bot.shared_folders)
        asked = self.path or ""
        if (listing := await asyncio.to_thread(_listing, own, shared, asked)) is not None:
            return Result(listing)
        path = await call.uploadable(asked)
        size, text = await asyncio.to_thread(self._read, path)
        note = ""
        if text is None:
            text = await pdf.text(path, self.offset, limits.FILE_TEXT_CHARS + 1)
        elif "\ufffd" in text:
            note = "(Each \ufffd stands for bytes that are not UTF-8.)\n"
        return Result(note + self._part(text), audit=file_rules.facts(path, size))

    def _read(self, path: Path) -> tuple[int, str | None]:
        """The file's size, and the text from `offset` on unless it is a PDF."""
        with file_rules.explained(str(self.path)), path.open("rb") as file:
            head, size = file.read(1024), path.stat().st_size
        if head.startswith(b"%PDF-") or path.suffix.lower() == ".pdf":
            return size, None
        if b"\0" in head:
            raise BrowserError(
                "not_text",
                f"{self.path!r} ({size:,} bytes) is neither UTF-8 text nor a PDF. "
                "It can still be uploaded, or fetched over HTTP.",
            )
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            lines.read(self.offset)
            return size, lines.read(limits.FILE_TEXT_CHARS + 1)

    def _part(self, text: str) -> str:
        most = limits.FILE_TEXT_CHARS
        if len(text) > most:
            return f"{text[:most]}\n(More follows: call again with offset={self.offset + most}.)"
        return text or ("(No text past this offset.)" if self.offset else "(It holds no text.)")


def _listing(own: Path, shared: Collection[Path], asked: str) -> str | None:
    """None if `asked` is not a folder."""
    folder = file_rules.locate(own, shared, asked)
    with file_rules.explained(asked):
        if asked and not folder.is_dir():
            return None
    entries = file_rules.list_files(folder)
    lines = [f"{str(Path(asked, e.path))!r} {e.size:,} bytes" for e in entries[:LISTED]]
    if len(entries) > LISTED:
        lines.append(f"(Only {LISTED} are shown. Give a folder as path to see its files.)")
    lines = lines or ["No files."]
    if not asked:
        lines += [f"Shared folder: {str(path)!r}" for path in sorted(shared)]
    return "\n".join(lines)
