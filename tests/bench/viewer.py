"""The live view on a moving page: its frame rate, and the time from a key to its frame."""

import asyncio
import random
import time
from io import BytesIO

from PIL import Image

from tests.bench.measure import Times, met, table
from tests.support.viewer import watching

#: Text that never stops scrolling, under a square that each key turns from black to white or back.
PAGE = f"""<!doctype html><meta charset=utf-8><title>Moving</title>
<style>@keyframes up {{ to {{ translate: 0 -800px }} }} body {{ overflow: hidden }}</style>
<div style="animation: up 8s linear infinite">
{("<p>" + "A line of text that moves. " * 6) * 60}</div>
<div id=square style="position: fixed; inset: 0; width: 96px; height: 96px; background: black">
</div>
<script>let lit;
onkeydown = () => (square.style.background = (lit = !lit) ? "white" : "black")</script>
"""


def is_lit(jpeg):
    picture = Image.open(BytesIO(jpeg))
    picture.draft("L", (160, 100))  # Decodes at an eighth of the size, to stay off the clock.
    return picture.getpixel((5, 5)) > 128


async def frames_a_second(view, seconds):
    before, start = view.frames, time.perf_counter()
    await asyncio.sleep(seconds)
    return (view.frames - before) / (time.perf_counter() - start)


async def run(stage):
    (stage.pages / "moving.html").write_text(PAGE)
    bot = await stage.bot(stage.host(), "moving.html")
    view = await stage.enter_async_context(watching(bot.human, bot))
    size = Image.open(BytesIO(await view.frame())).size
    rate = await frames_a_second(view, stage.size(10, 2))
    await view.drive()
    times, dice = Times(), random.Random(1)
    for number in range(stage.size(100, 10)):
        await asyncio.sleep(dice.uniform(0.05, 0.1))  # Out of step with the frames.
        with times.of("key"):
            await view.press("a")
            await view.until(lambda lit=number % 2 == 0: is_lit(view.jpeg) == lit)
    median = times.median("key")
    passed = met(rate >= 30 and median <= 60 and size == (1280, 800))
    table(
        "The live view of a moving page",
        ["Size", "Frames a second", "KB a frame", "Key press to its frame", "p99", "Met"],
        [("{}×{}".format(*size), rate, len(view.jpeg) / 1000, median, times.p99("key"), passed)],
        "The targets are 30 frames a second, and a median of 60 ms.",
    )
