"""Pages for a Human to work on."""

import asyncio

from playwright.async_api import expect

#: Puts an element over the whole viewport, so that a point anywhere lands on it.
WHOLE = 'style="position:fixed;inset:0;width:100%;height:100%"'

#: Writes down every input event that reaches it.
WITNESS = f"""<title>Witness</title><p>Heard: <span id=log></span>.</p>
<input aria-label=Field autofocus {WHOLE.replace("inset:0", "top:40px;left:0")}>
<script>
for (const type of ["keydown", "keyup", "mousedown", "mouseup", "wheel", "touchstart", "paste",
    "copy", "cut", "beforeinput", "compositionstart"])
  addEventListener(type, (e) => log.append(` ${{type}}:${{e.key ?? e.data ?? ""}}`), true);
</script>"""

MOVING = """<title>Moving</title><body style="margin:0"><script>
let n = 0, on = true;
addEventListener("click", () => { on = false; document.body.style.background = "rgb(0,0,255)"; });
(function paint() {
  if (!on) return;
  document.body.style.background = `rgb(255,${n++ * 7 % 200},0)`;
  requestAnimationFrame(paint);
})();
</script><button>Stop</button>"""


def sign_in_form(site):
    inside = site.page("<title>Account</title><h1>Welcome back</h1><button>Pay</button>")
    return inside, site.page(
        f"""<title>Sign in</title><form method=post action="{inside}">
        <input aria-label=User name=user style="position:fixed;inset:0;width:99%;height:40%">
        <input aria-label=Password name=password type=password
          style="position:fixed;top:45%;left:0;width:99%;height:40%">
        <button style="position:fixed;bottom:0">Sign in</button></form>"""
    )


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


async def open_viewer(open_ui, bot, *, drive=False, **options):
    """Gives the Bot's page and its live view, once that has a picture."""
    page = await open_ui(bot.human, f"/bots/{bot.name}/", **options)
    await button(page, "Open").click()
    modal = page.get_by_role("dialog")
    await expect(modal.get_by_role("img")).to_be_visible()
    if drive:
        await button(modal, "Enable Human interaction").click()
        await expect(modal.get_by_text("You are driving")).to_be_visible()
    return page, modal


async def point(modal, x, y):
    """Where a fraction of the picture is on the Human's screen."""
    box = await modal.get_by_role("img").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


async def paste(page, text):
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await page.evaluate("text => navigator.clipboard.writeText(text)", text)
    await page.keyboard.press("ControlOrMeta+v")


async def posted(site, url):
    return [hit["body"] for hit in await asyncio.to_thread(site.hits, url) if hit["body"]]
