"""Where Humans reach the Host. Allowed hosts, origins, links and cookies follow from it."""

from urllib.parse import urlsplit

from django.conf import settings

from browser_plugin.models import Installation

LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]
#: Each way to listen on every address, with the loopback address that it includes.
EVERY_ADDRESS = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
YEAR = 365 * 86400

_listening: list[str] = []


def url_host(host: str) -> str:
    host = EVERY_ADDRESS.get(host, host)
    return f"[{host}]" if ":" in host else host


def listen_on(host: str) -> None:
    _listening[:] = [url_host(host)]
    apply_stored()


def apply_stored() -> None:
    apply(Installation.load().public_url)


def follow(instance: Installation, **signal: object) -> None:
    apply(instance.public_url)


def apply(public_url: str) -> None:
    public = urlsplit(public_url)
    names = [url_host(public.hostname)] if public.hostname else []
    settings.ALLOWED_HOSTS = [*LOOPBACK, *_listening, *names]
    settings.CSRF_TRUSTED_ORIGINS = [public_url] if public_url else []
    _expect_tls(public.netloc if public.scheme == "https" else None)


def _expect_tls(netloc: str | None) -> None:
    tls = netloc is not None
    settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = tls
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if tls else None
    # Django reads the rest when the Host starts.
    settings.SECURE_SSL_REDIRECT = tls
    settings.SECURE_SSL_HOST = netloc
    settings.SECURE_REDIRECT_EXEMPT = [r"^api/"]  # Bots on the Host's machine skip the proxy.
    settings.SECURE_HSTS_SECONDS = YEAR if tls else 0
    settings.SECURE_HSTS_INCLUDE_SUBDOMAINS = settings.SECURE_HSTS_PRELOAD = tls


def base_url(host: str, port: int) -> str:
    return Installation.load().public_url or direct_url(host, port)


def direct_url(host: str, port: int) -> str:
    return f"http://{url_host(host)}:{port}"
