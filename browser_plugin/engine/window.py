"""What a tab needs when Chrome has a real window, which a Human may also use."""

from time import monotonic

from browser_plugin.engine.cdp import Json, Reply, Session
from browser_plugin.engine.frame import World
from browser_plugin.engine.targets.protocol import Runtime

A_YEAR = 365 * 86400


def is_headless(runtime: Runtime) -> bool:
    return not (runtime.has_window or runtime.contained)


def keep_painting(root: Session, target_id: str) -> None:
    """Chrome gives a tab behind another one frame a second, unless something records it.

    The recording has a session of its own, so that the live view can start and stop another.
    It is never acknowledged, so Chrome sends only its first few frames.
    """

    def record(attached: Reply) -> None:
        if not attached.exception():
            session = root.connection.session(attached.result()["sessionId"])
            session.post("Page.startScreencast", maxWidth=8, maxHeight=8)

    root.send("Target.attachToTarget", targetId=target_id, flatten=True).add_done_callback(record)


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
