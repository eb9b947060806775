"""What a tab needs of its window: a size if it is headless, and care if a Human may use it."""

from time import monotonic

from browser_plugin.engine.cdp import Json, Reply, Session
from browser_plugin.engine.frame import World
from browser_plugin.engine.targets.flags import VIEWPORT
from browser_plugin.engine.targets.protocol import Runtime

A_YEAR = 365 * 86400
HEADLESS_METRICS = {**VIEWPORT, "deviceScaleFactor": 1, "mobile": False}


def is_headless(runtime: Runtime) -> bool:
    return not (runtime.has_window or runtime.contained)


class Painter:
    """Chrome gives a tab behind another one frame a second, unless something records it.

    The recording has a session of its own, so that the live view can start and stop another.
    It is never acknowledged, so Chrome sends only its first few frames.
    """

    def __init__(self, root: Session, target_id: str) -> None:
        self._root, self._target_id = root, target_id
        self._session: Session | None = None
        self._attaching: Reply | None = None
        self._wanted = self._recording = False

    def keep_painting(self, wanted: bool) -> None:
        self._wanted = wanted
        if wanted and not self._attaching:
            self._attaching = self._root.send(
                "Target.attachToTarget", targetId=self._target_id, flatten=True
            )
            self._attaching.add_done_callback(self._attached)
        elif self._session and wanted != self._recording:
            self._recording = wanted
            if wanted:
                self._session.post("Page.startScreencast", maxWidth=8, maxHeight=8)
            else:
                self._session.post("Page.stopScreencast")

    def _attached(self, reply: Reply) -> None:
        if not reply.exception():
            self._session = self._root.connection.session(reply.result()["sessionId"])
            self.keep_painting(self._wanted)


class HumanInputs:
    """Counts what a Human does to a tab directly: input in a page, or going somewhere else."""

    def __init__(self) -> None:
        self.count = 0
        self.last_at = 0.0
        self._page_asked = False

    def watch(self, world: World) -> None:
        def heard(reply: Reply) -> None:
            if not reply.exception():
                self._note()
                self.watch(world)

        world.send("nextHumanInput", deadline=A_YEAR).add_done_callback(heard)

    def page_asked(self, _: Json) -> None:
        self._page_asked = True

    def navigating(self, *, main_frame: bool, by_bot: bool) -> None:
        # If neither the Bot nor the page asked, it was the address bar or its buttons.
        if main_frame and not (by_bot or self._page_asked):
            self._note()
        self._page_asked = False

    def _note(self) -> None:
        self.count, self.last_at = self.count + 1, monotonic()
