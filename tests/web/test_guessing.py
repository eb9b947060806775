import asyncio

import pytest
from django.contrib.auth import authenticate, user_logged_in
from django.contrib.auth.models import User

from botharness.people import throttle
from tests.support.human import Human

PASSWORD = "correct horse battery"
OF_A_NAME_AT_AN_ADDRESS, OF_AN_ADDRESS, OF_A_NAME = throttle.LIMITS


async def test_a_guesser_is_locked_out_and_the_human_is_not(make_host):
    host = make_host(public_url="http://browser.test")
    admin, visitor = Human.of(host), Human(host)
    await admin.do("/people/", {"username": "op", "password": PASSWORD, "groups": "operators"})

    async def attempt(address, name, password, door="/sign-in/"):
        form = {"username": name, "password": password, "next": "//other.test/"}
        return await visitor.post(door, form, headers={"X-Forwarded-For": address})

    await attempt("192.0.2.9", "password-in-the-wrong-field", "op")
    names = ("op", "OP", " op", "Op", "oP") * 2
    guesses = [attempt("192.0.2.1", name, "a-wrong-guess", "/admin/login/") for name in names]
    tried = [answer.status_code == 200 for answer in await asyncio.gather(*guesses)]
    assert sum(tried) == OF_A_NAME_AT_AN_ADDRESS - 1
    refusal = await attempt("192.0.2.1", "op", PASSWORD)
    assert refusal.status_code == 429
    assert "locked for 15 minutes" in refusal.text
    assert (await attempt("192.0.2.2", "op", PASSWORD)).headers["Location"] == "/"
    assert (await attempt("192.0.2.1", "op", PASSWORD)).status_code == 429

    await admin.do("/people/2/link/")
    assert (await attempt("192.0.2.1", "op", PASSWORD)).status_code == 302
    for _ in range(120):
        await visitor.get("/sign-in/not-a-link/")
    host.stop()
    rows = [row for row in host.audit() if row["tool"].startswith("sign_in")]
    outcomes = [row["outcome"] for row in rows if row["tool"] == "sign_in"]
    assert outcomes == ["refused"] * 12 + ["ok", "refused", "ok"]
    assert 100 <= sum(row["outcome"] == "refused" for row in rows) < 120
    stored = b"".join(path.read_bytes() for path in host.home.glob("*.db*")) + host.log.encode()
    for typed in ("a-wrong-guess", "password-in-the-wrong-field", PASSWORD):
        assert typed.encode() not in stored


@pytest.fixture
def attempt(db, rf, settings):
    """In this process, since a Host takes half a second over each password."""
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    User.objects.create_user("op", password=PASSWORD)

    def attempt(address, name, password):
        request = rf.post("/sign-in/", REMOTE_ADDR=address)
        if user := authenticate(request, username=name, password=password):
            user_logged_in.send(User, request=request, user=user)
        return user is not None

    return attempt


def test_guessing_across_names_locks_the_address_though_it_signs_in_between(attempt):
    for number in range(OF_AN_ADDRESS):
        assert attempt("192.0.2.1", "op", PASSWORD)
        attempt("192.0.2.1", f"name{number}", "wrong")
    assert not attempt("192.0.2.1", "op", PASSWORD)
    assert attempt("192.0.2.2", "op", PASSWORD)


def test_guessing_from_many_addresses_locks_the_name(attempt):
    for number in range(OF_A_NAME):
        assert attempt("198.51.100.1", "op", PASSWORD)
        attempt(f"192.0.2.{number}", "op", "wrong")
    assert not attempt("198.51.100.1", "op", PASSWORD)


@pytest.mark.parametrize(
    ("public", "peer", "forwarded", "counted"),
    [
        (True, "127.0.0.1", "198.51.100.1, 192.0.2.1", "192.0.2.1"),
        (True, "::1", "2001:db8::1:2", "2001:db8::"),
        (True, "127.0.0.1", "::ffff:192.0.2.1", "192.0.2.1"),
        (True, "127.0.0.1", "unknown", "127.0.0.1"),
        (True, "192.0.2.7", "192.0.2.1", "192.0.2.7"),
        (False, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
    ],
)
def test_only_a_proxy_on_this_machine_names_the_visitor(
    rf, settings, public, peer, forwarded, counted
):
    settings.CSRF_TRUSTED_ORIGINS = ["https://browser.test"] if public else []
    request = rf.post("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})
    assert throttle.visitor_address(request) == counted
