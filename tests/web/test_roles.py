"""Every URL and socket, as each kind of visitor. A new route fails here until it is listed."""

import re

import pytest
from websockets import InvalidStatus

from botharness import urls
from tests.support.human import Human, unique

ADMINISTRATORS = {"administrator"}
OPERATORS = {"operator", *ADMINISTRATORS}
AUDITORS = {"auditor", *ADMINISTRATORS}
HUMANS = OPERATORS | AUDITORS
BOTS = {"bot"}
EVERYONE = {"nobody", *HUMANS, *BOTS}
#: Neither a sign-in nor a token opens these.
TICKET_HOLDERS = set()

# Who gets in, with * for each of a route's parameters.
PAGES = {
    "": HUMANS,
    "sign-in/": EVERYONE,
    "sign-in/*/": TICKET_HOLDERS,
    "sign-out/": HUMANS,
    "account/": HUMANS,
    "notices/": HUMANS,
    "people/": ADMINISTRATORS,
    "people/*/": ADMINISTRATORS,
    "people/*/link/": ADMINISTRATORS,
    "people/*/delete/": ADMINISTRATORS,
    "bot-list/": OPERATORS,
    "new-bot/": ADMINISTRATORS,
    "demo/": ADMINISTRATORS,
    "import-bot/": ADMINISTRATORS,
    "bots/*/": OPERATORS,
    "bots/*/token/": ADMINISTRATORS,
    "bots/*/export/": ADMINISTRATORS,
    "bots/*/delete/": ADMINISTRATORS,
    "bots/*/access/": ADMINISTRATORS,
    "bots/*/profile/": ADMINISTRATORS,
    "bots/*/folders/": ADMINISTRATORS,
    "bots/*/messages/": OPERATORS,
    "bots/*/entry/": OPERATORS,
    "bots/*/preview/": OPERATORS,
    "bots/*/pause/": OPERATORS,
    "bots/*/resume/": OPERATORS,
    "bots/*/stop/": OPERATORS,
    "bots/*/front/": OPERATORS,
    "bots/*/end-session/": OPERATORS,
    "bots/*/files/": OPERATORS,
    "bots/*/files/*": OPERATORS,
    "cards/*/": OPERATORS,
    "rules/*/revoke/": OPERATORS,
    "folders/*/unshare/": ADMINISTRATORS,
    "settings/": ADMINISTRATORS,
    "settings/targets/target/": ADMINISTRATORS,
    "settings/targets/switch/": ADMINISTRATORS,
    "settings/targets/image/": ADMINISTRATORS,
    "settings/targets/image/pull/": ADMINISTRATORS,
    "settings/targets/profiles/": ADMINISTRATORS,
    "settings/targets/profiles/*/delete/": ADMINISTRATORS,
    "settings/targets/profiles/*/adopt/": ADMINISTRATORS,
    "desktop/*/*": TICKET_HOLDERS,
    "api/files/": BOTS,
    "api/files/*": BOTS,
    "admin/": AUDITORS,
    "admin/login/": EVERYONE,
    "admin/logout/": HUMANS,
    "admin/password_change/": HUMANS,
    "admin/password_change/done/": ADMINISTRATORS,
    "admin/autocomplete/": set(),  # No model offers it.
    "admin/jsi18n/": AUDITORS,
    "admin/r/*/*/": ADMINISTRATORS,
    "admin/*/": AUDITORS,
    "admin/*": AUDITORS,
    "admin/audit/row/": AUDITORS,
    "admin/audit/row/session/*/": AUDITORS,
    "admin/audit/row/export.*": AUDITORS,
}
for model in [
    "personabot",
    "session",
    "approval",
    "approvalrule",
    "sharedfolder",
    "message",
    "browserprofile",
    "installation",
]:
    PAGES |= {
        f"admin/browser_plugin/{model}/": ADMINISTRATORS,
        f"admin/browser_plugin/{model}/add/": set(),
        f"admin/browser_plugin/{model}/*/": AUDITORS,  # Only a redirect, to the next.
        f"admin/browser_plugin/{model}/*/change/": ADMINISTRATORS,
        f"admin/browser_plugin/{model}/*/history/": ADMINISTRATORS,
        f"admin/browser_plugin/{model}/*/delete/": set(),
    }

SOCKETS = {
    "ws/changes/": OPERATORS,
    "ws/bot/": BOTS,
    "ws/viewer/*/": OPERATORS,
    "ws/desktop/*/": OPERATORS,
    "desktop/*/*": TICKET_HOLDERS,
}

