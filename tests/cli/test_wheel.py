import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.bot import Bot
from tests.support.host import Host
from tests.support.human import Human

ROOT = Path(__file__).parents[2]
SOURCES = ("botharness", "browser_plugin", "audit", "templates")
NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")


def python(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def files_under(root, *folders):
    paths = [path for folder in folders for path in (root / folder).rglob("*") if path.is_file()]
    return {str(path.relative_to(root)) for path in paths}


async def test_the_wheel_carries_everything_and_runs_from_another_folder(tmp_path, site):
    source, installed = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=NOT_SOURCE)
    expected = {
        re.sub("^templates/", "botharness/templates/", f) for f in files_under(source, *SOURCES)
    }
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source)
    shutil.rmtree(source)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected

    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", installed, wheel)
    command = [installed / "bin" / "botharness"]
    host = Host(tmp_path / "elsewhere", {"PYTHONPATH": str(installed)}, command)
    where = "from django.conf import settings; print(settings.TEMPLATES[0]['DIRS'])"
    assert str(installed) in host.run("shell", "-c", where).stdout
    try:
        human = Human.of(host.start())
        async with Bot(host, "b", await human.create_bot("b", access=True)) as bot:
            await bot.get_allowed()
            assert "From a wheel" in (await bot.open(site.page("<h1>From a wheel"))).text
        pages = await human.page("b") + await human.read("/admin/audit/row/")
        assets = set(re.findall(r'"(/static/[^"#]+)', pages))
        assert len(assets) > 8
        assert {(await human.get(asset)).status_code for asset in assets} == {200}
    finally:
        host.stop()
