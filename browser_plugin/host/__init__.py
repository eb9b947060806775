"""What lives only in the running Host: sessions, calls, cards, Pause and the browsers."""

from browser_plugin.host.lifetime import running
from browser_plugin.host.live_bot import Event, LiveBot
from browser_plugin.host.snapshots import Snapshot, glance, preview, snapshot
from browser_plugin.host.state import Host, current, is_running

__all__ = [
    "Event",
    "Host",
    "LiveBot",
    "Snapshot",
    "current",
    "glance",
    "is_running",
    "preview",
    "running",
    "snapshot",
]
