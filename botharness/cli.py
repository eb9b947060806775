"""The `botharness` command: Django's management commands, on a prepared home."""

import os
import sys
from importlib.metadata import version

from botharness.starting import without_collecting

USAGE = """\
usage: botharness COMMAND [--help]

  serve        Run the Host, and print a sign-in link
  demo         Watch a scripted Bot at work
  login-link   Print a new sign-in link
  bot          Add, list, export or import Bots
  config       Show or change a setting
  audit        Export the audit
  mcp          Be the MCP server of one Bot's agent
  doctor       Check Chrome, Docker and Redis
  worker       Run a Celery worker

`botharness help` lists every command, Django's included."""

# Django, Celery and Daphne read these by themselves, but they belong to the user's own projects.
FOREIGN_VARIABLES = ("DJANGO_", "CELERY_", "ASGI_THREADS")
# Django's documented way to script `createsuperuser`, which alone reads it.
SCRIPTED_SUPERUSER = "DJANGO_SUPERUSER_"
# These need no tables, or describe the databases as they are.
WITHOUT_MIGRATING = {"help", "makemigrations", "showmigrations", "sqlmigrate"}


def main() -> None:
    match sys.argv[1:]:
        case [] | ["-h" | "--help"]:
            print(USAGE)
        case ["--version"]:
            print(version("botharness"))
        case ["mcp", *_]:
            from botharness.client import mcp_bridge

            mcp_bridge.main()
        case [command, *arguments]:
            _manage(command.replace("-", "_"), arguments)


def use_own_settings() -> None:
    for name in [name for name in os.environ if name.startswith(FOREIGN_VARIABLES)]:
        if not name.startswith(SCRIPTED_SUPERUSER):
            del os.environ[name]
    os.environ["DJANGO_SETTINGS_MODULE"] = "botharness.settings"


def _manage(command: str, arguments: list[str]) -> None:
    with without_collecting():
        from django.core.management import execute_from_command_line

        os.umask(0o077)
        use_own_settings()
        _set_up()
        if command not in WITHOUT_MIGRATING:
            _migrate()
    execute_from_command_line(["botharness", command, *arguments])


def _set_up() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    from botharness import home

    try:
        home.secret_key(home.prepare())
    except OSError as error:
        sys.exit(f"The home cannot be used: {error}. Set BOTHARNESS_HOME to a folder of your own.")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def _migrate() -> None:
    from django.db import DatabaseError

    from botharness import address, databases

    try:
        databases.migrate()
        address.apply_stored()
    except DatabaseError as error:
        sys.exit(
            f"A database cannot be opened: {str(error).strip()}\nCheck the home's disk, or "
            "BOTHARNESS_DATABASE_URL and BOTHARNESS_AUDIT_DATABASE_URL if they are set."
        )
