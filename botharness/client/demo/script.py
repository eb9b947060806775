"""The demo Bot: it shops, asks a Human to sign in, and finishes the order. It runs no model."""

import asyncio
from contextlib import suppress
from typing import Any

from botharness.client import Client, ClientError, Result
from botharness.client.demo import shop

#: In seconds: slow enough for a newcomer to follow, and to find the Open button first.
STEP, HEAD_START = 1.0, 4.0

GREETING = (
    "Hello! I am a script, here to show you around. I would like to order some stationery from "
    "a practice shop on this machine. May I use the browser?"
)
WATCH = "Thank you. Press Open, in the Browser panel, to watch me fill the basket."
HELP = (
    "The shop wants a sign-in, and passwords are yours, not mine. Please sign in as "
    f"{shop.USER} with the password {shop.PASSWORD}, then press Done."
)
FINISHED = (
    "The order is placed, and I never saw what you typed. Every step of mine, and each of your "
    "decisions, is now in the Audit. When you are ready, create a Bot for an agent of your own."
)


class Stopped(Exception):
    pass


class Shopper:
    def __init__(self, client: Client) -> None:
        self.client = client

    async def order(self, site: str) -> None:
        await self.client.send_message(GREETING)
        await self.call("browser_open", url=site)
        await self.client.send_message(WATCH)
        await asyncio.sleep(HEAD_START)
        await self.use("browser_click", "button", "Add Dot-grid notebook")
        await self.use("browser_click", "button", "Add Brass pencil")
        await self.use("browser_click", "link", "Check out")
        page = await self.call("browser_observe")
        while not page.controls("button", "Place order"):
            page = await self.call("browser_ask_human", reason=HELP)
        await self.use(
            "browser_type", "textbox", "Note for the courier", text="Leave it at the desk"
        )
        await self.use("browser_click", "button", "Place order")
        if shop.THANKS not in (await self.call("browser_observe")).text:
            raise Stopped("the shop did not confirm the order.")
        await self.client.send_message(FINISHED)

    async def use(self, tool: str, role: str, name: str, **arguments: Any) -> None:
        """A Human may take over at any step. A call that was refused for that did nothing."""
        while True:
            await asyncio.sleep(STEP)
            page = await self.call("browser_observe")
            if not page.controls(role, name):
                raise Stopped(f"I cannot find “{name}” on this page.")
            result = await self.client.call(tool, ref=page.ref(role, name), **arguments)
            if result.code == "paused":
                await self.client.notification("notifications/resumed")
            elif result.code not in ("observe_first", "stale_ref"):
                _checked(result)
                return

    async def call(self, tool: str, **arguments: Any) -> Result:
        """Waits for a Human for as long as they take."""
        while (result := await self.client.call(tool, **arguments)).code in _WAITING:
            if result.code == "paused":
                await self.client.notification("notifications/resumed")
            elif result.code == "observe_first":
                await self.client.call("browser_observe")
        return _checked(result)


_WAITING = ("approval_timeout", "paused", "observe_first")
_ANSWERS = {
    "denied": "you said no, so I opened nothing.",
    "declined": "I cannot sign in by myself.",
}


def _checked(result: Result) -> Result:
    if result.code:
        raise Stopped(_ANSWERS.get(result.code, result.text))
    return result


async def play(url: str, token: str) -> None:
    """Ends with the story, or as soon as the Bot or its Host is gone."""
    with suppress(ClientError), shop.serving() as site:
        async with Client(url, token, label="Demo") as client:
            try:
                await Shopper(client).order(site)
            except Stopped as reason:
                await client.send_message(
                    f"I have stopped: {reason} `botharness demo` starts anew."
                )
