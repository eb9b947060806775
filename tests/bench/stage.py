"""What a suite stands on: the site, Hosts and Bots, all removed when it ends."""

from contextlib import AsyncExitStack

from tests.bench import pages
from tests.support.apps import served
from tests.support.bot import Bot, mcp_agent
from tests.support.host import Host
from tests.support.human import Human, unique
from tests.support.ui import system_chromium


class Stage(AsyncExitStack):
    def __init__(self, folder, smoke):
        super().__init__()
        self.folder, self.smoke = folder, smoke
        self.pages = folder / "site"
        pages.write(self.pages)
        # From a process of its own, so that serving a page never delays the clock.
        server = served(lambda port: ["-m", "http.server", "-b", "127.0.0.1", port], cwd=self.pages)
        self.site = self.enter_context(server)

    def size(self, full, smoke=2):
        return smoke if self.smoke else full

    def host(self, *, start=True, **config):
        """Auto-allow saves the click on a card. Every call still passes the gate and the audit."""
        host = Host(self.folder / unique("host"))
        self.callback(host.stop)
        host.configure(auto_allow=True, chrome_path=system_chromium(), **config)
        return host.start() if start else host

    async def bot(self, host, page=None, profile="default"):
        name = unique("bot")
        token = await Human.of(host).create_bot(name, access=True, profile=profile)
        bot = await self.enter_async_context(Bot(host, name, token))
        if page:
            await bot.open(f"{self.site}/{page}")
        return bot

    async def agent(self, host, within=None):
        """A new Bot, through `botharness mcp`."""
        name = unique("agent")
        token = await Human.of(host).create_bot(name, access=True)
        agent = await (within or self).enter_async_context(mcp_agent(host.url, token))
        agent.name, agent.human = name, Human.of(host)
        agent.files_folder = host.home / "files" / name
        await agent.tool_names()
        return agent
