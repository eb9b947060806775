"""Who is driving. None of this is stored, so it works while the database is away."""

from browser_plugin import host
from browser_plugin.actions.base import ActionError, Actor, action, audit
from browser_plugin.authority import refusals
from browser_plugin.host.session import Close
from browser_plugin.models import PersonaBot


@action
async def pause(bot: PersonaBot, *, actor: Actor) -> None:
    """Returns once no input of the Bot's can reach a page."""
    live = await host.current().bot(bot)
    if not live.authority.paused:
        audit("pause", actor, live.name)
    await live.pause()


@action
async def resume(bot: PersonaBot, *, actor: Actor) -> None:
    live = await host.current().bot(bot)
    if live.authority.paused:
        audit("resume", actor, live.name)
    await live.resume(str(actor))


@action
async def end_session(bot: PersonaBot, session_id: str, *, actor: Actor) -> None:
    live = await host.current().bot(bot)
    session = live.sessions.get(session_id)
    if session is None:
        raise ActionError("This session has already ended.")
    audit("end_session", actor, live.name, session)
    link = session.link
    live.sessions.end(session, "human")
    if link:
        link.drop(Close.SESSION_ENDED)


@action
async def stop_browser(bot: PersonaBot, *, actor: Actor) -> None:
    """Stops the profile's browser, for every Bot on it."""
    live = await host.current().bot(bot)
    audit("stop_browser", actor, live.name, profile=live.profile)
    for each in live.host.on_profile(live.profile):
        # A queued call would start it again at once.
        for call in each.queued():
            call.abort(refusals.browser_stopped())
    await live.host.pool.stop(live.profile)


@action
async def bring_to_front(bot: PersonaBot, *, actor: Actor) -> None:
    live = await host.current().bot(bot)
    tab = live.browser.current_tab(live.owner) if live.browser else None
    if tab is None:
        raise ActionError("This Bot has no tab open.")
    audit("bring_to_front", actor, live.name)
    await tab.bring_to_front()


def require_observation(profile: str, except_bot: PersonaBot | None = None) -> None:
    """Makes a profile's Bots observe before they act, after a Human had its whole window."""
    for live in host.current().on_profile(profile):
        if live.record != except_bot:
            live.require_observation()
