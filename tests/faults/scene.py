"""A signed-in Bot at work, and what must hold after any fault."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import psutil

from tests.support.docker import Resources
from tests.support.human import eventually
from tests.targets.helpers import SIGN_IN, signed_in, until

#: A row with one of these says that its action did not run.
REFUSALS = {"audit_unavailable", "busy", "rate_limited"}
# The audit would take a random name for a secret, and drop it.
_shops = count()


@dataclass
class Order:
    """A button on a page of its own. The site counts its clicks, and the audit names its page."""

    page: str
    till: str
    ref: str


class Scene:
    def __init__(self, bot, site, profile, engine=None):
        self.bot, self.site, self.host, self.human = bot, site, bot.host, bot.human
        self.profile = profile
        self.resources = engine and Resources(engine, self.host, profile)
        self.orders = []

    async def sign_in(self):
        """Chrome saves cookies every 30 s, and when it stops."""
        await self.bot.open(self.site.page(SIGN_IN))
        await self.human.stop_browser(self.bot)

    async def order(self, *, slow=False):
        till = self.site.page("<h1>Ordered</h1>")
        form = f"<form method=post action={till}?delay={60_000 * slow}><button>Order</button>"
        page = self.site.page(form, name=f"shop/{next(_shops)}")
        self.orders.append(Order(page, till, (await self.bot.open(page)).ref("button", "Order")))
        return self.orders[-1]

    def place(self, order):
        return self.bot.start("browser_click", ref=order.ref)

    def times_placed(self, order):
        return len(self.site.hits(order.till))

    async def mid_action(self):
        """A click that has reached the site, and whose call is not over."""
        call = self.place(order := await self.order(slow=True))
        await until(lambda: self.times_placed(order), "the order to reach the site")
        return call

    async def refused_for_want_of_a_row(self, order):
        result = await self.place(order)
        assert (result.code, self.times_placed(order)) == ("audit_unavailable", 0)
        assert "did not run" in result.text

    def outcomes(self, order, rows=None):
        clicks = [row for row in rows or self.bot.audit() if row["tool"] == "browser_click"]
        return [row["outcome"] for row in clicks if row["url"] == order.page]

    def processes(self):
        """Of a local Chrome on this profile, whoever their parent now is."""
        folder, found = f"{self.host.home}/profiles/{self.profile}/", []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if folder in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def signal_chrome(self, number):
        if self.resources:
            return self.resources.signal_chrome(int(number))
        [chrome] = [p for p in self.processes() if p.ppid() == self.host.process.pid]
        chrome.send_signal(number)

    def leftovers(self):
        in_docker = [self.resources.container, self.resources.network] if self.resources else []
        return [*self.processes(), *filter(None, in_docker)]

    async def survived(self):
        """Sign-ins are intact, calls work, nothing ran twice or unaudited, and nothing is left."""
        assert await signed_in(self.bot, self.site)
        assert self.bot.name in await self.human.page(self.bot)
        assert "Ordered" in (await self.place(await self.order())).text

        rows = await eventually(self._finished_rows, "every row to be finished")
        for order in self.orders:
            ran = [outcome for outcome in self.outcomes(order, rows) if outcome not in REFUSALS]
            assert self.times_placed(order) <= min(1, len(ran)), (order, ran)

        await self.human.stop_browser(self.bot)
        await until(lambda: not self.leftovers(), "every process and container to go")

    async def _finished_rows(self):
        rows = await asyncio.to_thread(self.bot.audit)
        return all(row["outcome"] != "running" for row in rows) and rows
