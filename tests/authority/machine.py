"""Interleaves all that Humans and a Bot can do, and judges each tool that the gate lets run."""

import asyncio
import itertools
from contextlib import suppress

from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
)

from audit import log
from browser_plugin.actions import approvals, bots, control, settings
from browser_plugin.actions.base import ActionError
from browser_plugin.host import Host, background
from browser_plugin.models import Approval, ApprovalRule, Installation
from browser_plugin.tools.tool import Result
from browser_plugin.web.bot_api.methods import Methods
from browser_plugin.web.bot_api.rpc import Request
from tests.authority import stage
from tests.authority.model import ACTION, CALLS, FILES, OBSERVATION, Model
from tests.support.host import PATIENCE

HUMAN = {"actor": "human"}
slots = st.integers(0, 1)
numbers = itertools.count(1)
violations = []


def amid_calls(**strategies):
    """A rule that may come while a call is under way, and may have one right behind it."""
    some_call = st.none() | st.tuples(slots, st.sampled_from([ACTION, ACTION, *CALLS]))

    def declare(change):
        def step(self, before, after, **drawn):
            if before:
                self.call(*before, hold=True)
            change(self, **drawn)
            self.nothing_ran_that_may_not()
            if after:
                self.holding.clear()
                for *_, finish in self.running.values():
                    finish.set()
                self.call(*after)

        step.__name__ = change.__name__
        return rule(before=some_call, after=some_call, **strategies)(step)

    return declare


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        Machine.current = self
        self.loop = asyncio.new_event_loop()
        Installation.objects.all().delete()
        Host.running = Host(Installation.load(), "", 0, stage.Pool)
        self.record, _ = self.do(bots.create(f"bot{next(numbers)}", access=True, **HUMAN))
        self.live = self.do(Host.running.bot(self.record))
        self.model, self.void_cards, self.found = Model(), set(), []
        self.calls, self.running, self.holding = {}, {}, set()
        self.sockets = [self.do(self.connect()), self.do(self.connect())]

    def do(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, PATIENCE))

    def teardown(self):
        self.do(bots.delete(self.record, **HUMAN))
        self.settle()
        for task in (tasks := asyncio.all_tasks(self.loop)):
            task.cancel()
        self.do(asyncio.wait([self.loop.create_task(asyncio.sleep(0)), *tasks]))
        self.loop.close()

    async def connect(self, resume=None):
        socket = Methods(self.live, stage.Socket())
        socket.request(Request(0, "session/open", {"role": "assignment", "resume": resume}))
        return socket

    async def run_tool(self, tool, passage):
        """Stands in for the page's side of every tool."""
        session, number, model = passage.session.id, passage.call.request_id, self.model
        self.found += model.faults(tool, session, number)
        if tool == ACTION and session in model.must_observe:
            self.found.append("before a fresh observation")
        if tool != FILES and any(other != FILES for other, *_ in self.running.values()):
            self.found.append("out of turn")
        resumes, finish = model.resumes, asyncio.Event()
        self.running[number] = tool, session, finish
        try:
            if number in self.holding:
                await finish.wait()
        finally:
            del self.running[number]
        if tool == OBSERVATION and resumes == model.resumes:
            model.must_observe.discard(session)
        return Result("")

    def settle(self):
        """Runs until every call has ended or is held."""

        async def one_round():
            before = len(self.live.calls), set(self.running)
            for _ in range(2):
                log.flush()
                await background.query(lambda: None)
                for _ in range(6):
                    await asyncio.sleep(0)
            return before != (len(self.live.calls), set(self.running))

        while self.do(one_round()):
            pass

    def end_calls(self, slot=None):
        self.model.dead |= {number for number, of in self.calls.items() if slot in (None, of)}

    def raise_scope(self, action):
        cards = set(Approval.objects.filter(bot=self.record).values_list("pk", flat=True))
        self.do(action)
        self.void_cards |= cards
        self.model.allowed_once.clear()
        self.end_calls()

    def hand_back(self, action):
        was_paused, self.model.paused = self.model.paused, False
        if was_paused:
            self.model.must_observe |= {socket.session.id for socket in self.sockets}
            self.model.resumes += 1
        self.do(action)

    @initialize(start=st.sampled_from(["once", "always", "auto", "nothing"]))
    def begin(self, start):
        if start == "auto":
            self.set_auto_allow(None, None, on=True)
        elif start != "nothing":
            self.call(0, FILES)
            self.answer(None, None, decision=start, back=0)

    @rule(slot=slots, tool=st.sampled_from(list(CALLS)), hold=st.booleans())
    def call(self, slot, tool, hold=False):
        self.calls[number := next(numbers)] = slot
        if hold:
            self.holding.add(number)
        request = Request(number, "tools/call", {"name": tool, "arguments": CALLS[tool]})

        async def send():
            background.spawn(self.sockets[slot].request(request))

        self.do(send())
        self.settle()
        self.note_help()

    def note_help(self):
        waiting = Approval.objects.filter(bot=self.record, kind="help", state="pending")
        self.model.paused |= waiting.exists()

    @precondition(lambda self: self.running)
    @rule()
    def finish_a_call(self):
        next(iter(self.running.values()))[2].set()

    @rule(slow=st.booleans())
    def start_the_browser(self, slow):
        started = Host.running.pool.started
        started.clear() if slow and started.is_set() else started.set()

    @precondition(lambda self: self.live.calls)
    @rule(data=st.data())
    def cancel(self, data):
        number = data.draw(st.sampled_from(sorted(call.request_id for call in self.live.calls)))
        cancellation = Request(None, "notifications/cancelled", {"requestId": number})
        self.sockets[self.calls[number]].notification(cancellation)
        self.model.dead.add(number)

    @amid_calls(slot=slots, keep_session=st.booleans())
    def reconnect(self, slot, keep_session):
        async def lose_the_socket():
            old = self.sockets[slot].session
            self.live.sessions.detach(old) if keep_session else self.live.sessions.end(old, "")
            self.sockets[slot] = await self.connect(old.secret)

        self.do(lose_the_socket())
        self.end_calls(slot)

    @amid_calls(
        decision=st.sampled_from(["once", "once", "always", "deny"]), back=st.integers(0, 1)
    )
    def answer(self, decision, back):
        """Perhaps on a card that has closed, as from a page that is out of date."""
        cards = Approval.objects.filter(bot=self.record).order_by("-pk")
        for card in cards[back : back + 1]:
            is_open = card.state == "pending" and card.pk not in self.void_cards
            if card.kind == "help":
                self.answer_help(card, decision != "deny", is_open)
                continue
            if is_open and decision == "once":
                self.model.allowed_once.add(card.session_id)
            if is_open and decision == "always":
                self.model.rules.add((self.model.target, self.model.profile))
            change = {"once": approvals.allow_once, "always": approvals.always_allow}
            with suppress(ActionError):
                self.do(change.get(decision, approvals.deny)(card, **HUMAN))

    def answer_help(self, card, done, is_open):
        with suppress(ActionError):
            change = approvals.help_done if done else approvals.help_declined
            (self.hand_back if done and is_open else self.do)(change(card, **HUMAN))

    @precondition(lambda self: self.model.rules)
    @amid_calls()
    def revoke_a_rule(self):
        stored = ApprovalRule.objects.filter(bot=self.record).select_related("profile").first()
        self.do(approvals.revoke(stored, **HUMAN))
        self.model.rules.remove((stored.target, stored.profile.name))

    @amid_calls(on=st.booleans())
    def set_auto_allow(self, on):
        self.model.auto_allow |= on
        self.do(settings.change({"auto_allow": on}, **HUMAN))
        self.model.auto_allow = on

    @amid_calls(and_back=st.booleans())
    def flip_access(self, and_back):
        if self.model.access:
            self.raise_scope(bots.set_access(self.record, False, **HUMAN))
            self.model.access = False
            if not and_back:
                return
        self.model.access = True
        self.do(bots.set_access(self.record, True, **HUMAN))

    @amid_calls(and_back=st.booleans())
    def flip_pause(self, and_back):
        if not self.model.paused:
            self.do(control.pause(self.record, **HUMAN))
            self.model.paused = True
            self.judge_what_runs()
            if not and_back:
                return
        self.hand_back(control.resume(self.record, **HUMAN))

    @amid_calls()
    def switch_target(self):
        target = "container" if self.model.target == "local" else "local"
        self.raise_scope(settings.switch_target(target, **HUMAN))
        self.model.target = target

    @amid_calls()
    def change_profile(self):
        profile = "work" if self.model.profile == "default" else "default"
        self.raise_scope(bots.set_profile(self.record, profile, **HUMAN))
        self.model.profile = profile

    def judge_what_runs(self):
        for number, (tool, session, _) in self.running.items():
            self.found += self.model.faults(tool, session, number)

    @invariant()
    def nothing_ran_that_may_not(self):
        self.settle()
        self.note_help()
        self.judge_what_runs()
        violations.extend(self.found)
        assert not self.found, f"A tool ran {self.found[0]}."
