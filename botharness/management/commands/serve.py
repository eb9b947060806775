import asyncio
import os
import signal
import socket
import sys
from argparse import ArgumentParser
from typing import Any

import uvloop
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from botharness import address, running
from botharness.people import links
from botharness.starting import without_collecting
from browser_plugin import host as live

#: How long a thread that renders a page or an export may keep the loop waiting, in seconds. A call
#: wakes the loop a dozen times, so Python's own 5 ms would double it.
SWITCH_INTERVAL = 0.0002
NAME_IT = (
    "Other machines are refused until the Host knows the address that they use: stop it, and run "
    "`botharness config public_url http://NAME:PORT`.\n"
)


class Command(BaseCommand):
    help = "Run the Host, and print a single-use sign-in link."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--port", default=8000, type=int, help="0 picks a free one")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        host = host.strip(" []")
        try:
            with running.only_host(), _listen(host, port) as listener:
                self._run(host, listener)
        except running.AlreadyRunning:
            raise CommandError(
                f"A Host is already running on this data ({settings.HOME}). Stop it first, or "
                "give this one a BOTHARNESS_HOME, and a database, of its own."
            ) from None

    def _run(self, host: str, listener: socket.socket) -> None:
        port = listener.getsockname()[1]
        address.listen_on(host)
        running.note_address(host, port)
        base = address.base_url(host, port)
        link = base + links.make(links.first_administrator(), actor=links.HOST_START)
        nameless = host in address.EVERY_ADDRESS and base == address.direct_url(host, port)
        greeting = (
            f"BotHarness Browser is ready at {base}\n{NAME_IT if nameless else ''}"
            f"Sign in with this link, once, within {links.LIFETIME.seconds // 60} minutes:\n{link}"
        )
        uvloop.run(self._serve(host, listener, greeting))

    async def _serve(self, host: str, listener: socket.socket, greeting: str) -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        with without_collecting():
            from botharness import asgi, server

        port = listener.getsockname()[1]
        async with live.running(host=host, port=port), server.serving(asgi.application, listener):
            sys.setswitchinterval(SWITCH_INTERVAL)
            self.stdout.write(greeting)
            self.stdout.flush()
            await stop.wait()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, OverflowError) as error:
        reason = os.strerror(n) if (n := getattr(error, "errno", 0) or 0) > 0 else error
        raise CommandError(
            f"Cannot listen on {host}:{port}: {reason}. Choose another with --host or --port."
        ) from None
    listener.setblocking(False)
    return listener
