"""The base of every socket that a Human opens."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie

from browser_plugin.web import origins
from browser_plugin.web.roles import Role, roles_of

SIGNED_OUT = 4401
#: For what nothing announces: a session that expires, or a change from the command line.
RECHECK_SECONDS = 5

_open: set["HumanConsumer"] = set()


class HumanConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """`connect` runs only for a signed-in Human who holds `role`, on one of our own pages."""

    role: ClassVar[Role]
    channel_layer_alias: str | None = None

    user: User
    roles: frozenset[Role]
    session_key: str
    revoked = False

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self._loop = asyncio.get_running_loop()
        self._revocation = asyncio.Event()
        if not await self._admit({k.decode(): v.decode("latin1") for k, v in scope["headers"]}):
            await send({"type": "websocket.close"})
            return
        _open.add(self)
        watch = asyncio.create_task(self._close_when_revoked())
        try:
            await super().__call__(scope, receive, send)
        finally:
            watch.cancel()
            _open.discard(self)

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels' own dispatch first queues for the process's one sync thread.
        if not (self.revoked and message["type"] == "websocket.receive"):
            await getattr(self, get_handler_name(message))(message)

    def revoke(self) -> None:
        """Take no more input, and close. Safe from any thread."""
        self.revoked = True
        self._loop.call_soon_threadsafe(self._revocation.set)

    async def _admit(self, headers: dict[str, str]) -> bool:
        host, origin = headers.get("host", ""), headers.get("origin", "")
        cookies = parse_cookie(headers.get("cookie", ""))
        self.session_key = cookies.get(settings.SESSION_COOKIE_NAME, "")
        if not (origins.host_is_ours(host) and origins.origin_is_ours(origin, host)):
            return False
        return await self._holds_role()

    async def _holds_role(self) -> bool:
        load = database_sync_to_async(_signed_in, thread_sensitive=False)
        if not (human := await load(self.session_key)):
            return False
        self.user, self.roles = human
        return self.role in self.roles

    async def _close_when_revoked(self) -> None:
        with suppress(Exception):  # A sign-in that cannot be checked counts as ended.
            while not await _is_set_within(self._revocation, RECHECK_SECONDS):
                if not await self._holds_role():
                    break
        self.revoked = True
        await self.close(SIGNED_OUT)


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()


def _signed_in(session_key: str) -> tuple[User, frozenset[Role]] | None:
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = auth.get_user(request)
    return (user, roles_of(user)) if isinstance(user, User) else None


def revoke_where(matches: Callable[[HumanConsumer], bool]) -> None:
    for socket in filter(matches, list(_open)):
        socket.revoke()
