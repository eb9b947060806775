"""Answering cards, and revoking the rules that answers leave."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from django.db import transaction

from browser_plugin.actions.base import ActionError, Actor, action, audit, changing
from browser_plugin.authority.grants import Place
from browser_plugin.host import LiveBot
from browser_plugin.host.background import query
from browser_plugin.host.cards import Card, Kind, State, settle
from browser_plugin.models import Approval, ApprovalRule, BrowserProfile


class ApprovalClosed(ActionError):
    def __init__(self) -> None:
        super().__init__("This request was already answered or has expired.")


@action
async def allow_once(approval: Approval, *, actor: Actor) -> None:
    async with _open(approval, Kind.AUTHORIZATION) as (bot, card):
        audit("allow_once", actor, bot.name, card.session, **card.scope.place._asdict())
        bot.authority.grants.allow_once(card.session.id, card.scope, str(actor))
        bot.cards.close(card, State.ONCE, str(actor))


@action
async def always_allow(approval: Approval, *, actor: Actor) -> None:
    async with _open(approval, Kind.AUTHORIZATION) as (bot, card):
        place = card.scope.place
        await query(lambda: _store_rule(approval, place, str(actor)))
        audit("always_allow", actor, bot.name, card.session, **place._asdict())
        bot.authority.grants.rules[place] = str(actor)
        bot.reconsider()


@action
async def deny(approval: Approval, *, actor: Actor) -> None:
    async with _open(approval, Kind.AUTHORIZATION) as (bot, card):
        audit("deny", actor, bot.name, card.session, **card.scope.place._asdict())
        bot.cards.close(card, State.DENIED, str(actor))


@action
async def help_done(approval: Approval, *, actor: Actor) -> None:
    async with _open(approval, Kind.HELP) as (bot, card):
        audit("help_done", actor, bot.name, card.session)
        audit("resume", actor, bot.name)
    await bot.resume(str(actor))
    await _shown()


@action
async def help_declined(approval: Approval, *, actor: Actor) -> None:
    async with _open(approval, Kind.HELP) as (bot, card):
        audit("help_declined", actor, bot.name, card.session)
        bot.help_answers[card.session.id] = State.DECLINED
        bot.cards.close(card, State.DECLINED, str(actor))


@action
async def revoke(rule: ApprovalRule, *, actor: Actor) -> None:
    async with changing(rule.bot_id) as bot:
        place = await query(lambda: _delete_rule(rule.pk))
        audit("rule_revoked", actor, bot.name, **place._asdict())
        bot.authority.grants.rules.pop(place, None)
        bot.reconsider()


@asynccontextmanager
async def _open(approval: Approval, kind: Kind) -> AsyncIterator[tuple[LiveBot, Card]]:
    """The live card. The Host is the judge of a race: it closes cards before it stores them."""
    async with changing(approval.bot_id) as bot:
        card = bot.cards.of(approval.session_id, approval.kind)
        if card is None or card.pk != approval.pk:
            await query(lambda: settle(approval.pk, State.EXPIRED))
            raise ApprovalClosed
        if card.kind != kind:
            raise ActionError("This card does not take that answer.")
        yield bot, card
    await _shown()


async def _shown() -> None:
    """Waits for the writes queued so far, so that the page drawn next shows the answer."""
    await query(lambda: None)


def _store_rule(approval: Approval, place: Place, by: str) -> None:
    with transaction.atomic():
        if not settle(approval.pk, State.ALWAYS, by):
            raise ApprovalClosed
        ApprovalRule.objects.get_or_create(
            bot_id=approval.bot_id,
            target=place.target,
            profile=BrowserProfile.objects.get_or_create(name=place.profile)[0],
            defaults={"created_by": by},
        )


def _delete_rule(pk: int) -> Place:
    rule = ApprovalRule.objects.select_related("profile").filter(pk=pk).first()
    if rule is None:
        raise ActionError("This rule was already revoked.")
    rule.delete()
    return Place(rule.target, rule.profile.name)
