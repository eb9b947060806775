"""Tells open pages what to draw again."""

import asyncio
import logging

from channels.layers import get_channel_layer

from browser_plugin.host.background import spawn

GROUP = "changes"
#: A busy Bot changes its page with every call, far more often than anyone can read it.
QUIET_SECONDS = 0.1

logger = logging.getLogger(__name__)


class Changes:
    def __init__(self) -> None:
        self._topics: dict[str, set[str]] = {}
        self._sending: asyncio.Task[None] | None = None

    def announce(self, topic: str, bot_name: str = "") -> None:
        self._topics.setdefault(bot_name, set()).add(topic)
        if self._sending is None or self._sending.done():
            self._sending = spawn(self._send_until_quiet())

    async def _send_until_quiet(self) -> None:
        while self._topics:
            batch, self._topics = self._topics, {}
            try:
                for bot, topics in batch.items():
                    message = {"type": "changed", "bot": bot, "topics": sorted(topics)}
                    await get_channel_layer().group_send(GROUP, message)
            except Exception as error:  # Each channel layer has errors of its own.
                logger.warning("Open pages could not be updated: %s", type(error).__name__)
            await asyncio.sleep(QUIET_SECONDS)
