"""A signed-in Human, over HTTP and through the real forms."""

import asyncio
import html
import re
import ssl
import uuid
from urllib.parse import urlsplit

import httpx
import pytest
import websockets

from tests.support.host import PATIENCE, pauses

# Building one is most of the cost of a client, and these speak plain HTTP.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def name_of(bot):
    return bot if isinstance(bot, str) else bot.name


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:8]}"


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


async def eventually(check, what="the condition", patience=PATIENCE):
    """Poll until `await check()` is true, and return what it gave."""
    waits = pauses(what, patience)
    while not (value := await check()):
        await asyncio.sleep(next(waits))
    return value


class Human:
    """Holds cookies and no connection, so it outlives an event loop. A `bot` may be its name."""

    def __init__(self, host, link=None, *, url=None, verify=NO_TLS):
        self.host = host
        self.url = url or host.url
        self.options = {"base_url": self.url, "verify": verify, "trust_env": False}
        self.cookies = {}
        self.name = "admin"
        if link:
            with httpx.Client(**self.options, timeout=PATIENCE) as client:
                response = client.get(urlsplit(link).path)
            assert response.status_code == 302, response.text
            self.cookies.update(response.cookies)

    @classmethod
    def of(cls, host):
        """The Host's administrator, signed in by the link that it printed."""
        host.admin = host.admin or cls(host, host.link)
        return host.admin

    @property
    def headers(self):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return {"Cookie": cookie} if cookie else {}

    async def request(self, method, path, *, headers=None, **options):
        async with httpx.AsyncClient(**self.options, timeout=PATIENCE) as client:
            headers = {**self.headers, **(headers or {})}
            response = await client.request(method, path, headers=headers, **options)
        self.cookies.update(response.cookies)
        return response

    async def get(self, path, **options):
        return await self.request("GET", path, **options)

    async def post(self, path, data=None, *, headers=None, **options):
        """With the CSRF token and Origin that a page would send. Redirects are not followed."""
        if not self.csrf_token:
            await self.get("/sign-in/")
        own = {"X-CSRFToken": self.csrf_token, "Origin": self.url, **(headers or {})}
        return await self.request("POST", path, data=data, headers=own, **options)

    @property
    def csrf_token(self):
        return next((v for name, v in self.cookies.items() if name.endswith("_csrf")), None)

    async def do(self, path, data=None, **options):
        response = await self.post(path, data, **options)
        assert response.status_code < 400, f"{response.status_code}: {text_of(response.text)}"
        return response

    async def read(self, path):
        response = await self.get(path)
        assert response.status_code == 200, f"{response.status_code}: {text_of(response.text)}"
        return response.text

    async def page(self, bot):
        return await self.read(f"/bots/{name_of(bot)}/")

    def socket(self, path, **options):
        """`async with human.socket("/ws/...") as ws`"""
        own = {"origin": self.url, "additional_headers": self.headers, "max_size": None}
        address = self.url.replace("http", "ws", 1) + path
        return websockets.connect(address, proxy=None, **{**own, **options})

    async def create_bot(self, name, *, access=False, profile="default"):
        """Returns the token."""
        form = {"name": name, "profile": profile, **({"access": "on"} if access else {})}
        return self._token(await self.do("/new-bot/", form))

    async def rotate_token(self, bot):
        return self._token(await self._on(bot, "token"))

    def _token(self, response):
        return re.search(r'id="token"[^>]*>([^<]+)<', response.text)[1]

    async def _on(self, bot, action, **form):
        return await self.do(f"/bots/{name_of(bot)}/{action}/", form)

    async def set_access(self, bot, on):
        await self._on(bot, "access", **({"access": "on"} if on else {}))

    async def set_profile(self, bot, profile):
        await self._on(bot, "profile", profile=profile)

    async def pause(self, bot):
        await self._on(bot, "pause")

    async def resume(self, bot):
        await self._on(bot, "resume")

    async def stop_browser(self, bot):
        await self._on(bot, "stop")

    async def bring_to_front(self, bot):
        await self._on(bot, "front")

    async def delete_bot(self, bot):
        await self._on(bot, "delete")

    async def end_session(self, bot, session):
        await self._on(bot, "end-session", session=session)

    async def say(self, bot, text):
        await self._on(bot, "messages", text=text)

    async def share_folder(self, bot, path):
        await self._on(bot, "folders", path=str(path))

    async def _ids(self, bot, part, pattern):
        page = await self.read(f"/bots/{name_of(bot)}/{part}/")
        return list(dict.fromkeys(map(int, re.findall(pattern, page))))

    async def folders(self, bot):
        return await self._ids(bot, "entry", r"/folders/(\d+)/unshare/")

    async def unshare_folder(self, folder):
        await self.do(f"/folders/{folder}/unshare/")

    async def rules(self, bot):
        return await self._ids(bot, "entry", r"/rules/(\d+)/revoke/")

    async def revoke_rule(self, rule):
        await self.do(f"/rules/{rule}/revoke/")

    async def cards(self, bot):
        """The ids of the cards that wait, oldest first."""
        return await self._ids(bot, "messages", r"/cards/(\d+)/")

    async def card(self, bot):
        """Waits for one."""
        return (await eventually(lambda: self.cards(bot), "a card"))[0]

    async def answer(self, bot, decision, card=None):
        """`once`, `always`, `deny`, `done` or `declined`, on the oldest card once there is one."""
        await self.do(f"/cards/{card or await self.card(bot)}/", {"decision": decision})

    async def allow_once(self, bot):
        await self.answer(bot, "once")

    async def always_allow(self, bot):
        await self.answer(bot, "always")

    async def deny(self, bot):
        await self.answer(bot, "deny")

    async def change_settings(self, **changes):
        """Any key but `target`. The other fields are sent as the page shows them."""
        form = {}
        for tag in re.findall(r"<input[^>]*>", await self.read("/settings/")):
            field = dict(re.findall(r'([\w-]+)(?:="([^"]*)")?', tag))
            shown = "checked" in field if field["type"] == "checkbox" else field.get("value", "")
            form[field.get("name")] = shown if isinstance(shown, bool) else html.unescape(shown)
        form = {k: "on" if v is True else v for k, v in (form | changes).items() if v is not False}
        await self.do("/settings/", form)

    async def add_person(self, *groups):
        """A new Human in these groups, signed in by a link."""
        name = unique("person")
        page = (await self.do("/people/", {"username": name, "groups": groups})).text
        person = Human(self.host, re.search(r'id="link"[^>]*>([^<]+)<', page)[1])
        person.name, person.groups = name, groups
        person.path = re.search(r"(/people/\d+/)delete/", page)[1]
        return person

    async def deactivate(self, person):
        await self.do(person.path, {"groups": person.groups})

    async def sign_in(self, name, password):
        return await self.post("/sign-in/", {"username": name, "password": password})

    async def sign_out(self):
        await self.do("/sign-out/")


@pytest.fixture(scope="session")
def human(host):
    """Shared, like its Host. To sign out or be deactivated, `add_person` another."""
    return Human.of(host)
