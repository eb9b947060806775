import asyncio
import socket
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandError

from botharness import address, running
from botharness.client.demo import play
from botharness.management.commands import serve
from browser_plugin.actions import demo
from browser_plugin.actions.base import COMMAND_LINE, ActionError
from browser_plugin.host.background import query
from browser_plugin.models import PersonaBot


class Command(serve.Command):
    help = "Run a scripted Bot on a practice site. If no Host is running, run one too."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with running.only_host(wait=0):
                pass
        except running.AlreadyRunning:
            with suppress(KeyboardInterrupt):
                asyncio.run(self._join(*running.last_address()))
        else:
            super().handle(*args, **options)

    async def _join(self, host: str, port: int) -> None:
        bot, token = await _create_bot()
        self.stdout.write(await _invitation(bot, host, port))
        self.stdout.flush()
        await play(address.direct_url(host, port), token)
        self.stdout.write("The demo is over.")

    async def _serve(self, host: str, listener: socket.socket, greeting: str) -> None:
        bot, token = await _create_bot()
        port = listener.getsockname()[1]
        playing = asyncio.create_task(play(address.direct_url(host, port), token))
        try:
            greeting += f"\n\n{await _invitation(bot, host, port)}"
            await super()._serve(host, listener, greeting)
        finally:
            playing.cancel()


async def _create_bot() -> tuple[PersonaBot, str]:
    try:
        return await demo.create_bot(actor=COMMAND_LINE)
    except ActionError as error:
        raise CommandError(str(error)) from None


async def _invitation(bot: PersonaBot, host: str, port: int) -> str:
    page = await query(lambda: address.base_url(host, port)) + bot.get_absolute_url()
    return f"The Bot {bot.name} is waiting for you at {page}\nCtrl+C ends the demo."
