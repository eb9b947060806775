"""The socket that tells an open page which of its parts to fetch again."""

import json
from typing import Any

from browser_plugin.host.changes import GROUP
from browser_plugin.web.roles import Role
from browser_plugin.web.sockets import HumanConsumer


class ChangesConsumer(HumanConsumer):
    role = Role.OPERATOR
    channel_layer_alias = "default"
    groups = [GROUP]

    async def changed(self, event: dict[str, Any]) -> None:
        await self.send(json.dumps({"bot": event["bot"], "topics": event["topics"]}))
