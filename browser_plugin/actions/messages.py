"""A Human's side of the Bot DM."""

from browser_plugin import limits
from browser_plugin.actions.base import ActionError, Actor, action, audit, changing
from browser_plugin.host.background import query
from browser_plugin.host.dm import letter
from browser_plugin.models import Message, PersonaBot


@action
async def post(bot: PersonaBot, text: str, *, actor: Actor) -> Message:
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if not 0 < len(text) <= limits.DM_CHARS:
        raise ActionError(f"A message is 1 to {limits.DM_CHARS:,} characters long.")
    message = Message(bot_id=bot.pk, sender=Message.Sender.HUMAN, author=str(actor), text=text)
    async with changing(bot.pk) as live:
        await query(message.save)
        audit("message", actor, live.name, chars=len(text))
        live.dm.unread.append(letter(message))
        live.notify("human_message", **letter(message))
        live.announce("dm")
    return message
