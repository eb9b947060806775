import resource

import psutil

from tests.audit.rows import database


async def test_the_audits_database_is_locked(scene):
    order = await scene.order()
    with database(scene.host) as db:
        db.execute("BEGIN EXCLUSIVE")
        await scene.refused_for_want_of_a_row(order)
        await scene.human.pause(scene.bot)
    await scene.human.resume(scene.bot)
    await scene.bot.observe()
    await scene.survived()
    assert scene.outcomes(order) == ["audit_unavailable"]
    assert "pause" in [row["tool"] for row in scene.bot.audit()]


async def test_the_disk_fills_up_mid_action(make_host, make_scene):
    scene = await make_scene(host := make_host())
    call, process = await scene.mid_action(), psutil.Process(host.process.pid)
    room = process.rlimit(resource.RLIMIT_FSIZE)
    # From here every write of the Host's to a file fails, its log's included.
    process.rlimit(resource.RLIMIT_FSIZE, (0, room[1]))
    await scene.human.stop_browser(scene.bot)
    assert (await call).code == "browser_stopped"
    assert (await scene.bot.call("browser_observe")).code == "audit_unavailable"
    unsaved = await scene.human.post(f"/bots/{scene.bot.name}/messages/", {"text": "Hello"})
    assert "could not be stored" in unsaved.text
    process.rlimit(resource.RLIMIT_FSIZE, room)
    await scene.survived()
    assert scene.outcomes(scene.orders[0]) == ["browser_stopped"]
