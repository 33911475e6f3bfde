"""The connection to Discord: who may use the bot, its commands, and what leaves with a server."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any

import discord
from discord import app_commands

from bot.cards.charts import Painter
from bot.cards.words import plural
from bot.chat import browse
from bot.chat.clicks import answer_click
from bot.chat.connect import quieten_library
from bot.chat.controls import Control
from bot.chat.failures import CALL_FAILURES, send_error
from bot.chat.permissions import invite_link
from bot.chat.replies import Interaction, report
from bot.errors import InputError
from bot.jobs.context import Context
from bot.sources.github import GitHub

log = logging.getLogger(__name__)

SYNC_AGAIN_SECONDS = 300
NEW_BOT_GRACE = timedelta(days=7)


class Tree(app_commands.CommandTree["StarwatchClient"]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        return await self.client.admits(interaction)

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        if interaction.type is not discord.InteractionType.autocomplete:
            await report(interaction, getattr(error, "original", error))


class StarwatchClient(discord.AutoShardedClient):
    def __init__(
        self,
        ctx: Context,
        github: GitHub,
        on_ready: Callable[[], Awaitable[None] | None] | None = None,
        **options: Any,
    ) -> None:
        """`on_ready` is called once, when the servers have loaded. `options` go to discord.py."""
        quieten_library()
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_ratelimit_timeout=30,
            **options,
        )
        self.ctx = ctx
        self.github = github
        self.painter = Painter()
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self._started = False
        self._when_ready = on_ready
        self._syncing: asyncio.Task[None] | None = None
        self._before_break: dict[int, list[discord.Guild]] = {}

    def serves(self, guild_id: int | None) -> bool:
        allowed = self.ctx.settings.guilds
        return guild_id is not None and (not allowed or guild_id in allowed)

    async def admits(self, interaction: Interaction) -> bool:
        """The gate before every command, click and autocomplete. It answers those that it turns away."""
        if self.serves(interaction.guild_id):
            return True
        if interaction.type is discord.InteractionType.autocomplete:
            await interaction.response.autocomplete([])
        elif interaction.guild_id is None:
            await report(interaction, InputError("Starwatch works in servers, not in direct messages."))
        else:
            refusal = (
                f"This Starwatch is private. Its operator can add {interaction.guild_id} to STARWATCH_GUILDS."
            )
            await report(interaction, InputError(refusal))
        return False

    async def clicked(self, interaction: Interaction, action: str, chosen: str | None) -> None:
        if await self.admits(interaction):
            await answer_click(interaction, action, chosen)

    async def setup_hook(self) -> None:
        assert self.application_id
        log.info("Logged in as %s. Invite it with %s", self.user, invite_link(self.application_id))
        self.add_dynamic_items(Control)
        for command in browse.COMMANDS:
            self.tree.add_command(command)
        # Apart from logging in, so that a failed sync holds up no alert.
        self._syncing = asyncio.create_task(self._sync())

    async def _sync(self) -> None:
        while True:
            try:
                log.info("Synced %d slash commands", len(await self.tree.sync()))
                return
            except CALL_FAILURES as error:
                log.warning("Could not sync the slash commands; will try again. %s", send_error(error).reason)
                await asyncio.sleep(SYNC_AGAIN_SECONDS)

    async def close(self) -> None:
        if self._syncing:
            self._syncing.cancel()
        await super().close()

    async def on_ready(self) -> None:
        if self._started:
            return
        self._started = True
        log.info("Ready in %s", plural(len(self.guilds), "server"))
        if self._when_ready and (waiting := self._when_ready()):
            await waiting
