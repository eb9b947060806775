import json
from dataclasses import asdict

from browser_plugin import tasks
from browser_plugin.engine.targets.container_spec import Run
from browser_plugin.engine.targets.identity import Identities
from tests.support.docker import IMAGE, Resources, remove_leftovers
from tests.targets.helpers import SIGN_IN, entry, signed_in, until


async def test_a_worker_starts_stops_and_sweeps_containers(
    engine, redis, start_worker, make_container_host, make_bot, container_site
):
    resources = Resources(engine, host := await make_container_host(env=redis.env))
    bot = await make_bot(host)
    assert (await bot.call("browser_tabs", action="list")).code == "no_worker"
    assert "botharness worker" in await entry(bot)

    worker = start_worker(host)
    await bot.open(container_site.page(SIGN_IN))
    await bot.human.change_settings(idle_stop_seconds=1)
    await until(lambda: not resources.container, "the idle stop")
    await bot.human.change_settings(idle_stop_seconds=600)
    assert await signed_in(bot, container_site)

    worker.terminate()
    assert worker.wait() == 0
    host.kill()
    assert resources.container
    start_worker(host)
    await until(lambda: not resources.container, "the worker's sweep")
    assert resources.volume


def test_a_worker_without_redis_says_that_none_is_needed(host):
    assert "needs no worker" in host.run("worker", check=False).stderr


def test_tasks_can_run_twice_and_a_late_one_leaves_a_newer_run_alone(engine, make_host):
    resources = Resources(engine, host := make_host(start=False))
    identity = Identities(host.home / "profiles/default").ensure()
    old, new = (Run(name, str(host.home), "default", identity, IMAGE, "") for name in ("a", "b"))
    (lease := new.lease()).take()
    try:
        tasks.start_container(asdict(new))
        first = resources.container.id
        tasks.start_container(asdict(new))
        assert tasks.app.tasks["start_container"](asdict(old))[0] == "launch_failed"
        tasks.stop_container(asdict(old))
        tasks.sweep_containers(str(host.home))
        assert resources.container.id == first
        assert resources.environment["PASSWORD"] not in json.dumps(lease.note())
        tasks.stop_container(asdict(new))
        tasks.stop_container(asdict(new))
        assert (resources.container, resources.network) == (None, None)
    finally:
        lease.end()
        remove_leftovers(engine, host.home)
