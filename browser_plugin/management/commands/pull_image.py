from typing import Any

from django.core.management import BaseCommand, CommandError

from browser_plugin.actions import targets_image
from browser_plugin.actions.base import COMMAND_LINE
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host.state import target_config
from browser_plugin.management.progress import show_progress
from browser_plugin.models import Installation


class Command(BaseCommand):
    help = "Pulls the Container target's image."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        config = target_config(Installation.load())
        self.stdout.write(f"Pulling {config.container_image}")
        try:
            targets_image.pull(
                config, lambda done: show_progress("Pulling", done), actor=COMMAND_LINE
            )
        except BrowserError as error:
            raise CommandError(error.message) from None
        self.stdout.write("The image is ready. `botharness doctor` can now check it.")
