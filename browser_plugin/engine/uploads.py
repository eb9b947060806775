"""Attaching files to a page's file input. Nothing here submits."""

from collections.abc import Sequence
from pathlib import Path

from browser_plugin.engine import pointer
from browser_plugin.engine.cdp import Json
from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.frame import Control, Handle, World, value_of
from browser_plugin.engine.settling import settle
from browser_plugin.engine.step import Step

Input = tuple[World, Handle]


async def _input_in(world: World, target: Json | None) -> Input | None:
    if not await world.call("findFileInput", target):
        return None
    reply = await world.send("foundFileInput", returnByValue=False)
    value_of(reply)
    return world, Handle(reply["result"]["objectId"])


async def _input_of(step: Step, chooser: Json | None) -> Input | None:
    frame = step.tab.frames.get(chooser["frameId"]) if chooser else None
    if not (chooser and frame and "backendNodeId" in chooser):
        return None
    world = await frame.world()
    return world, await world.handle(chooser["backendNodeId"])


async def _by_ref(step: Step, ref: str) -> Input | None:
    control = step.control(ref)
    if found := await _input_in(control.world, control.target):
        return found
    # Clicking a form's submit button to see whether it opens a chooser would submit.
    await control.world.call("holdSubmits", control.target)
    await pointer.click(step, ref)
    if not step.tab.chooser:
        await settle(step.tab)
    return await _input_of(step, step.tab.chooser)


async def _only_input(step: Step) -> Input | None:
    worlds = step.tab.frames.worlds()
    found = [one for world in worlds if (one := await _input_in(world, None))]
    if len(found) > 1:
        raise BrowserError(
            "invalid_arguments", "The page has several file inputs. Give the ref of one."
        )
    return found[0] if found else None


async def _drop(step: Step, zone: Control, paths: Sequence[Path]) -> None:
    files = [await step.tab.runtime.stage_upload(path) for path in paths]
    point = await step.point_on(zone)
    data = {"items": [], "files": files, "dragOperationsMask": 1}
    step.done = f"Dropped {len(files)} file{'s' * (len(files) > 1)} on {zone.ref}."
    for kind in ("dragEnter", "dragOver", "drop"):
        await step.tab.input("dispatchDragEvent", pointer.event(kind, point, data=data))


async def upload(step: Step, paths: Sequence[Path], ref: str | None, chooser: Json | None) -> None:
    tab = step.tab
    if ref and (control := step.control(ref)).target["role"] == "droppable":
        return await _drop(step, control, paths)
    if ref:
        found = await _by_ref(step, ref)
    else:
        found = await _input_of(step, chooser) or await _only_input(step)
    if not found:
        raise BrowserError(
            "no_file_input",
            "No file input or chooser was found, so nothing was attached. Observe the page, and "
            "give the ref of the input, of the button that opens it, or of a drop zone.",
        )
    world, element = found
    takes = await world.call("takes", element)
    if takes == "folder":
        raise BrowserError(
            "no_file_input", "That input takes a folder, which only a Human can give."
        )
    if len(paths) > 1 and takes == "one":
        tab.chooser = tab.chooser or chooser
        raise BrowserError("invalid_arguments", "That input takes one file. Give one path.")
    files = [await tab.runtime.stage_upload(path) for path in paths]
    tab.chooser = None
    step.done = f"Attached {len(files)} file{'s' * (len(files) > 1)}."
    await tab.as_input(
        world.session.send("DOM.setFileInputFiles", objectId=element.object_id, files=files)
    )
