"""Requests to a container's own viewer. They are built from nothing: no header is passed on."""

import ssl
from base64 import b64encode
from typing import NamedTuple

import httpx
from websockets.asyncio.client import ClientConnection, connect

from browser_plugin.engine.targets.container_runtime import Desktop
from browser_plugin.limits import MIB

LARGEST = 16 * MIB
PATIENCE = 10

# httpx would load every certificate for each client, and these speak plain HTTP.
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Answer(NamedTuple):
    status: int
    content_type: str
    body: bytes


NO_ANSWER = Answer(502, "text/plain", b"The container's viewer does not answer.")


def _address(desktop: Desktop, path: str) -> str:
    return f"://127.0.0.1:{desktop.port}{desktop.prefix}{path}"


def _password(desktop: Desktop) -> dict[str, str]:
    pair = f"{desktop.user}:{desktop.password}".encode()
    return {"Authorization": f"Basic {b64encode(pair).decode()}"}


async def get(desktop: Desktop, path: str) -> Answer:
    headers = {**_password(desktop), "Accept-Encoding": "identity"}
    try:
        async with (
            httpx.AsyncClient(verify=_NO_TLS, trust_env=False, timeout=PATIENCE) as client,
            client.stream("GET", f"http{_address(desktop, path)}", headers=headers) as response,
        ):
            body = bytearray()
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > LARGEST:
                    return NO_ANSWER
    except httpx.HTTPError:
        return NO_ANSWER
    return Answer(response.status_code, response.headers.get("Content-Type", ""), bytes(body))


async def is_up(desktop: Desktop) -> bool:
    """nginx answers before Selkies does, with a 502 on its behalf."""
    return (await get(desktop, "api/status")).status < 500


class _connect(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """The container may not send the Host to another address."""
        return exc


async def socket(desktop: Desktop, path: str) -> ClientConnection:
    return await _connect(
        f"ws{_address(desktop, path)}",
        additional_headers=_password(desktop),
        proxy=None,
        compression=None,
        open_timeout=PATIENCE,
        close_timeout=1,
        max_size=LARGEST,
        max_queue=4,
    )
