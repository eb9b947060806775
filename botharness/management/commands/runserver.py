from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError


class Command(BaseCommand):
    help = "The same as `serve`: pages cannot work without the Host that owns the browsers."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("addrport", nargs="?", default="8000", help="PORT or HOST:PORT")
        parser.add_argument("--noreload", action="store_true", help="it never reloads")

    def handle(self, *args: Any, addrport: str, **options: Any) -> None:
        host, _, port = addrport.rpartition(":")
        if not port.isdecimal():
            raise CommandError(f"{addrport!r} is not PORT or HOST:PORT.")
        call_command("serve", host=host or "127.0.0.1", port=int(port))
