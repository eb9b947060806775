"""Deleting and adopting a browser profile's data."""

import asyncio

from browser_plugin import host
from browser_plugin.actions.base import ActionError, Actor, action, audit
from browser_plugin.engine.targets import profile_data
from browser_plugin.models import BrowserProfile

_DELETE = {"local": profile_data.delete_local, "container": profile_data.delete_container}


@action
async def delete_profile_data(profile: BrowserProfile, target: str, *, actor: Actor) -> None:
    if target not in _DELETE:
        raise ActionError("Name the Target whose data is to go: local or container.")
    pool = host.current().pool
    async with pool.stopped(profile.name, target):
        await asyncio.to_thread(_DELETE[target], pool.config.profiles / profile.name)
    audit("profile_data_deleted", actor, profile=profile.name, target=target)


@action
async def adopt_volume(profile: BrowserProfile, identity: str, *, actor: Actor) -> None:
    pool = host.current().pool
    async with pool.stopped(profile.name, "container"):
        await asyncio.to_thread(profile_data.adopt, pool.config.profiles / profile.name, identity)
    audit("volume_adopted", actor, profile=profile.name)
