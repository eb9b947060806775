"""Page cases run through the Bot API, on each Target."""

import asyncio

import pytest

from tests.targets.both import host, human, site, target  # noqa: F401


class Stage:
    """A Bot on pages of a test's own, which finds refs in what it was last shown."""

    def __init__(self, bot, served):
        self.bot, self.site = bot, served
        self.results = []

    async def call(self, tool, **arguments):
        result = await self.bot.call(f"browser_{tool}", **arguments)
        self.results.append(result)
        return result

    async def do(self, tool, **arguments):
        """The text of a call that must succeed."""
        result = await self.call(tool, **arguments)
        assert result.ok, result
        return result.text

    async def refusal(self, code, tool, **arguments):
        result = await self.call(tool, **arguments)
        assert result.code == code, result
        return result.text

    async def show(self, html):
        return await self.do("open", url=self.site.page(html))

    async def read(self):
        return await self.do("observe", max_chars=1_000_000)

    def ref(self, name, role=None):
        for result in reversed(self.results):
            for control in result.controls():
                if control.name == name and role in (None, control.role):
                    return control.ref
        raise AssertionError(f"No control is named {name!r} in {self.results[-1].text}")

    async def click(self, name, **arguments):
        return await self.do("click", ref=self.ref(name), **arguments)

    async def type(self, name, text, **arguments):
        return await self.do("type", ref=self.ref(name), text=text, **arguments)

    def fields(self, values):
        return [{"ref": self.ref(name), "value": value} for name, value in values.items()]

    async def fill(self, values):
        return await self.do("fill", fields=self.fields(values))

    async def later(self, script):
        """Runs a script that the page is waiting for, with no call that could show its effect."""
        self.site.page(script.encode(), name=self.mailbox, headers={"Content-Type": "text/plain"})
        async with asyncio.timeout(30):
            while not self.site.hits(f"/{self.mailbox}-done"):
                await asyncio.sleep(0.02)

    @property
    def mailbox(self):
        return f"mail-{self.bot.name}"

    @property
    def listener(self):
        """Put in a page for `later`."""
        return f"""<script>const mail = setInterval(async () => {{
            const answer = await fetch('/{self.mailbox}');
            if (!answer.ok || window.mailed) return;
            window.mailed = true; clearInterval(mail);
            const script = await answer.text();
            setTimeout(() => {{ navigator.sendBeacon('/{self.mailbox}-done'); eval(script); }});
        }}, 300)</script>"""


@pytest.fixture
def stage(bot, site):  # noqa: F811
    return Stage(bot, site)
