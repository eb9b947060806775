"""The Human's view of a Bot's files. Pages chose their content, so none is ever shown inline."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import PurePosixPath
from typing import BinaryIO

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError
from browser_plugin.tools import file_rules
from browser_plugin.web.pages import find_bot, render
from browser_plugin.web.roles import HumanRequest, Role, requires

IN_THE_ENTRY = 8


@requires(Role.OPERATOR)
@require_safe
async def listing(request: HumanRequest, name: str) -> HttpResponse:
    bot = await find_bot(name)
    found = await asyncio.to_thread(file_rules.list_files, bot.files)
    in_entry = bool(request.headers.get("HX-Request"))
    shown = found[:IN_THE_ENTRY] if in_entry else found
    context = {"bot": bot, "files": shown, "total": len(found), "more": len(found) > len(shown)}
    return await render(request, "bots/_files.html" if in_entry else "bots/files.html", context)


@requires(Role.OPERATOR)
@require_safe
async def download(request: HumanRequest, name: str, relative: str) -> StreamingHttpResponse:
    bot = await find_bot(name)
    try:
        file = await asyncio.to_thread(file_rules.open_own, bot.files, relative)
    except BrowserError:
        raise Http404 from None
    return attachment(file, PurePosixPath(relative).name)


def attachment(file: BinaryIO, name: str) -> StreamingHttpResponse:
    """Django's FileResponse would read the whole file into memory on an ASGI server."""
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": content_disposition_header(True, name),
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return StreamingHttpResponse(_chunks(file), headers=headers)


async def _chunks(file: BinaryIO) -> AsyncIterator[bytes]:
    with file:
        while chunk := await asyncio.to_thread(file.read, limits.MIB):
            yield chunk
