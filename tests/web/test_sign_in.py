import asyncio
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

from tests.support.host import wait_until
from tests.support.human import Human, text_of

PASSWORD = "correct horse battery"


def new_link(host):
    return urlsplit(host.run("login-link").stdout.split()[-1]).path


async def signed_in(visitor):
    return (await visitor.get("/account/")).status_code == 200


async def set_password(human, password=PASSWORD, **more):
    return await human.post("/account/", {"password": password, "again": password, **more})


async def test_a_link_signs_in_one_of_those_who_race_for_it(host):
    link, visitors = new_link(host), [Human(host) for _ in range(6)]
    answers = await asyncio.gather(*(visitor.get(link) for visitor in visitors))
    assert sorted(answer.status_code for answer in answers) == [302] + [403] * 5
    assert sum([await signed_in(visitor) for visitor in visitors]) == 1
    assert link.split("/")[2] not in host.log


async def test_a_link_expires_and_is_stored_only_as_a_hash(host, human):
    person = await human.add_person("operators")
    page = (await human.do(f"{person.path}link/")).text
    token = page.split("/sign-in/")[1].split("/")[0]
    with closing(sqlite3.connect(host.home / "botharness.db")) as database, database:
        assert token not in "".join(database.iterdump())
        database.execute(
            "UPDATE botharness_signinlink SET expires_at = datetime('now', '-1 second') "
            "WHERE id = (SELECT max(id) FROM botharness_signinlink)"
        )
    refusal = await Human(host).get(f"/sign-in/{token}/")
    assert refusal.status_code == 403
    assert "botharness login-link" in refusal.text


async def test_making_and_using_a_link_is_shown_to_humans_and_audited(host, human):
    person = await human.add_person("operators")
    link = new_link(host)
    notices = await person.read("/notices/")
    assert "link for admin was made by botharness login-link" in text_of(notices)
    seen = [part.split('"')[0] for part in notices.split('name="seen" value="')[1:]]
    assert "sign-in link" not in (await person.do("/notices/", {"seen": seen})).text

    await Human(host).get(link)
    # A dismissal that was meant for the making does not hide the use.
    assert "for admin was used" in text_of((await person.do("/notices/", {"seen": seen})).text)
    assert "for admin was used" in text_of(await person.read("/account/"))
    events = {("sign_in_link_made", "botharness login-link"), ("sign_in_link_used", "admin")}
    wait_until(lambda: events <= {(row["tool"], row["actor"]) for row in host.audit()})


async def test_there_is_no_default_password(host, human):
    for password in ("", "admin", "!"):
        visitor = Human(host)
        await visitor.sign_in("admin", password)
        assert not await signed_in(visitor)


async def test_signing_out_closes_that_sign_ins_sockets_and_no_others(human):
    person = await human.add_person("operators")
    stolen = Human(human.host)
    stolen.cookies = dict(person.cookies)
    async with person.socket("/ws/changes/") as own, human.socket("/ws/changes/") as other:
        await person.sign_out()
        await own.wait_closed()
        assert own.close_code == 4401
        await (await other.ping())
    assert not await signed_in(stolen)


async def test_a_password_is_the_way_in_once_it_exists(make_host):
    host = make_host()
    admin, earlier_link = Human.of(host), new_link(host)
    assert "too common" in (await set_password(admin, "password")).text
    assert (await set_password(admin)).status_code == 302
    assert await signed_in(admin)

    assert (await Human(host).get(earlier_link)).status_code == 403
    for command in (["login-link"], ["changepassword", "admin"], ["createsuperuser", "--noinput"]):
        assert "stop the Host" in host.run(*command, check=False).stderr

    phone = Human(host)
    assert (await phone.sign_in("Admin ", PASSWORD)).headers["Location"] == "/"
    assert "not your current" in (await set_password(phone, "another long one", current="x")).text
    async with admin.socket("/ws/changes/") as socket:
        await set_password(phone, "another long one", current=PASSWORD)
        await socket.wait_closed()
    assert (await signed_in(phone), await signed_in(admin)) == (True, False)

    host.stop()
    link = new_link(host)
    rescued = Human(host.start(), link)
    assert (await set_password(rescued)).status_code == 302
