"""What past days raised, or would have: for `replay`, and for showing what a subscription will bring."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta

from bot.errors import InputError
from bot.jobs.alerts.live import started_at
from bot.jobs.alerts.routing import CLIMBER_DAYS, leading_floor, leads, place
from bot.jobs.context import Context
from bot.jobs.replay import replay
from bot.jobs.score import Progress
from bot.store import events, rankings
from bot.store.events import Event, Kind
from bot.store.rankings import Board, Scope
from bot.store.subscriptions import Listener, Subscription

# Of a large scope only the liveliest repos are replayed, to answer in seconds. They raise most of its alerts.
_REPLAYED = 100


async def replayed(ctx: Context, first: date, last: date, progress: Progress | None = None) -> list[Event]:
    """As a channel that followed every topic would get them: a repo climbs once in 30 days."""
    if first > last:
        raise InputError(f"--from {first} is after --to {last}. Swap them.")
    climbed: dict[int, date] = {}
    kept = []
    for event in await replay(ctx, first, last, progress=progress):
        if event.kind is Kind.CLIMBER:
            if (event.day - climbed.get(event.repo.id, date.min)).days < CLIMBER_DAYS:
                continue
            climbed[event.repo.id] = event.day
        kept.append(event)
    return kept


async def events_of(
    ctx: Context, among: Scope | int, guild_id: int | None, first: date, last: date, *, estimate: bool = False
) -> list[Event]:
    """Of a scope or one repo, in order: those stored, and a replay of the days before the store has any."""
    started, oldest_kept = await started_at(ctx.db), (ctx.clock.now() - events.KEPT).date()
    stored_from = max(first, oldest_kept, started.date()) if started else date.max
    floor = None if isinstance(among, int) else await leading_floor(ctx.db, among, last)
    found = []
    if first < stored_from:
        if isinstance(among, int):
            ids, scope = [among], rankings.WATCHLIST
        else:
            boards = (Board(among, last, guild_id, "momentum"), Board(among, last, guild_id, "month"))
            ids = list({each for by in boards for each in await rankings.leader_ids(ctx.db, by, _REPLAYED)})
            scope = among
        until = min(last, stored_from - timedelta(days=1))
        found = await replay(ctx, first, until, ids=ids, scope=scope, estimate=estimate)
        found = [
            each for each in found if each.kind not in (Kind.RELEASE, Kind.RISK) or leads(each.repo, floor)
        ]
        found = [each for each in found if each.topic != rankings.WATCHLIST.text]
    if stored_from <= last:
        before = await events.newest_id_before(ctx.db, datetime.combine(stored_from, time(), UTC))
        stored = await events.after(ctx.db, before, among, guild_id, floor)
        found += [each for _, each in stored if each.day <= last]
    return found


def posts(subscription: Subscription, raised: Iterable[Event]) -> Iterator[tuple[date, Event | None]]:
    """The posts that the subscription makes of these events, each with its day. A summary has no event."""
    counted: Counter[date] = Counter()
    told: dict[int, dict[Kind, date]] = defaultdict(dict)
    summarised = set()
    for event in raised:
        placed = place(event, [Listener(subscription, counted[event.day], False)], told[event.repo.id])
        if placed is None:
            continue
        if event.kind in (Kind.BREAKOUT, Kind.NEWCOMER, Kind.CLIMBER):
            told[event.repo.id][event.kind] = event.day
        counted[event.day] += placed.counted
        if not placed.held:
            yield event.day, event.with_tags(placed.tags)
        elif (morrow := event.day + timedelta(days=1)) not in summarised:
            summarised.add(morrow)
            counted[morrow] += 1
            yield morrow, None
