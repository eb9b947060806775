import asyncio
import json
import signal

from filelock import FileLock
from redis import Redis

from tests.support.docker import identities
from tests.support.host import PATIENCE
from tests.targets.helpers import until

LOCKS = """SELECT pid FROM pg_locks JOIN pg_database ON database = pg_database.oid
WHERE locktype = 'advisory' AND datname = current_database()"""


async def test_postgresql_is_restarted(postgres, make_host, make_scene):
    scene = await make_scene(host := make_host(env=(env := postgres.env(shared=True))))
    order = await scene.order()
    postgres.stop()
    await scene.refused_for_want_of_a_row(order)
    page = await scene.human.get("/")
    assert (page.status_code, "database does not answer" in page.text) == (503, True)
    postgres.start()
    await scene.survived()
    assert scene.outcomes(order) == ["audit_unavailable"]

    await until(lambda: postgres.sql(env["BOTHARNESS_DATABASE_URL"], LOCKS), "the Host's lock")
    second = make_host(env=env, start=False).run("serve", "--port", 0, check=False)
    assert "already running" in second.stderr
    assert host.stop() == 0


def test_a_host_stops_when_another_took_its_database_while_it_was_away(postgres, make_host):
    first = make_host(env=(env := postgres.env()))
    first.process.send_signal(signal.SIGSTOP)
    try:
        postgres.stop()
        postgres.start()
        second = make_host(env=env)
    finally:
        first.process.send_signal(signal.SIGCONT)
    assert first.process.wait(PATIENCE) == 1
    assert "already running" in first.log
    assert second.process.poll() is None


async def test_redis_is_restarted(redis, start_worker, make_container_host, make_scene):
    start_worker(host := await make_container_host(env=redis.env))
    scene = await make_scene(host, contained=True)
    order = await scene.order()
    async with scene.human.socket("/ws/changes/") as page:
        redis.stop()
        assert (await scene.place(order)).ok, "a running browser needs no Redis"
        # So that the page connects again: Redis has forgotten that it listens.
        await asyncio.wait_for(page.wait_closed(), PATIENCE)
    await scene.human.stop_browser(scene.bot)
    result = await scene.bot.call("browser_observe")
    assert (result.code, "Redis does not answer" in result.text) == ("no_worker", True)
    redis.start()
    async with scene.human.socket("/ws/changes/") as page, asyncio.timeout(PATIENCE):
        await scene.bot.send_message("Still here")
        while "dm" not in json.loads(await page.recv())["topics"]:
            pass
    await scene.survived()
    assert "Traceback" not in host.log


def results(store):
    return b"".join(store.get(key) or b"" for key in store.keys("celery-task-meta-*"))


async def test_a_worker_is_killed_mid_start(redis, start_worker, make_container_host, make_scene):
    worker = start_worker(host := await make_container_host(env=redis.env))
    scene = await make_scene(host, contained=True)
    turn = host.home / f"runs/{identities(host.home)[0]}.lock"
    with Redis.from_url(redis.url) as store:
        with FileLock(turn):
            call = scene.bot.start("browser_observe")
            await until(lambda: b"STARTED" in results(store), "the worker to take the task")
            # However fast the container starts, the worker cannot say that it has finished.
            store.client_pause(PATIENCE * 1000, all=False)
        await until(lambda: scene.resources.container, "the container")
        worker.kill()
        worker.wait()
        store.client_unpause()
    await asyncio.to_thread(start_worker, host)
    result = await call
    assert result.code == "worker_failed", result
    assert not list(host.home.glob("runs/*.task"))
    await until(lambda: not scene.leftovers(), "the half-started container to go")
    await scene.survived()
