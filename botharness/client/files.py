"""The Bot's folder on the Host, over HTTP."""

import ssl
from urllib.parse import quote

import httpx

from botharness.client.endpoint import Endpoint
from botharness.client.errors import ClientError


async def request(
    endpoint: Endpoint, method: str, path: str, content: bytes | None = None
) -> httpx.Response:
    # Dots are escaped too, or httpx would resolve ".." and ask for some other address.
    url = f"{endpoint.url}/api/files/{quote(path).replace('.', '%2E')}"
    try:
        async with httpx.AsyncClient(
            trust_env=not endpoint.local, verify=ssl.create_default_context(), timeout=120
        ) as http:
            response = await http.request(method, url, content=content, headers=endpoint.headers)
    except httpx.TransportError as error:
        raise endpoint.unreachable(error) from None
    if response.is_success:
        return response
    if response.headers.get("content-type") != "application/json":
        raise ClientError("http_error", f"{endpoint.url} answered HTTP {response.status_code}.")
    refusal = response.json()
    raise ClientError(refusal["code"], refusal["message"])
