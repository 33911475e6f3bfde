"""How collection is going, for those who show it or steer it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.store import state
from bot.store.codec import maybe_moment, seconds, to_moment
from bot.store.polling_queue import POLLED
from bot.store.repos import IN_INDEX
from bot.store.sql import Reader, Transaction

STALLED_AFTER = timedelta(hours=3)
"""Every repo is due hourly."""
_STATE = "collection"


@dataclass(frozen=True, slots=True)
class QuotaLeft:
    remaining: int
    limit: int
    resets_at: datetime


@dataclass(frozen=True, slots=True)
class CollectionStatus:
    polled_at: datetime | None
    """When GitHub last showed a repo."""
    has_token: bool | None
    """None before the first pass."""
    quotas: Mapping[str, QuotaLeft]
    """As last seen, by GitHub's names for them: core, graphql and search."""
    problem: str | None
    """What ended the last pass, with the fix: a rejected token, say, or no network."""
    problem_since: datetime | None
    refused: Mapping[str, str]
    """Repos whose owners refuse the token, each with the cause and the fix."""
    missing: Mapping[str, str]
    """Repos that GitHub has stopped showing, and that are not yet confirmed as gone."""
    awaiting_history: int
    idle: bool
    """There is no repo that GitHub is expected to show, so silence is no fault."""

    def stalled(self, now: datetime) -> bool:
        return not self.idle and self.polled_at is not None and now - self.polled_at >= STALLED_AFTER


async def collection_status(db: Reader) -> CollectionStatus:
    saved = await state.get(db, _STATE) or {}
    troubled = await db.all(
        f"""SELECT name, trouble, missing_since FROM polling CROSS JOIN repos ON id = repo_id
            WHERE trouble IS NOT NULL AND gone_at IS NULL AND {IN_INDEX} ORDER BY name"""
    )
    return CollectionStatus(
        polled_at=maybe_moment(await db.value("SELECT max(polled_at) FROM repos")),
        has_token=saved.get("has_token"),
        quotas={
            name: QuotaLeft(remaining, limit, to_moment(resets))
            for name, (remaining, limit, resets) in saved.get("quotas", {}).items()
        },
        problem=saved.get("problem"),
        problem_since=maybe_moment(saved.get("problem_since")),
        refused={name: why for name, why, since in troubled if since is None},
        missing={name: why for name, why, since in troubled if since is not None},
        awaiting_history=await db.value(
            f"""SELECT count(*) FROM polling CROSS JOIN repos ON id = repo_id
                WHERE history_due = 0 AND trouble IS NULL AND {IN_INDEX}"""
        ),
        idle=not await db.value(
            f"""SELECT 1 FROM polling CROSS JOIN repos ON id = repo_id
                WHERE trouble IS NULL AND {POLLED} LIMIT 1"""
        ),
    )


async def note_pass(
    tx: Transaction,
    now: datetime,
    *,
    has_token: bool,
    quotas: Mapping[str, QuotaLeft],
    problem: str | None,
    answered: bool,
) -> None:
    """A problem stands until GitHub answers again: a pass with nothing to ask proves nothing."""
    saved = await state.get(tx, _STATE) or {}
    same = saved.get("has_token") == has_token
    left = {name: (quota.remaining, quota.limit, seconds(quota.resets_at)) for name, quota in quotas.items()}
    saved |= {"has_token": has_token, "quotas": (saved["quotas"] if same else {}) | left}
    if problem:
        saved |= {"problem": problem, "problem_since": saved.get("problem_since") or seconds(now)}
    elif answered:
        saved |= {"problem": None, "problem_since": None}
    await state.put(tx, _STATE, saved)


async def ask_for_topic(tx: Transaction, key: str, now: datetime) -> None:
    """Has this topic filled before those that nobody has asked for."""
    await tx.run(
        "UPDATE discovery SET asked_at = ? WHERE topic = ? AND asked_at IS NULL", (seconds(now), key)
    )


async def is_filling(db: Reader, key: str | None) -> bool:
    """Whether the first fill of this topic, or of any for None, is still under way."""
    return bool(
        await db.value("SELECT 1 FROM discovery WHERE NOT filled AND topic = coalesce(?, topic)", (key,))
    )


async def spend_lookups(tx: Transaction, guild_id: int, cost: int, allowance: int, now: datetime) -> bool:
    """False, with nothing spent, where the server has used its allowance for the past hour."""
    await tx.run("DELETE FROM lookups WHERE at NOT BETWEEN :now - 3599 AND :now + 60", {"now": seconds(now)})
    if await tx.value("SELECT total(cost) FROM lookups WHERE guild_id = ?", (guild_id,)) >= allowance:
        return False
    await tx.run("INSERT INTO lookups VALUES (?, ?, ?)", (guild_id, seconds(now), cost))
    return True
