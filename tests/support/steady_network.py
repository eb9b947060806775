"""Chrome drops its requests, loopback included, whenever one of the machine's addresses changes,
as they do when another test starts a container. It has no switch for that, so on Linux the tests
and all that they start are kept from hearing of such changes."""

import errno
import socket
import sys

import pytest


@pytest.fixture(scope="session", autouse=True)
def steady_network():
    if sys.platform != "linux":
        return
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    family = seccomp.Arg(0, seccomp.EQ, socket.AF_NETLINK)
    protocol = seccomp.Arg(2, seccomp.EQ, socket.NETLINK_ROUTE)
    rules.add_rule(seccomp.ERRNO(errno.EOPNOTSUPP), "socket", family, protocol)
    rules.load()
