"""Django admin changes a running Host through the same actions as the Bot's page."""

import re

from django.apps import apps

from tests.support.gate import audited


async def act(human, model, action, query):
    path = f"/admin/browser_plugin/{model}/{query}"
    rows = re.findall(r'name="_selected_action" value="(\w+)"', await human.read(path))
    await human.do(path, {"action": action, "_selected_action": rows})


async def test_the_admins_buttons_reach_the_running_bot_and_the_audit(bot, human, wire):
    socket = await wire(bot)
    await socket.open()
    call = await socket.start("browser_files")
    await human.always_allow(bot)
    assert await socket.code(call) == "ok"
    await act(human, "approvalrule", "revoke", f"?q={bot.name}")
    call = await socket.start("browser_files")
    await human.card(bot)
    await act(human, "personabot", "access_off", f"?q={bot.name}")
    assert await socket.code(call) == "access_off"
    await act(human, "session", "end", f"?q={bot.name}")
    assert await socket.close_code() == 4410
    assert (await audited(bot, "access_off"))[0]["actor"] == human.name


async def test_every_model_is_listed_and_none_has_a_form(bot, human):
    for model in apps.get_app_config("browser_plugin").get_models():
        path = f"/admin/browser_plugin/{model._meta.model_name}/"
        listing = await human.get(path)
        assert listing.status_code == 200 or listing.headers["Location"] == "/settings/"
        assert (await human.post(f"{path}add/")).status_code == 403
        for row in re.findall(rf'href="({path}\w+/)change/', listing.text)[:1]:
            await human.read(f"{row}change/")
            assert (await human.post(f"{row}change/")).status_code == 403
            assert (await human.post(f"{row}delete/", {"post": "yes"})).status_code == 403
