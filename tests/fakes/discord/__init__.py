"""A stateful Discord on loopback, for the real discord.py to talk to. It is a reading of Discord's docs.

    async with FakeDiscord() as fake:
        channel = fake.add_guild().channels[0]
        ...  # `fake.environment()` for a child process, or the `discord_server` fixture
        reply = await fake.command(channel, "top", topic="cuda")

Leaving the block fails if anything that was sent broke one of Discord's rules.
"""

from tests.fakes.discord.server import FakeDiscord
from tests.fakes.discord.world import TOKEN

__all__ = ["TOKEN", "FakeDiscord"]
