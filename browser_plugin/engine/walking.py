"""One walk of one frame's document, which is not made again while the last one stands."""

import asyncio
from collections.abc import Callable
from functools import partial

from browser_plugin.engine.cdp import Json, Reply
from browser_plugin.engine.frame import Frame, KeptWalk, World, value_of
from browser_plugin.engine.notation import quoted
from browser_plugin.engine.tab import Tab

_DEEP = {
    "serialization": "deep",
    "maxDepth": 1,
    "additionalParameters": {"maxNodeDepth": 0, "includeShadowTree": "all"},
}


async def walk(tab: Tab, frame: Frame, part: Json | None = None) -> Json:
    world = await frame.world()
    if not world.prefix:
        world.prefix, world.kept = next(tab.owner.ref_prefixes), None
    if unowned := [child for child in frame.children if child.id not in world.owned_frames]:
        await asyncio.gather(*(_own(world, child) for child in unowned), return_exceptions=True)
    kept = None if part or tab.acting else world.kept
    if kept and await _stands(world, kept):
        walked = kept.walked | {"notices": ()}
    else:
        # An embedded frame is seldom large enough for the check to cost less than the walk.
        walked = await (_walk_once(world, part) if part or frame.parent else _walk_to_keep(world))
    tab.secrets.learn(walked["secrets"])
    tab.notes += (f"Shown briefly: {quoted(tab.secrets.mask(text))}" for text in walked["notices"])
    return walked


def _ask_counts(world: World) -> Reply:
    """Chrome answers this out of turn, even in the middle of a script."""
    return world.session.send("Performance.getMetrics")


def _counts(reply: Json) -> list[float]:
    """How often Chrome has restyled and laid out the page."""
    wanted = ("RecalcStyleCount", "LayoutCount")
    return [metric["value"] for metric in reply["metrics"] if metric["name"] in wanted]


async def _stands(world: World, kept: KeptWalk) -> bool:
    # In this order: the first makes Chrome do the restyling and layout that it has put off.
    if not await world.call("stillStands", kept.walked["number"]):
        return False
    return _counts(await _ask_counts(world)) == kept.counts


async def _walk_once(world: World, part: Json | None) -> Json:
    observe = partial(world.send, "observe", world.prefix, part, False)
    return await _with_closed_roots(world, observe(), observe)


async def _walk_to_keep(world: World) -> Json:
    observe = partial(world.send, "observe", world.prefix, None, True)
    counting, walking = _ask_counts(world), observe()
    answers: list[Reply] = []
    counting.add_done_callback(answers.append)
    walking.add_done_callback(answers.append)
    walked = await _with_closed_roots(world, walking, observe)
    # Counts from after the walk could include a change that it did not see.
    counts = answers[:1] == [counting] and _counts(counting.result())
    usable = walked["number"] and walked["parsed"]
    world.kept = KeptWalk(walked, counts) if counts and usable else None
    return walked


async def _with_closed_roots(world: World, walking: Reply, again: Callable[[], Reply]) -> Json:
    """The walk's outcome, or another's if the document turns out to have closed shadow roots."""
    found_roots = not world.probed and await _find_closed_roots(world)
    walked: Json = value_of(await walking)
    if found_roots:
        walked = value_of(await again())
    world.probed = walked["parsed"]
    return walked


async def _own(world: World, child: Frame) -> None:
    """Tells a document which of its elements holds which frame."""
    owner = await world.session.send("DOM.getFrameOwner", frameId=child.id)
    await world.call("ownFrame", child.id, await world.handle(owner["backendNodeId"]))
    world.owned_frames.add(child.id)


async def _find_closed_roots(world: World, *root: object) -> bool:
    reply = await world.send("likelyHosts", *root, serializationOptions=_DEEP)
    hosts = reply["result"].get("deepSerializedValue", {}).get("value", [])
    roots = [one["value"] for host in hosts if (one := host["value"].get("shadowRoot"))]
    adopted = False
    for node_id in (found["backendNodeId"] for found in roots):
        # Chrome lists its own roots as closed too, and a script that touches one crashes the page.
        described = await world.session.send("DOM.describeNode", backendNodeId=node_id)
        if described["node"].get("shadowRootType") != "user-agent":
            await world.call("adoptRoot", handle := await world.handle(node_id))
            await _find_closed_roots(world, handle)
            adopted = True
    return adopted
