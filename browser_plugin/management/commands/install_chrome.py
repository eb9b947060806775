import asyncio
from typing import Any

from django.core.management import BaseCommand, CommandError

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.targets.local import LocalTarget
from browser_plugin.host.state import target_config
from browser_plugin.management.progress import show_progress
from browser_plugin.models import Installation


class Command(BaseCommand):
    help = "Prints the Local target's Chrome, after installing one if this machine has none."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        target = LocalTarget(target_config(Installation.load()))
        try:
            asyncio.run(target.prepare(show_progress))
        except BrowserError as error:
            raise CommandError(error.message) from None
        self.stdout.write(str(target.chrome()))
