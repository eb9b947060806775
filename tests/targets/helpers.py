import asyncio
from contextlib import suppress

import psutil

from tests.support.human import Human, eventually, text_of

SIGN_IN = "<script>document.cookie = 'who=ada'; localStorage.note = 'kept'</script>Signed in"
WHO = (
    "<body><script>document.body.append(`cookie(${document.cookie}) ${localStorage.note}`)</script>"
)


def websocket_probe(*urls):
    """A page that says of each WebSocket whether it opened, and then says `done`."""
    return f"""<body><script>
      Promise.all({list(urls)}.map(url => new Promise(resolve => {{
        const socket = new WebSocket(url);
        socket.onopen = () => resolve('opened');
        socket.onerror = () => resolve('refused');
      }}))).then(all => document.body.append(all.join(' ') + ' done'));
    </script>"""


async def probe(bot, url):
    await bot.open(url)
    await bot.do("browser_wait", text="done")
    return (await bot.observe()).text


async def signed_in(bot, site):
    """Whether the session cookie and the site's storage are both there."""
    text = (await bot.open(site.page(WHO))).text
    assert "cookie(who=ada) kept" in text or "cookie() undefined" in text, text
    return "who=ada" in text


def local_chromes(host, profile=None):
    """The main process of each Chrome on this Host's home, or on one of its browser profiles."""
    folder, found = f"{host.home}/profiles/{profile}" if profile else host.home, []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            line = " ".join(process.cmdline())
            if f"--user-data-dir={folder}/" in line and "--type=" not in line:
                found.append(process)
    return found


async def until(check, what="the condition"):
    return await eventually(lambda: asyncio.to_thread(check), what)


async def panel(host, name):
    return text_of(await Human.of(host).read(f"/settings/targets/{name}/"))


async def entry(bot):
    return text_of(await bot.human.page(bot))


async def delete_data(host, profile, target):
    path = f"/settings/targets/profiles/{profile}/delete/"
    return await Human.of(host).post(path, {"target": target})


async def busy(bot):
    """Starts a long call, and returns it once it is running."""
    call = bot.start("browser_wait", text="never on the page", ms=45_000)
    await until(lambda: any(row["tool"] == "browser_wait" for row in bot.audit()), "the call")
    return call
