"""The Bot's end of its DM: what it posts, and what it has not read."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypedDict

from browser_plugin import limits
from browser_plugin.authority.allowance import Allowance
from browser_plugin.engine.errors import BrowserError
from browser_plugin.host import background
from browser_plugin.models import Message, PersonaBot


class Letter(TypedDict):
    """A Human's message, as a Bot is given it."""

    id: int
    author: str
    text: str
    time: str


def letter(message: Message) -> Letter:
    sent = message.created_at.isoformat(timespec="seconds")
    return Letter(id=message.pk, author=message.author, text=message.text, time=sent)


class DirectMessages:
    def __init__(
        self, bot: PersonaBot, unread: Iterable[Message], changed: Callable[[], None]
    ) -> None:
        self._bot = bot
        self._changed = changed
        self._posts = Allowance(limits.POSTS_PER_SECOND, limits.POST_BURST)
        self.unread = deque(map(letter, unread))

    def spend(self) -> None:
        if not self._posts.take(time.monotonic()):
            raise BrowserError(
                "rate_limited", "This Bot posts in its DM too often. Wait a few seconds."
            )

    async def post(self, text: str) -> Message:
        self.spend()
        bot, sender = self._bot, Message.Sender.BOT
        message = await background.query(
            lambda: Message.objects.create(bot=bot, sender=sender, author=bot.name, text=text)
        )
        self._changed()
        return message

    def take_unread(self) -> list[Letter]:
        """Each message goes to one session only, so that two do not both act on it."""
        count = min(len(self.unread), limits.UNREAD_PER_RESULT)
        letters = [self.unread.popleft() for _ in range(count)]
        if ids := [each["id"] for each in letters]:
            read = background.store(lambda: Message.objects.filter(pk__in=ids).update(read=True))
            read.add_done_callback(lambda _: self._changed())
        return letters
