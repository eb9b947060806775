"""For the commands that could let a shell in as a Human."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import CommandError

from botharness import running


@contextmanager
def host_stopped(advice: str) -> Iterator[None]:
    try:
        with running.only_host(wait=0):
            yield
    except running.AlreadyRunning:
        raise CommandError(f"The Host is running. {advice}, or stop the Host first.") from None
