"""Creating Bots, and changing what is on their record."""

import asyncio
import secrets
import shutil
from contextlib import suppress

from django.db import IntegrityError, transaction

from browser_plugin import host, validators
from browser_plugin.actions.base import ActionError, Actor, action, audit, changing
from browser_plugin.authority import refusals
from browser_plugin.authority.grants import Place
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import background
from browser_plugin.host.background import query
from browser_plugin.models import DEFAULT_PROFILE, BrowserProfile, PersonaBot, digest


@action
async def create(
    name: str, *, access: bool = False, profile: str = DEFAULT_PROFILE, actor: Actor
) -> tuple[PersonaBot, str]:
    """Gives the Bot and its token, which is never seen again."""
    name, profile, token = name.strip(), _profile_name(profile), _new_token()
    validators.bot_name(name)
    bot = PersonaBot(name=name, access=access, token_hash=digest(token))
    await query(lambda: _insert(bot, profile))
    audit("bot_created", actor, name, access=access, profile=profile)
    if host.is_running():
        host.current().changes.announce("bots")
    return bot, token


@action
async def set_access(bot: PersonaBot, on: bool, *, actor: Actor) -> None:
    async with changing(bot.pk) as live:
        if live.authority.access != on:
            await query(lambda: _update(bot, access=on))
            audit("access_on" if on else "access_off", actor, live.name)
            live.set_access(on)
        bot.access = on


@action
async def set_profile(bot: PersonaBot, name: str, *, actor: Actor) -> None:
    name = _profile_name(name)
    async with changing(bot.pk) as live:
        if live.profile == name:
            return
        profile = await query(lambda: _profile(name))
        await query(lambda: _update(bot, profile=profile))
        bot.profile = profile
        audit("profile_changed", actor, live.name, profile=name)
        _close_tabs(live)
        live.move(Place(live.host.settings.target, name), refusals.profile_changed())


@action
async def rotate_token(bot: PersonaBot, *, actor: Actor) -> str:
    token = _new_token()
    async with changing(bot.pk) as live:
        await query(lambda: _update(bot, token_hash=digest(token)))
        audit("token_rotated", actor, live.name)
        live.revoke_token(digest(token))
    return token


@action
async def delete(bot: PersonaBot, *, actor: Actor) -> None:
    """Its files go too, or a new Bot of the same name could read them. The audit stays."""
    async with changing(bot.pk) as live:
        await query(lambda: PersonaBot.objects.filter(pk=bot.pk).delete())
        audit("bot_deleted", actor, live.name)
        del live.host.bots[bot.pk]
        live.authority.access = False
        live.revoke_token("")
        live.fire(host.Event.MOVED)
        _close_tabs(live)
    await asyncio.to_thread(shutil.rmtree, live.owner.files, ignore_errors=True)


def _new_token() -> str:
    return "bh_" + secrets.token_urlsafe(32)


def _profile_name(typed: str) -> str:
    name = typed.strip().lower()
    validators.profile_name(name)
    return name


def _profile(name: str) -> BrowserProfile:
    return BrowserProfile.objects.get_or_create(name=name)[0]


def _insert(bot: PersonaBot, profile: str) -> None:
    try:
        with transaction.atomic():
            _profile(DEFAULT_PROFILE)
            bot.profile = _profile(profile)
            bot.save()
            bot.files.mkdir(parents=True, exist_ok=True)
    except IntegrityError:
        raise ActionError(f"A Bot named {bot.name} already exists. Choose another name.") from None


def _update(bot: PersonaBot, **values: object) -> None:
    PersonaBot.objects.filter(pk=bot.pk).update(**values)


def _close_tabs(live: host.LiveBot) -> None:
    """Nobody could see or close them once their Bot has left the profile."""
    if (browser := live.browser) is None:
        return

    async def close(calls: list[asyncio.Event]) -> None:
        for over in calls:
            await over.wait()
        with suppress(BrowserError):
            await browser.close_tabs(live.owner)

    background.spawn(close([call.over for call in live.queued()]))
