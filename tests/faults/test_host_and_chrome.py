import asyncio
import signal

import pytest

from botharness.client import ClientError
from tests.targets.helpers import until


@pytest.mark.parametrize("contained", [False, True], ids=["local", "container"])
async def test_the_host_is_killed_mid_action(contained, make_host, make_scene, request):
    host = await request.getfixturevalue("make_container_host")() if contained else make_host()
    scene = await make_scene(host, contained=contained)
    call = await scene.mid_action()
    host.kill()
    with pytest.raises(ClientError, match="will not be repeated"):
        await call
    await until(lambda: not scene.processes(), "Chrome to end without its Host")
    host.start()
    assert scene.outcomes(scene.orders[0]) == ["interrupted"]
    await scene.survived()


async def test_chrome_is_killed_or_frozen_mid_action(host, container_host, make_scene):
    async def lose_chrome(host, fault):
        scene = await make_scene(host, contained=host is container_host)
        call = await scene.mid_action()
        await asyncio.to_thread(scene.signal_chrome, fault)
        result = await call
        assert result.code == "browser_died", (fault, result)
        assert "Check whether the last action took effect" in result.text
        await scene.survived()

    # Together, because most of the time goes on waiting for a frozen Chrome.
    await asyncio.gather(
        lose_chrome(host, signal.SIGKILL),
        lose_chrome(host, signal.SIGSTOP),
        lose_chrome(container_host, signal.SIGSTOP),
    )
