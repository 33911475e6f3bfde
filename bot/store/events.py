"""Things that happened to a repo, each with all that its post says."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import StrEnum

from bot.store.codec import seconds
from bot.store.packing import pack, unpack
from bot.store.rankings import Scope
from bot.store.sql import Reader, Transaction

KEPT = timedelta(days=32)

Floor = tuple[float, int]
"""The momentum and stars of the last of a scope's leading repos."""


class Kind(StrEnum):
    """The most pressing first."""

    RISK = "risk"
    BREAKOUT = "breakout"
    NEWCOMER = "newcomer"
    CLIMBER = "climber"
    RELEASE = "release"
    MILESTONE = "milestone"


@dataclass(frozen=True, slots=True)
class Subject:
    """The repo as it stood when the event was raised."""

    id: int
    name: str
    description: str | None = None
    stars: int | None = None
    momentum: float | None = None
    durability: float | None = None
    durability_reason: str = ""


@dataclass(frozen=True, slots=True)
class ReleaseNews:
    tag: str
    stable: bool
    notable: bool
    """A major or minor version."""
    name: str | None = None
    excerpt: str | None = None


@dataclass(frozen=True, slots=True)
class Event:
    kind: Kind
    repo: Subject
    day: date
    reason: str
    headline: str | None = None
    """Which risk it is."""
    topic: str | None = None
    """The scope whose top five a climber entered, in its text form."""
    releases: tuple[ReleaseNews, ...] = ()
    """Newest first."""
    cause: str | None = None
    """What may lie behind a breakout."""
    missed_on: date | None = None
    """The day of a release that was found long after it came out."""

    @property
    def urgency(self) -> tuple[int, float]:
        """Sorts the most pressing first."""
        return list(Kind).index(self.kind), -(self.repo.momentum or 0)

    def with_tags(self, tags: Collection[str]) -> "Event":
        """With only these of its releases."""
        return replace(self, releases=tuple(each for each in self.releases if each.tag in tags))


async def save(tx: Transaction, event: Event, now: datetime) -> int:
    event_id: int = await tx.value(
        "INSERT INTO events (repo_id, kind, at, detail) VALUES (?, ?, ?, ?) RETURNING id",
        (event.repo.id, event.kind.value, seconds(now), pack(event)),
    )
    return event_id


async def newest_id(db: Reader) -> int:
    return int(await db.value("SELECT coalesce(max(id), 0) FROM events"))


async def newest_id_before(db: Reader, moment: datetime) -> int:
    return (
        await db.value(
            "SELECT id FROM events WHERE at < ? ORDER BY at DESC, id DESC LIMIT 1", (seconds(moment),)
        )
        or 0
    )


async def after(
    db: Reader, event_id: int, among: Scope | int, guild_id: int | None, floor: Floor | None
) -> list[tuple[int, Event]]:
    """The later events of a scope or of one repo, oldest first, with their ids.

    Releases and risks of repos under the floor are left out.
    """
    conditions = {
        "repo": "+repo_id = :key",
        "all": "true",
        "watchlist": "+repo_id IN (SELECT repo_id FROM watchlist WHERE guild_id = :guild)",
    }
    kind, key = ("repo", among) if isinstance(among, int) else (among.kind, among.key)
    labelled = (
        "EXISTS (SELECT 1 FROM labels WHERE kind = :kind AND label = :key AND repo_id = events.repo_id)"
    )
    momentum, stars = floor or (-1, -1)
    rows = await db.all(
        f"""SELECT id, detail FROM events WHERE id > :after AND {conditions.get(kind, labelled)}
            AND (kind NOT IN ('release', 'risk')
                 OR (coalesce(detail ->> '$.repo.momentum', -1), coalesce(detail ->> '$.repo.stars', -1))
                    >= (:momentum, :stars))
            ORDER BY id""",
        {
            "after": event_id,
            "kind": kind,
            "key": key,
            "guild": guild_id,
            "momentum": momentum,
            "stars": stars,
        },
    )
    return [(row[0], unpack(Event, row[1])) for row in rows]
