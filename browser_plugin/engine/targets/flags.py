"""How Chrome is set up on every Target. No flag holds a space: the image splits on them."""

VIEWPORT = {"width": 1280, "height": 800}
#: Leaves that for the page, under Chrome's tabs and toolbar.
WINDOW_WIDTH, WINDOW_HEIGHT = VIEWPORT["width"], VIEWPORT["height"] + 87

_FEATURES_OFF = (
    # A page that is frozen or loaded ahead of time escapes the engine's view of a tab.
    "BackForwardCache",
    "Prerender2",
    # A frozen tab must not freeze another Bot's.
    "ProcessPerSiteUpToMainFrameThreshold",
    # These hold back input or its effects until a frame is drawn.
    "DeferRendererTasksAfterInput",
    "PaintHolding",
    # Parts of the window that are web pages cost a process, 45 MB and 100 ms of each start.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "InitialWebUI",
    # Reusing the frame makes a navigation within a site 10 ms faster.
    "RenderDocument",
    # Calls to Google.
    "AimEnabled",
    "PreconnectToSearch",
    "AutofillServerCommunication",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    # It aborts preflighted redirects while the engine is checking requests.
    "AvoidCorsURLLoaderRestartOnRedirect",
    "msForceBrowserSignIn",
)

_COMMON = (
    "--no-startup-window",
    # Keeps session cookies. The old tabs are deleted before each start.
    "--restore-last-session",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-domain-reliability",
    "--disable-field-trial-config",
    "--metrics-recording-only",
    "--no-pings",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-back-forward-cache",
    "--disable-smooth-scrolling",
    "--disable-popup-blocking",
    # Chrome would send a request that failed again by itself, a second later.
    "--disable-auto-reload",
    "--blink-settings=lazyLoadEnabled=false",
    "--disable-blink-features=AutomationControlled",
    # A keyring would ask for its password on a screen that nobody may be watching.
    "--password-store=basic",
    "--use-mock-keychain",
    # Without the first, a screenshot of a background tab in a window never comes.
    "--enable-features=CDPScreenshotNewSurface,SkipListAccountsWithoutGaiaCookies",
    f"--disable-features={','.join(_FEATURES_OFF)}",
)

#: Written to a new profile. With the file there, Chrome also honours --restore-last-session.
PREFERENCES = {
    "session": {"restore_on_startup": 1},
    "credentials_enable_service": False,
    "profile": {"password_manager_leak_detection": False},
    "autofill": {"profile_enabled": False, "credit_card_enabled": False},
    # A Bot can read a downloaded PDF, and not Chrome's viewer.
    "plugins": {"always_open_pdf_externally": True},
    "translate": {"enabled": False},
    "search": {"suggest_enabled": False},
    "signin": {"allowed_on_next_startup": False},
    "alternate_error_pages": {"enabled": False},
    "net": {"network_prediction_options": 2},
}


def command_line(*more: str) -> list[str]:
    return [*_COMMON, *more]
