"""Sharing a folder of the Host's machine with a Bot."""

import asyncio
from pathlib import Path

from browser_plugin.actions.base import Actor, action, audit, changing
from browser_plugin.host.background import query
from browser_plugin.models import PersonaBot, SharedFolder
from browser_plugin.tools import file_rules


@action
async def share(bot: PersonaBot, path: str, *, actor: Actor) -> SharedFolder:
    folder = await asyncio.to_thread(file_rules.shareable, path)
    async with changing(bot.pk) as live:
        shared, _ = await query(
            lambda: SharedFolder.objects.get_or_create(bot_id=bot.pk, path=str(folder))
        )
        audit("folder_shared", actor, live.name, folder=shared.pk)
        live.shared_folders.add(folder)
        live.announce("entry")
    return shared


@action
async def unshare(shared: SharedFolder, *, actor: Actor) -> None:
    async with changing(shared.bot_id) as live:
        deleted, _ = await query(lambda: SharedFolder.objects.filter(pk=shared.pk).delete())
        if deleted:
            audit("folder_unshared", actor, live.name, folder=shared.pk)
            live.shared_folders.discard(Path(shared.path))
            live.announce("entry")
