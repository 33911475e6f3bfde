"""How the bot is doing."""

from bot.cards.card import Card
from bot.cards.status import Status, status_card
from bot.jobs.context import Context
from bot.store import channels, outbox, polling, rankings, watchlist
from bot.store.rankings import ALL, Board


async def status(ctx: Context, guild_id: int | None) -> Card:
    newest = await rankings.latest_day(ctx.db)
    return status_card(
        Status(
            now=ctx.clock.now(),
            collection=await polling.collection_status(ctx.db),
            newest=newest,
            size=await rankings.index_size(ctx.db),
            ranked=await rankings.count(ctx.db, Board(ALL, newest)) if newest else 0,
            filling=bool(ctx.topics) and await polling.is_filling(ctx.db, None),
            queued=await outbox.queue_size(ctx.db),
            watched=None if guild_id is None else await watchlist.size(ctx.db, guild_id),
            paused=0 if guild_id is None else len(await channels.paused(ctx.db, guild_id)),
        )
    )
