"""Where the Host is, and the token that it knows the Bot by."""

import re
from urllib.parse import urlsplit

from botharness.client.errors import ClientError

_SECURE = {"http": False, "ws": False, "https": True, "wss": True}


class Endpoint:
    def __init__(self, url: str, token: str) -> None:
        """Any address on the Host will do, such as the Bot's page."""
        url, token = url.strip(), token.strip()
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            if parts.scheme not in _SECURE or not parts.hostname or parts.port == 0 or "@" in url:
                raise ValueError
        except ValueError:
            raise ClientError(
                "bad_url",
                "The Host's address (BOTHARNESS_URL) should look like http://127.0.0.1:8000.",
            ) from None
        if not re.fullmatch(r"[!-~]+", token):
            raise ClientError(
                "bad_token",
                "The Bot's token (BOTHARNESS_TOKEN) is missing or garbled. "
                "A Human can get a new one on the Bot's page.",
            )
        s = "s" if _SECURE[parts.scheme] else ""
        self.url = f"http{s}://{parts.netloc}"
        self.socket_url = f"ws{s}://{parts.netloc}/ws/bot/"
        self.headers = {"Authorization": f"Bearer {token}"}
        #: A proxy from the environment would see the token, and could not reach this Host.
        self.local = parts.hostname in ("localhost", "::1") or parts.hostname.startswith("127.")

    def unreachable(self, cause: object) -> ClientError:
        return ClientError(
            "host_unreachable",
            f"The BotHarness Host at {self.url} cannot be reached ({cause}). Ask a Human to start "
            "it with `botharness serve`, or to correct BOTHARNESS_URL; then try again.",
        )

    def refused(self) -> ClientError:
        return ClientError(
            "bad_token",
            f"The BotHarness Host at {self.url} refused this Bot's token: it is wrong, was "
            "rotated, or its Bot was deleted. Ask a Human to get a new token on the Bot's page "
            "and put it in BOTHARNESS_TOKEN.",
        )
