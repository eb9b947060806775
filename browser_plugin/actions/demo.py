"""A new Bot for the demo to play."""

from itertools import count

from browser_plugin.actions import bots
from browser_plugin.actions.base import ActionError, Actor, action
from browser_plugin.host.background import query
from browser_plugin.models import Installation, PersonaBot

NAME = "demo"


@action
async def create_bot(*, actor: Actor) -> tuple[PersonaBot, str]:
    """Never one that exists, and on a browser profile apart from the Human's real sign-ins."""
    if (await query(Installation.load)).target != "local":
        raise ActionError(
            "The demo's practice site is on this machine, which a container cannot reach. "
            "Switch the Target to Local in the settings, and try again."
        )
    return await bots.create(await query(_free_name), access=True, profile=NAME, actor=actor)


def _free_name() -> str:
    names = (f"{NAME}-{number}" if number > 1 else NAME for number in count(1))
    return next(name for name in names if not PersonaBot.objects.filter(name__iexact=name).exists())
