"""On a child's PYTHONPATH, this points discord.py at the fake and refuses every address but loopback."""

import os
import socket
import sys


def refuse_the_network(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in (None, "127.0.0.1", b"127.0.0.1", "::1", "localhost"):
        raise socket.gaierror(socket.EAI_NONAME, f"this process may reach only loopback, not {host}")


sys.addaudithook(refuse_the_network)

if url := os.environ.get("FAKE_DISCORD_URL"):
    import discord
    import yarl

    discord.http.Route.BASE = f"{url}/api/v10"
    discord.asset.Asset.BASE = url
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url.replace("http", "ws"))
