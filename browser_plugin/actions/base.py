"""What every action shares."""

import asyncio
import functools
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, ParamSpec, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db import DatabaseError

from audit import log
from browser_plugin import host
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import background
from browser_plugin.host.session import LiveSession
from browser_plugin.models import PersonaBot

P = ParamSpec("P")
T = TypeVar("T")

Actor = AbstractBaseUser | AnonymousUser | str
COMMAND_LINE = "command line"


class ActionError(Exception):
    """The change was not made. The message tells the Human why."""


def action(change: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Runs a change to its end even if the Human's request is cancelled half way."""

    @functools.wraps(change)
    async def whole(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await asyncio.shield(background.spawn(change(*args, **kwargs)))
        except ValidationError as error:
            raise ActionError(" ".join(error.messages)) from None
        except BrowserError as error:
            raise ActionError(error.message) from None
        except PersonaBot.DoesNotExist:
            raise ActionError("This Bot has been deleted.") from None
        except DatabaseError as error:
            raise ActionError(
                "The change could not be stored, so nothing changed. "
                "Check the database and its disk, then try again."
            ) from error

    return whole


@asynccontextmanager
async def changing(bot_id: int) -> AsyncIterator[host.LiveBot]:
    """The live Bot, while no other stored change is under way."""
    running = host.current()
    async with running.changing:
        yield await running.bot(PersonaBot(pk=bot_id))


def audit(
    event: str,
    actor: Actor,
    bot: str = "",
    session: LiveSession | None = None,
    /,
    **summary: object,
) -> None:
    log.decision(
        event,
        actor=str(actor),
        bot=bot,
        session=session.id if session else "",
        root_role=session.root_role if session else "",
        summary=summary,
    )
    if host.is_running():
        host.current().changes.announce("audit", bot)
