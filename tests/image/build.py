"""Builds the stand-in for the LinuxServer Chrome image, unless it is current. Needs no registry."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import docker

NAME = "botharness-test-chrome"
HERE = Path(__file__).parent
SUITE, PYTHON = "bookworm", "3.11"
PACKAGES = (
    "chromium,python3,curl,xvfb,openbox,nginx-light,openssl,tini,fonts-liberation,"
    "x11-xserver-utils,x11-xkb-utils,xdotool,libsm6,libpulse0,ca-certificates"
)
SELKIES = "selkies>=2.1,<2.2"


def fingerprint(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def is_current(client, name, recipe):
    return bool(client.images.list(name, filters={"label": f"botharness.recipe={recipe}"}))


def as_root(*command):
    subprocess.run(command if os.geteuid() == 0 else ("sudo", *command), check=True)


def build_base(client, recipe):
    if not shutil.which("mmdebstrap"):
        as_root("apt-get", "update")
        as_root("apt-get", "install", "-y", "mmdebstrap", "debian-archive-keyring")
    with tempfile.TemporaryDirectory() as folder:
        selkies, root = Path(folder, "selkies"), Path(folder, "root.tar")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:"]
        subprocess.run(
            [*pip, "--no-compile", f"--python-version={PYTHON}", f"--target={selkies}", SELKIES],
            check=True,
        )
        as_root(
            "mmdebstrap",
            "--variant=apt",
            f"--include={PACKAGES}",
            "--dpkgopt=force-unsafe-io",
            "--dpkgopt=path-exclude=/usr/share/doc/*",
            f'--customize-hook=cp -r {shlex.quote(str(selkies))} "$1/opt/"',
            '--customize-hook=chroot "$1" python3 -m compileall -qq /opt/selkies',
            SUITE,
            str(root),
        )
        client.api.import_image_from_file(
            str(root), f"{NAME}-base", changes=[f"LABEL botharness.recipe={recipe}"]
        )


def main():
    try:
        client = docker.from_env(timeout=900)
    except docker.errors.DockerException as error:
        print(f"No Docker engine, so no {NAME} image: {error}", file=sys.stderr)
        return 1 if os.environ.get("CI") else 0
    base = fingerprint(SUITE, PACKAGES, SELKIES)
    recipe = fingerprint(base, [(HERE / name).read_bytes() for name in ("Dockerfile", "init")])
    if not is_current(client, NAME, recipe):
        if not is_current(client, f"{NAME}-base", base):
            build_base(client, base)
        client.images.build(path=str(HERE), tag=NAME, labels={"botharness.recipe": recipe}, rm=True)
    print(f"{NAME} is current.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
