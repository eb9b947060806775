"""Holds every request of every page and worker until the URL policy has passed it."""

import asyncio
import socket
import time
from collections.abc import Callable
from functools import partial

from browser_plugin.engine import url_policy
from browser_plugin.engine.cdp import Json, Session, ignore
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.tab import AuthPrompt, Tab
from browser_plugin.engine.targets.protocol import Runtime
from browser_plugin.engine.url_policy import Address, OwnAddress, Place

#: Chrome keeps a name's addresses about this long, in seconds.
VERDICT_LIFE = 60.0

Verdict = asyncio.Task[BrowserError | None]


def _is_on_this_machine(address: Address) -> bool:
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.bind((str(address), 0))
    except OSError:
        return False
    return True


def _tell(tab: Tab, event: Json, refusal: BrowserError) -> None:
    """A download link asks for a document too, though none is arriving."""
    is_page = event["resourceType"] == "Document" and event["frameId"] == tab.target_id
    if is_page and tab.activity.arriving:
        tab.activity.coming.refusal = refusal
    elif (note := f"A request of the page was refused. {refusal}") not in tab.notes:
        tab.notes.append(note)


class RequestGuard:
    def __init__(
        self, root: Session, runtime: Runtime, own: OwnAddress, tab_of: Callable[[str], Tab | None]
    ) -> None:
        self._root, self._runtime, self.own, self._tab_of = root, runtime, own, tab_of
        self._verdicts: dict[tuple[str, int, OwnAddress], Verdict] = {}
        self._expiry = 0.0
        root.on("Fetch.requestPaused", self._paused)
        root.on("Fetch.authRequired", self._challenged)
        self.ready = root.send("Fetch.enable", handleAuthRequests=True)

    def verdict(self, url: str) -> Verdict:
        if time.monotonic() > self._expiry:
            self._verdicts, self._expiry = {}, time.monotonic() + VERDICT_LIFE
        key = (*url_policy.host_and_port(url), self.own)
        if key not in self._verdicts:
            self._verdicts[key] = asyncio.create_task(self._judge(*key))
            ignore(self._verdicts[key])
        return self._verdicts[key]

    async def _judge(self, host: str, port: int, own: OwnAddress) -> BrowserError | None:
        runtime = self._runtime
        if url_policy.is_loopback_name(host):
            found = ["127.0.0.1"]
        else:
            found = [host] if url_policy.literal(host) or not host else await runtime.resolve(host)
        addresses = tuple(filter(None, map(url_policy.literal, found)))
        in_container = runtime.contained and any(
            [
                address.is_loopback
                or address.is_unspecified
                or await runtime.is_own_address(str(address))
                for address in addresses
            ]
        )
        on_host = host in url_policy.HOST_ALIASES or any(map(_is_on_this_machine, addresses))
        place = Place(host, port, addresses, on_host, in_container)
        return url_policy.refusal(place, own, runtime.own_ports)

    def _paused(self, event: Json) -> None:
        verdict = self.verdict(event["request"]["url"])
        if verdict.done():
            self._release(event, verdict)
        else:
            verdict.add_done_callback(partial(self._release, event))

    def _release(self, event: Json, verdict: Verdict) -> None:
        refusal = verdict.cancelled() or verdict.exception() or verdict.result()
        if not refusal:
            return self._root.post("Fetch.continueRequest", requestId=event["requestId"])
        tab = self._tab_of(event.get("frameId", ""))
        if tab and isinstance(refusal, BrowserError):
            _tell(tab, event, refusal)
        self._root.post(
            "Fetch.failRequest", requestId=event["requestId"], errorReason="BlockedByClient"
        )

    def _challenged(self, event: Json) -> None:
        tab = self._tab_of(event.get("frameId", ""))
        if not tab:
            return self._respond(event, response="Default")
        challenge = event["authChallenge"]
        if tab.owner.human_driving and not tab.auth_prompt:
            answer = partial(self._answer, tab, event)
            tab.auth_prompt = AuthPrompt(challenge["origin"], challenge["realm"], answer)
            return tab.changed()
        refusal = BrowserError(
            "auth_required",
            f"{challenge['origin']} asks for an HTTP sign-in (401). Credentials are the Human's: "
            "use browser_ask_human.",
        )
        _tell(tab, event, refusal)
        self._respond(event, response="CancelAuth")

    def _answer(self, tab: Tab, event: Json, credentials: tuple[str, str] | None) -> None:
        tab.auth_prompt = None
        tab.changed()
        if not credentials:
            return self._respond(event, response="CancelAuth")
        username, password = credentials
        tab.secrets.learn([password])
        self._respond(event, response="ProvideCredentials", username=username, password=password)

    def _respond(self, event: Json, **response: str) -> None:
        self._root.post(
            "Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=response
        )
