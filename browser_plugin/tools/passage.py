"""One call's way through the gate: Access, Authorization, the Bot's queue, Pause, the action."""

import asyncio
from contextlib import suppress
from pathlib import Path

from audit import log
from audit.redaction import redact_url
from browser_plugin.authority import refusals
from browser_plugin.authority.grants import Grant
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.seat import Seat
from browser_plugin.host import LiveBot
from browser_plugin.host.calls import OpenCall, Stage
from browser_plugin.host.cards import Card, State
from browser_plugin.host.session import LiveSession
from browser_plugin.models import Approval
from browser_plugin.tools import file_rules
from browser_plugin.tools.tool import Kind, Result, Tool


class Passage:
    """It is also the `Call` that the tool is lent."""

    def __init__(self, bot: LiveBot, session: LiveSession, call: OpenCall) -> None:
        self.bot = bot
        self.session = session
        self.call = call
        #: The page that the call found, as opposed to the one that it left.
        self.url = session.url
        self._seat: Seat | None = None
        # One deadline for all of a call's waits on Humans, so that its client does not give up.
        self._patience = asyncio.get_running_loop().time() + bot.host.settings.approval_wait_seconds

    @property
    def seat(self) -> Seat:
        assert self._seat, "An ASIDE call has no seat."
        return self._seat

    async def uploadable(self, path: str) -> Path:
        own, shared = self.bot.owner.files, set(self.bot.shared_folders)
        return await asyncio.to_thread(file_rules.readable, own, shared, path)

    async def run(self, tool: Tool, entry: log.Entry) -> Result:
        with self.call.abortable():
            await self._authorize(tool)
            if tool.kind is Kind.ASIDE:
                self.call.stage = Stage.ASIDE
                await self._record(tool, entry)
                return await tool.run(self)
        # The session has moved on, so a later request for help is a new one.
        if self.bot.help_answers.get(self.session.id) == State.DONE:
            del self.bot.help_answers[self.session.id]
        return await self.in_turn(tool, entry)

    async def wait_for(self, card: Card) -> State:
        page = self.bot.page
        self.session.notify(
            "approval_pending",
            requestId=self.call.request_id,
            kind=card.kind.value,
            page=page,
            message=f"Waiting for a Human to answer at {page}",
        )
        try:
            async with asyncio.timeout_at(self._patience):
                return await card.answer()
        except TimeoutError:
            raise refusals.unanswered(page) from None

    async def in_turn(self, tool: Tool, entry: log.Entry | None = None) -> Result:
        """Runs a tool at the head of the Bot's queue. No `entry` means that the row is stored."""
        call, queue = self.call, self.bot.queue
        call.stage, call.stops_for_pause = Stage.QUEUED, tool.kind is not Kind.OBSERVE
        holding = False
        try:
            with call.abortable():
                self._require_unpaused(tool)
                holding = await queue.acquire()
                if entry:
                    await self._record(tool, entry)
                return await self._in_browser(tool)
        finally:
            if holding:
                try:
                    await self._fall_silent(tool)
                finally:
                    queue.release()

    async def _authorize(self, tool: Tool) -> None:
        bot, authority = self.bot, self.bot.authority
        authority.require_access(bot.page)
        while authority.grants.of(self.session.id) is None:
            # The card is stored, and an address can carry a password or a token.
            wants = redact_url(tool.destination or "").url or tool.name
            card = bot.cards.join(
                Approval.Kind.AUTHORIZATION, self.session, authority.grants.scope, wants
            )
            if await self.wait_for(card) == State.DENIED:
                raise refusals.denied()

    def _check(self, tool: Tool) -> Grant:
        """All that must hold when a tool starts. A per-site policy would go here."""
        authority = self.bot.authority
        authority.require_access(self.bot.page)
        grant = authority.require_grant(self.session.id)
        self._require_unpaused(tool)
        if tool.kind is Kind.ACT:
            authority.require_fresh(self.session.id)
        return grant

    def _require_unpaused(self, tool: Tool) -> None:
        if tool.kind in (Kind.ACT, Kind.LOOK):
            self.bot.authority.require_unpaused()

    async def _record(self, tool: Tool, entry: log.Entry) -> None:
        try:
            await entry.begin(actor=self._check(tool).by)
        except log.AuditUnavailable as error:
            raise BrowserError(error.code, error.message) from None

    async def _in_browser(self, tool: Tool) -> Result:
        bot = self.bot
        async with bot.host.pool.use(bot.profile) as browser:
            # Storing the row and starting the browser both took time.
            self._check(tool)
            self.call.stage = Stage.RUNNING
            seat = self._seat = browser.seat(bot.owner, self.session.id)
            self.url, epoch = seat.url, bot.authority.freshness.epoch
            try:
                result = await tool.run(self)
            except BrowserError as error:
                # That a page is frozen is all there is to see, and only an action can replace it.
                if error.code == "timeout":
                    self._count_observation(tool, epoch)
                raise
            finally:
                self.session.url = seat.url
        self._count_observation(tool, epoch)
        return result

    def _count_observation(self, tool: Tool, began_in: int) -> None:
        if tool.kind is Kind.OBSERVE and self.call.abortion is None:
            self.bot.authority.freshness.observed(self.session.id, began_in)

    async def _fall_silent(self, tool: Tool) -> None:
        """The next call must not start while an aborted one's input is still on its way."""
        cut_short = self.call.abortion and self.call.stage is Stage.RUNNING
        if cut_short and tool.kind is Kind.ACT and (browser := self.bot.browser):
            with suppress(BrowserError):
                await browser.quiesce(self.bot.owner)
