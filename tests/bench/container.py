"""The Container target's cold start, on the stand-in image (`make test-image`)."""

import io
import tarfile

import docker

from tests.bench.measure import Times, shows, table
from tests.support.docker import IMAGE, remove_leftovers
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
