"""What is always refused, as pure decisions. Nothing is sent anywhere."""

import pytest

from browser_plugin.engine.errors import BrowserError
from browser_plugin.engine.url_policy import OwnAddress, Place, destination, literal, refusal

OWN = OwnAddress(8000, "https://bots.example")


def judge(address, port=80, host="name.example", on_host=False, in_container=False):
    place = Place(host, port, (literal(address),), on_host, in_container)
    return refusal(place, OWN, frozenset({3000}))


@pytest.mark.parametrize(
    "address", ["169.254.0.1", "::ffff:169.254.9.9", "fe80::1%eth0", "febf::1"]
)
def test_link_local_addresses_are_refused_under_any_name(address):
    assert "Link-local" in judge(address).message


def test_the_host_is_refused_and_its_neighbours_are_not():
    assert judge("127.0.0.1", 8000, on_host=True)
    assert judge("192.0.2.1", 443, host="bots.example")
    assert not judge("127.0.0.1", 8001, on_host=True)
    assert not judge("192.0.2.1", 8000)


def test_a_containers_own_services_are_refused():
    assert "container" in judge("127.0.0.1", in_container=True).message
    assert judge("192.0.2.1", 3000, in_container=True)
    assert not judge("192.0.2.1", 3000)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" HTTPS://Example.com/a\r\n", "HTTPS://Example.com/a"),
        ("\ufeffexample.com/a?b=c:d", "https://example.com/a?b=c:d"),
        ("example.com:8443", "https://example.com:8443"),
        ("localhost:3000/x", "http://localhost:3000/x"),
    ],
)
def test_an_address_as_people_type_it(typed, meant):
    assert destination(typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "file:///x",
        " JavaScript:1+1",
        "java\nscript:x",
        "chrome://version",
        "data:,x",
        "about:blank",
    ],
)
def test_other_schemes_are_refused(typed):
    with pytest.raises(BrowserError, match="Only http"):
        destination(typed)


@pytest.mark.parametrize("typed", ["two words", "http://", "http://[::1", "http://a:99999"])
def test_what_is_no_address_is_said_to_be_none(typed):
    with pytest.raises(BrowserError, match="not a web address"):
        destination(typed)
