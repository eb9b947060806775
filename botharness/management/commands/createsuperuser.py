from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.contrib.auth.models import User

from botharness.people import accounts
from botharness.people.from_a_shell import host_stopped
from browser_plugin.actions.base import COMMAND_LINE
from browser_plugin.web.roles import Role


class Command(createsuperuser.Command):
    help = "Add an administrator with a password. The Host must be stopped."

    def handle(self, *args: Any, **options: Any) -> None:
        with host_stopped("Add people on its People page"):
            super().handle(*args, **options)
            user = User.objects.latest("pk")
            accounts.change(user, [Role.ADMINISTRATOR], active=True, actor=COMMAND_LINE)
