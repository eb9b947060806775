"""A Bot's own folder over HTTP, for a Bot on another machine."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import IO, cast

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.views.decorators.csrf import csrf_exempt

from audit import log
from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import LiveBot
from browser_plugin.tools import file_rules
from browser_plugin.web.bot_api import tokens
from browser_plugin.web.files import attachment
from browser_plugin.web.roles import Role, requires

Reply = tuple[HttpResponseBase, dict[str, object]]
Operation = Callable[[HttpRequest, LiveBot, str], Awaitable[Reply]]

_STATUS = {
    "bad_token": 401,
    "access_off": 403,
    "file_not_found": 404,
    "bad_method": 405,
    "file_too_large": 413,
    "folder_full": 413,
    "rate_limited": 429,
    "unavailable": 503,
    log.AuditUnavailable.code: 503,
}


@requires(Role.BOT)
@csrf_exempt
async def files(request: HttpRequest, path: str = "") -> HttpResponseBase:
    try:
        bot = await tokens.bearer(request.headers.get("Authorization", ""))
        if log.full() or not bot.requests.take(time.monotonic()):
            raise BrowserError("rate_limited", "Too many requests. Slow down.")
        return await _audited(*_operation(request.method, path), request, bot, path)
    except (BrowserError, log.AuditUnavailable) as error:
        status = _STATUS.get(error.code, 400)
        return JsonResponse({"code": error.code, "message": error.message}, status=status)


def _operation(method: str | None, path: str) -> tuple[str, Operation]:
    match method, bool(path):
        case "GET", False:
            return "files_list", _list
        case "GET", True:
            return "file_get", _get
        case "PUT", True:
            return "file_put", _put
        case "DELETE", True:
            return "file_delete", _delete
    raise BrowserError("bad_method", "GET the folder, or GET, PUT or DELETE a file in it.")


async def _audited(
    name: str, operation: Operation, request: HttpRequest, bot: LiveBot, path: str
) -> HttpResponseBase:
    entry = log.Entry(name, bot=bot.name)
    outcome, facts = "interrupted", None
    try:
        bot.authority.require_access(bot.page)
        await entry.begin()
        response, facts = await operation(request, bot, path)
        outcome = "ok"
    except (BrowserError, log.AuditUnavailable) as error:
        outcome = error.code
        raise
    finally:
        entry.finish(outcome, summary=facts)
        bot.announce("audit")
    return response


async def _list(request: HttpRequest, bot: LiveBot, path: str) -> Reply:
    most = limits.FOLDER_FILES
    entries = await asyncio.to_thread(file_rules.list_files, bot.owner.files, most + 1)
    listing = {"files": list(map(asdict, entries[:most])), "truncated": len(entries) > most}
    return JsonResponse(listing), {}


async def _get(request: HttpRequest, bot: LiveBot, path: str) -> Reply:
    file = await asyncio.to_thread(file_rules.open_own, bot.owner.files, path)
    size = os.fstat(file.fileno()).st_size
    response = attachment(file, os.path.basename(path))
    response["Content-Length"] = size
    return response, file_rules.facts(path, size)


async def _put(request: HttpRequest, bot: LiveBot, path: str) -> Reply:
    size = await asyncio.to_thread(file_rules.put, bot.owner.files, path, cast(IO[bytes], request))
    return JsonResponse({"path": path, "size": size}, status=201), file_rules.facts(path, size)


async def _delete(request: HttpRequest, bot: LiveBot, path: str) -> Reply:
    await asyncio.to_thread(file_rules.remove, bot.owner.files, path)
    return HttpResponse(status=204), {}
