"""The real gate, actions and database in one process, around a browser that does as it is told.

A real Chrome cannot be made to hold each call at a chosen step, thousands of times a minute.
"""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace


class Browser:
    def seat(self, owner, session_id):
        return SimpleNamespace(url="")

    def release(self, session_id):
        pass

    def forget_refs(self, owner):
        pass

    async def quiesce(self, owner):
        pass

    async def close_tabs(self, owner):
        pass


class Pool:
    barrier = None

    def __init__(self, host):
        self.browser = Browser()
        self.started = asyncio.Event()
        self.started.set()

    @asynccontextmanager
    async def use(self, profile):
        await self.started.wait()
        yield self.browser

    def running(self, profile):
        return self.browser if self.started.is_set() else None

    def touch(self, profile):
        pass

    def configure(self, config):
        pass

    async def switch(self, target):
        pass


class Socket:
    def notify(self, method, params):
        pass

    def drop(self, why):
        pass
