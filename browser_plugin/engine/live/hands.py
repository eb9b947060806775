"""A Human's mouse, finger and keyboard on one tab, and what they are holding down."""

from browser_plugin.engine import keyboard, keys
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.live import chords
from browser_plugin.engine.live.messages import Input, Key, Lift, Mouse, Text, Touch, Wheel
from browser_plugin.engine.pointer import BUTTONS
from browser_plugin.engine.tab import Tab

#: A pasted code of up to this many digits is typed, since its page may have a box for each.
LONGEST_CODE = 10
MOST_HELD_KEYS = 32

_MOUSE = {"down": "mousePressed", "up": "mouseReleased", "move": "mouseMoved"}
_TOUCH = {"down": "touchStart", "up": "touchEnd", "move": "touchMove", "cancel": "touchCancel"}
# A button that is let go here clicks nothing.
_NOWHERE = {"x": -1, "y": -1}


class Hands:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        #: The event that lets each held key go.
        self._keys: dict[str, Json] = {}
        self._buttons: set[str] = set()
        self._dragged: Json | None = None
        self._released_at: Json | None = None
        self._drag_entered = self._touching = self._composing = False
        tab.session.on("Input.dragIntercepted", self._drag_began)
        tab.session.post("Input.setInterceptDrags", enabled=True)

    async def do(self, message: Input, size: tuple[float, float]) -> None:
        match message:
            case Key():
                await self._key(message)
            case Text():
                await self._text(message)
            case Lift():
                self.let_go()
            case _:
                await self._point(message, {"x": message.x * size[0], "y": message.y * size[1]})

    def withdraw(self) -> None:
        self.let_go()
        self.tab.session.off("Input.dragIntercepted", self._drag_began)
        self.tab.session.post("Input.setInterceptDrags", enabled=False)

    def let_go(self) -> None:
        post = self.tab.session.post
        for event in reversed(self._keys.values()):
            post("Input.dispatchKeyEvent", **event | {"modifiers": 0})
        if self._dragged:
            post("Input.dispatchDragEvent", type="dragCancel", data=self._dragged, **_NOWHERE)
        for button in self._buttons:
            post("Input.dispatchMouseEvent", type="mouseReleased", button=button, **_NOWHERE)
        if self._touching:
            post("Input.dispatchTouchEvent", type="touchCancel", touchPoints=[])
        if self._composing:
            post("Input.imeSetComposition", **_composition(""))
        self._keys, self._buttons, self._dragged = {}, set(), None
        self._touching = self._composing = False

    async def _key(self, message: Key) -> None:
        which = message.code or message.key
        if message.action == "up":
            if up := self._keys.pop(which, None):
                held = chords.modifiers(message.modifiers)
                await self.tab.input("dispatchKeyEvent", up | {"modifiers": held})
        elif stroke := chords.stroke(message):
            repeat = which in self._keys
            if len(self._keys) >= MOST_HELD_KEYS:
                self.let_go()
            down, self._keys[which] = stroke
            await self.tab.input("dispatchKeyEvent", down | {"autoRepeat": repeat})

    async def _text(self, message: Text) -> None:
        text, was_composing = message.text, self._composing
        self._composing = message.type == "compose" and bool(text)
        if message.type == "compose" or not text:
            await self.tab.input("imeSetComposition", _composition(text))
        elif was_composing or not _has_keys(text):
            await keyboard.insert(self.tab, text)
        else:
            for character in text:
                await self.tab.input("dispatchKeyEvent", *keys.typed(character))

    async def _point(self, message: Mouse | Wheel | Touch, point: Json) -> None:
        if isinstance(message, Wheel):
            turn = {"type": "mouseWheel", "deltaX": message.dx, "deltaY": message.dy}
            await self.tab.input("dispatchMouseEvent", turn | point)
        elif isinstance(message, Touch):
            await self._touch(message.action, point)
        elif self._dragged:
            steps = self._drag_steps(self._dragged, message.action, point)
            await self.tab.input("dispatchDragEvent", *steps)
        else:
            await self._mouse(message, point)

    async def _mouse(self, message: Mouse, point: Json) -> None:
        event = {"type": _MOUSE[message.action], "modifiers": chords.modifiers(message.modifiers)}
        if message.action == "move":
            event["button"] = min(self._buttons, default="none")
        elif message.action == "down" or message.button in self._buttons:
            hold = self._buttons.add if message.action == "down" else self._buttons.remove
            hold(message.button)
            self._released_at = point if message.action == "up" else None
            event |= {"button": message.button, "clickCount": message.count}
        else:
            return
        held = {"buttons": sum(BUTTONS[b] for b in self._buttons), "force": bool(self._buttons) / 2}
        await self.tab.input("dispatchMouseEvent", event | held | point)

    async def _touch(self, action: str, point: Json) -> None:
        if self._touching or action == "down":
            self._touching = action in ("down", "move")
            event = {"type": _TOUCH[action], "touchPoints": [point] if self._touching else []}
            await self.tab.input("dispatchTouchEvent", event)

    def _drag_began(self, event: Json) -> None:
        self._dragged, self._drag_entered = event["data"], False
        # A quick drag is over before Chrome says that it has begun.
        if self._released_at:
            for step in self._drag_steps(event["data"], "up", self._released_at):
                self.tab.send_input("dispatchDragEvent", step)

    def _drag_steps(self, data: Json, action: str, point: Json) -> list[Json]:
        """Chrome hands an HTML drag to us to carry, in place of the system."""
        kinds = ["dragOver"] if self._drag_entered else ["dragEnter", "dragOver"]
        self._drag_entered = True
        if action == "up":
            kinds.append("drop")
            self._dragged, self._buttons = None, set()
        return [{"type": kind, "data": data} | point for kind in kinds]


def _has_keys(text: str) -> bool:
    typed = len(text) == 1 or (text.isdecimal() and len(text) <= LONGEST_CODE)
    return typed and text.isascii() and text.isprintable()


def _composition(text: str) -> Json:
    end = len(text.encode("utf-16-le")) // 2
    return {"text": text, "selectionStart": end, "selectionEnd": end}
