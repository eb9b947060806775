from typing import Any

from django.contrib.auth.management.commands import changepassword

from audit import log
from botharness.people.from_a_shell import host_stopped
from browser_plugin.actions.base import COMMAND_LINE


class Command(changepassword.Command):
    help = "Set a person's password. The Host must be stopped."

    def handle(self, *args: Any, **options: Any) -> str:
        with host_stopped("Change the password on its account page"):
            outcome = super().handle(*args, **options)
        log.decision("password_set", actor=COMMAND_LINE, summary={"user": options["username"]})
        return outcome or ""
