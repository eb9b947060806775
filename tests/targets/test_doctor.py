import io

from tests.support.docker import IMAGE
from tests.support.host import free_port


def verdicts(done):
    lines = (line.partition(":")[0].split(maxsplit=1) for line in done.stdout.splitlines())
    return {name: verdict for verdict, name in lines}


def test_doctor_qualifies_the_image_in_a_throwaway_container(engine, container_host):
    checks = "Chrome,Redis,Docker,image,start,CDP,limits,viewer,off switches,stop"
    assert verdicts(container_host.run("doctor")) == dict.fromkeys(checks.split(","), "ok")
    assert not container_host.home.joinpath("profiles/doctor").exists()


def test_doctor_fails_an_image_that_ignores_the_password_or_an_off_switch(engine, make_host):
    entrypoint = engine.images.get(IMAGE).attrs["Config"]["Entrypoint"]
    careless = ["env", "PASSWORD=", "SELKIES_ENABLE_BASIC_AUTH=false", "SELKIES_COMMAND_ENABLED=1"]
    recipe = f"FROM {IMAGE}\nENTRYPOINT {careless + entrypoint}".replace("'", '"')
    image, _ = engine.images.build(fileobj=io.BytesIO(recipe.encode()), rm=True)
    try:
        done = make_host(start=False, container_image=image.id).run("doctor", check=False)
    finally:
        image.remove(force=True)
    assert "Needs mending: viewer, off switches." in done.stderr
    assert "not off: command_enabled." in done.stdout


def test_doctor_says_how_to_mend_what_the_settings_need(make_host, tmp_path):
    nothing = f"unix://{tmp_path}/none"
    env = {"DOCKER_HOST": nothing, "BOTHARNESS_REDIS_URL": f"redis://127.0.0.1:{free_port()}"}
    done = make_host(env=env, start=False, chrome_path=tmp_path / "none").run("doctor", check=False)
    assert verdicts(done) == {"Chrome": "FAILED", "Redis": "FAILED", "Docker": "unused"}
    assert [word in done.stdout for word in ("chrome_path", "start Redis", "start Docker")] == [
        True
    ] * 3
    assert done.returncode == 1
