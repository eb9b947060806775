"""A frame of a tab, and the isolated world in which our script runs there."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from browser_plugin.engine import scripts
from browser_plugin.engine.cdp import DEADLINE, Json, ProtocolError, Reply, Session, ignore
from browser_plugin.engine.errors import BrowserError

CALL = "function (...args) { return this(...args); }"


@dataclass(frozen=True)
class Handle:
    """An object in a world, passed to a call as itself."""

    object_id: str


@dataclass(frozen=True)
class KeptWalk:
    walked: Json
    #: How often Chrome had restyled and laid out the page before the walk.
    counts: list[float]


@dataclass(eq=False)
class World:
    """Our script in one document. It is addressed by object: context ids recur across processes."""

    session: Session
    context_id: int
    object_id: str
    #: The letters that this document's refs begin with; given when it is first observed.
    prefix: str = ""
    owned_frames: set[str] = field(default_factory=set)
    probed: bool = False
    kept: KeptWalk | None = None

    def send(self, name: str, *args: object, deadline: float = DEADLINE, **options: Any) -> Reply:
        arguments = [
            {"objectId": one.object_id} if isinstance(one, Handle) else {"value": one}
            for one in (name, *args)
        ]
        return self.session.send(
            "Runtime.callFunctionOn",
            deadline,
            objectId=self.object_id,
            functionDeclaration=CALL,
            arguments=arguments,
            awaitPromise=True,
            **(options or {"returnByValue": True}),
        )

    async def call(self, name: str, *args: object, deadline: float = DEADLINE) -> Any:
        return value_of(await self.send(name, *args, deadline=deadline))

    async def handle(self, backend_node_id: int) -> Handle:
        node = await self.session.send(
            "DOM.resolveNode", backendNodeId=backend_node_id, executionContextId=self.context_id
        )
        return Handle(node["object"]["objectId"])


def value_of(reply: Json) -> Any:
    if details := reply.get("exceptionDetails"):
        reason = details.get("exception", {}).get("description", details["text"]).splitlines()[0]
        raise BrowserError("page_error", f"The page could not be worked ({reason}). Reload it.")
    return accepted(reply["result"].get("value"))


def accepted(value: Any) -> Any:
    """What our script gave, unless that is a refusal."""
    if isinstance(value, dict) and "refusal" in value:
        raise BrowserError(*value["refusal"])
    return value


class Frame:
    def __init__(
        self,
        frame_id: str,
        session: Session,
        parent: "Frame | None",
        on_world: Callable[[World], None],
    ) -> None:
        self.id = frame_id
        self.session = session
        self.parent = parent
        self.children: list[Frame] = []
        #: The present document's world, once something has needed it.
        self.entered: World | None = None
        #: A request that the frame has left unanswered for too long, while it stays so.
        self.stalled: asyncio.Future[Any] | None = None
        self._on_world = on_world
        self._entering: asyncio.Task[World] | None = None

    @property
    def is_stalled(self) -> bool:
        return bool(self.stalled and not self.stalled.done())

    def tree(self) -> Iterator["Frame"]:
        yield self
        for child in self.children:
            yield from child.tree()

    def replace_document(self, session: Session) -> None:
        self.session = session
        self.entered = self._entering = self.stalled = None

    def begin_entering(self) -> asyncio.Task[World]:
        if not self._entering or (self._entering.done() and not self.entered):
            self._entering = asyncio.create_task(self._enter())
            ignore(self._entering)
        return self._entering

    async def world(self) -> World:
        return self.entered or await asyncio.shield(self.begin_entering())

    async def _enter(self) -> World:
        session = self.session
        # With a policy of its own, the page's Trusted Types do not bind our script.
        made = await session.send(
            "Page.createIsolatedWorld",
            frameId=self.id,
            worldName=scripts.WORLD,
            contentSecurityPolicy="",
        )
        context = made["executionContextId"]
        # A frame's first, empty document can be reached before any script was added to it.
        for source in ("", scripts.ISOLATED):
            expression = f"{source}globalThis.botharness"
            found = await session.send("Runtime.evaluate", expression=expression, contextId=context)
            if found["result"]["type"] == "function":
                break
        value_of(found)
        if self._entering is not asyncio.current_task():
            raise ProtocolError("it navigated")
        self.entered = World(session, context, found["result"]["objectId"])
        self._on_world(self.entered)
        return self.entered


@dataclass(frozen=True)
class Control:
    """What a ref stands for."""

    ref: str
    frame: Frame
    world: World
    #: The ref as the page's script takes it.
    target: Json
