from urllib.parse import urlsplit

from tests.support.human import Human

PUBLIC = "https://browser.example.com"
THROUGH_THE_PROXY = {"Host": "browser.example.com", "X-Forwarded-Proto": "https"}


async def test_behind_tls_cookies_are_secure_and_the_deploy_check_is_clean(make_host):
    host = make_host(public_url=PUBLIC)
    assert "no issues" in host.run("check", "--deploy", "--fail-level", "WARNING").stdout
    assert host.link.startswith(f"{PUBLIC}/sign-in/")
    visitor = Human(host)
    assert (await visitor.get("/healthz")).status_code == 200
    assert (await visitor.get("/sign-in/")).headers["Location"] == f"{PUBLIC}/sign-in/"
    assert (await visitor.get("/api/files/")).status_code == 401

    response = await visitor.get(urlsplit(host.link).path, headers=THROUGH_THE_PROXY)
    assert ["Secure" in cookie for cookie in response.headers.get_list("Set-Cookie")] == [True] * 2
    assert "max-age" in response.headers["Strict-Transport-Security"]
    for origin, status in ((PUBLIC, 200), ("http://browser.example.com", 403)):
        headers = {**THROUGH_THE_PROXY, "Origin": origin}
        created = await visitor.post("/new-bot/", {"name": "remote"}, headers=headers)
        assert created.status_code == status
        assert (f"BOTHARNESS_URL={PUBLIC}" in created.text) == (status == 200)


async def test_a_name_is_allowed_as_soon_as_it_is_the_public_url_and_no_longer(make_host):
    human = Human.of(make_host())

    async def status():
        return (await human.get("/", headers={"Host": "box.test:8000"})).status_code

    assert await status() == 400
    await human.change_settings(public_url=" HTTP://Box.test:8000/ ")
    assert await status() == 200
    await human.change_settings(public_url="")
    assert await status() == 400
