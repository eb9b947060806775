import asyncio
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from botharness import address, running
from browser_plugin.actions import settings
from browser_plugin.actions.base import COMMAND_LINE, ActionError
from browser_plugin.models import Installation


class Command(BaseCommand):
    help = "Show every setting, show one, or set one while no Host runs."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("key", nargs="?", help=", ".join(Installation.keys()))
        parser.add_argument("value", nargs="?", help="the new value; '' empties it")

    def handle(self, *args: Any, key: str | None, value: str | None, **options: Any) -> None:
        try:
            if key is None:
                self._show(Installation.load(), *Installation.keys())
            elif value is None:
                self.stdout.write(_shown(Installation.load(), settings.require_key(key)))
            else:
                self._set(settings.require_key(key), value)
        except ActionError as error:
            raise CommandError(error) from None

    def _show(self, stored: Installation, *keys: str) -> None:
        for key in keys:
            self.stdout.write(f"{key} = {_shown(stored, key)}".rstrip())

    def _set(self, key: str, value: str) -> None:
        try:
            with running.only_host(wait=0):
                self._show(asyncio.run(settings.change({key: value}, actor=COMMAND_LINE)), key)
        except running.AlreadyRunning:
            page = address.base_url(*running.last_address()) + "/settings/"
            raise CommandError(
                f"A Host is running. Change this on its settings page, {page}, or stop it first."
            ) from None


def _shown(stored: Installation, key: str) -> str:
    value = getattr(stored, key)
    return str(value).lower() if isinstance(value, bool) else str(value)
