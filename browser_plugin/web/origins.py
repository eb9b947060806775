"""Whether a request was meant for this Host, and came from one of its own pages."""

from django.conf import settings
from django.http.request import split_domain_port, validate_host


def host_is_ours(host: str) -> bool:
    domain, _ = split_domain_port(host)
    return bool(domain) and validate_host(domain, settings.ALLOWED_HOSTS)


def origin_is_ours(origin: str, host: str) -> bool:
    """The port counts: another one on this machine is someone else's site, with our cookies."""
    public = settings.CSRF_TRUSTED_ORIGINS
    direct = [] if f"https://{host}" in public else [f"http://{host}"]
    return origin in (*public, *direct, f"https://{host}")
