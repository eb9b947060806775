from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.core.management.base import BaseCommand

from botharness import address, running
from botharness.people import accounts, links
from botharness.people.from_a_shell import host_stopped


class Command(BaseCommand):
    help = "Print a single-use sign-in link for the first administrator."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, help="the Host's port; by default, its last one")

    def handle(self, *args: Any, port: int | None, **options: Any) -> None:
        guard = host_stopped("A password exists, so sign in with that")
        with guard if accounts.any_password() else nullcontext():
            user = links.first_administrator()
            path = links.make(user, actor=links.COMMAND_LINE)
        host, last_port = running.last_address()
        self.stdout.write(
            f"Sign in as {user} with this link, once, within {links.LIFETIME.seconds // 60} "
            f"minutes:\n{address.base_url(host, port or last_port)}{path}"
        )
