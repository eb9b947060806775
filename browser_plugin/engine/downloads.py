"""Brings what a Bot's tabs download into its folder, within bounds."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from browser_plugin.engine.cdp import Json, Session
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.tab import Tab
from browser_plugin.engine.targets.protocol import Runtime
from browser_plugin.limits import FOLDER_BYTES, FOLDER_FILES, MIB

LARGEST_DOWNLOAD = 256 * MIB
MOST_AT_ONCE = 10


@dataclass
class Download:
    tab: Tab
    name: str
    refusal: str = ""


def safe_name(suggested: str) -> str:
    name = re.sub(r"[^\w.() +,=@-]", "_", suggested).strip(". -") or "download"
    stem, suffix = Path(name).stem, Path(name).suffix[:12]
    return stem.encode()[:150].decode(errors="ignore") + suffix


def _reserve(folder: Path, name: str, size: int) -> Path:
    """Makes an empty file under a name not yet in use, so that no download replaces a file."""
    folder.mkdir(parents=True, exist_ok=True)
    sizes = [path.lstat().st_size for path in folder.rglob("*")]
    if len(sizes) >= FOLDER_FILES or sum(sizes) + size > FOLDER_BYTES:
        raise BrowserError("files_full", "your folder is full. Ask a Human to clear it.")
    path = folder / name
    for number in count(2):
        try:
            path.touch(mode=0o600, exist_ok=False)
            break
        except FileExistsError:
            path = folder / f"{Path(name).stem} ({number}){Path(name).suffix}"
    return path


class Downloads:
    def __init__(
        self, root: Session, runtime: Runtime, tab_of: Callable[[str], Tab | None]
    ) -> None:
        self._root, self._runtime, self._tab_of = root, runtime, tab_of
        self._running: dict[str, Download] = {}
        self._saving: set[asyncio.Task[None]] = set()
        root.on("Browser.downloadWillBegin", self._began)
        root.on("Browser.downloadProgress", self._progressed)
        self.ready = root.send(
            "Browser.setDownloadBehavior",
            behavior="allowAndName",
            downloadPath=runtime.download_folder,
            eventsEnabled=True,
        )

    def under_way(self, tab: Tab) -> list[str]:
        return [one.name for one in self._running.values() if one.tab is tab]

    def _began(self, event: Json) -> None:
        guid, tab = event["guid"], self._tab_of(event["frameId"])
        if not tab:
            return self._root.post("Browser.cancelDownload", guid=guid)
        # A link that downloads into a new tab leaves that tab empty, and Chrome closes it.
        if tab.opener and tab.url == "about:blank":
            tab = tab.opener
        running = sum(one.tab.owner is tab.owner for one in self._running.values())
        self._running[guid] = Download(tab, safe_name(event["suggestedFilename"]))
        tab.activity.download_began(guid)
        if running >= MOST_AT_ONCE:
            self._cancel(guid, f"{MOST_AT_ONCE} downloads are already running.")

    def _cancel(self, guid: str, reason: str) -> None:
        self._running[guid].refusal = reason
        self._root.post("Browser.cancelDownload", guid=guid)

    def _progressed(self, event: Json) -> None:
        guid, size = event["guid"], int(max(event["receivedBytes"], event["totalBytes"]))
        if not (download := self._running.get(guid)):
            return
        if size > LARGEST_DOWNLOAD and not download.refusal:
            self._cancel(guid, f"it is over {LARGEST_DOWNLOAD // MIB} MiB.")
        if event["state"] == "canceled":
            self._finish(guid, f"was not saved: {download.refusal or 'it broke off.'}")
        elif event["state"] == "completed":
            task = asyncio.create_task(self._save(guid, download, size))
            self._saving.add(task)
            task.add_done_callback(self._saving.discard)

    async def _save(self, guid: str, download: Download, size: int) -> None:
        path = None
        try:
            if download.refusal:
                raise BrowserError("too_large", download.refusal)
            path = await asyncio.to_thread(_reserve, download.tab.owner.files, download.name, size)
            await self._runtime.collect_download(guid, path)
        except (BrowserError, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error.message
            self._finish(guid, f"was not saved: {reason}")
            if path:
                path.unlink(missing_ok=True)
            await self._runtime.discard_download(guid)
        else:
            download.name = path.name
            self._finish(guid, f"({size} bytes) is saved in your folder: see browser_files.")

    def _finish(self, guid: str, outcome: str) -> None:
        download = self._running.pop(guid)
        download.tab.notes.append(f'The download "{download.name}" {outcome}')
        download.tab.activity.end(guid)
        download.tab.changed()
