"""Who a Bot is. No cookie counts here, so no other site can act through a Human's browser."""

from django.db import DatabaseError

from browser_plugin import host
from browser_plugin.engine.errors import BrowserError


async def bearer(authorization: str) -> host.LiveBot:
    scheme, _, token = authorization.strip().partition(" ")
    try:
        if scheme.lower() == "bearer" and (bot := await host.current().authenticate(token.strip())):
            return bot
    except DatabaseError:
        raise BrowserError("unavailable", "The Host's database is away. Try again.") from None
    raise BrowserError(
        "bad_token",
        "Send 'Authorization: Bearer TOKEN' with a Bot's current token. "
        "A Human can make a new one on the Bot's page.",
    )
