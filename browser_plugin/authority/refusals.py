"""Why the gate stops a call, each with the Bot's next step."""

from browser_plugin.engine.errors import BrowserError


def access_off(page: str) -> BrowserError:
    return BrowserError(
        "access_off", f"Browser Access is off for this Bot. Ask a Human to turn it on at {page}"
    )


def denied() -> BrowserError:
    return BrowserError(
        "denied", "A Human denied this session the browser. Do not retry unless they ask you to."
    )


def unanswered(page: str) -> BrowserError:
    return BrowserError(
        "approval_timeout",
        "No Human has answered yet. The card stays open, and calling again waits on the same "
        f"card. Ask your Human to answer it at {page}",
    )


def revoked() -> BrowserError:
    return BrowserError(
        "revoked", "A Human withdrew what allowed this session. Calling again asks them anew."
    )


def paused() -> BrowserError:
    return BrowserError(
        "paused",
        "This Bot is paused while a Human uses the browser. browser_observe still works. "
        "Wait for Resume, then observe before you act.",
    )


def observe_first() -> BrowserError:
    return BrowserError(
        "observe_first",
        "A Human has had the browser, so the page may have changed and earlier refs are stale. "
        "Call browser_observe, then act.",
    )


def profile_changed() -> BrowserError:
    return BrowserError(
        "profile_changed",
        "A Human gave this Bot another browser profile, with its own tabs and sign-ins. "
        "Start again with browser_open.",
    )


def browser_stopped() -> BrowserError:
    return BrowserError(
        "browser_stopped", "A Human stopped the browser. browser_open starts it again."
    )


def session_ended() -> BrowserError:
    return BrowserError("session_ended", "This session has ended. Open a new one to go on.")


def cancelled() -> BrowserError:
    return BrowserError("cancelled", "The call was cancelled, and will not run later.")


def disconnected() -> BrowserError:
    return BrowserError("disconnected", "The call lost its socket, and will not run later.")
