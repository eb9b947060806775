import signal
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from audit import export
from audit.queries import Selection


class Command(BaseCommand):
    help = "Writes the audit to standard output, oldest row first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["export"])
        parser.add_argument("--format", choices=export.CONTENT_TYPES, default="jsonl")

    def handle(self, *args: Any, format: str, **options: Any) -> None:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Ends quietly under `| head`.
        sys.stdout.buffer.writelines(export.chunks(Selection(), format))
