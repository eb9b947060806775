import pytest

from tests.support.host import wait_until
from tests.support.human import Human


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("", {"groups": "operators"}),
        ("", {"groups": "auditors", "active": "on"}),
        ("delete/", {}),
    ],
    ids=["deactivated", "moved to another group", "deleted"],
)
async def test_an_operator_loses_pages_and_sockets_at_once_when(human, path, form):
    person = await human.add_person("operators")
    assert (await person.get("/bot-list/")).status_code == 200
    async with person.socket("/ws/changes/") as socket:
        await human.do(person.path + path, form)
        await socket.wait_closed()
    assert socket.close_code == 4401
    assert (await person.get("/bot-list/")).status_code in (302, 403)


async def test_changes_to_people_are_audited_and_outlive_them(host, human):
    person = await human.add_person("operators", "auditors")
    await human.deactivate(person)
    await human.do(f"{person.path}delete/")

    def events():
        rows = [row for row in host.audit() if person.name in str(row["summary"])]
        return [(row["tool"], row["actor"]) for row in rows if row["tool"].startswith("user_")]

    wait_until(
        lambda: events() == [(f"user_{e}", "admin") for e in ("added", "changed", "deleted")]
    )


async def test_turning_an_account_back_on_revives_no_old_sign_in(human):
    person = await human.add_person("operators")
    await human.deactivate(person)
    await human.do(person.path, {"groups": "operators", "active": "on"})
    assert (await person.get("/account/")).status_code == 302


async def test_a_name_is_taken_in_any_letter_case(human):
    page = await human.do("/people/", {"username": " ADMIN ", "groups": "operators"})
    assert "has that name already" in page.text


async def test_an_auditor_lands_in_the_audit_and_sees_no_bot(human, bot):
    auditor = await human.add_person("auditors")
    assert (await auditor.get("/")).headers["Location"] == "/admin/audit/row/"
    assert bot.name not in await auditor.read("/account/")
    assert "browser_plugin" not in await auditor.read("/admin/")


async def test_an_operator_approves_and_pauses_but_is_offered_nothing_more(human, make_bot):
    operator, bot = await human.add_person("operators"), await make_bot(allowed=False)
    call = bot.start("browser_files")
    await operator.allow_once(bot)
    assert (await call).ok
    await operator.pause(bot)
    page = await operator.page(bot)
    assert f"Allowed once by {operator.name}" in page
    assert ">Resume<" in page
    for control in ("Rotate token", "Delete Bot", "Share a folder", 'href="/settings/"'):
        assert control not in page
        assert control in await human.page(bot)


async def test_the_last_administrator_cannot_be_removed(make_host):
    admin = Human.of(make_host())
    for form in ({"groups": "operators", "active": "on"}, {"groups": "administrators"}):
        assert "would leave no administrator" in (await admin.do("/people/1/", form)).text
    await admin.do("/people/1/delete/")
    assert "would leave no administrator" in await admin.read("/people/")

    await admin.add_person("administrators")
    await admin.do("/people/1/delete/")
    assert (await admin.get("/people/")).status_code == 302
