import json
import random
import string
import uuid
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.redaction import redact_summary, redact_url

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "about:blank",
        "http://127.0.0.1:8000/admin/auth/user/12/change/",
        "https://docs.python.org/3.11/library/stdtypes.html",
        "https://en.wikipedia.org/wiki/Python_(programming_language)",
        "https://example.com/api/v2/orderItems/2027-01-02/README.md",
        "https://example.com/wiki/%E6%9D%B1%E4%BA%AC",
        "https://example.com/blog/how-to-write-a-good-commit-message",
        "http://[::1]:8080/",
    ],
)
def test_a_plain_address_is_kept(url):
    assert redact_url(url).url == url


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://ann:hunter2@example.com/", "https://example.com/"),
        ("https://ann:p@ss@example.com/", "https://example.com/"),
        (" HTTPS://Example.COM/Cart ", "https://example.com/Cart"),
        ("https://example.com/?q=shoes&page=2#top", "https://example.com/?q=***&page=***"),
        ("https://example.com/?hunter", "https://example.com/?***"),
        ("https://example.com/?hunter==", "https://example.com/?***"),
        ("https://example.com/#/cart?key=hunter", "https://example.com/"),
        ("https://example.com/cart;jsessionid=abc", "https://example.com/***"),
        ("https://example.com/people/ann@example.com/", "https://example.com/people/***/"),
        ("https://example.com/code/482913", "https://example.com/code/***"),
        ("https://example.com/pay/4111-1111-1111-1111", "https://example.com/pay/***"),
        ("https://example.com/invite/sesame", "https://example.com/invite/***"),
        ("https://example.com/a%3Fkey%3Dsesame", "https://example.com/***"),
        ("https://example.com\\@other.example/", "https://example.com/***/"),
        ("https://ann:hunter/2@example.com/", "***"),
        ("https:ann:hunter@example.com", "https:***"),
        ("example.com/cart?q=shoes", "example.com/cart?q=***"),
        ("ann.lee:1234@example.com", "***"),
        ("ann:hunter@example.com", "***"),
        ("file:///home/ann/taxes.pdf", "file:***"),
        ("data:text/html,hello", "data:***"),
        ("javascript:alert(1)", "javascript:***"),
        ("blob:https://example.com/abc", "blob:***"),
        ("http://[oops/", "***"),
    ],
)
def test_what_may_be_secret_is_dropped(url, kept):
    assert redact_url(url).url == kept


def test_the_site_is_the_host_name_alone():
    assert redact_url("https://ann:x@Shop.Example.com:8443/a").site == "shop.example.com"


@pytest.mark.parametrize(
    "make",
    [
        lambda r: r.randbytes(8).hex(),
        lambda r: r.randbytes(20).hex().upper(),
        lambda r: str(uuid.UUID(bytes=r.randbytes(16))),
        lambda r: urlsafe_b64encode(r.randbytes(12)).decode(),
        lambda r: quote(b64encode(r.randbytes(16)), safe=""),
        lambda r: "".join(r.choices(string.ascii_lowercase, k=16)),
        lambda r: "".join(r.choices(string.ascii_letters, k=16)),
        lambda r: "".join(r.choices(string.digits, k=6)),
        lambda r: f"report-{r.randbytes(8).hex()}.pdf",
    ],
)
def test_random_tokens_leave_the_path_and_the_query_names(make):
    source = random.Random(1)
    for token in (make(source) for _ in range(1000)):
        assert redact_url(f"https://a.example/s/{token}/x?{token}=1").url == (
            "https://a.example/s/***/x?***"
        )


def noise(without):
    return st.text(st.sampled_from([c for c in "ab1 :@/?#&=;%[]\\.\t\n\0é＃" if c not in without]))


@seeded
@given(noise("/?#\\"), noise("/?#\\"), noise("?#"), noise("#&"), noise("#&"), noise(""))
def test_no_credential_query_value_or_fragment_survives(user, more, path, before, after, fragment):
    url = (
        f"https://{user}sesame{more}@example.com/{path}"
        f"?q={before}sesame{after}&sesame#{fragment}sesame"
    )
    assert "sesame" not in "".join(redact_url(url))


@seeded
@given(
    st.sampled_from(["", "a.b", "http://", "https://example.com/", "https://example.com/?"]),
    st.one_of(noise(""), st.text(st.characters(exclude_categories=()))),
)
def test_any_text_gives_a_storable_address_that_needs_no_more_redaction(start, rest):
    address = redact_url(start + rest)
    assert address.url.isprintable()
    assert redact_url(address.url) == address


@pytest.mark.parametrize("filler", ["a", "/a", "a-", "Aa", "?a=b&", "%41", "@"])
def test_a_huge_address_gives_a_short_one(filler):
    assert len(redact_url("https://example.com/" + filler * 500_000).url) < 6000


def test_addresses_in_a_summary_are_redacted_too():
    summary = {"url": "https://a.example/?k=v", "tabs": [{"to_url": "file:///x"}], "count": 2}
    assert json.loads(redact_summary(summary)) == {
        "url": "https://a.example/?k=***",
        "tabs": [{"to_url": "file:***"}],
        "count": 2,
    }


@seeded
@given(st.one_of(st.floats(), st.integers(), st.text(st.characters(exclude_categories=()))))
def test_any_summary_is_strict_json_that_a_database_takes(value):
    stored = redact_summary({"value": value}).encode()
    assert list(json.loads(stored, parse_constant=pytest.fail)) == ["value"]
    assert b"\0" not in stored
