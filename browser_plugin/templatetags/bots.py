"""What every page's sidebar needs, whichever view renders it."""

from collections import Counter
from typing import Any, NamedTuple
from zlib import crc32

from django import template

from browser_plugin import host
from browser_plugin.models import Approval, PersonaBot

register = template.Library()


class Listed(NamedTuple):
    name: str
    state: str
    waiting: int


@register.simple_tag
def sidebar() -> dict[str, Any]:
    """Bots that wait for a Human come first, so that a long list hides none of them."""
    pending = Approval.objects.filter(state=Approval.State.PENDING).order_by("pk")
    cards = list(pending.values("pk", "kind", "bot__name"))
    waiting = Counter(card["bot__name"] for card in cards)
    bots = [
        Listed(bot.name, _state(bot), waiting[bot.name])
        for bot in PersonaBot.objects.only("name", "access")
    ]
    return {"bots": sorted(bots, key=lambda bot: not bot.waiting), "cards": cards}


def _state(bot: PersonaBot) -> str:
    connected, paused = host.glance(bot)
    return "paused" if paused else "connected" if connected else "offline"


@register.filter
def hue(name: str) -> int:
    """One of the stylesheet's six avatar colours, always the same for a name."""
    return crc32(name.encode()) % 6