#: No row has this id, so what is let in finds nothing to change.
ABSENT = "999999"
EXAMPLES = {"admin/*/": "admin/audit/"}


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + re.sub(r"\(\?P<.*?\)|<.*?>", "*", str(pattern.pattern)).strip("^$")
        yield from (
            routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]
        )


def address(route):
    return "/" + EXAMPLES.get(route, route.replace("*", ABSENT))


@pytest.fixture
async def visitor(request, host, human):
    """`.bot` names a Bot with Access, for the sockets that need one."""
    name = unique("bot")
    token = await human.create_bot(name, access=True)
    kind = request.param
    visitor = await human.add_person(f"{kind}s") if kind in HUMANS else Human(host)
    visitor.kind, visitor.bot = kind, name
    visitor.extra = {"Authorization": f"Bearer {token}"} if kind == "bot" else {}
    yield visitor
    await human.delete_bot(name)


as_each_visitor = pytest.mark.parametrize("visitor", sorted(EVERYONE), indirect=True)


def let_in(response):
    assert response.status_code < 500, response.url
    if response.url.path.startswith("/desktop/"):  # Its routes exist only for a live ticket.
        return response.status_code != 404
    sent_away = response.headers.get("Location", "").startswith("/sign-in/")
    return not sent_away and response.status_code not in (401, 403)


def test_every_route_is_listed_here():
    assert set(routes(urls.urlpatterns + urls.consumer_urlpatterns)) == set(PAGES)
    assert set(routes(urls.websocket_urlpatterns)) == set(SOCKETS)


@as_each_visitor
async def test_each_page_lets_in_only_its_own(visitor):
    opened = {
        route for route in PAGES if let_in(await visitor.get(address(route), headers=visitor.extra))
    }
    assert opened == {route for route, who in PAGES.items() if visitor.kind in who}


@as_each_visitor
async def test_nobody_else_can_post_to_a_page_even_with_a_good_csrf_token(visitor):
    closed = [route for route, who in PAGES.items() if visitor.kind not in who]
    for route in closed:
        response = await visitor.post(address(route), headers=visitor.extra)
        only_for_reading = response.status_code == 405 and not PAGES[route]
        assert only_for_reading or not let_in(response), route


@pytest.mark.parametrize("visitor", ["administrator"], indirect=True)
async def test_no_change_is_taken_without_the_csrf_token(visitor):
    for route in [route for route, who in PAGES.items() if "administrator" in who]:
        response = await visitor.request("POST", address(route), headers={"Origin": visitor.url})
        assert response.status_code == 403, route


@pytest.mark.parametrize("visitor", ["administrator"], indirect=True)
async def test_no_page_answers_another_origin_or_host_name(visitor):
    for route in [route for route, who in PAGES.items() if who and who <= HUMANS]:
        other_port = await visitor.get(address(route), headers={"Origin": "http://127.0.0.1:1"})
        other_name = await visitor.get(address(route), headers={"Host": "rebound.test"})
        assert (other_port.status_code, other_name.status_code) == (403, 400), route


async def opens(visitor, route, refused_with=403, **options):
    headers = {**visitor.headers, **visitor.extra}
    try:
        path = "/" + route.replace("*", visitor.bot)
        async with visitor.socket(path, additional_headers=headers, **options):
            return True
    except InvalidStatus as refusal:
        status = refusal.response.status_code
    assert status == refused_with
    return False


@as_each_visitor
async def test_each_socket_lets_in_only_its_own(visitor):
    opened = {route for route in [*SOCKETS, "ws/no/such/route/"] if await opens(visitor, route)}
    assert opened == {route for route, who in SOCKETS.items() if visitor.kind in who}


@pytest.mark.parametrize("visitor", ["administrator"], indirect=True)
async def test_no_socket_of_a_humans_opens_for_another_origin_or_host_name(visitor):
    port = visitor.host.port
    for route in [route for route, who in SOCKETS.items() if "administrator" in who]:
        assert await opens(visitor, route)
        for origin in (None, "null", "http://127.0.0.1:1", f"http://other.test:{port}"):
            assert not await opens(visitor, route, origin=origin), (route, origin)
        rebound = Human(visitor.host, url=f"http://rebound.test:{port}")
        vars(rebound).update(cookies=visitor.cookies, extra={}, bot=visitor.bot)
        assert not await opens(rebound, route, 400, host="127.0.0.1", port=port)
