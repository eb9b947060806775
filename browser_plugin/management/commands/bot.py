import asyncio
import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from browser_plugin import limits
from browser_plugin.actions import bots, transfer
from browser_plugin.actions.base import COMMAND_LINE, ActionError
from browser_plugin.models import DEFAULT_PROFILE, PersonaBot


class Command(BaseCommand):
    help = "Add, list, export or import Bots."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        add = verbs.add_parser("add", help="create a Bot and print its token")
        add.add_argument("name")
        add.add_argument("--access", action="store_true", help="turn Browser Access on")
        add.add_argument("--profile", default=DEFAULT_PROFILE, help="its browser profile")
        verbs.add_parser("list", help="list the Bots")
        verbs.add_parser("export", help="print a Bot as JSON").add_argument("name")
        restore = verbs.add_parser("import", help="create a Bot from an export")
        restore.add_argument("file", help="the export, or - for standard input")

    def handle(self, *args: Any, verb: str, **options: Any) -> None:
        try:
            getattr(self, f"_{verb}")(**options)
        except ActionError as error:
            raise CommandError(error) from None

    def _add(self, name: str, access: bool, profile: str, **_: Any) -> None:
        creation = bots.create(name, access=access, profile=profile, actor=COMMAND_LINE)
        self._created(*asyncio.run(creation))

    def _list(self, **_: Any) -> None:
        found = list(PersonaBot.objects.select_related("profile"))
        if not found:
            self.stderr.write("No Bots yet. Create one with `botharness bot add NAME`.", str)
        width = max((len(bot.name) for bot in found), default=0)
        for bot in found:
            self.stdout.write(f"{bot.name:{width}}  access {_on(bot):3}  profile {bot.profile}")

    def _export(self, name: str, **_: Any) -> None:
        bot = PersonaBot.objects.filter(name__iexact=name.strip()).first()
        if bot is None:
            raise CommandError(f"There is no Bot named {name}. `botharness bot list` names them.")
        self.stdout.write(json.dumps(transfer.export(bot), indent=2))

    def _import(self, file: str, **_: Any) -> None:
        try:
            with Path("/dev/stdin" if file == "-" else file).open("rb") as export:
                data = export.read(limits.EXPORT_BYTES + 1)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        self._created(*asyncio.run(transfer.import_bot(data, actor=COMMAND_LINE)))

    def _created(self, bot: PersonaBot, token: str) -> None:
        self.stdout.write(
            f"Created {bot.name}, with Browser Access {_on(bot)}, on profile {bot.profile}.\n"
            f"Its token is shown only this once:\n{token}"
        )


def _on(bot: PersonaBot) -> str:
    return "on" if bot.access else "off"
