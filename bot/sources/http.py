"""The one place where an HTTP client is built."""

from collections.abc import Mapping
from importlib.metadata import version

import httpx

from bot.errors import ConfigError

# GitHub gives up on a query after 10 s, so a longer silence is the network's.
TIMEOUT_SECONDS = 20
CONNECT_SECONDS = 8


def http_client(
    headers: Mapping[str, str] | None = None, transport: httpx.AsyncBaseTransport | None = None
) -> httpx.AsyncClient:
    """A client that names us, always times out and follows no redirect by itself. The caller closes it."""
    try:
        return httpx.AsyncClient(
            headers={"User-Agent": f"starwatch/{version('starwatch')}", **(headers or {})},
            timeout=httpx.Timeout(TIMEOUT_SECONDS, connect=CONNECT_SECONDS),
            transport=transport,
        )
    except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
        # httpx reads these from the environment. Its own message could quote a proxy's password.
        raise ConfigError(
            f"The proxy or certificate settings cannot be used ({type(error).__name__}). "
            "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and SSL_CERT_FILE; a proxy must start with http://."
        ) from None
