"""The words in which a Bot is told where it is and what stands in its way."""

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.notation import escape, quoted
from browser_plugin.engine.tab import Dialog, Tab

LONGEST_URL = 500

_NETWORK_ERRORS = {
    "CONNECTION_REFUSED": ("connection_refused", "the connection was refused"),
    "NAME_NOT_RESOLVED": ("name_not_resolved", "its host name does not resolve"),
    "CERT_": ("bad_certificate", "its certificate is not trusted, and only a Human may accept it"),
    "SSL_": ("bad_certificate", "no secure connection could be made"),
    "UNSAFE_PORT": ("blocked_url", "Chrome does not open that port"),
    "UNSAFE_REDIRECT": ("blocked_url", "it redirects to an address that is not http or https"),
    "NETWORK_CHANGED": ("navigation_failed", "the machine's network changed meanwhile"),
    "TOO_MANY_REDIRECTS": ("navigation_failed", "it redirects without end"),
}


def address(tab: Tab) -> str:
    url = tab.secrets.mask_url(tab.url)
    return escape(url if len(url) <= LONGEST_URL else url[:LONGEST_URL] + "…")


def label(tab: Tab) -> str:
    title = f"{quoted(tab.secrets.mask(tab.title), 200)} " if tab.title else ""
    return title + address(tab)


def heading(tab: Tab) -> str:
    status = tab.activity.outcome.status
    return f"Tab {tab.id}: {label(tab)}" + (f" (HTTP {status})" if status >= 400 else "")


def dialog(opened: Dialog) -> str:
    if opened.type == "beforeunload":
        return (
            "A leave guard dialog (beforeunload) is open: changes may not be saved. "
            "Use browser_dialog: accept to leave, or dismiss to stay."
        )
    words = quoted(opened.tab.secrets.mask(opened.message), 2000)
    default = f" (default {quoted(opened.tab.secrets.mask(opened.default))})" * bool(opened.default)
    article = "An" if opened.type == "alert" else "A"
    return f"{article} {opened.type} dialog is open: {words}{default}. Use browser_dialog."


def failure(tab: Tab) -> BrowserError | None:
    """Why the tab does not show the page that it was sent to, if it does not."""
    outcome = tab.activity.outcome
    if outcome.refusal or not tab.failed:
        return outcome.refusal
    name, status = outcome.network_error.removeprefix("net::"), outcome.status
    other = ("navigation_failed", f"it answered HTTP {status}" if status >= 400 else "it failed")
    code, cause = next((told for key, told in _NETWORK_ERRORS.items() if key in name), other)
    return BrowserError(
        code, f"{address(tab)} did not load: {cause} ({name}). Check the address, or go back."
    )
