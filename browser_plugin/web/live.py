"""The socket that tells an open page which of its parts to fetch again."""

import json
from typing import Any

from redis import RedisError

from browser_plugin.host.changes import GROUP
from browser_plugin.web.roles import Role
from browser_plugin.web.sockets import HumanConsumer

#: Redis is away. The page connects again, and draws what it missed.
LAYER_LOST = 4503

_listening: set["ChangesConsumer"] = set()


class ChangesConsumer(HumanConsumer):
    role = Role.OPERATOR
    channel_layer_alias = "default"
    groups = [GROUP]

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        except RedisError:
            # A Redis that restarts forgets the whole group, but only one member hears of it.
            for page in list(_listening) if self in _listening else [self]:
                await page.close(LAYER_LOST)
        finally:
            _listening.discard(self)

    async def connect(self) -> None:
        _listening.add(self)
        await self.accept()

    async def changed(self, event: dict[str, Any]) -> None:
        await self.send(json.dumps({"bot": event["bot"], "topics": event["topics"]}))
