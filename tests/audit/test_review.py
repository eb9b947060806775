import csv
import io
import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.audit.rows import outcomes, plant
from tests.support.host import wait_until
from tests.support.human import unique
from tests.support.ui import serious_findings

LIST = "/admin/audit/row/"
NOON = datetime(2020, 3, 10, 12, tzinfo=UTC)


def events(page):
    return re.findall(r'<td class="event">([^<]*)<', page)


async def exported(human, query):
    return [json.loads(x) for x in (await human.read(f"{LIST}export.jsonl?{query}")).splitlines()]


@pytest.fixture
def name():
    return unique("gone")


@pytest.mark.parametrize(
    ("query", "odd_one"),
    [
        ("session=s1", {"session": "s1"}),
        ("root_role=assignment", {"root_role": "assignment"}),
        ("tool=browser_type", {"tool": "browser_type"}),
        ("outcome=denied", {"outcome": "denied"}),
        ("actor=ann", {"actor": "ann"}),
        ("kind=decision", {"kind": "decision"}),
        ("site=shop.example", {"site": "shop.example"}),
        ("site=+HTTPS://Shop.Example/cart", {"site": "shop.example"}),
        ("since=2020-03-11", {"time": NOON + timedelta(hours=12)}),
        ("until=2020-03-09", {"time": NOON - timedelta(hours=12, milliseconds=1)}),
    ],
)
async def test_each_filter_narrows_the_list_and_its_export(host, human, name, query, odd_one):
    usual = {"bot": name, "time": NOON}
    wanted = usual | odd_one | {"url": "wanted"}
    plant(host, [usual, wanted, usual, wanted | {"bot": "another"}])
    assert len(events(await human.read(f"{LIST}?bot={name}"))) == 3
    page = await human.read(f"{LIST}?bot={name}&{query}")
    assert len(events(page)) == 1
    assert "<div>wanted</div>" in page
    assert [row["url"] for row in await exported(human, f"bot={name}&{query}")] == ["wanted"]


async def test_pages_and_the_export_hold_every_row_once_and_in_order(host, human, name):
    tools = [f"step{n}" for n in range(620)]
    times = (NOON + timedelta(seconds=n) for n in range(620))
    plant(host, [{"bot": name, "tool": t, "time": at} for t, at in zip(tools, times, strict=True)])
    listed, query = [], [f"?bot={name}"]
    while query:
        page = await human.read(LIST + query[0].replace("&amp;", "&"))
        listed += events(page)
        query = re.findall(r'href="([^"]+)">Older', page)
    assert listed == tools[::-1]
    assert [row["tool"] for row in await exported(human, f"bot={name}")] == tools


async def test_a_filter_that_makes_no_sense_says_so_and_exports_nothing(human):
    page = await human.read(f"{LIST}?since=yesterday")
    assert "Enter a valid date" in page
    assert events(page) == []
    for path in (
        "export.csv?since=yesterday",
        "?before=x",
        f"?before={2**70}",
        "export.csv?bot=%00",
    ):
        assert (await human.get(LIST + path)).status_code == 400
    for path in ("export.xml", "session/none/", "session/%00/"):
        assert (await human.get(LIST + path)).status_code == 404


async def test_text_stays_text_in_the_page_and_in_a_spreadsheet(host, human, name):
    cells = ["=1+1", "+1", "-1", "@A1", " =1", "＝1", "a;=1", "<b>é</b>"]
    plant(host, [{"bot": name, "actor": cell} for cell in cells])
    assert "<b>é" not in await human.read(f"{LIST}?bot={name}")
    response = await human.get(f"{LIST}export.csv?bot={name}")
    assert response.headers["content-disposition"].startswith("attachment")
    safe = {"'=1+1", "'+1", "'-1", "'@A1", "' =1", "'＝1", "a;'=1", "<b>é</b>"}
    for text in (
        response.content.decode("utf-8-sig"),
        host.run("audit", "export", "--format", "csv").stdout,
    ):
        assert {r["actor"] for r in csv.DictReader(io.StringIO(text)) if r["bot"] == name} == safe
    assert {row["actor"] for row in await exported(human, f"bot={name}")} == set(cells)


async def test_not_even_an_administrator_can_add_change_or_delete_a_row(host, human, name):
    plant(host, [{"bot": name}])
    for path in ("add/", "1/change/", "1/delete/"):
        assert (await human.post(LIST + path, {"post": "yes"})).status_code == 404
    bulk = {"action": "delete_selected", "select_across": "1", "post": "yes"}
    assert (await human.post(LIST, bulk)).status_code == 405
    assert outcomes(host, name) == ["ok"]


async def test_a_timeline_ends_with_its_session_or_its_host(host, human, name):
    story = [
        {"tool": "too_early", "session": ""},
        {"tool": "first", "session": f"{name}-a"},
        {"tool": "other_session", "session": f"{name}-b"},
        {"tool": "other_bot", "bot": "another"},
        {"tool": "pause"},
        {"tool": "session_ended", "session": f"{name}-a"},
        {"tool": "resume"},
        {"tool": "host_started", "bot": "", "kind": "lifecycle"},
        {"tool": "too_late"},
    ]
    start = NOON - timedelta(days=100)
    plant(
        host,
        [{"bot": name, "time": start + timedelta(seconds=n), **row} for n, row in enumerate(story)],
    )
    assert events(await human.read(f"{LIST}session/{name}-a/")) == [
        "first",
        "pause",
        "session_ended",
    ]
    assert events(await human.read(f"{LIST}session/{name}-b/")) == [
        *("other_session", "pause", "resume", "host_started")
    ]


async def test_a_reviewer_finds_who_allowed_what_after_the_bot_and_the_human_are_gone(
    host, human, make_bot, open_ui
):
    operator, auditor = await human.add_person("operators"), await human.add_person("auditors")
    bot = await make_bot(allowed=False, role="assignment")
    call = bot.start("browser_files")
    await operator.allow_once(bot)
    assert (await call).ok
    await operator.pause(bot)
    assert (await bot.call("browser_press_key", key="Enter")).code == "paused"
    await operator.resume(bot)
    await human.delete_bot(bot)
    await human.do(f"{operator.path}delete/")
    wait_until(lambda: outcomes(host, bot.name) == ["ok", "paused"])

    page = await open_ui(auditor, LIST)
    await page.get_by_label("Bot", exact=True).select_option(bot.name)
    await page.get_by_role("button", name="Filter").click()
    await page.wait_for_url(f"**bot={bot.name}*")
    assert await serious_findings(page) == []
    await page.get_by_role("link", name=bot.session).first.click()
    await page.wait_for_url("**/session/**")
    assert await serious_findings(page) == []
    theirs = page.get_by_role("row").filter(has_text=operator.name).locator(".event")
    story = [event for event in await theirs.all_inner_texts() if "person" not in event]
    assert story == ["browser_files", "allow_once", "pause", "resume"]
