"""Bots that keep clicking, and check each click."""

import asyncio
import time
from collections import Counter

from tests.bench.measure import shows


class Clicker:
    def __init__(self, bot, button):
        self.bot, self.button = bot, button
        self.clicks = self.calls = 0
        self.errors = Counter()

    @classmethod
    async def start(cls, stage, host):
        bot = await stage.bot(host)
        return cls(bot, (await bot.open(f"{stage.site}/counter.html")).ref("button", "Count"))

    async def click(self):
        result = await self.bot.call("browser_click", ref=self.button)
        self.calls += 1
        if result.ok:
            self.clicks += 1
            shows(result, f"Clicked {self.clicks} times.")
        else:
            self.errors[result.code] += 1

    async def paced(self, samples, *, first, every, count):
        """Timed from when each call was due, so that a stall counts against those behind it."""
        for n in range(count):
            due = first + n * every
            await asyncio.sleep(due - time.perf_counter())
            due = min(due, time.perf_counter())
            await self.click()
            samples.append((time.perf_counter() - due) * 1000)

    async def flat_out(self, times, name, seconds):
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            with times.of(name):
                await self.click()
