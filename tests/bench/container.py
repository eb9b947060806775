"""The Container target's cold start, and what a warm call costs there, on the stand-in image."""

import io
import tarfile
import time
from contextlib import closing

import docker
import psutil

from tests.bench.measure import Times, cpu_percent, family, shows, table
from tests.support.docker import IMAGE, Resources, remove_leftovers
from tests.support.host import wait_until
from tests.support.human import unique


def container_host(stage):
    """Gives a Host on the Container target, and the site's address as its Chrome sees it."""
    client, name = docker.from_env(), unique("botharness-bench")
    stage.callback(client.close)
    network = client.networks.create(name)
    stage.callback(network.remove)
    serve = ["python3", "-m", "http.server", "-d", "/srv", "80"]
    site = client.containers.create(IMAGE, entrypoint=serve, name=name, network=name)
    stage.callback(site.remove, force=True, v=True)
    site.put_archive("/srv", _archive(stage.pages))
    site.start()
    wait_until(lambda: site.exec_run("curl -sf --noproxy * http://127.0.0.1/").exit_code == 0)
    host = stage.host(
        start=False, target="container", container_image=IMAGE, container_network=name
    )
    stage.callback(remove_leftovers, client, host.home)
    stage.callback(host.stop)
    return host.start(), f"http://{name}"


def _archive(folder):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for page in folder.glob("*.html"):
            archive.add(page, page.name)
    return data.getvalue()


def _spenders(host, contained):
    own, *browser = family(host.process.pid)
    if contained:
        with closing(docker.from_env()) as client:
            inside = Resources(client, host).container.top()["Processes"]
        browser = [psutil.Process(int(pid)) for _, pid, *_ in inside]
    relay = [one for one in browser if one.cmdline()[-1:] == ["relay"]]
    engine = (
        one for one in psutil.process_iter() if one.name().startswith(("docker", "containerd"))
    )
    return {
        "Chrome and its display": [one for one in browser if one not in relay],
        "Host": [own],
        "Docker and the relay": [*engine, *relay] if contained else [],
    }


async def costs(stage, host, site, target):
    bot, url, count = await stage.bot(host), f"{site}/counter.html", stage.size(200)
    button = (await bot.open(url)).ref("button", "Count")
    works = {
        "observe": ("Ready.", bot.observe),
        "click": ("Clicked", lambda: bot.do("browser_click", ref=button)),
        "open": ("Ready.", lambda: bot.open(url)),
    }
    rows = []
    for name, (expected, work) in works.items():
        with cpu_percent(**_spenders(host, target == "Container")) as cpu:
            start = time.perf_counter()
            for _ in range(count):
                shows(await work(), expected)
            each = (time.perf_counter() - start) * 1000 / count
        rows.append((name, target, each, *(each * share / 100 for share in cpu.values())))
    await bot.human.stop_browser(bot)
    return rows, cpu.keys()


async def run(stage):
    host, site = container_host(stage)
    bot, times = await stage.bot(host), Times()
    for n in range(stage.size(6)):
        with times.of("first call" if n else "first call, new browser profile"):
            result = await bot.open(f"{site}/counter.html")
        shows(result, "Ready.")
        with times.of("stop"):
            await bot.human.stop_browser(bot)
    table("A container, from stopped", ["Work", "Time"], [(n, times.median(n)) for n in times])
    local, spenders = await costs(stage, stage.host(), stage.site, "Local")
    contained, _ = await costs(stage, host, site, "Container")
    table(
        "Where a warm call's CPU time goes, as means",
        ["Call", "Target", "Time", *spenders],
        [row for pair in zip(local, contained, strict=True) for row in pair],
    )
