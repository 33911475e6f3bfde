import socket

import pytest

from tests.conftest import refuse_unless_loopback


@pytest.mark.parametrize("host", ["example.com", "192.0.2.1", "2001:db8::1", b"example.com"])
def test_the_guard_refuses_any_other_host(host):
    with pytest.raises(ConnectionRefusedError, match="only loopback"):
        refuse_unless_loopback(host)


def test_the_guard_is_on_and_lets_loopback_through():
    assert socket.socket.connect.__name__ == "guarded"
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        assert client.getpeername() == server.getsockname()
