"""Import all four fixtures into a module or a conftest, and its tests run on each Target."""

import pytest

from tests.support.human import Human


@pytest.fixture(params=["local", "container"])
def target(request):
    return request.param


@pytest.fixture
def host(host, target, request):
    return host if target == "local" else request.getfixturevalue("container_host")


@pytest.fixture
def site(site, target, request):
    return site if target == "local" else request.getfixturevalue("container_site")


@pytest.fixture
def human(host):
    return Human.of(host)
