"""The live view's socket: JSON state and JPEG frames out, a Human's input in."""

from browser_plugin.engine.browser import Browser
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.live import messages
from browser_plugin.engine.live.screencast import Feed
from browser_plugin.engine.live.view import LiveView, read_only
from browser_plugin.web.viewer.gated import GatedConsumer


class ViewerConsumer(GatedConsumer):
    view_name = "live"

    _view: LiveView | None = None

    def attach(self, browser: Browser) -> None:
        feed = Feed(lambda jpeg: self.send(bytes_data=jpeg))
        self._view = LiveView(browser, self.bot.owner, feed, self.tell, self.changed)

    def detach(self) -> None:
        if self._view:
            self._view.close()

    def gate_moved(self) -> None:
        if self._view:
            self._view.drive(self.gate_open)

    def take(self, message: messages.Message) -> None:
        if not self._view:
            raise read_only()
        if isinstance(message, messages.Signal):
            self._view.feed.shown()
        else:
            self._view.take(message)

    def describe(self) -> Json:
        return self._view.describe() if self._view else {"tabs": [], "tab": None, "prompt": None}
