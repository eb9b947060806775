"""The cards that wait for a Human in one Bot's DM: at most one of each kind for a session."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from browser_plugin import limits
from browser_plugin.authority.grants import Scope
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import background
from browser_plugin.host.dm import DirectMessages
from browser_plugin.host.session import LiveSession
from browser_plugin.models import Approval, Message, PersonaBot, Session

Kind = Approval.Kind
State = Approval.State


@dataclass(eq=False)
class Card:
    kind: Kind
    session: LiveSession
    scope: Scope
    pk: int | None = None
    state: State = State.PENDING
    closed: asyncio.Event = field(default_factory=asyncio.Event)

    async def answer(self) -> State:
        await self.closed.wait()
        # A card that expires for any other reason has had its calls aborted.
        if self.state == State.EXPIRED:
            raise BrowserError("unavailable", "The Host could not store the card. Try again.")
        return self.state


class Cards:
    def __init__(self, bot: PersonaBot, dm: DirectMessages, changed: Callable[[], None]) -> None:
        self._bot = bot
        self._dm = dm
        self._changed = changed
        self._open: dict[tuple[str, str], Card] = {}

    def of(self, session_id: str, kind: str) -> Card | None:
        return self._open.get((session_id, kind))

    def pending(self, kind: Kind | None = None) -> list[Card]:
        return [card for card in self._open.values() if kind in (None, card.kind)]

    def join(self, kind: Kind, session: LiveSession, scope: Scope, detail: str) -> Card:
        """The session's open card of this kind, posted now if there is none."""
        if card := self.of(session.id, kind):
            return card
        if len(self._open) >= limits.OPEN_CARDS:
            raise BrowserError(
                "too_many_cards",
                f"{limits.OPEN_CARDS} cards of this Bot already wait for a Human. "
                "Try again when some are answered, or close sessions that you no longer need.",
            )
        self._dm.spend()
        card = self._open[session.id, kind] = Card(kind, session, scope)
        stored = background.store(lambda: self._insert(card, detail[: limits.REASON_CHARS]))
        stored.add_done_callback(lambda _: self._show(card, stored))
        return card

    def close(self, card: Card, state: State, by: str = "") -> None:
        if card.closed.is_set():
            return
        del self._open[card.session.id, card.kind]
        card.state = state
        card.closed.set()
        stored = background.store(lambda: settle(card.pk, state, by))
        stored.add_done_callback(lambda _: self._changed())

    def _show(self, card: Card, stored: asyncio.Future[object]) -> None:
        if stored.exception():
            self.close(card, State.EXPIRED)
        self._changed()

    def _insert(self, card: Card, detail: str) -> None:
        target, profile = card.scope.place
        with transaction.atomic():
            approval = Approval.objects.create(
                bot=self._bot,
                session=stored_session(self._bot, card.session),
                kind=card.kind,
                target=target,
                profile=profile,
                detail=detail.replace("\0", ""),
            )
            Message.objects.create(
                bot=self._bot, sender=Message.Sender.BOT, author=self._bot.name, approval=approval
            )
            # Inside the transaction, so that it is known before any Human can see the card.
            card.pk = approval.pk


def settle(pk: int | None, state: State, by: str = "") -> bool:
    """Stores a card's answer, unless it already has one."""
    pending = Approval.objects.filter(pk=pk or 0, state=State.PENDING)
    return bool(pending.update(state=state, decided_by=by, decided_at=timezone.now()))


def stored_session(bot: PersonaBot, session: LiveSession) -> Session:
    values = {"bot": bot, "root_role": session.root_role, "label": session.label}
    return Session.objects.get_or_create(id=session.id, defaults=values)[0]
