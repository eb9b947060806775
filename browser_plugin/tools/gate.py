"""The one gate: every call enters here, and leaves one audit row and one answer."""

import logging
import traceback
from collections.abc import Coroutine
from typing import Any

from audit import log
from browser_plugin import limits
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import LiveBot
from browser_plugin.host.calls import OpenCall, Stage
from browser_plugin.host.session import LiveSession
from browser_plugin.tools import catalog
from browser_plugin.tools.passage import Passage
from browser_plugin.tools.tool import Kind, Result, Tool

Outcome = Result | BrowserError

logger = logging.getLogger(__name__)


def listing(bot: LiveBot) -> list[dict[str, Any]]:
    return catalog.listing() if bot.authority.access else []


def enter(
    bot: LiveBot, session: LiveSession, call: OpenCall, arguments: object
) -> Coroutine[Any, Any, Outcome]:
    """Registers the call at once, so that whatever happens next can abort it. Await the rest."""
    if len(bot.calls) >= limits.OPEN_CALLS:
        call.abort(_busy())
    bot.calls.add(call)
    session.calls.add(call)
    return _answer(Passage(bot, session, call), arguments)


async def _answer(passage: Passage, arguments: object) -> Outcome:
    bot, call = passage.bot, passage.call
    try:
        try:
            tool = _parse(passage, arguments)
        except BrowserError as refusal:
            _entry(passage).finish(refusal.code)
            return refusal
        return await _run(passage, tool)
    finally:
        bot.calls.discard(call)
        passage.session.calls.discard(call)
        call.over.set()
        bot.announce("audit")


def _parse(passage: Passage, arguments: Any) -> Tool:
    try:
        return catalog.parse(passage.call.tool, arguments)
    except BrowserError:
        # Without Access there are no tools, so there is nothing to say about their arguments.
        passage.bot.authority.require_access(passage.bot.page)
        raise


async def _run(passage: Passage, tool: Tool) -> Outcome:
    entry = _entry(passage, tool)
    outcome: Outcome
    try:
        outcome = await passage.run(tool, entry)
    except BrowserError as error:
        outcome = _with_doubt(error, passage.call, tool)
    except Exception as error:
        outcome = _fault(error, tool)
    url = tool.destination or passage.url
    facts = dict(outcome.audit or {}) if isinstance(outcome, Result) else {}
    if passage.call.stage is Stage.RUNNING and passage.session.url not in ("", url):
        facts["to_url"] = passage.session.url
    entry.finish("ok" if isinstance(outcome, Result) else outcome.code, url=url, summary=facts)
    return outcome


def _entry(passage: Passage, tool: Tool | None = None) -> log.Entry:
    session, name = passage.session, passage.call.tool
    return log.Entry(
        name if name in catalog.TOOLS else "unknown",
        bot=passage.bot.name,
        session=session.id,
        root_role=session.root_role,
        url=(tool and tool.destination) or passage.url,
        summary=tool.summary() if tool else None,
    )


def _with_doubt(error: BrowserError, call: OpenCall, tool: Tool) -> BrowserError:
    if error is call.abortion and call.stage is Stage.RUNNING and tool.kind is Kind.ACT:
        doubt = "This action was stopped while it ran, so part or all of it may have happened."
        return BrowserError(error.code, f"{error.message}\n{doubt}")
    return error


def _fault(error: Exception, tool: Tool) -> BrowserError:
    # Without the exception's own text, which may quote the page or what was typed.
    where = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s failed with %s:\n%s", tool.name, type(error).__name__, where)
    return BrowserError(
        "internal_error",
        "The Host failed during this call, and its log says where. "
        "Observe to see what happened before you try again.",
    )


def _busy() -> BrowserError:
    return BrowserError(
        "busy", f"This Bot already has {limits.OPEN_CALLS} calls open. Wait for their answers."
    )
