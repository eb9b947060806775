from playwright.async_api import expect

from tests.support.docker import Resources
from tests.support.human import Human
from tests.support.ui import serious_findings
from tests.targets.helpers import until


async def test_a_human_switches_and_deletes_data_only_after_confirming(
    engine, make_container_host, make_bot, container_site, open_ui
):
    resources = Resources(engine, host := await make_container_host())
    await (await make_bot(host)).open(container_site.page("Hello"))
    page = await open_ui(Human.of(host), "/settings/")
    dialog, delete = (
        page.get_by_role("dialog"),
        page.get_by_label("Delete Container data of default"),
    )
    await expect(page.locator("#image")).to_contain_text("Ready")
    await expect(delete).to_be_visible()
    assert not await serious_findings(page)

    await page.get_by_role("button", name="Switch to Local").click()
    await expect(dialog).to_contain_text("keeps its own sign-ins")
    assert resources.container
    await dialog.get_by_role("button").last.click()
    await expect(page.get_by_role("button", name="Switch to Container")).to_be_visible()
    await until(lambda: not resources.container, "the container to go")

    await delete.click()
    await expect(dialog).to_contain_text("cannot be undone")
    assert resources.volume
    await dialog.get_by_role("button").last.click()
    await expect(delete).to_have_count(0)
    assert not resources.volume
