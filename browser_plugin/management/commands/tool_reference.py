from typing import Any

from django.core.management.base import BaseCommand

from browser_plugin.tools import catalog, reference


class Command(BaseCommand):
    help = "Prints the tool reference as Markdown."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(reference.markdown(catalog.listing()))
