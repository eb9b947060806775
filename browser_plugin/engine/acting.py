"""The frame around every action: check, act, settle, and tell what changed."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from browser_plugin.engine import looking, reports
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.looking import joined
from browser_plugin.engine.observation import observe
from browser_plugin.engine.seat import Seat
from browser_plugin.engine.settling import SETTLE_LIMIT, settle
from browser_plugin.engine.step import Step
from browser_plugin.engine.tab import Interrupted, Tab

Action = Callable[[Step], Awaitable[None]]


def check_free(seat: Seat, tab: Tab) -> None:
    if tab.blocker:
        raise BrowserError("dialog_open", f"Nothing was done. {reports.dialog(tab.blocker)}")
    if seat.view(tab).human_inputs != tab.human_inputs.count:
        raise BrowserError(
            "observe_first", "A Human has used this tab in its window. Use browser_observe first."
        )


@contextmanager
def _watched(tab: Tab, arm: bool) -> Iterator[None]:
    tab.acting = True
    tab.activity.watch()
    tab.arming = tab.frames.tell("arm") if arm else []
    if tab.runtime.has_window:
        tab.intercept_choosers(True)
    try:
        yield
    finally:
        tab.acting = False
        tab.activity.watch(False)
        # Behind a dialog the action goes on, and the answer to it takes over the watch.
        if not tab.blocker:
            tab.frames.tell("disarm")
        if tab.runtime.has_window:
            tab.intercept_choosers(False)


async def _await_popup(popup: Tab) -> None:
    """Lets a new tab reach its address, so that it can be named."""

    async def load() -> None:
        await popup.ready
        await settle(popup)
        await observe(popup)

    with suppress(BrowserError, Interrupted, TimeoutError):
        async with asyncio.timeout(SETTLE_LIMIT):
            await popup.unless_interrupted(load())
    popup.activity.watch(False)


async def _finish(seat: Seat, step: Step, action: Action) -> str:
    tab = step.tab
    outcome = tab.activity.outcome
    await action(step)
    note = await step.settle()
    if popups := list(tab.popups)[:3]:
        tab.activity.watch()
        await asyncio.gather(*map(_await_popup, popups))
        note = await settle(tab)
    news = tab.activity.outcome is not outcome
    if (news or tab.failed) and (failure := reports.failure(tab)):
        raise failure
    seen = await observe(tab)
    return joined(step.done, note, looking.changed(seat, tab, seen, step.max_chars, step.scrolls))


async def run(seat: Seat, tab: Tab, action: Action, *, arm: bool = True) -> str:
    step = Step(tab, seat.view(tab))
    opener = tab.opener
    if opener and not opener.ended:
        # A popup's last act is often to tell its opener something, and close.
        opener.frames.tell("arm")
    try:
        with _watched(tab, arm):
            return await tab.unless_interrupted(_finish(seat, step, action))
    except Interrupted:
        told = joined(step.done, step.unfinished, looking.news(seat, tab))
        if step.unfinished or step.done is None:
            told = told if step.unfinished else f"Nothing was done. {told}"
            raise BrowserError("dialog_open", told) from None
        return told
    except BrowserError as error:
        if tab.ended and error.code == "tab_closed" and step.done and not step.unfinished:
            return joined(step.done, f"Tab {tab.id} closed.", await _fall_back(seat))
        if tab.ended:
            seat.leave()
        told = joined(step.done, step.unfinished, tab.secrets.mask(error.message))
        raise BrowserError(error.code, told) from None
    finally:
        seat.browser.cookies.save_soon()
        if opener and not opener.ended:
            opener.frames.tell("disarm")


async def _nothing(step: Step) -> None:
    step.done = f"You are back on tab {step.tab.id}."


async def _fall_back(seat: Seat) -> str:
    tab = seat.leave()
    return await run(seat, tab, _nothing, arm=False) if tab else "Use browser_open to go on."


async def act(seat: Seat, action: Action) -> str:
    """An action on the page in the session's current tab."""
    tab = seat.current()
    check_free(seat, tab)
    tab.chooser = None
    # Chrome's own error page has a way past a bad certificate, which is not the Bot's to take.
    if tab.failed and (failure := reports.failure(tab)):
        raise BrowserError("stale_ref", f"Nothing was done: the page is gone. {failure}")
    return await run(seat, tab, action)


async def answer_dialog(seat: Seat, accept: bool, text: str | None) -> str:
    tab = seat.current()
    if not (dialog := tab.blocker):
        raise BrowserError(
            "no_dialog", "No dialog is open; a Human may have closed it. Observe the page."
        )
    if text is not None and dialog.type != "prompt":
        raise BrowserError("invalid_arguments", "Only a prompt takes text. Answer without it.")

    async def answer(step: Step) -> None:
        step.done = f"{'Accepted' if accept else 'Dismissed'} the dialog."
        await dialog.tab.session.send(
            "Page.handleJavaScriptDialog",
            accept=accept,
            promptText=dialog.default if text is None else text,
        )

    dialog.tab.dialog = None
    return await run(seat, tab, answer, arm=False)
